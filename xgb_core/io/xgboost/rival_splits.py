"""Run our search at every node of a model's trees, to see what else could have been chosen there."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xgb_core.extensions.bins import Edges
from xgb_core.extensions.constraints import Constraints
from xgb_core.extensions.extended_grower import SearchTable, search_table
from xgb_core.extensions.extended_search import constrained_algorithm, extended_search
from xgb_core.gain import LEAST_GAIN
from xgb_core.inputs.problem import Problem
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.lineup import Lineup
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.reasons import Refusal, Stop
from xgb_core.trace.model import ModelTree
from xgb_core.tree import Split

BinRule = Callable[[ModelTree, Floats], Edges | None]  # from a tree and its h to its bins; None under exact


class Rival(NamedTuple):
    split: Split
    smaller_H: float  # of its two sides, which min_child_weight is held against


class NodeRivals(NamedTuple):
    """One node. Each rival has a lower gain and a larger smaller side than the one before it."""

    rivals: tuple[Rival, ...] = ()
    slack: float = 0.0  # two gains that are closer than this count as a tie
    offered: bool = True  # whether the search has the model's own split, and no constraint forbids it
    constrained: bool = False  # whether a constraint refused a cut that was heavy enough

    def best(self, min_child_weight: float) -> Split | None:
        return next((rival.split for rival in self.rivals if rival.smaller_H >= min_child_weight), None)

    def beats(self, split: Split, min_child_weight: float) -> bool:
        best = self.best(min_child_weight)
        return best is not None and best.gain > split.gain + self.slack


class TreeRivals(NamedTuple):
    """One tree."""

    nodes: list[NodeRivals]
    edges: Edges | None


def rivals_by_tree(replay: Replay, settings: Params, cuts: BinRule, tolerance: float) -> Iterator[TreeRivals]:
    """Rivals are listed down to the first that meets min_child_weight, in nodes above max_depth."""
    problem, X = replay.under(settings), replay.problem.train.X
    table: SearchTable | None = None
    edges: Edges | None = None
    constraints = replay.constraints(problem.params)
    for tree, start, (g, h) in zip(
        replay.model.trees, replay.starts, replay.gradients_by_tree(), strict=True
    ):
        before, edges = edges, cuts(tree, h)
        if table is None or edges is not before:
            table = search_table(X, edges, problem.encoding.categorical, problem.params)
        found, rows = [NodeRivals()] * len(tree.nodes), np.arange(len(X))
        pending: list[tuple[int, Indices, Lineup]] = [(0, rows, table.line_up(g, h, rows))]
        while pending:
            node_id, rows, lineup = pending.pop()
            node = tree.nodes[node_id]
            G, H = replay.totals.G[start + node_id], replay.totals.H[start + node_id]
            if len(rows) > 1:
                held_by = constraints[start + node_id] if constraints else None
                found[node_id] = rivals_of(lineup, G, H, held_by, node.split, problem, tolerance)
            if node.split and node.children and node.depth + 1 != settings.max_depth:
                parts = node.split.divide(X, rows)
                pending += zip(node.children, parts, lineup.divide(*parts), strict=True)
        yield TreeRivals(found, edges)


def rivals_of(
    lineup: Lineup,
    G: float,
    H: float,
    constraints: Constraints | None,
    chosen: Split | None,
    problem: Problem,
    tolerance: float,
) -> NodeRivals:
    algorithm = constrained_algorithm(constraints, problem.algorithm)
    found = extended_search(lineup, G, H, None, algorithm, constraints)
    gains = np.where(found.two_sided, found.gain, -np.inf)
    forbidden = np.zeros(len(gains), dtype=bool)
    for rule in found.refused.keys() & {Refusal.MONOTONE, Refusal.INTERACTION}:
        forbidden |= found.refused[rule]
    gains[forbidden] = -np.inf
    constrained = bool(
        (np.isneginf(gains) & found.two_sided & ~found.refused[Refusal.MIN_CHILD_WEIGHT]).any()
    )
    floor = gains.max(where=~found.refused[Refusal.MIN_CHILD_WEIGHT], initial=np.finfo(np.float32).min)
    leading = np.flatnonzero(gains >= floor)
    if not len(leading):
        return NodeRivals(offered=chosen is None, constrained=constrained)
    leading = leading[algorithm.tie_order(*found.cuts.thresholds(leading))]
    leading = leading[np.argsort(-gains[leading], kind="stable")]
    smaller = np.minimum(found.H_left, found.H_right)
    leading = leading[np.unique(np.maximum.accumulate(smaller[leading]), return_index=True)[1]]
    rivals = tuple(Rival(found.split(i, problem.features), smaller.item(i)) for i in leading.tolist())
    slack = tolerance * float(abs(algorithm.score(np.float64(G), H)) + abs(rivals[-1].split.gain))
    offered = chosen is None or bool((found.same_as(chosen) & ~forbidden).any())
    return NodeRivals(rivals, slack, offered, constrained)


def stop_at(tree: ModelTree, leaf: int, found: NodeRivals, params: Params) -> Stop | None:
    """Why these settings make this node a leaf, or None if they would have split it."""
    best = found.best(params.min_child_weight)
    if params.max_depth and tree.nodes[leaf].depth >= params.max_depth:
        return Stop.MAX_DEPTH
    if best is None:
        if found.constrained:
            return Stop.CONSTRAINTS
        return Stop.MIN_CHILD_WEIGHT if found.rivals else Stop.NO_CANDIDATES
    if best.gain <= LEAST_GAIN + found.slack:
        return Stop.NO_GAIN
    if best.gain < params.gamma + found.slack:
        return Stop.GAMMA
    return Stop.MAX_LEAVES if missed_its_turn(tree, leaf, best.gain - found.slack, params) else None


def missed_its_turn(tree: ModelTree, leaf: int, gain: float, params: Params) -> bool:
    """Whether the tree was full while this leaf was still waiting behind the last one that split."""
    last = tree.nodes[-1].parent
    if (len(tree.nodes) + 1) // 2 != params.max_leaves:
        return False
    if last is None or tree.nodes[leaf].parent == last:
        return True
    split = tree.nodes[last].split
    assert split
    return gain <= split.gain if params.grow_policy == "lossguide" else leaf > last


def is_allowed(tree: ModelTree, node_id: int, H: Sequence[float], found: NodeRivals, params: Params) -> bool:
    """Whether these settings let the model make the split that it made. H is given for each node."""
    node = tree.nodes[node_id]
    assert node.split and node.children
    # Pruning spares a weak split above a strong one.
    spared = params.prunes and any(tree.nodes[child].split for child in node.children)
    return (
        min(H[child] for child in node.children) >= params.min_child_weight * (1 - 1e-6)
        and (spared or node.split.gain >= params.gamma - found.slack)
        and (not params.max_depth or node.depth < params.max_depth)
        and (not params.max_leaves or node.children[1] < 2 * params.max_leaves - 1)
    )


def is_our_choice(
    tree: ModelTree, node_id: int, H: Sequence[float], found: NodeRivals, params: Params
) -> bool:
    """Whether our grower, up to a tie, would do at this node what the model did."""
    split = tree.nodes[node_id].split
    if split is None:
        return stop_at(tree, node_id, found, params) is not None
    unbeaten = not found.beats(split, params.min_child_weight)
    return found.offered and unbeaten and is_allowed(tree, node_id, H, found, params)
