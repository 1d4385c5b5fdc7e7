"""AdaBoost (Freund and Schapire 1997), read as stagewise fitting of the exponential loss.

A row's h is its weight and its g is −label × weight, so |G| is the lead of a leaf's majority.
"""

from typing import ClassVar

import numpy as np

from xgb_core.algorithms.algorithm import Algorithm, LeafSums
from xgb_core.algorithms.gbdt import NO_PENALTIES
from xgb_core.support.arrays import Floats, Sums
from xgb_core.support.reasons import Ending


class AdaBoost(Algorithm):
    name = "adaboost"
    defaults: ClassVar = {"eta": 1.0, "max_depth": 1, **NO_PENALTIES}
    noise = 1e-12  # of the weights, which add up to 1

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        labels = 2 * self.y - 1
        exponents = -labels * margin
        h = np.exp(exponents - exponents.max()) * (1 if self.weights is None else self.weights[:, None])
        h /= h.sum()
        return -labels * h, h

    def score(self, G: Sums, H: Sums) -> Sums:
        """Minus the weight of the minority, which the leaf gets wrong. The gain is the fall in that error."""
        return -(H - abs(G)) / 2

    def least_gain(self, G: float, H: float) -> float:
        return self.noise

    def weight(self, G: float, H: float) -> float:
        """The majority's label, and +1 in a tie."""
        return -1.0 if self.noise * H < G else 1.0

    def error(self, leaves: LeafSums) -> float:
        return -sum(self.score(G, H) for G, H in leaves) / sum(H for _, H in leaves)

    def vote(self, leaves: LeafSums) -> float:
        """α = ½·ln((1 − e) / e). A perfect stump would count infinitely, so its e is taken as 10⁻¹²."""
        e = max(self.error(leaves), self.noise)
        return float(np.log((1 - e) / e)) / 2

    def ending(self, leaves: LeafSums) -> Ending | None:
        e = self.error(leaves)
        return Ending.PERFECT if e <= self.noise else Ending.USELESS if e >= 0.5 - self.noise else None
