"""A node's candidates, ranked for showing."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from xgb_core.extensions.categories import CategorySums
from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_core.support.reasons import Refusal
from xgb_core.trace import Node
from xgb_core.trace.candidates import candidate_split
from xgb_core.tree import Split


class Search:
    def __init__(self, node: Node, exact: bool = False) -> None:
        self.node, self.frame = node, node.candidates(exact)
        self.column: Indices = self.frame["column"].to_numpy()
        self.threshold: Floats = self.frame["threshold"].to_numpy(copy=True)
        self.is_set: Mask = np.isnan(self.threshold)
        self._by_category: dict[int, CategorySums] = {}
        for index in np.flatnonzero(self.is_set).tolist():
            self.threshold[index] = self.place_of_set(index)
        self.missing_left: Mask = self.frame["missing_left"].to_numpy()
        self.gain: Floats = np.nan_to_num(self.frame["gain"].to_numpy())
        self.allowed: Mask = self.frame["refused"].isna().to_numpy()
        won = np.flatnonzero(self.frame["best"])
        self.winner = int(won[0]) if len(won) and not exact else None

    def by_category(self, index: int) -> CategorySums:
        """The node's sums for each category of this candidate's feature."""
        if (column := int(self.column[index])) not in self._by_category:
            self._by_category[column] = self.node.by_category(column)
        return self._by_category[column]

    def place_of_set(self, index: int) -> float:
        """It stands in for a threshold: the code of a single category, or where the line is cut."""
        sums, right = self.by_category(index), self.frame["categories"].iat[index]
        return min(right) if sums.one_against_rest else len(sums.sums) - len(right) - 0.5

    def refused_for(self, *rules: Refusal) -> Mask:
        refused = self.frame["refused"].array
        return np.isin(refused.codes, [refused.categories.get_loc(rule) for rule in rules])

    def best_of(self, among: Mask) -> int | None:
        """The winner if it is among these, else the best that was allowed, else the best that was refused."""
        if self.winner is not None and among[self.winner]:
            return self.winner
        for group in (among & self.allowed, among):
            if group.any():
                return int(np.where(group, self.gain, -np.inf).argmax())
        return None

    @cached_property
    def leader(self) -> int | None:
        return self.best_of(np.ones(len(self.gain), dtype=bool))

    @cached_property
    def runner_up(self) -> int | None:
        if self.winner is None:
            return None
        others = self.allowed.copy()
        others[self.winner] = False
        opposite = self.opposite(self.winner)
        if opposite is not None and not self.blanks(self.column[self.winner]):
            others[opposite] = False  # with no missing values here, it is the same split
        return self.best_of(others)

    @cached_property
    def exact(self) -> "Search":
        return Search(self.node, exact=True)

    @cached_property
    def rows(self) -> Indices:
        return self.node.rows

    def values(self, column: int) -> Floats:
        return self.node.tree.trace.problem.train.X[self.rows, column]

    def blanks(self, column: int) -> int:
        return int(np.isnan(self.values(column)).sum())

    def opposite(self, index: int) -> int | None:
        """The candidate that parts the present values alike, but sends the missing ones the other way."""
        values = self.values(self.column[index])
        present, others = values[~np.isnan(values)], self.along(index)
        others = others[self.missing_left[others] != self.missing_left[index]]
        if self.is_set[index] and self.by_category(index).one_against_rest:
            others = others[self.threshold[others] == self.threshold[index]]

        def on_the_left(candidate: int) -> int:
            return int(self.split(candidate).goes_left(present).sum())

        first, last = (
            find(others, on_the_left(index), key=on_the_left) for find in (bisect_left, bisect_right)
        )
        return int(others[first:last].min()) if first < last else None

    def along(self, index: int) -> Indices:
        """The candidates of the same feature, in their order along it."""
        own = np.flatnonzero(self.column == self.column[index])
        return own[np.argsort(self.threshold[own], kind="stable")]

    def split(self, index: int) -> Split:
        """A line is read from the columns, since `iloc` is slow on a table of mixed types."""
        return candidate_split(SimpleNamespace(**{name: cells[index] for name, cells in self.cells.items()}))

    @cached_property
    def cells(self) -> dict[str, Any]:
        return {name: column.array for name, column in self.frame.items()}

    def ties_with_winner(self, index: int) -> bool:
        return bool(np.isclose(self.gain[index], self.gain[self.winner], rtol=1e-6, atol=0))

    def sums(self, index: int) -> list[tuple[float, float]]:
        """G and H on the left, on the right, and in the node."""
        sides = [
            (self.frame[f"G_{side}"].iat[index], self.frame[f"H_{side}"].iat[index])
            for side in ("left", "right")
        ]
        return [*sides, (self.node.G, self.node.H)]

    def weights(self, index: int) -> list[float]:
        """The weight that each of those three would have as a leaf."""
        return [float(self.node.algorithm.weight(G, H)) for G, H in self.sums(index)]

    def best_in(self, groups: Indices, count: int) -> Indices:
        """For each group of candidates, what `best_of` would choose; −1 for an empty group."""
        chosen = np.full(count, -1)
        for among in (np.flatnonzero(~self.allowed), np.flatnonzero(self.allowed)):
            top = np.full(count, -np.inf)
            np.maximum.at(top, groups[among], self.gain[among])
            tops = among[self.gain[among] == top[groups[among]]][::-1]
            chosen[groups[tops]] = tops
        if self.winner is not None:
            chosen[groups[self.winner]] = self.winner
        return chosen

    @cached_property
    def ranking(self) -> list[tuple[int, int]]:
        """Each feature with its best candidate (or −1), best first."""
        best = self.best_in(self.column, len(self.node.tree.trace.problem.features)).tolist()

        def rank(entry: tuple[int, int]) -> tuple[float, ...]:
            index = entry[1]
            return (2,) if index < 0 else (index != self.winner, not self.allowed[index], -self.gain[index])

        return sorted(enumerate(best), key=rank)
