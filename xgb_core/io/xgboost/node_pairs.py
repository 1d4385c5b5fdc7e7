"""Our trees beside the library's, node by node, in the two senses of "the same"."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from xgb_core.inputs.keywords import as_float32
from xgb_core.io.xgboost.model_reader import XgboostModel
from xgb_core.io.xgboost.model_replay import Progress, Replay, no_progress
from xgb_core.io.xgboost.rival_splits import BinRule, is_our_choice, rivals_by_tree, stop_at
from xgb_core.trace import Trace, Tree
from xgb_core.trace.model import ModelNode
from xgb_core.tree import Split

STRICT = 1e-5  # of a figure's scale. Last bits may differ, since exp depends on the platform
TIE_PROOF = 1e-6


class Fault(StrEnum):
    """The first respect in which two nodes differ."""

    SHAPE = auto()  # one splits and the other does not, or only one tree has the node
    FEATURE = auto()
    THRESHOLD = auto()
    CATEGORIES = auto()
    MISSING = auto()
    CHOICE = auto()  # the library's split is not the best, even allowing for ties
    ORDER = auto()
    COVER = auto()
    GAIN = auto()
    LEAF = auto()


class Figures(NamedTuple):
    split: Split | None
    cover: float
    value: float  # of a leaf


class Pair(NamedTuple):
    round: int
    class_index: int
    node: int
    ours: Figures | None
    theirs: Figures | None
    fault: Fault | None


def figures_of(node: ModelNode, names: Sequence[str]) -> Figures:
    split = node.split._replace(feature=names[node.split.column]) if node.split else None
    return Figures(split, node.cover, np.nan if node.value is None else node.value)


def strict_pairs(trace: Trace, model: XgboostModel) -> Iterator[Pair]:
    """Walk both trees together, and demand the same shape, ids, features, thresholds and directions."""
    for tree, theirs, ids in zip(trace.trees, model.trees, model.ids, strict=True):
        yield from sorted(walk_together(tree, theirs.nodes, ids), key=lambda pair: pair.node)


def walk_together(tree: Tree, their_nodes: Sequence[ModelNode], ids: Sequence[int]) -> Iterator[Pair]:
    root, names = tree.root, tree.trace.problem.features
    gains = [abs(node.split.gain) for node in their_nodes if node.split]
    scales = {
        Fault.COVER: root.H,
        Fault.GAIN: max(gains, default=0) + root.G**2 / (root.H + 1),
        Fault.LEAF: max(abs(leaf.value) for leaf in tree.leaves) + np.abs(tree.g).mean(),
    }
    pending: list[tuple[int | None, int | None]] = [(0, 0)]
    while pending:
        i, j = pending.pop()
        nodes = (None if i is None else tree.model_tree.nodes[i], None if j is None else their_nodes[j])
        ours, theirs = (figures_of(node, names) if node else None for node in nodes)
        their_id = -1 if j is None else ids[j]
        fault = strict_fault(ours, theirs, scales) or (Fault.ORDER if i != their_id else None)
        yield Pair(tree.round.index, tree.class_index, their_id if i is None else i, ours, theirs, fault)
        below = (node.children if node and node.children and node.split else (None, None) for node in nodes)
        pending += [children for children in zip(*below, strict=True) if children != (None, None)]


def strict_fault(ours: Figures | None, theirs: Figures | None, scales: dict[Fault, float]) -> Fault | None:
    if ours is None or theirs is None or (ours.split is None) != (theirs.split is None):
        return Fault.SHAPE
    holds = {}
    misses = {Fault.COVER: ours.cover - theirs.cover}
    if ours.split and theirs.split:
        holds[Fault.FEATURE] = ours.split.column == theirs.split.column
        if ours.split.categories is None:
            holds[Fault.THRESHOLD] = ours.split.threshold == theirs.split.threshold
        else:
            holds[Fault.CATEGORIES] = ours.split.categories == theirs.split.categories
        holds[Fault.MISSING] = ours.split.missing_left == theirs.split.missing_left
        misses[Fault.GAIN] = ours.split.gain - theirs.split.gain
    else:
        misses[Fault.LEAF] = ours.value - theirs.value
    holds |= {fault: abs(miss) <= STRICT * scales[fault] for fault, miss in misses.items()}
    return first_fault(holds)


def first_fault(holds: dict[Fault, bool]) -> Fault | None:
    return next((fault for fault, is_kept in holds.items() if not is_kept), None)


def tie_proof_pairs(replay: Replay, cuts: BinRule, progress: Progress = no_progress) -> Iterator[Pair]:
    """Follow the library's trees with its bins, and ask what our formulas and search give at each node."""
    problem, trees = replay.problem, replay.model.trees
    params = as_float32(problem.settings)
    covers, figures = replay.covers(), replay.figures(params)
    for number, in_tree in enumerate(rivals_by_tree(replay, problem.settings, cuts, TIE_PROOF)):
        tree, start = trees[number], replay.starts[number]
        H = covers.ours[start : start + len(tree.nodes)].tolist()
        for node_id, (node, found) in enumerate(zip(tree.nodes, in_tree.nodes, strict=True)):
            theirs, figure = figures_of(node, problem.features), float(figures.ours[start + node_id])
            holds = {
                Fault.COVER: abs(covers.error[start + node_id]) <= TIE_PROOF,
                Fault.GAIN if node.split else Fault.LEAF: abs(figures.error[start + node_id]) <= TIE_PROOF,
                Fault.CHOICE if node.split else Fault.SHAPE: is_our_choice(tree, node_id, H, found, params),
            }
            splits = theirs.split or not stop_at(tree, node_id, found, params)
            best = found.best(params.min_child_weight) if splits else None
            ours = Figures(best, H[node_id], np.nan if node.split else figure)
            place = (*divmod(number, problem.outputs), replay.model.ids[number][node_id])
            yield Pair(*place, ours, theirs, first_fault(holds))
        progress((number + 1) / len(trees))
