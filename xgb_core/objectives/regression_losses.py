"""Losses for numbers, beside the squared error in loss.py."""

from dataclasses import dataclass, replace
from math import inf
from typing import ClassVar, Self

import numpy as np

from xgb_core.loss import Logistic, Loss
from xgb_core.objectives.quantile_rules import library_quantile, lower_quantile, textbook_quantile
from xgb_core.support.arrays import Floats, Mask


class RobustLoss(Loss):
    """A loss whose best constant is a quantile. It lacks curvature, so h is taken as 1."""

    metric = "mae"
    algorithms: ClassVar[tuple[str, ...]] = ("xgboost", "gbdt")
    constant_h = True
    line_search = True

    @property
    def level(self) -> float:
        return 0.5

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        return np.array([library_quantile(y[:, 0], self.level, weights)])

    def gbdt_leaf(self, residuals: Floats, weights: Floats | None) -> float:
        """The leaf that Friedman (2001) gives rows with these residuals."""
        raise NotImplementedError


class AbsoluteError(RobustLoss):
    name = "reg:absoluteerror"

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.abs(margin - y)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return np.sign(margin - y), np.ones_like(margin)

    def gbdt_leaf(self, residuals: Floats, weights: Floats | None) -> float:
        return textbook_quantile(residuals, 0.5, weights)


@dataclass(frozen=True)
class Huber(RobustLoss):
    """Squared within δ of the label and absolute beyond (Friedman 2001, section 4.4)."""

    name = "reg:huber"
    algorithms = ("gbdt",)
    g_in_label_units = True

    delta: float = inf
    quantile_alpha: float = 0.9

    def value(self, y: Floats, margin: Floats) -> Floats:
        miss = np.abs(margin - y)
        return np.where(miss <= self.delta, miss**2 / 2, self.delta * (miss - self.delta / 2))

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return np.clip(margin - y, -self.delta, self.delta), np.ones_like(margin)

    def in_round(self, y: Floats, margin: Floats, weights: Floats | None) -> Self:
        """δ is chosen anew each round, so that a fixed share of the rows count as outliers."""
        return replace(self, delta=lower_quantile(np.abs(y - margin)[:, 0], self.quantile_alpha, weights))

    def gbdt_leaf(self, residuals: Floats, weights: Floats | None) -> float:
        """One step from the median (algorithm 4)."""
        median = lower_quantile(residuals, 0.5, weights)
        steps = np.clip(residuals - median, -self.delta, self.delta)
        return median + float(np.average(steps, weights=weights))


@dataclass(frozen=True)
class Quantile(RobustLoss):
    """The pinball loss."""

    name = "reg:quantileerror"
    metric = own_metric = "quantile"

    quantile_alpha: float

    @property
    def level(self) -> float:
        return self.quantile_alpha

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.maximum(self.level * (y - margin), (1 - self.level) * (margin - y))

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return (margin >= y).astype(margin.dtype) - self.level, np.ones_like(margin)

    def gbdt_leaf(self, residuals: Floats, weights: Floats | None) -> float:
        return lower_quantile(residuals, self.level, weights)


@dataclass(frozen=True)
class PseudoHuber(Loss):
    """A smooth Huber loss: like squared error well within δ of the label, and like absolute error beyond."""

    name = "reg:pseudohubererror"
    metric = own_metric = "mphe"

    huber_slope: float  # δ

    def value(self, y: Floats, margin: Floats) -> Floats:
        return self.huber_slope**2 * (np.sqrt(1 + ((margin - y) / self.huber_slope) ** 2) - 1)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        miss, delta_squared = margin - y, self.huber_slope**2
        root = np.sqrt(1 + miss**2 / delta_squared)
        return miss / root, delta_squared / ((delta_squared + miss**2) * root)  # h is 1 / root³

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        """The library takes one Newton step from 0, which overshoots if the labels lie far beyond δ."""
        g, h = self.gradients(y, np.zeros_like(y))
        s = 1 if weights is None else weights[:, None]
        return -(g * s).sum(axis=0, dtype=float) / np.maximum((h * s).sum(axis=0, dtype=float), 1e-6)


class LogisticRegression(Logistic):
    """Logistic loss for labels that are shares, anywhere from 0 to 1."""

    name = "reg:logistic"
    task = "regression"
    metric = "rmse"
    algorithms = ("xgboost",)
    label_rule = "0 ≤ y ≤ 1"

    def accepts(self, y: Floats) -> Mask:
        return (y >= 0) & (y <= 1)
