"""GBDT: Friedman 2001, "Greedy Function Approximation: A Gradient Boosting Machine", algorithms 1 to 5."""

import numpy as np

from xgb_core import loss
from xgb_core.algorithms.common import Ancestor
from xgb_core.inputs.problem import Problem
from xgb_core.support.arrays import Floats, Indices, Sums


class GBDT(Ancestor):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        in_units_of_y = isinstance(self.loss, loss.SquaredError | loss.Huber)
        self.g_rounding = 1e-14 * (float(np.abs(self.y).max()) if in_units_of_y else 1)

    def base_score(self) -> Floats:
        if isinstance(self.loss, loss.Quantile | loss.Huber):
            level = self.loss.level if isinstance(self.loss, loss.Quantile) else 0.5
            return np.array([textbook_quantile(self.y[:, 0], level, self.weights)])
        return super().base_score()

    def loss_at(self, margin: Floats) -> loss.Loss:
        """Huber's δ is chosen anew each round, so that a fixed share of the rows count as outliers."""
        if not isinstance(self.loss, loss.Huber):
            return self.loss
        return loss.Huber(
            lower_quantile(np.abs(self.y - margin)[:, 0], self.params.quantile_alpha, self.weights)
        )

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        """The tree is a least-squares fit to −g, which is XGBoost's search with h = 1 and λ = 0."""
        g, _ = super().gradients(margin)
        return g, np.ones_like(g) if self.weights is None else self.weights[:, None]

    def score(self, G: Sums, H: Sums) -> Sums:
        return G**2 / H

    def rounding(self, G: float, H: float) -> float:
        return H * (1e-12 * self.weight(G, H) ** 2 + self.g_rounding**2)

    def weight(self, G: float, H: float) -> float:
        return -G / H if H > 0 else 0.0

    def line_search(self, rows: Indices, margin: Floats) -> float:
        residuals, weights = self.residuals(rows, margin)
        if weights is not None and not weights.any():
            return 0.0
        match self.loss_at(margin):
            case loss.AbsoluteError():
                return textbook_quantile(residuals, 0.5, weights)
            case loss.Quantile(level):
                return lower_quantile(residuals, level, weights)
            case loss.Huber(delta):  # one step from the median (algorithm 4)
                median = lower_quantile(residuals, 0.5, weights)
                return median + float(np.average(np.clip(residuals - median, -delta, delta), weights=weights))
            case _:  # logistic loss: one Newton step (algorithm 5)
                g, h = self.loss.gradients(self.y[rows, 0], margin[rows, 0])
                return float(-np.average(g, weights=weights) / np.average(h, weights=weights))


def lower_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """The first value with at least this share of the weight at or below it."""
    return float(np.quantile(values, level, weights=weights, method="inverted_cdf"))


def textbook_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """Between two values where it falls between them, as the median of an even count does."""
    return float(np.quantile(values, level)) if weights is None else lower_quantile(values, level, weights)
