"""Run our search at every node of a model's trees, to see what else could have been chosen there."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms import Algorithm, algorithm_for
from xgb_core.extensions.histogram import BinnedColumns
from xgb_core.gain import LEAST_GAIN
from xgb_core.grow import gains_of
from xgb_core.inputs.params import Params
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.records import Split, Stop, TreeRecord
from xgb_core.routing import part_rows
from xgb_core.split import NodeRows, SortedColumns
from xgb_core.support.arrays import Floats

Edges = tuple[Floats, ...]
Cuts = Callable[[TreeRecord, Floats], Edges | None]  # from a tree and its h to its bins; None under exact


class Rival(NamedTuple):
    split: Split
    smaller_H: float  # of its two sides, which min_child_weight is held against


class Searched(NamedTuple):
    """One node. Each rival has a lower gain and a larger smaller side than the one before it."""

    rivals: tuple[Rival, ...] = ()
    slack: float = 0.0  # two gains that are closer than this count as a tie
    offered: bool = True  # whether the search has the model's own threshold among its candidates

    def best(self, min_child_weight: float) -> Split | None:
        return next((rival.split for rival in self.rivals if rival.smaller_H >= min_child_weight), None)

    def beats(self, split: Split, min_child_weight: float) -> bool:
        best = self.best(min_child_weight)
        return best is not None and best.gain > split.gain + self.slack


class Survey(NamedTuple):
    """One tree."""

    nodes: list[Searched]
    edges: Edges | None


def surveys(replay: Replay, settings: Params, cuts: Cuts, tolerance: float) -> Iterator[Survey]:
    """Rivals are listed down to the first that meets min_child_weight, in nodes above max_depth."""
    algorithm, X = algorithm_for(replay.under(settings)), replay.problem.train.X
    columns: SortedColumns | BinnedColumns | None = None
    edges: Edges | None = None
    for tree, start, (g, h) in zip(
        replay.model.trees, replay.starts, replay.gradients_by_tree(), strict=True
    ):
        before, edges = edges, cuts(tree, h)
        if columns is None or edges is not before:
            columns = SortedColumns(X) if edges is None else BinnedColumns(X, edges)
        found, rows = [Searched()] * len(tree.nodes), np.arange(len(X))
        pending = [(0, rows, columns.root(g, h, rows))]
        while pending:
            node_id, rows, node_rows = pending.pop()
            node = tree.nodes[node_id]
            G, H = replay.totals.G[start + node_id], replay.totals.H[start + node_id]
            if len(rows) > 1:
                found[node_id] = search(node_rows, G, H, node.best, algorithm, tolerance)
            if node.best and node.children and node.depth + 1 != settings.max_depth:
                parts = part_rows(X, rows, node.best)
                pending += zip(node.children, parts, node_rows.divide(*parts), strict=True)
        yield Survey(found, edges)


def search(
    node_rows: NodeRows,
    G: float,
    H: float,
    chosen: Split | None,
    algorithm: Algorithm,
    tolerance: float,
) -> Searched:
    candidates = node_rows.candidates(G, H)
    smaller = np.minimum(candidates.H_left, candidates.H_right)
    gains = np.where(candidates.two_sided(H), gains_of(candidates, G, H, algorithm), -np.inf)
    floor = gains.max(where=smaller >= algorithm.params.min_child_weight, initial=np.finfo(np.float32).min)
    leading = np.flatnonzero(gains >= floor)
    if not len(leading):
        return Searched(offered=chosen is None)
    leading = leading[np.argsort(-gains[leading], kind="stable")]
    leading = leading[np.unique(np.maximum.accumulate(smaller[leading]), return_index=True)[1]]
    tests = (part.tolist() for part in (*node_rows.tests(candidates.places[leading]), gains[leading]))
    splits = (Split(algorithm.features[test[0]], *test) for test in zip(*tests, strict=True))
    rivals = tuple(map(Rival, splits, smaller[leading].tolist()))
    slack = tolerance * float(abs(algorithm.score(np.float64(G), H)) + abs(rivals[-1].split.gain))
    if chosen is None:
        return Searched(rivals, slack)
    of_feature = candidates.places[candidates.places // node_rows.width == chosen.column]
    _, thresholds, missing_left = node_rows.tests(of_feature)
    return Searched(
        rivals, slack, ((thresholds == chosen.threshold) & (missing_left == chosen.missing_left)).any()
    )


def stop_at(tree: TreeRecord, leaf: int, found: Searched, params: Params) -> Stop | None:
    """Why these settings make this node a leaf, or None if they would have split it."""
    best = found.best(params.min_child_weight)
    if params.max_depth and tree.nodes[leaf].depth >= params.max_depth:
        return Stop.MAX_DEPTH
    if best is None:
        return Stop.MIN_CHILD_WEIGHT if found.rivals else Stop.NO_CANDIDATES
    if best.gain <= LEAST_GAIN + found.slack:
        return Stop.NO_GAIN
    if best.gain < params.gamma + found.slack:
        return Stop.GAMMA
    return Stop.MAX_LEAVES if missed_its_turn(tree, leaf, best.gain - found.slack, params) else None


def missed_its_turn(tree: TreeRecord, leaf: int, gain: float, params: Params) -> bool:
    """Whether the tree was full while this leaf was still waiting behind the last one that split."""
    last = tree.nodes[-1].parent
    if (len(tree.nodes) + 1) // 2 != params.max_leaves:
        return False
    if last is None or tree.nodes[leaf].parent == last:
        return True
    split = tree.nodes[last].best
    assert split
    return gain <= split.gain if params.grow_policy == "lossguide" else leaf > last


def is_allowed(tree: TreeRecord, node_id: int, H: Sequence[float], found: Searched, params: Params) -> bool:
    """Whether these settings let the model make the split that it made. H is given for each node."""
    node = tree.nodes[node_id]
    assert node.best and node.children
    # Pruning spares a weak split above a strong one.
    spared = params.prunes and not all(tree.nodes[child].stop for child in node.children)
    return (
        min(H[child] for child in node.children) >= params.min_child_weight * (1 - 1e-6)
        and (spared or node.best.gain >= params.gamma - found.slack)
        and (not params.max_depth or node.depth < params.max_depth)
        and (not params.max_leaves or node.children[1] < 2 * params.max_leaves - 1)
    )


def is_our_choice(
    tree: TreeRecord, node_id: int, H: Sequence[float], found: Searched, params: Params
) -> bool:
    """Whether our grower, up to a tie, would do at this node what the model did."""
    split = tree.nodes[node_id].best
    if split is None:
        return stop_at(tree, node_id, found, params) is not None
    unbeaten = not found.beats(split, params.min_child_weight)
    return found.offered and unbeaten and is_allowed(tree, node_id, H, found, params)
