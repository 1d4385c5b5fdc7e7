"""From a replayed model to a trace."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan

import numpy as np

from xgb_core.inputs.problem import Problem
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.io.xgboost.node_pairs import figures_of
from xgb_core.io.xgboost.rival_splits import Survey, stop_at
from xgb_core.records import Ending, RoundRecord, Stop, TreeRecord
from xgb_core.support.arrays import frozen
from xgb_core.trace import Trace


def held_trace(replay: Replay, problem: Problem, knows_eta: bool) -> Trace:
    """Only what the model itself holds. No G is known, and no w at a leaf unless η is."""
    step = problem.params.eta if knows_eta else nan
    trees = []
    for tree in replay.model.trees:
        nodes = (
            node._replace(best=figures_of(node, problem.features).split, value=step * node.weight)
            if node.best
            else node._replace(weight=node.value / step if step else nan)
            for node in tree.nodes
        )
        trees.append(TreeRecord(tuple(nodes), step))
    return replace(trace_of(replay, problem, trees), replayed=False)


def replayed_trace(replay: Replay, problem: Problem, surveys: Sequence[Survey]) -> Trace:
    """The model's splits and leaves, with our sums and weights and each leaf's reason."""
    params, totals = problem.params, replay.totals
    weights = replay.weights(params).astype(np.float32)
    weights[replay.is_lone & (replay.stated == 0)] = 0
    sums = list(zip(totals.G.tolist(), totals.H.tolist(), weights.tolist(), strict=True))
    trees = []
    for tree, start, survey in zip(replay.model.trees, replay.starts, surveys, strict=True):
        nodes = []
        for node_id, (node, found) in enumerate(zip(tree.nodes, survey.nodes, strict=True)):
            G, H, w = sums[start + node_id]
            if node.best:
                node = node._replace(best=figures_of(node, problem.features).split, value=params.eta * w)
            else:
                stop = stop_at(tree, node_id, found, params)
                best = None if stop is Stop.MAX_DEPTH else found.best(params.min_child_weight)
                node = node._replace(best=best, stop=stop)
            nodes.append(node._replace(G=G, H=H, weight=w))
        trees.append(TreeRecord(tuple(nodes), params.eta, edges=survey.edges))
    return trace_of(replay, problem, trees)


def trace_of(replay: Replay, problem: Problem, trees: Sequence[TreeRecord]) -> Trace:
    outputs = problem.outputs
    records = tuple(
        RoundRecord(tuple(trees[index * outputs : (index + 1) * outputs]), (), margins)
        for index, margins in enumerate(replay.margins[1:])
    )
    return Trace(problem, frozen(replay.model.base_score), records, Ending.ALL_ROUNDS)
