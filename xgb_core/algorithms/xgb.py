"""XGBoost (Chen and Guestrin 2016). Its formulas are in gain.py."""

import numpy as np

from xgb_core import gain, loss
from xgb_core.algorithms.common import Algorithm
from xgb_core.inputs.problem import Problem
from xgb_core.records import Stop
from xgb_core.split import Candidates, NodeRows
from xgb_core.support.arrays import Floats, Indices, Mask, Sums

TINY = 1e-300  # even with min_child_weight = 0, a side needs some H


class XGBoost(Algorithm):
    dtype = np.float32
    small_child = Stop.MIN_CHILD_WEIGHT

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if self.params.scale_pos_weight != 1:
            scale = np.where(self.y[:, 0] == 1, np.float32(self.params.scale_pos_weight), np.float32(1))
            self.weights = scale if self.weights is None else self.weights * scale

    def base_score(self) -> Floats:
        if self.params.scale_pos_weight == 1:
            return super().base_score()
        g, h = self.gradients(np.zeros_like(self.y))  # the library then starts from one Newton step
        return loss.sigmoid((-g.sum(axis=0, dtype=float) / h.sum(axis=0, dtype=float)).astype(np.float32))

    def score(self, G: Sums, H: Sums) -> Sums:
        return gain.score(G, H, self.params)

    def too_small(self, count: int, H: float) -> Stop | None:
        if count == 1:
            return Stop.NO_CANDIDATES
        return Stop.MIN_CHILD_WEIGHT if 2 * self.params.min_child_weight > H else None

    def allows(self, candidates: Candidates, node_rows: NodeRows) -> Mask:
        return np.minimum(candidates.H_left, candidates.H_right) >= max(self.params.min_child_weight, TINY)

    def pick(self, gains: Floats, candidates: Candidates, node_rows: NodeRows) -> int:
        return int(gains.argmax())  # among equals, the first that was scanned

    def too_weak(self, best_gain: float, G: float = 0, H: float = 0) -> Stop | None:
        if not best_gain > gain.LEAST_GAIN:
            return Stop.NO_GAIN
        return Stop.GAMMA if best_gain < self.params.gamma and not self.params.prunes else None

    def weight(self, G: float, H: float) -> float:
        return gain.leaf_weight(G, H, self.params) if max(self.params.min_child_weight, TINY) <= H else 0.0

    def line_search(self, rows: Indices, margin: Floats) -> float:
        assert isinstance(self.loss, loss.Quantile)
        residuals, weights = self.residuals(rows, margin)
        return loss.quantile(residuals, self.loss.level, weights)
