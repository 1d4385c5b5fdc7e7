"""The search over bins, for `hist` and `approx` (Chen and Guestrin 2016, algorithm 2).

Add up g and h bin by bin. The running sums then pass over a few bins in place of every row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgb_core.split import Candidates, paired, sides, unpaired
from xgb_core.support.arrays import Floats, Indices, Pairs, Sums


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
        return self.histogram(paired(g, h), rows)

    def histogram(self, gh: Pairs, rows: Indices) -> "Histogram":
        sums = np.zeros(self.edges.size, dtype=complex)
        np.add.at(sums, self.bins.take(rows, axis=0).ravel(), gh.take(rows).repeat(self.shape[0]))
        return Histogram(self, gh, sums.reshape(self.shape))


class Histogram(NamedTuple):
    table: BinnedColumns
    gh: Pairs  # of every row of the table
    sums: Pairs  # the node's G and H in each bin, with a line for each feature

    @property
    def width(self) -> int:
        return self.table.shape[1] * (2 if self.table.has_missing else 1)

    def candidates(self, G: float, H: float) -> Candidates:
        if self.table.has_missing:
            return self.scan_both_ways(G, H)
        places = (self.sums.imag > 0).ravel().nonzero()[0]  # an empty bin would repeat the cut before it
        G_left, H_left = unpaired(self.sums.cumsum(axis=1).take(places))
        return Candidates(places, G_left, H_left, G - G_left, H - H_left)

    def scan_both_ways(self, G: float, H: float) -> Candidates:
        """Upwards, which leaves missing values on the right; then, if the node has any, downwards."""
        present = self.sums.copy()
        present[:, -1] = 0
        filled, any_missing = present.imag > 0, self.sums[:, -1:].imag > 0
        places = np.flatnonzero(np.hstack([filled, filled[:, ::-1] & any_missing]))
        passed = np.hstack([present.cumsum(axis=1), present[:, ::-1].cumsum(axis=1)]).take(places)
        return sides(places, places % self.width < self.width // 2, passed, G, H)

    def tests(self, places: Sums) -> tuple[Sums, Sums, Sums]:
        """On the way up a cut lies at the bin's upper edge; on the way down, at its lower edge."""
        column, place = divmod(places, self.width)
        downwards = place >= self.table.shape[1]
        edge = np.where(downwards, self.width - 1 - place, place + 1) if self.table.has_missing else place + 1
        return column, self.table.edges[column, edge], downwards

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple["Histogram", "Histogram"]:
        """Count only the smaller child. Its sibling is the parent minus that."""
        left_is_smaller = len(left_rows) < len(right_rows)
        small = self.table.histogram(self.gh, left_rows if left_is_smaller else right_rows)
        large = Histogram(self.table, self.gh, self.sums - small.sums)
        return (small, large) if left_is_smaller else (large, small)
