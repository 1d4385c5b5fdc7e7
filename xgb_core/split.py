"""The exact greedy search for a node's best split (Chen and Guestrin 2016, algorithm 1).

Line the node's rows up along a feature. Running sums of g and h from the left then give G and H on the
left of every possible cut, and the right side is the node's total minus that. All features are searched
at once, in tables with a line for each feature and a position for each row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.gain import split_gain
from xgb_core.params import Params
from xgb_core.support.arrays import Features, Floats, Indices, Mask, Pairs
from xgb_core.support.fast_arrays import keep_in_lines, locate, running_sums
from xgb_core.support.reasons import Refusal
from xgb_core.tree import Split

EVERY = slice(None)


class Tests(NamedTuple):
    """The tests that some cuts stand for, or the test of one cut."""

    column: Indices
    threshold: Floats
    missing_left: Mask

    def same_as(self, split: Split) -> Mask:
        same_cut = (self.column == split.column) & (self.threshold == split.threshold)
        return same_cut & (self.missing_left == split.missing_left)


class Lineup(Protocol):
    """A node's rows, lined up. `SortedRows` is the plain kind; extensions/ adds missing values and bins."""

    def lines(self) -> tuple[Pairs, Mask]:
        """g and h at each position, and whether a cut can fall just after it."""

    def tests(self, line: Indices, position: Indices) -> Tests: ...

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        """How many rows lie on the smaller side of each of these cuts."""

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]: ...


class Cuts(NamedTuple):
    """Where a node's candidates fall."""

    lineup: Lineup
    can_cut: Mask

    def tests(self, which: Indices | slice | int = EVERY) -> Tests:
        return self.lineup.tests(*locate(self.can_cut, which))


class Candidates(NamedTuple):
    """Every way to cut a node. Each array has an entry for each cut."""

    cuts: Cuts
    G_left: Floats
    H_left: Floats
    G_right: Floats
    H_right: Floats
    gain: Floats
    refused: dict[Refusal, Mask]
    best: int | None  # None if no cut is allowed

    @property
    def two_sided(self) -> Mask:
        """Which have weight on both sides, and not just what rounding has left of a subtraction."""
        return np.minimum(self.H_left, self.H_right) > 1e-12 * (self.H_left + self.H_right)

    def split(self, which: int, names: Sequence[str]) -> Split:
        column, threshold, missing_left = self.cuts.tests(which)
        return Split(
            names[int(column)], int(column), float(threshold), bool(missing_left), self.gain.item(which)
        )


def search(lineup: Lineup, G: float, H: float, features: Mask | None, algorithm: Algorithm) -> Candidates:
    """Score every cut of a node whose sums are G and H, and find the best of those that are allowed."""
    g_and_h, can_cut = lineup.lines()
    G_left, H_left = running_sums(g_and_h, can_cut)
    G_right, H_right = G - G_left, H - H_left

    left, right = algorithm.score(G_left, H_left), algorithm.score(G_right, H_right)
    gain = split_gain(left, right, algorithm.score(np.float64(G), H))

    cuts = Cuts(lineup, can_cut)
    refused = refusals(cuts, H_left, H_right, features, algorithm.params)
    best = best_allowed(cuts, gain, refused, G, H, algorithm)
    return Candidates(cuts, G_left, H_left, G_right, H_right, gain, refused, best)


def refusals(
    cuts: Cuts, H_left: Floats, H_right: Floats, features: Mask | None, params: Params
) -> dict[Refusal, Mask]:
    """The cuts that each rule forbids, whatever their gain."""
    least_H = params.min_child_weight or np.finfo(np.float64).tiny  # a side always needs some weight
    refused = {Refusal.MIN_CHILD_WEIGHT: np.minimum(H_left, H_right) < least_H}
    if params.min_samples_leaf > 1:
        fewest_rows = cuts.lineup.fewest_rows(*locate(cuts.can_cut, EVERY))
        refused[Refusal.MIN_SAMPLES_LEAF] = fewest_rows < params.min_samples_leaf
    if features is not None:
        refused[Refusal.NOT_SAMPLED] = ~features[cuts.tests().column]
    return refused


def best_allowed(
    cuts: Cuts, gain: Floats, refused: dict[Refusal, Mask], G: float, H: float, algorithm: Algorithm
) -> int | None:
    """The cut with the largest gain. The algorithm says which of equal ones is taken."""
    for forbidden in refused.values():
        gain = np.where(forbidden, -np.inf, gain)
    if not len(gain) or not (largest := gain.item(gain.argmax())) > -np.inf:
        return None
    (equals,) = (~(gain < largest - algorithm.tie_width(largest, G, H))).nonzero()
    return equals.item(algorithm.tie_order(*cuts.tests(equals))[0] if len(equals) > 1 else 0)


@dataclass
class SortedRows:
    """A node's rows in rising order of each feature."""

    g_and_h: Pairs  # of every row of the table
    order: Indices  # the row at each position of each feature's line
    values: Floats  # that row's value of the feature

    def lines(self) -> tuple[Pairs, Mask]:
        return self.g_and_h.take(self.order, axis=0), next_differs(self.values)

    def tests(self, line: Indices, position: Indices) -> Tests:
        """The library sends left a missing value that it first meets after training."""
        threshold = midpoint(self.values[line, position], self.values[line, position + 1])
        return Tests(line, threshold, missing_left=np.full(line.shape, True))

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        rows_left = position + 1
        return np.minimum(rows_left, self.order.shape[1] - rows_left)

    def only(self, rows: Indices) -> Self:
        """The same lines with the other rows struck out. They stay in order, so nothing is sorted again."""
        wanted = np.zeros(len(self.g_and_h), dtype=bool)
        wanted[rows] = True
        return type(self)(self.g_and_h, *keep_in_lines(wanted, self.order, self.values))

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]:
        return self.only(left_rows), self.only(right_rows)


class SortedTable:
    """The table is sorted once, for all of its trees."""

    def __init__(self, X: Features) -> None:
        self.order = np.argsort(X.T, axis=1, kind="stable")
        self.values = np.take_along_axis(X.T, self.order, axis=1)

    def line_up(self, g: Floats, h: Floats, rows: Indices) -> SortedRows:
        every_row = SortedRows(np.column_stack([g, h]), self.order, self.values)
        return every_row if len(rows) == len(g) else every_row.only(rows)


def next_differs(values: Floats) -> Mask:
    """No cut can part equal values, and none falls after the last."""
    differs = np.zeros(values.shape, dtype=bool)
    differs[:, :-1] = values[:, :-1] != values[:, 1:]
    return differs


def midpoint(low: Floats, high: Floats) -> Floats:
    """Halfway, unless the two are so close that halfway rounds down to the lower."""
    middle = low / 2 + high / 2
    return np.where(middle > low, middle, high)
