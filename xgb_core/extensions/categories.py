"""Splits on sets of categories, for `enable_categorical=True`.

K categories can be parted in 2^(K−1) − 1 ways, but the best way keeps the categories in the order of their
weights (Fisher 1958). So line them up by the weight that each would get as a leaf, and try only the K − 1
cuts of that line. With few categories the library tries each one against the rest instead.

The set that a split stores goes right. In a line, it is the categories with the lowest weights.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan
from typing import NamedTuple, Protocol, Self

import numpy as np

from xgb_core.gain import leaf_weight
from xgb_core.lineup import Cuts, Lineup, Thresholds
from xgb_core.params import Params
from xgb_core.support.arrays import Features, Floats, Indices, Mask, Pairs
from xgb_core.support.fast_arrays import running_sums
from xgb_core.tree import Split


def category_split(feature: str, column: int, right: Iterable[int], missing_left: bool, gain: float) -> Split:
    """All such splits share one NaN for a threshold, so that equal ones compare as equal."""
    return Split(feature, column, nan, missing_left, gain, frozenset(map(int, right)))


class CategoryCut(NamedTuple):
    column: int
    right: Indices  # the codes that go right
    missing_left: bool
    left_sums: Pairs  # G and H


class CategorySums(NamedTuple):
    """One categorical feature in one node."""

    column: int
    sums: Pairs  # G and H of each category, by code
    missing: Pairs  # G and H of the rows that have no category
    params: Params

    @property
    def one_against_rest(self) -> bool:
        return len(self.sums) < self.params.max_cat_to_onehot

    @property
    def weights(self) -> Floats:
        """A category that is too light to be a leaf, or has no rows here, is given a weight of 0."""
        G, H = self.sums.T
        heavy = (H > 0) & (self.params.min_child_weight <= H)
        weights = np.zeros(len(G), dtype=np.float32)
        weights[heavy] = leaf_weight(G[heavy], H[heavy], self.params)
        return weights

    @property
    def order(self) -> Indices:
        """The codes, from the lowest weight to the highest."""
        return np.argsort(self.weights, kind="stable")

    def cuts(self) -> Iterable[CategoryCut]:
        """In the order of the library's scan, which settles ties."""
        return self.single_cuts() if self.one_against_rest else self.ordered_cuts()

    def single_cuts(self) -> Iterable[CategoryCut]:
        others = self.sums.sum(axis=0) - self.sums
        for code, left in enumerate(others):
            yield CategoryCut(self.column, np.array([code]), True, left + self.missing)
            if self.missing[1] > 0:
                yield CategoryCut(self.column, np.array([code]), False, left)

    def ordered_cuts(self) -> Iterable[CategoryCut]:
        """Scan from the low end with missing values on the left, then from the high end with them right."""
        order, count = self.order, len(self.sums)
        present = self.sums[order, 1] > 0  # a category with no rows would repeat the cut before it
        from_here_up = self.sums[order[::-1]].cumsum(axis=0)[::-1]
        steps = range(1, min(count, self.params.max_cat_threshold))
        for size in steps:
            if present[size - 1]:
                yield CategoryCut(self.column, order[:size], True, from_here_up[size] + self.missing)
        if self.missing[1] > 0 or count > self.params.max_cat_threshold:  # or else it repeats the first scan
            for size in (count - step for step in steps):
                if present[size]:
                    yield CategoryCut(self.column, order[:size], False, from_here_up[size])


class Table(Protocol):
    def line_up(self, g: Floats, h: Floats, rows: Indices) -> Lineup: ...


class TableWithCategories:
    """`numbers` is the table of the other columns, if there are any."""

    def __init__(self, X: Features, columns: Sequence[int], numbers: Table | None, params: Params) -> None:
        self.numbers, self.params = numbers, params
        self.number_columns = np.setdiff1d(np.arange(X.shape[1]), columns)
        # Missing values are counted first, so each code moves up by one.
        self.places = {column: np.nan_to_num(X[:, column] + 1).astype(np.intp) for column in columns}
        self.sizes = {column: int(places.max()) + 1 for column, places in self.places.items()}

    def line_up(self, g: Floats, h: Floats, rows: Indices) -> "RowsWithCategories":
        numbers = self.numbers.line_up(g, h, rows) if self.numbers else None
        return RowsWithCategories(self, g, h, rows, numbers)


@dataclass
class RowsWithCategories:
    """Each cut is a line of its own, whose one position holds the sums of all the rows on its left.

    The cuts of the numeric features come first.
    """

    table: TableWithCategories
    g: Floats  # of every row of the table
    h: Floats
    rows: Indices
    numbers: Lineup | None

    def by_category(self, column: int) -> CategorySums:
        places, size = self.table.places[column][self.rows], self.table.sizes[column]
        G, H = (np.bincount(places, terms[self.rows], size) for terms in (self.g, self.h))
        sums = np.column_stack([G, H]).astype(np.float64)
        return CategorySums(column, sums[1:], sums[0], self.table.params)

    @cached_property
    def category_cuts(self) -> list[CategoryCut]:
        return [cut for column in self.table.places for cut in self.by_category(column).cuts()]

    @cached_property
    def every_cut(self) -> tuple[Pairs, Thresholds]:
        """A set has no threshold. Its place in the scan stands in for one, so that ties are settled alike."""
        cuts = self.category_cuts
        sums = np.reshape([cut.left_sums for cut in cuts], (-1, 2))
        columns = np.array([cut.column for cut in cuts], dtype=np.intp)
        tests = Thresholds(columns, np.arange(len(cuts), dtype=np.float32), np.zeros(len(cuts), dtype=bool))
        if not self.numbers:
            return sums, tests
        g_and_h, can_cut = self.numbers.lines()
        found = Cuts(self.numbers, can_cut).thresholds()
        found = found._replace(column=self.table.number_columns[found.column])
        sums = np.concatenate([np.column_stack(running_sums(g_and_h, can_cut)), sums])
        return sums, Thresholds._make(map(np.concatenate, zip(found, tests, strict=True)))

    def lines(self) -> tuple[Pairs, Mask]:
        sums, _ = self.every_cut
        return sums[:, None], np.ones((len(sums), 1), dtype=bool)

    def thresholds(self, line: Indices, position: Indices) -> Thresholds:
        _, tests = self.every_cut
        return Thresholds(tests.column[line], tests.threshold[line], tests.missing_left[line])

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        raise NotImplementedError("No algorithm with categories has min_samples_leaf.")

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]:
        left, right = self.numbers.divide(left_rows, right_rows) if self.numbers else (None, None)
        kind, table = type(self), self.table
        return kind(table, self.g, self.h, left_rows, left), kind(table, self.g, self.h, right_rows, right)
