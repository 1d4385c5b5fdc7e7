"""A node's rows, lined up along each feature so that the search can scan them from left to right.

These tables have a line for each feature, and a position in it for each of the node's rows. A cut falls just
after a position.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from xgb_core.support.arrays import Features, Floats, Indices, Mask, Pairs
from xgb_core.support.fast_arrays import keep_in_lines, locate
from xgb_core.tree import Split

EVERY = slice(None)


class Thresholds(NamedTuple):
    """Some cuts, or one, in the terms of a split: a column, a threshold, and the side for missing values."""

    column: Indices
    threshold: Floats
    missing_left: Mask

    def same_as(self, split: Split) -> Mask:
        same_cut = (self.column == split.column) & (self.threshold == split.threshold)
        return same_cut & (self.missing_left == split.missing_left)


@dataclass
class SortedRows:
    """A node's rows in rising order of each feature."""

    g_and_h: Pairs  # of every row of the table
    order: Indices  # the row at each position of each feature's line
    values: Floats  # that row's value of the feature

    def lines(self) -> tuple[Pairs, Mask]:
        return self.g_and_h.take(self.order, axis=0), next_differs(self.values)

    def thresholds(self, line: Indices, position: Indices) -> Thresholds:
        """The library sends left a missing value that it first meets after training."""
        threshold = midpoint(self.values[line, position], self.values[line, position + 1])
        return Thresholds(line, threshold, missing_left=np.full(line.shape, True))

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


class Lineup(Protocol):
    """A node's rows, lined up. `SortedRows` is the plain kind; extensions/ adds missing values and bins."""

    def lines(self) -> tuple[Pairs, Mask]:
        """g and h at each position, and whether a cut can fall just after it."""

    def thresholds(self, line: Indices, position: Indices) -> Thresholds: ...

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        """How many rows lie on the smaller side of each of these cuts."""

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]: ...


class Cuts(NamedTuple):
    """Where a node's candidates fall."""

    lineup: Lineup
    can_cut: Mask

    def thresholds(self, which: Indices | slice | int = EVERY) -> Thresholds:
        line, position = locate(self.can_cut, which)
        return self.lineup.thresholds(line, position)

    def fewest_rows(self) -> Indices:
        return self.lineup.fewest_rows(*locate(self.can_cut, EVERY))
