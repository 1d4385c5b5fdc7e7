"""The exact greedy search for a node's best split (Chen and Guestrin 2016, algorithm 1).

Line the node's rows up along a feature. Running sums of g and h from the left then give G and H on the
left of every possible cut, and the right side is the node's total minus that. All features are searched
at once, so each of the arrays here has an entry for every cut of every feature.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.gain import split_gain
from xgb_core.lineup import Cuts, Lineup
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Mask
from xgb_core.support.fast_arrays import running_sums
from xgb_core.support.reasons import Refusal
from xgb_core.tree import Split


def search(lineup: Lineup, G: float, H: float, features: Mask | None, algorithm: Algorithm) -> Candidates:
    """Score every cut of a node whose sums are G and H, and find the best of those that are allowed.

    `features` are those that the node may split on. None stands for all.
    """
    g_and_h, can_cut = lineup.lines()
    G_left, H_left = running_sums(g_and_h, can_cut)
    G_right, H_right = G - G_left, H - H_left

    left, right = algorithm.score(G_left, H_left), algorithm.score(G_right, H_right)
    gain = split_gain(left, right, algorithm.score(np.float64(G), H))

    cuts = Cuts(lineup, can_cut)
    refused = refusals(cuts, H_left, H_right, features, algorithm.params)
    best = best_allowed(cuts, gain, refused, G, H, algorithm)
    return Candidates(cuts, G_left, H_left, G_right, H_right, gain, refused, best)


def refusals(
    cuts: Cuts, H_left: Floats, H_right: Floats, features: Mask | None, params: Params
) -> dict[Refusal, Mask]:
    """The cuts that each rule forbids, whatever their gain."""
    least_H = params.min_child_weight or np.finfo(np.float64).tiny  # a side always needs some weight
    refused = {Refusal.MIN_CHILD_WEIGHT: np.minimum(H_left, H_right) < least_H}
    if params.min_samples_leaf > 1:
        refused[Refusal.MIN_SAMPLES_LEAF] = cuts.fewest_rows() < params.min_samples_leaf
    if features is not None:
        refused[Refusal.NOT_SAMPLED] = ~features[cuts.thresholds().column]
    return refused


def best_allowed(
    cuts: Cuts, gain: Floats, refused: dict[Refusal, Mask], G: float, H: float, algorithm: Algorithm
) -> int | None:
    """The cut with the largest gain. The algorithm says which of equal ones is taken."""
    for forbidden in refused.values():
        gain = np.where(forbidden, -np.inf, gain)
    largest = gain.item(gain.argmax()) if len(gain) else -np.inf
    if largest == -np.inf or isnan(largest):
        return None
    beaten = gain < largest - algorithm.tie_width(largest, G, H)
    (leaders,) = (~beaten).nonzero()
    if len(leaders) > 1:
        leaders = leaders[algorithm.tie_order(*cuts.thresholds(leaders))]
    return leaders.item(0)


class Candidates(NamedTuple):
    """Every way to cut a node. Each array has an entry for each cut."""

    cuts: Cuts
    G_left: Floats
    H_left: Floats
    G_right: Floats
    H_right: Floats
    gain: Floats
    refused: dict[Refusal, Mask]
    best: int | None  # None if no cut is allowed

    @property
    def two_sided(self) -> Mask:
        """Which have weight on both sides, and not just what rounding has left of a subtraction."""
        return np.minimum(self.H_left, self.H_right) > 1e-12 * (self.H_left + self.H_right)

    def split(self, which: int, names: Sequence[str]) -> Split:
        column, threshold, missing_left = self.cuts.thresholds(which)
        return Split(
            names[int(column)], int(column), float(threshold), bool(missing_left), self.gain.item(which)
        )
