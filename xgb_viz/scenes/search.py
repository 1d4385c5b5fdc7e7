"""A node's candidates, ranked for showing."""

from functools import cached_property

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_core.trace import Node
from xgb_core.tree import Split


class Search:
    def __init__(self, node: Node, exact: bool = False) -> None:
        self.node, self.frame = node, node.candidates(exact)
        self.column: Indices = self.frame["column"].to_numpy()
        self.threshold: Floats = self.frame["threshold"].to_numpy()
        self.missing_left: Mask = self.frame["missing_left"].to_numpy()
        self.gain: Floats = np.nan_to_num(self.frame["gain"].to_numpy())
        self.allowed: Mask = self.frame["refused"].isna().to_numpy()
        won = np.flatnonzero(self.frame["best"])
        self.winner = int(won[0]) if len(won) and not exact else None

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
        twin = self.twin(self.winner)
        if twin is not None and not self.blanks(self.column[self.winner]):
            others[twin] = False  # with no blanks here, it is the same split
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

    def twin(self, index: int) -> int | None:
        """The candidate that parts the present values in the same way, but sends the blanks the other way."""
        column = self.column[index]
        others = np.flatnonzero((self.column == column) & (self.missing_left != self.missing_left[index]))
        ordered = np.sort(self.values(column))
        same = others[
            ordered.searchsorted(self.threshold[others]) == ordered.searchsorted(self.threshold[index])
        ]
        return int(same[0]) if len(same) else None

    def split(self, index: int) -> Split:
        column = int(self.column[index])
        name = self.node.tree.trace.problem.features[column]
        return Split(name, column, self.threshold[index], bool(self.missing_left[index]), self.gain[index])

    def sums(self, index: int) -> list[tuple[float, float]]:
        """G and H on the left, on the right, and in the node."""
        sides = [
            (self.frame[f"G_{side}"].iat[index], self.frame[f"H_{side}"].iat[index])
            for side in ("left", "right")
        ]
        return [*sides, (self.node.G, self.node.H)]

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
