"""XGBoost (Chen and Guestrin 2016). Its formulas are in gain.py."""

import numpy as np

from xgb_core import gain
from xgb_core.algorithms.algorithm import Algorithm
from xgb_core.loss import Loss
from xgb_core.objectives import RobustLoss
from xgb_core.objectives.quantile_rules import library_quantile
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Indices, Mask, Sums


class XGBoost(Algorithm):
    name = "xgboost"
    dtype = np.float32

    def __init__(self, params: Params, loss: Loss, y: Floats, weights: Floats | None) -> None:
        super().__init__(params, loss, y, weights)
        if params.scale_pos_weight != 1:
            scale = np.where(self.y[:, 0] == 1, np.float32(params.scale_pos_weight), np.float32(1))
            self.weights = scale if self.weights is None else self.weights * scale

    def best_constant(self) -> Floats:
        if self.params.scale_pos_weight == 1:
            return super().best_constant()
        g, h = self.gradients(np.zeros_like(self.y))  # the library then starts from one Newton step
        newton_step = -g.sum(axis=0, dtype=float) / h.sum(axis=0, dtype=float)
        return self.loss.prediction(newton_step.astype(np.float32))

    def score(self, G: Sums, H: Sums) -> Sums:
        return gain.score(G, H, self.params)

    def tie_width(self, gain: float, G: float, H: float) -> float:
        return 0.0

    @staticmethod
    def tie_order(column: Indices, threshold: Floats, missing_left: Mask) -> Indices:
        """The library keeps the first of equals. It scans feature by feature: upwards with missing values
        on the right, and then downwards with them on the left."""
        return np.lexsort((np.where(missing_left, -threshold, threshold), missing_left, column))

    def least_gain(self, G: float, H: float) -> float:
        return gain.LEAST_GAIN

    def weight(self, G: float, H: float) -> float:
        return gain.leaf_weight(G, H, self.params) if H > 0 and self.params.min_child_weight <= H else 0.0

    @property
    def line_search(self) -> bool:
        return refits_leaves(self.params)

    def searched_weight(self, rows: Indices, margin: Floats) -> float:
        assert isinstance(self.loss, RobustLoss)
        residuals, weights = self.residuals(rows, margin)
        return library_quantile(residuals, self.loss.level, weights)


def refits_leaves(params: Params) -> bool:
    """The library's exact method keeps −G / (H + λ) even for a loss without curvature."""
    return params.loss_type.line_search and params.tree_method != "exact"
