"""From a replayed model to a trace."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xgb_core.inputs.problem import Problem
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.io.xgboost.node_pairs import figures_of
from xgb_core.io.xgboost.rival_splits import TreeRivals, stop_at
from xgb_core.support.reasons import Ending, Stop
from xgb_core.trace import Trace
from xgb_core.trace.model import Model, ModelNode, ModelTree
from xgb_core.trace.records import NodeRecord, RoundRecord, TreeRecord


def unreplayed_trace(replay: Replay, problem: Problem, knows_eta: bool) -> Trace:
    """Only what the model itself holds, with no record of training."""
    trees = with_weights(replay.model.trees, problem, problem.params.eta if knows_eta else None)
    model = replace(Model.of(problem, replay.model.base_score, trees), origin=replay.model.origin)
    return Trace.of_model(problem, model, None, Ending.ALL_ROUNDS)


def with_weights(trees: Sequence[ModelTree], problem: Problem, eta: float | None) -> tuple[ModelTree, ...]:
    """A file holds a leaf's value and a split's weight. With η, each gives the other."""

    def completed(node: ModelNode) -> ModelNode:
        if node.value is not None:
            return node._replace(weight=node.value / eta if eta else None)
        value = None if eta is None or node.weight is None else eta * node.weight
        return node._replace(split=figures_of(node, problem.features).split, value=value)

    return tuple(ModelTree(tuple(map(completed, tree.nodes)), eta) for tree in trees)


def replayed_trace(replay: Replay, problem: Problem, tree_rivals: Sequence[TreeRivals]) -> Trace:
    """The model's splits and leaves, with our sums and weights and each leaf's reason."""
    params, totals, outputs = problem.params, replay.totals, problem.outputs
    weights = replay.weights(params).astype(np.float32)
    weights[replay.is_lone_root & (replay.stated == 0)] = 0
    sums = list(zip(totals.G.tolist(), totals.H.tolist(), weights.tolist(), strict=True))
    trees, tree_records = [], []
    for tree, start, in_tree in zip(replay.model.trees, replay.starts, tree_rivals, strict=True):
        nodes, records = [], []
        for node_id, (node, found) in enumerate(zip(tree.nodes, in_tree.nodes, strict=True)):
            G, H, w = sums[start + node_id]
            if split := figures_of(node, problem.features).split:
                nodes.append(node._replace(cover=H, weight=w, value=params.eta * w, split=split))
                records.append(NodeRecord(G, split, None))
            else:
                stop = stop_at(tree, node_id, found, params)
                best = None if stop is Stop.MAX_DEPTH else found.best(params.min_child_weight)
                nodes.append(node._replace(cover=H, weight=w))
                records.append(NodeRecord(G, best, stop))
        trees.append(ModelTree(tuple(nodes), params.eta))
        tree_records.append(TreeRecord(tuple(records), edges=in_tree.edges))
    rounds = tuple(RoundRecord(tuple(tree_records[i : i + outputs])) for i in range(0, len(trees), outputs))
    return Trace.of_model(
        problem, Model.of(problem, replay.model.base_score, trees), rounds, Ending.ALL_ROUNDS
    )
