"""The search over bins, for `hist` and `approx` (Chen and Guestrin 2016, algorithm 2).

Add up g and h bin by bin. The running sums then pass over a few bins in place of every row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgb_core.split import Candidates, sides
from xgb_core.support.arrays import Floats, Indices, Sums


class BinnedColumns:
    """The table with each value replaced by its bin. Every feature has one more bin, for missing values."""

    def __init__(self, X: Floats, edges: Sequence[Floats]) -> None:
        self.shape = (len(edges), max(len(column_edges) for column_edges in edges))
        self.edges = np.zeros(self.shape, dtype=np.float32)
        self.bins = np.empty(X.shape, dtype=np.intp)
        self.has_missing = bool(np.isnan(X).any())
        for column, column_edges in enumerate(edges):
            self.edges[column, : len(column_edges)] = column_edges
            bins = np.searchsorted(column_edges[1:-1], X[:, column], side="right")
            bins[np.isnan(X[:, column])] = self.shape[1] - 1
            self.bins[:, column] = column * self.shape[1] + bins  # numbered through, to count all at once

    def root(self, g: Floats, h: Floats, rows: Indices) -> "Histogram":
        features, size = self.shape[0], self.edges.size
        bins = self.bins.take(rows, axis=0).ravel()
        G_bins = np.bincount(bins, g.take(rows).repeat(features), size).reshape(self.shape)
        H_bins = np.bincount(bins, h.take(rows).repeat(features), size).reshape(self.shape)
        return Histogram(self, g, h, G_bins, H_bins)


class Histogram(NamedTuple):
    """A node's G and H in each bin, with a line for each feature."""

    table: BinnedColumns
    g: Floats
    h: Floats
    G_bins: Floats
    H_bins: Floats

    @property
    def width(self) -> int:
        return self.table.shape[1] * (2 if self.table.has_missing else 1)

    def candidates(self, G: float, H: float) -> Candidates:
        if self.table.has_missing:
            return self.scan_both_ways(G, H)
        places = (self.H_bins > 0).ravel().nonzero()[0]
        G_left, H_left = self.G_bins.cumsum(axis=1).take(places), self.H_bins.cumsum(axis=1).take(places)
        return Candidates(places, G_left, H_left, G - G_left, H - H_left)

    def scan_both_ways(self, G: float, H: float) -> Candidates:
        """Upwards, which leaves missing values on the right; then, if the node has any, downwards."""
        G_bins, H_bins = self.G_bins.copy(), self.H_bins.copy()
        G_bins[:, -1] = H_bins[:, -1] = 0
        filled = H_bins > 0
        places = np.flatnonzero(np.hstack([filled, filled[:, ::-1] & (self.H_bins[:, -1:] > 0)]))
        G_passed, H_passed = (
            np.hstack([sums.cumsum(axis=1), sums[:, ::-1].cumsum(axis=1)]).take(places)
            for sums in (G_bins, H_bins)
        )
        return sides(places, places % self.width < self.width // 2, G_passed, H_passed, G, H)

    def tests(self, places: Sums) -> tuple[Sums, Sums, Sums]:
        """On the way up a cut lies at the bin's upper edge; on the way down, at its lower edge."""
        column, place = divmod(places, self.width)
        downwards = place >= self.table.shape[1]
        edge = np.where(downwards, self.width - 1 - place, place + 1)
        return column, self.table.edges[column, edge], downwards

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple["Histogram", "Histogram"]:
        """Count only the smaller child. Its sibling is the parent minus that."""
        left_is_smaller = len(left_rows) < len(right_rows)
        small = self.table.root(self.g, self.h, left_rows if left_is_smaller else right_rows)
        large = Histogram(self.table, self.g, self.h, self.G_bins - small.G_bins, self.H_bins - small.H_bins)
        return (small, large) if left_is_smaller else (large, small)
