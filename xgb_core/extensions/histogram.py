"""The search over bins, for `hist` and `approx` (Chen and Guestrin 2016, algorithm 2).

Add up g and h bin by bin. The running sums then pass over a few bins in place of every row.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xgb_core.lineup import Thresholds
from xgb_core.support.arrays import Features, Floats, Indices, Mask, Pairs


class BinnedTable:
    """The table with each value replaced by its bin. Every feature has one more bin, for missing values."""

    def __init__(self, X: Features, edges: Sequence[Floats]) -> None:
        self.shape = (len(edges), max(len(column_edges) for column_edges in edges))
        self.edges = np.zeros(self.shape, dtype=np.float32)
        self.bins = np.empty(X.shape, dtype=np.intp)
        self.has_missing = bool(np.isnan(X).any())
        for column, column_edges in enumerate(edges):
            self.edges[column, : len(column_edges)] = column_edges
            bins = np.searchsorted(column_edges[1:-1], X[:, column], side="right")
            bins[np.isnan(X[:, column])] = self.shape[1] - 1
            self.bins[:, column] = column * self.shape[1] + bins  # numbered through, to count all at once

    def line_up(self, g: Floats, h: Floats, rows: Indices) -> "Histogram":
        bins, sums = self.bins.take(rows, axis=0).ravel(), np.empty((self.edges.size, 2))
        for half, terms in enumerate((g, h)):  # each row adds its term to one bin of every feature
            sums[:, half] = np.bincount(bins, terms[rows].repeat(self.shape[0]), minlength=len(sums))
        return Histogram(self, g, h, sums.reshape(*self.shape, 2))


@dataclass
class Histogram:
    table: BinnedTable
    g: Floats  # of every row of the table
    h: Floats
    sums: Pairs  # the node's G and H in each bin, with a line for each feature

    def lines(self) -> tuple[Pairs, Mask]:
        """As in missing.py, missing values give each feature a second line, in which they stand first."""
        H = self.sums[:, :, 1]
        can_cut = H > 0  # an empty bin would repeat the cut before it
        can_cut[:, -1] = False
        if not self.table.has_missing:
            return self.sums, can_cut
        missing_first = np.roll(self.sums, 1, axis=1)
        return np.concatenate([self.sums, missing_first]), np.concatenate(
            [can_cut, can_cut & (H[:, -1:] > 0)]
        )

    def thresholds(self, line: Indices, position: Indices) -> Thresholds:
        """A cut lies at a bin's upper edge or, where missing values stand first, at its lower edge."""
        half, column = divmod(line, self.table.shape[0])
        return Thresholds(column, self.table.edges[column, position + 1 - half], missing_left=half == 1)

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        raise NotImplementedError("No algorithm with bins has min_samples_leaf.")

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple["Histogram", "Histogram"]:
        """Count only the smaller child. Its sibling is the parent minus that."""
        left_is_smaller = len(left_rows) < len(right_rows)
        small = self.table.line_up(self.g, self.h, left_rows if left_is_smaller else right_rows)
        large = Histogram(self.table, self.g, self.h, self.sums - small.sums)
        return (small, large) if left_is_smaller else (large, small)
