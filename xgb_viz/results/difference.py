"""Where two runs on the same rows first part ways, and why."""

from collections import deque
from collections.abc import Iterator
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from xgb_core.inputs.problem import Rows
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Trace, Tree
from xgb_core.trace.candidates import candidate_split
from xgb_core.tree import Split
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.requirements import require_trees
from xgb_viz.text.numerals import NOISE


class Cause(StrEnum):
    """Why the same node of two runs is not split in the same way."""

    UNKNOWN = auto()  # an opened model does not say
    STOPPED = auto()  # one run left it a leaf
    OTHER_FEATURES = auto()  # one run has indicators where the other has categories
    OTHER_VALUES = auto()  # the same table, read in two ways, as with a mark for missing values
    OTHER_ROWS = auto()
    OTHER_ALGORITHM = auto()
    OTHER_LOSS = auto()
    OTHER_RATE = auto()
    OTHER_START = auto()
    OTHER_LEAVES = auto()  # earlier trees had the same splits but other values
    NOT_OFFERED = auto()  # one run never weighed the other's cut, or had to refuse it
    TIE = auto()
    OTHER_SCORE = auto()  # the same sums, scored with other penalties
    OTHER_BOUNDS = auto()  # the same sums, scored under other monotone constraints
    UNEXPLAINED = auto()  # the same sums and penalties, and yet no tie


class CutScore(NamedTuple):
    """What a run made of one cut."""

    gain: float  # not a number if the cut was no candidate
    refused: str | None = None


def same_features(first: Trace, second: Trace) -> bool:
    """One table gives other features when only one run takes its text columns as categories."""
    return first.problem.features == second.problem.features


def same_rows(first: Trace, second: Trace) -> bool:
    def same_cells(a: Rows, b: Rows) -> bool:
        encoded_alike = same_features(first, second)
        return np.array_equal(a.X, b.X, equal_nan=True) if encoded_alike else a.table.equals(b.table)

    pairs = zip(first.problem.row_sets, second.problem.row_sets, strict=False)
    return len(first.problem.row_sets) == len(second.problem.row_sets) and all(
        same_cells(a, b) and a.labels.equals(b.labels) for a, b in pairs
    )


def paired_trees(first: Trace, second: Trace) -> Iterator[tuple[Tree, Tree]]:
    require_trees(first, second)
    if first.problem.outputs != second.problem.outputs:
        raise InputError("runs_differ_in_outputs")
    for one, other in zip(first.rounds, second.rounds, strict=False):
        yield from zip(one.trees, other.trees, strict=True)


def first_difference(first: Trace, second: Trace) -> tuple[Node, Node] | None:
    """The earliest pair of nodes that part their rows differently, in the rounds that both runs have."""
    return next(filter(None, (difference_in(*trees) for trees in paired_trees(first, second))), None)


def difference_in(first: Tree, second: Tree) -> tuple[Node, Node] | None:
    """From the root down, level by level. Ids cannot be compared, since they follow the order of growth."""
    pending = deque([(first.root, second.root)])
    while pending:
        one, other = pending.popleft()
        if same_cut(one, other):
            pending += zip(one.children, other.children, strict=True)
        elif one.split or other.split:
            return one, other
    return None


def same_cut(one: Node, other: Node) -> bool:
    """Exact cuts halfway between two values and hist on one of them, which parts the rows alike.

    Each run routes its own values, since only one of them may take a number to mark missing values.
    """
    first, second = one.split, other.split
    if not (first and second and first.feature == second.feature):
        return False
    ours = one.tree.trace.problem.train.X[:, first.column]
    theirs = other.tree.trace.problem.train.X[:, second.column]
    if first._replace(gain=second.gain) == second and np.array_equal(ours, theirs, equal_nan=True):
        return True
    rows = one.rows
    return np.array_equal(first.goes_left(ours[rows]), second.goes_left(theirs[rows]))


def score_of_cut(node: Node, cut: Split) -> CutScore:
    """Look among a node's candidates for one that parts its rows as `cut` does."""
    values = node.tree.trace.problem.train.X[node.rows, cut.column]
    left, candidates = cut.goes_left(values), node.candidates()
    # Only a candidate with the same H on its left can do so, which spares routing the rows by all of them.
    near = np.isclose(candidates["H_left"], node.tree.h[node.rows[left]].sum(), rtol=0, atol=1e-5 * node.H)
    for line in candidates[near & (candidates["column"] == cut.column)].itertuples():
        if np.array_equal(candidate_split(line).goes_left(values), left):
            return CutScore(float(line.gain), line.refused if isinstance(line.refused, str) else None)
    return CutScore(np.nan)


def cross_scores(one: Node, other: Node) -> tuple[CutScore, CutScore] | None:
    """What each run made of the other's cut, where both split and both can be worked out again."""
    if (
        one.split
        and other.split
        and both_replayed(one, other)
        and same_features(one.tree.trace, other.tree.trace)
    ):
        return score_of_cut(one, other.split), score_of_cut(other, one.split)
    return None


def both_replayed(one: Node, other: Node) -> bool:
    return one.tree.trace.replayed and other.tree.trace.replayed


def same_loss(first: Trace, second: Trace) -> bool:
    """The same formula, with the same constants and the same weights on the rows."""
    return (
        textbook_of(first).loss == textbook_of(second).loss
        and vars(first.problem.loss) == vars(second.problem.loss)
        and np.array_equal(np.asarray(first.algorithm.weights), np.asarray(second.algorithm.weights))
    )


def penalties_of(trace: Trace) -> tuple[float, ...]:
    return trace.params.reg_lambda, trace.params.reg_alpha, trace.params.max_delta_step


def least_squares(trace: Trace) -> bool:
    """Whether it scores a cut as GBDT does. So does XGBoost, if h is constant and nothing is penalised."""
    textbook = textbook_of(trace)
    return (
        trace.problem.loss.constant_h and not any(penalties_of(trace))
        if textbook.second_order
        else not textbook.signed
    )


def alike(first: Floats, second: Floats, trace: Trace) -> bool:
    """Equal but for rounding: XGBoost keeps its margins in float32, and its ancestors in float64."""
    size = max(np.abs(trace.margins(len(trace.rounds))).max(), np.abs(first).max())
    return bool(np.abs(first - second).max() <= NOISE * size)


def reads_other_values(one: Node, other: Node) -> bool:
    """Whether the runs differ in a feature that these nodes, those above them or earlier trees test."""
    first, second = one.tree.trace, other.tree.trace
    earlier = [node for each in first.rounds[: one.tree.round.index] for t in each.trees for node in t.grown]
    columns = list({node.split.column for node in (*earlier, *one.lineage, other) if node.split})
    ours, theirs = (trace.problem.train.X[:, columns] for trace in (first, second))
    return not np.array_equal(ours, theirs, equal_nan=True)


def cause_of(one: Node, other: Node, scores: tuple[CutScore, CutScore] | None) -> Cause:
    first, second = one.tree.trace, other.tree.trace
    if not both_replayed(one, other):
        return Cause.UNKNOWN
    if not (one.split and other.split):
        return Cause.STOPPED
    if not scores:
        return Cause.OTHER_FEATURES
    if reads_other_values(one, other):
        return Cause.OTHER_VALUES
    if not np.array_equal(one.rows, other.rows):
        return Cause.OTHER_ROWS
    if any(np.isnan(found.gain) or found.refused for found in scores):
        return Cause.NOT_OFFERED
    if np.allclose([found.gain for found in scores], [one.split.gain, other.split.gain], rtol=1e-6, atol=0):
        return Cause.TIE
    if textbook_of(first).name != textbook_of(second).name and not (
        least_squares(first) and least_squares(second)
    ):
        return Cause.OTHER_ALGORITHM
    if all(alike(getattr(one.tree, name), getattr(other.tree, name), first) for name in ("g", "h")):
        if penalties_of(first) != penalties_of(second):
            return Cause.OTHER_SCORE
        same_bounds = first.params.monotone_constraints == second.params.monotone_constraints
        return Cause.UNEXPLAINED if same_bounds else Cause.OTHER_BOUNDS
    if not same_loss(first, second):
        return Cause.OTHER_LOSS
    if one.tree.round.index and not np.isclose(first.params.eta, second.params.eta, rtol=NOISE, atol=0):
        return Cause.OTHER_RATE
    return Cause.OTHER_LEAVES if alike(first.base_margin, second.base_margin, first) else Cause.OTHER_START
