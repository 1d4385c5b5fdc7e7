"""Monotone and interaction constraints: what a user knows about the model before it is fitted.

A monotone constraint of +1 says that the prediction never falls as a feature rises. Two rules keep it. A cut
on that feature is refused if its left weight is above its right one. And once such a cut is made, the middle
of its two weights bounds every weight below it: from above on the left, and from below on the right.

An interaction constraint lists the groups of features that may meet on a path from the root to a leaf.
"""

from dataclasses import dataclass, replace
from math import inf
from typing import Self

import numpy as np

from xgb_core import gain
from xgb_core.algorithms import XGBoost
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Indices, Mask, Sums, float32
from xgb_core.support.reasons import Refusal


@dataclass(frozen=True, eq=False)
class Constraints:
    """The constraints as they bear on one node. The root has no bounds and an empty path."""

    params: Params
    directions: Indices  # of each feature: +1 rising, −1 falling, 0 free
    groups: tuple[frozenset[int], ...] | None  # None lets all features meet
    low: float = -inf
    high: float = inf
    path: frozenset[int] = frozenset()  # the features of the splits above

    @property
    def monotone(self) -> bool:
        return bool(self.directions.any())

    def weight(self, G: Sums, H: Sums) -> Sums:
        """The best weight within the node's bounds."""
        return np.clip(float32(gain.leaf_weight(G, H, self.params)), self.low, self.high)

    def usable(self) -> Mask:
        """The features on the path, and those of every group that holds the whole path."""
        usable = np.full(len(self.directions), self.groups is None or not self.path)
        usable[list(self.path.union(*(group for group in self.groups or () if self.path <= group)))] = True
        return usable

    def refusals(
        self, columns: Indices, left: tuple[Floats, Floats], right: tuple[Floats, Floats]
    ) -> dict[Refusal, Mask]:
        """Of cuts on these columns, with G and H on each side."""
        refused = {}
        if self.monotone:
            rise = self.weight(*right) - self.weight(*left)
            refused[Refusal.MONOTONE] = self.directions[columns] * rise < 0
        if self.groups is not None:
            refused[Refusal.INTERACTION] = ~self.usable()[columns]
        return refused

    def below(self, column: int, left: tuple[float, float], right: tuple[float, float]) -> tuple[Self, Self]:
        """The constraints on the two children of a split on this column, which have these G and H."""
        child = replace(self, path=self.path | {column})
        if not self.directions[column]:
            return child, child
        middle = float((self.weight(*left) + self.weight(*right)) / 2)
        lower, upper = replace(child, high=middle), replace(child, low=middle)
        return (lower, upper) if self.directions[column] > 0 else (upper, lower)


class Bounded(XGBoost):
    """XGBoost's formulas at a node whose weights have bounds. It scores and weighs, and needs no labels."""

    def __init__(self, constraints: Constraints) -> None:
        self.params, self.constraints = constraints.params, constraints

    def score(self, G: Sums, H: Sums) -> Sums:
        return gain.clipped_score(float32(G), float32(H), self.constraints.weight(G, H), self.params)

    def weight(self, G: float, H: float) -> float:
        return min(max(super().weight(G, H), self.constraints.low), self.constraints.high)
