"""The exact search with missing values (Chen and Guestrin 2016, algorithm 3).

Each feature gets two lines. In one the missing values stand last, so every cut sends them right; in the
other they stand first, and go left. The search itself needs no change.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from xgb_core.lineup import SortedRows, SortedTable, Thresholds, midpoint, next_differs
from xgb_core.support.arrays import Features, Floats, Indices, Mask, Pairs


def missing_may_go_right(X: Features) -> Mask:
    """The library tries the right only in a column that has missing values, and values to cut between."""
    return np.isnan(X).any(axis=0) & (np.fmin.reduce(X) < np.fmax.reduce(X))


class SortedTableWithMissing:
    def __init__(self, X: Features) -> None:
        self.table = SortedTable(X)
        self.may_go_right = missing_may_go_right(X)

    def line_up(self, g: Floats, h: Floats, rows: Indices) -> "RowsWithMissing":
        return RowsWithMissing(self.table.line_up(g, h, rows), self.may_go_right)


@dataclass
class RowsWithMissing:
    """First a line for each feature with its missing values last, then one for each with them first."""

    rows: SortedRows  # sorting puts missing values last
    may_go_right: Mask

    @cached_property
    def both_ways(self) -> tuple[Indices, Floats]:
        order, values = np.tile(self.rows.order, (2, 1)), np.tile(self.rows.values, (2, 1))
        width, counts = len(self.may_go_right), np.isnan(self.rows.values).sum(axis=1)
        for column in np.flatnonzero(counts):
            for table in (order, values):
                count, line = counts[column], table[column]
                table[width + column, :count], table[width + column, count:] = line[-count:], line[:-count]
        return order, values

    def lines(self) -> tuple[Pairs, Mask]:
        (order, values), width = self.both_ways, len(self.may_go_right)
        can_cut, missing = next_differs(values), np.isnan(values)
        can_cut[:, :-1] &= ~(missing[:, :-1] & missing[:, 1:])  # missing values stay together
        can_cut[:width] &= self.may_go_right[:, None]
        return self.rows.g_and_h.take(order, axis=0), can_cut

    def thresholds(self, line: Indices, position: Indices) -> Thresholds:
        (_, values), width = self.both_ways, len(self.may_go_right)
        low, high = values[line, position], values[line, position + 1]
        # The cut that parts the present values from the missing ones lies beyond the last present value.
        above, below = low + (np.abs(low) + np.float32(1e-6)), high - (np.abs(high) + np.float32(1e-6))
        threshold = np.where(np.isnan(high), above, np.where(np.isnan(low), below, midpoint(low, high)))
        return Thresholds(line % width, threshold, missing_left=line >= width)

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        return self.rows.fewest_rows(line, position)

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]:
        left, right = self.rows.divide(left_rows, right_rows)
        return type(self)(left, self.may_go_right), type(self)(right, self.may_go_right)
