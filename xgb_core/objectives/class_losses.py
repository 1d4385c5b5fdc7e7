"""Losses for classes, beside the logistic loss in loss.py."""

import numpy as np

from xgb_core.link import HALF_LOGIT, SOFTMAX, exp, log, softmax
from xgb_core.loss import LEAST_H, Loss
from xgb_core.support.arrays import Floats


class Softmax(Loss):
    """Several classes. y has a 1 in the column of the row's class, and each class has its own margin."""

    name = "multi:softprob"
    task = "multiclass"
    link = SOFTMAX
    metric = "mlogloss"

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.logaddexp.reduce(margin, axis=1, keepdims=True) - (y * margin).sum(axis=1, keepdims=True)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        # Twice the second derivative: the classes all step at once, so the library halves each step.
        p = softmax(margin)
        return p - y, np.maximum(2 * p * (1 - p), LEAST_H)

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        logs = log(super().base_score(y, weights).astype(y.dtype) + 1e-6)
        return logs - np.cumsum(logs / len(logs))[-1]


class SoftmaxClass(Softmax):
    name = "multi:softmax"
    predicts_class = True


class Exponential(Loss):
    """AdaBoost's loss. The labels 0 and 1 count as −1 and +1, and the margin is the weighted vote."""

    name = "binary:exponential"
    task = "binary"
    link = HALF_LOGIT
    metric = "error"
    own_metric = "exploss"
    algorithms = ("adaboost",)

    def value(self, y: Floats, margin: Floats) -> Floats:
        return exp(-(2 * y - 1) * margin)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        loss = self.value(y, margin)
        return -(2 * y - 1) * loss, loss

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        return np.zeros(1)
