"""The exact search in little memory, for a table with very many indicator columns.

A text column becomes an indicator for each of its values, so a small file can give millions of cells. Lining
them all up at once takes some 70 bytes a cell, although an indicator has only one cut. Here they are lined up
a block at a time, and only the sums at their cuts are kept. The search itself needs no change.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from xgb_core.extensions.missing import RowsWithMissing, missing_may_go_right
from xgb_core.lineup import EVERY, Lineup, SortedRows, SortedTable, Thresholds
from xgb_core.support.arrays import Features, Floats, Indices, Mask, Pairs
from xgb_core.support.fast_arrays import locate, running_sums

MANY_CELLS = 1_000_000  # with fewer, the plain search needs little memory
BLOCK_CELLS = 100_000


def many_indicators(X: Features) -> Mask | None:
    """The columns that hold only 0, 1 and missing values, if they have many cells."""
    if X.size < MANY_CELLS:
        return None
    found = np.array([((x == 0) | (x == 1) | np.isnan(x)).all() for x in X.T])
    return found if found.sum() * len(X) >= MANY_CELLS else None


class TableWithIndicators:
    def __init__(self, X: Features, is_indicator: Mask) -> None:
        self.X, self.indicators, self.others = X, np.flatnonzero(is_indicator), np.flatnonzero(~is_indicator)
        self.sorted_others = SortedTable(X[:, self.others])
        self.may_go_right = missing_may_go_right(X) if np.isnan(X).any() else None

    def line_up(self, g: Floats, h: Floats, rows: Indices) -> "SummedCuts":
        if not len(self.others):
            return SummedCuts(self, g, h, rows, None)
        others = self.with_missing(self.sorted_others.line_up(g, h, rows), self.others)
        return SummedCuts(self, g, h, rows, others)

    def with_missing(self, rows: SortedRows, columns: Indices) -> Lineup:
        return rows if self.may_go_right is None else RowsWithMissing(rows, self.may_go_right[columns])


@dataclass
class SummedCuts:
    """Each cut is a line of its own, whose one position holds the sums of all the rows on its left."""

    table: TableWithIndicators
    g: Floats  # of every row of the table
    h: Floats
    rows: Indices
    others: Lineup | None  # the columns that are not indicators stay lined up as usual

    def blocks(self) -> Iterator[tuple[Indices, Lineup]]:
        table, rows = self.table, self.rows
        if self.others:
            yield table.others, self.others
        g, h, width = self.g[rows], self.h[rows], max(BLOCK_CELLS // len(rows), 1)
        for start in range(0, len(table.indicators), width):
            columns = table.indicators[start : start + width]
            block = SortedTable(table.X.T[columns].take(rows, axis=1).T)
            yield columns, table.with_missing(block.line_up(g, h, np.arange(len(rows))), columns)

    @cached_property
    def cuts(self) -> tuple[Pairs, Thresholds, Indices]:
        """G and H on the left of each cut, its test, and the rows on its smaller side."""
        found = []
        for columns, lineup in self.blocks():
            g_and_h, can_cut = lineup.lines()
            places = locate(can_cut, EVERY)
            column, *test = lineup.thresholds(*places)
            sums = np.column_stack(running_sums(g_and_h, can_cut))
            found.append((sums, lineup.fewest_rows(*places), columns[column], *test))
        joined: list[Any] = [np.concatenate(parts) for parts in zip(*found, strict=True)]
        return joined[0][:, None], Thresholds(*joined[2:]), joined[1]

    def lines(self) -> tuple[Pairs, Mask]:
        sums, _, _ = self.cuts
        return sums, np.ones((len(sums), 1), dtype=bool)

    def thresholds(self, line: Indices, position: Indices) -> Thresholds:
        _, found, _ = self.cuts
        return Thresholds(found.column[line], found.threshold[line], found.missing_left[line])

    def fewest_rows(self, line: Indices, position: Indices) -> Indices:
        _, _, fewest_rows = self.cuts
        return fewest_rows[line]

    def divide(self, left_rows: Indices, right_rows: Indices) -> tuple[Self, Self]:
        left, right = self.others.divide(left_rows, right_rows) if self.others else (None, None)
        child = partial(type(self), self.table, self.g, self.h)
        return child(left_rows, left), child(right_rows, right)
