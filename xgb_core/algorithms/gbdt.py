"""GBDT: Friedman 2001, "Greedy Function Approximation: A Gradient Boosting Machine", algorithms 1 to 5."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from xgb_core.algorithms.algorithm import Algorithm
from xgb_core.objectives import RobustLoss
from xgb_core.objectives.quantile_rules import textbook_quantile
from xgb_core.support.arrays import Floats, Indices, Sums

NO_PENALTIES = {"reg_lambda": 0.0, "min_child_weight": 0.0}  # these came with XGBoost


class GBDT(Algorithm):
    name = "gbdt"
    defaults: ClassVar = {"eta": 0.1, "max_depth": 3, "quantile_alpha": 0.9, **NO_PENALTIES}

    def best_constant(self) -> Floats:
        if isinstance(self.loss, RobustLoss):
            return np.array([textbook_quantile(self.y[:, 0], self.loss.level, self.weights)])
        return super().best_constant()

    def gradients(self, margin: Floats) -> tuple[Floats, Floats]:
        """The tree is a least-squares fit to −g, which is XGBoost's search with h = 1 and λ = 0."""
        g, _ = super().gradients(margin)
        return g, np.ones_like(g) if self.weights is None else self.weights[:, None]

    def score(self, G: Sums, H: Sums) -> Sums:
        return G**2 / H

    @cached_property
    def noise_in_g(self) -> float:
        return 1e-14 * (float(np.abs(self.y).max()) if self.loss.g_in_label_units else 1)

    def least_gain(self, G: float, H: float) -> float:
        return H * (1e-12 * self.weight(G, H) ** 2 + self.noise_in_g**2)

    def weight(self, G: float, H: float) -> float:
        return -G / H if H > 0 else 0.0

    @property
    def line_search(self) -> bool:
        """The mean of −g is the best leaf only under squared error, whose true h is 1."""
        return self.loss.line_search or not self.loss.constant_h

    def searched_weight(self, rows: Indices, margin: Floats) -> float:
        loss, (residuals, weights) = self.loss_at(margin), self.residuals(rows, margin)
        if weights is not None and not weights.any():
            return 0.0
        if isinstance(loss, RobustLoss):
            return loss.gbdt_leaf(residuals, weights)
        g, h = loss.gradients(self.y[rows, 0], margin[rows, 0])  # one Newton step (algorithm 5)
        return float(-np.average(g, weights=weights) / np.average(h, weights=weights))


class ResidualTrees(GBDT):
    name = "residual"
    defaults: ClassVar = {"eta": 1.0, "base_score": 0.0, **NO_PENALTIES}
