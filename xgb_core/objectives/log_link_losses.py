"""Losses for labels that cannot be negative. The margin is the logarithm of the predicted mean μ.

So a leaf that adds w to the margin multiplies the prediction by e^w, and no prediction can fall below 0.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from xgb_core.link import LOG, exp
from xgb_core.loss import Loss
from xgb_core.support.arrays import Floats, Mask


@dataclass(frozen=True)
class Poisson(Loss):
    """For counts."""

    name = "count:poisson"
    link = LOG
    metric = own_metric = "poisson-nloglik"
    defaults: ClassVar = {"max_delta_step": 0.7}
    label_rule = "y ≥ 0"

    max_delta_step: float

    def value(self, y: Floats, margin: Floats) -> Floats:
        from scipy.special import gammaln  # slow to import

        return exp(margin) - y * margin + gammaln(y + 1)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        # The second derivative is μ. The library takes it one largest step further up, to keep steps safe.
        return exp(margin) - y, exp(margin + self.max_delta_step)

    def accepts(self, y: Floats) -> Mask:
        return y >= 0


class Gamma(Loss):
    """For positive amounts whose spread grows with their size, such as costs: a miss counts as a ratio."""

    name = "reg:gamma"
    link = LOG
    metric = own_metric = "gamma-deviance"
    label_rule = "y > 0"

    def value(self, y: Floats, margin: Floats) -> Floats:
        return margin - np.log(y) + y / exp(margin) - 1

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        ratio = y / exp(margin)
        return 1 - ratio, ratio

    def metric_terms(self, y: Floats, margin: Floats) -> Floats:
        """The deviance is twice the loss. The library first adds 10⁻⁶ to both the label and μ."""
        ratio = (y + 1e-6) / (exp(margin) + 1e-6)
        return 2 * (ratio - np.log(ratio) - 1)

    def accepts(self, y: Floats) -> Mask:
        return y.astype(np.float32) > 0


@dataclass(frozen=True)
class Tweedie(Loss):
    """For amounts that are often exactly 0, such as claims. It is Poisson at ρ = 1, and gamma at ρ = 2."""

    name = "reg:tweedie"
    link = LOG
    metric = own_metric = "tweedie-nloglik"
    label_rule = "y ≥ 0"

    tweedie_variance_power: float

    def value(self, y: Floats, margin: Floats) -> Floats:
        rho = self.tweedie_variance_power
        return exp((2 - rho) * margin) / (2 - rho) - y * exp((1 - rho) * margin) / (1 - rho)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        rho = self.tweedie_variance_power
        a, b = exp((1 - rho) * margin), exp((2 - rho) * margin)
        return b - y * a, (2 - rho) * b - y * (1 - rho) * a

    def accepts(self, y: Floats) -> Mask:
        return y >= 0
