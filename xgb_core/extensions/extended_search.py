"""The search of split.py at a node that may have categories and constraints."""

from collections.abc import Sequence

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.extensions.categories import CategoryCut, RowsWithCategories, category_split
from xgb_core.extensions.constraints import Bounded, Constraints
from xgb_core.lineup import Lineup
from xgb_core.split import Candidates, best_allowed, search
from xgb_core.support.arrays import Mask
from xgb_core.tree import Split


class ExtendedCandidates(Candidates):
    """The last of its cuts may be sets of categories."""

    @property
    def category_cuts(self) -> list[CategoryCut]:
        lineup = self.cuts.lineup
        return lineup.category_cuts if isinstance(lineup, RowsWithCategories) else []

    @property
    def first_set(self) -> int:
        return len(self.gain) - len(self.category_cuts)

    def split(self, which: int, names: Sequence[str]) -> Split:
        if which < self.first_set:
            return super().split(which, names)
        column, right, missing_left, _ = self.category_cuts[which - self.first_set]
        return category_split(names[column], column, right, missing_left, self.gain.item(which))

    def same_as(self, split: Split) -> Mask:
        if split.categories is None:
            return self.cuts.thresholds().same_as(split)
        same = np.zeros(len(self.gain), dtype=bool)
        for which, cut in enumerate(self.category_cuts, self.first_set):
            if (cut.column, cut.missing_left) == (split.column, split.missing_left):
                same[which] = split.categories == set(cut.right.tolist())
        return same


def constrained_algorithm(constraints: Constraints | None, algorithm: Algorithm) -> Algorithm:
    """The formulas that hold at a node with these constraints."""
    return Bounded(constraints) if constraints and constraints.monotone else algorithm


def extended_search(
    lineup: Lineup,
    G: float,
    H: float,
    features: Mask | None,
    algorithm: Algorithm,
    constraints: Constraints | None,
) -> ExtendedCandidates:
    found = ExtendedCandidates(*search(lineup, G, H, features, constrained_algorithm(constraints, algorithm)))
    if constraints is None:
        return found
    sides = (found.G_left, found.H_left), (found.G_right, found.H_right)
    forbidden = constraints.refusals(found.cuts.thresholds().column, *sides)
    # Of several reasons the last is reported, and a side that is too light has no weight to compare.
    refused = {**forbidden, **found.refused}
    best = best_allowed(found.cuts, found.gain, refused, G, H, algorithm)
    return found._replace(refused=refused, best=best)
