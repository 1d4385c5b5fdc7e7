"""The search over bins, for `hist` and `approx` (Chen and Guestrin 2016, algorithm 2).

Add up g and h bin by bin. The running sums then pass over a few bins in place of every row.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xgb_core.split import Tests
from xgb_core.support.arrays import Features, Floats, Indices, Mask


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
        bins = self.bins.take(rows, axis=0).ravel()
        return Histogram(self, g, h, self.sums(bins, g.take(rows)), self.sums(bins, h.take(rows)))

    def sums(self, bins: Indices, terms: Floats) -> Floats:
        """Each row adds its term to one bin of every feature."""
        sums: Any = np.bincount(bins, terms.repeat(self.shape[0]), minlength=self.edges.size)
        return sums.reshape(self.shape)


@dataclass
class Histogram:
    table: BinnedTable
    g: Floats  # of every row of the table
    h: Floats
    G: Floats  # the node's sum in each bin, with a line for each feature
    H: Floats

    def lines(self) -> tuple[Floats, Floats, Mask]:
        """As in missing.py, missing values give each feature a second line, in which they stand first."""
        can_cut = self.H > 0  # an empty bin would repeat the cut before it
        can_cut[:, -1] = False
        if not self.table.has_missing:
            return self.G, self.H, can_cut
        G, H = (np.concatenate([sums, np.roll(sums, 1, axis=1)]) for sums in (self.G, self.H))
        return G, H, np.concatenate([can_cut, can_cut & (self.H[:, -1:] > 0)])

    def tests(self, line: Indices, position: Indices) -> Tests:
        """A cut lies at a bin's upper edge or, where missing values stand first, at its lower edge."""
        width = self.table.shape[0]
        column, missing_left = line % width, line >= width
        return Tests(column, self.table.edges[column, position + ~missing_left], missing_left)

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple["Histogram", "Histogram"]:
        """Count only the smaller child. Its sibling is the parent minus that."""
        left_is_smaller = len(left_rows) < len(right_rows)
        small = self.table.line_up(self.g, self.h, left_rows if left_is_smaller else right_rows)
        large = Histogram(self.table, self.g, self.h, self.G - small.G, self.H - small.H)
        return (small, large) if left_is_smaller else (large, small)
