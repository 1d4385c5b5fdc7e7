"""The exact greedy search (Chen and Guestrin 2016, algorithms 1 and 3).

Sort every column once. A running sum down a sorted column then gives G and H on one side of every
possible cut, and the other side is the node's total minus that.

g and h are always added up alike, so they travel as one pair: the real and the imaginary part of a complex
number. Pairs are only added and subtracted, and numpy then needs one pass where it would need two.
"""

from typing import NamedTuple, Protocol, Self

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask, Pairs, Sums


def paired(g: Floats, h: Floats) -> Pairs:
    return g + 1j * h


def unpaired(pairs: Pairs) -> tuple[Floats, Floats]:
    return pairs.real.copy(), pairs.imag.copy()  # arithmetic is faster on neighbours in memory


class Candidates(NamedTuple):
    """Every way to cut a node, in the order of scanning: feature by feature, then along the feature."""

    places: Indices  # where each lies in the scan; `NodeRows.tests` turns a place into a threshold
    G_left: Floats
    H_left: Floats
    G_right: Floats
    H_right: Floats

    def two_sided(self, H: float) -> Mask:
        """Which have rows on both sides. A cut beyond the last value can leave one side only rounding."""
        return np.minimum(self.H_left, self.H_right) > 1e-12 * H


class NodeRows(Protocol):
    """A node's rows, arranged for a search: sorted here, binned in histogram.py."""

    @property
    def width(self) -> int:
        """The number of places that the scan has for each feature."""

    def candidates(self, G: float, H: float) -> Candidates: ...

    def tests(self, places: Sums) -> tuple[Sums, Sums, Sums]:
        """The column, the threshold and whether missing values go left, for one place or many."""

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]: ...


def goes_left(values: Floats, threshold: float, missing_left: bool) -> Mask:
    """The test at a split. A value on the threshold goes right; a missing one fails both comparisons."""
    return ~(values >= threshold) if missing_left else values < threshold


class SortedColumns:
    """The table with each column sorted from high to low, missing values last."""

    def __init__(self, X: Floats) -> None:
        self.order = np.argsort(-X.T, axis=1, kind="stable")
        self.values = np.take_along_axis(X.T, self.order, axis=1)
        self.has_missing = bool(np.isnan(X).any())
        # Missing values may go either way only in a column that has some, and has values to cut between.
        self.two_way = np.isnan(X).any(axis=0) & (np.fmin.reduce(X) < np.fmax.reduce(X))

    def root(self, g: Floats, h: Floats, rows: Indices) -> "SortedRows":
        everything = SortedRows(self, paired(g, h), self.order, self.values)
        return everything if len(rows) == len(g) else everything.only(rows)


class SortedRows(NamedTuple):
    """A node's part of the sorted table: `order` and `values` have a line for each feature."""

    table: SortedColumns
    gh: Pairs  # of every row of the table
    order: Indices
    values: Floats

    @property
    def width(self) -> int:
        return self.order.shape[1] * (2 if self.table.has_missing else 1)

    def candidates(self, G: float, H: float) -> Candidates:
        if self.table.has_missing:
            return self.scan_both_ways(G, H)
        places = ends_of_runs(self.values).ravel().nonzero()[0]
        G_right, H_right = unpaired(running_sums(self.gh.take(self.order)).take(places))
        return Candidates(places, G - G_right, H - H_right, G_right, H_right)

    def scan_both_ways(self, G: float, H: float) -> Candidates:
        """Sum only the rows that have a value, so that the missing ones land on the other side.

        First upwards, which sends them right; then downwards, which sends them left.
        """
        present = ~np.isnan(self.values)
        upwards = ends_of_runs(self.values[:, ::-1])
        upwards[:, -1] = ~present[:, -1]  # all values against the missing ones
        upwards &= present[:, ::-1] & self.table.two_way[:, None]
        places = np.flatnonzero(np.hstack([upwards, ends_of_runs(self.values) & present]))
        gh = self.gh.take(self.order) * present
        passed = np.hstack([gh[:, ::-1].cumsum(axis=1), gh.cumsum(axis=1)]).take(places)
        return sides(places, places % self.width < self.width // 2, passed, G, H)

    def tests(self, places: Sums) -> tuple[Sums, Sums, Sums]:
        count = self.order.shape[1]
        column, place = divmod(places, self.width)
        if not self.table.has_missing:
            return column, midpoint(self.values[column, place + 1], self.values[column, place]), place >= 0
        downwards = place >= count
        step = np.where(downwards, 1, -1)
        at = np.where(downwards, place - count, count - 1 - place)
        passed, coming = self.values[column, at], self.values[column, np.maximum(at + step, 0)]
        # After the last value, the cut lies just beyond it and parts the present rows from the missing.
        beyond = passed - np.float32(step) * (np.abs(passed) + np.float32(1e-6))
        between = midpoint(np.minimum(passed, coming), np.maximum(passed, coming))
        return column, np.where(np.isnan(coming) | (at + step < 0), beyond, between), downwards

    def only(self, rows: Indices) -> "SortedRows":
        """The same lines with the other rows struck out. They stay in order, so nothing is sorted again."""
        wanted = np.zeros(len(self.gh), dtype=bool)
        wanted[rows] = True
        kept = wanted.take(self.order).ravel().nonzero()[0].reshape(len(self.order), -1)
        return SortedRows(self.table, self.gh, self.order.take(kept), self.values.take(kept))

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple["SortedRows", "SortedRows"]:
        return self.only(left_rows), self.only(right_rows)


def running_sums(lines: Pairs) -> Pairs:
    """Along each line, and in place: fresh memory of this size costs more than the sums do."""
    return lines.cumsum(axis=1, out=lines)


def ends_of_runs(values: Floats) -> Mask:
    """A cut can fall only where the next value differs."""
    ends = np.zeros(values.shape, dtype=bool)
    np.not_equal(values[:, :-1], values[:, 1:], out=ends[:, :-1])
    return ends


def midpoint(low: Sums, high: Sums) -> Sums:
    """Halfway, unless the two are so close that halfway rounds down to the lower."""
    middle = low / 2 + high / 2
    return np.where(middle > low, middle, high)


def sides(places: Indices, upwards: Mask, passed: Pairs, G: float, H: float) -> Candidates:
    """The rows that a scan has passed lie to the left on the way up, and to the right on the way down."""
    rest = complex(G, H) - passed
    left, right = np.where(upwards, passed, rest), np.where(upwards, rest, passed)
    return Candidates(places, *unpaired(left), *unpaired(right))
