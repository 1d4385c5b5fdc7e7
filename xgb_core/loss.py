"""The losses. Each sits beside its derivatives and the best constant to start from.

Labels and margins are tables with a line for each row: one column, or one for each class under softmax.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError

LEAST_H = 1e-16  # keeps a confident row from dividing by zero


def exp(x: Floats) -> Floats:
    """Rounded from float64, which is closer to the C library's expf than numpy's float32 exp is."""
    return np.exp(np.minimum(x, 88.7), dtype=np.float64).astype(x.dtype)


def sigmoid(margin: Floats) -> Floats:
    return 1 / (1 + exp(-margin))


def softmax(margins: Floats) -> Floats:
    powers = exp(margins - margins.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True, dtype=np.float64).astype(margins.dtype)


def quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """The library's rule: interpolate between unweighted values, but pick one of weighted values."""
    if weights is None:
        return float(np.quantile(values.astype(np.float64), level, method="weibull"))
    order = np.argsort(values, kind="stable")
    running = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(running, running[-1] * level)]])


class Loss:
    def value(self, y: Floats, margin: Floats) -> Floats:
        """Each row's loss, as one column."""
        raise NotImplementedError

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        """Each row's g and h."""
        raise NotImplementedError

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        """The best constant prediction. For most losses it is the mean label."""
        return np.average(y.astype(np.float64), axis=0, weights=weights)

    def base_margin(self, base_score: Floats) -> Floats:
        return base_score

    def prediction(self, margin: Floats) -> Floats:
        return margin


class SquaredError(Loss):
    def value(self, y: Floats, margin: Floats) -> Floats:
        return (margin - y) ** 2 / 2

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return margin - y, np.ones_like(margin)


class Logistic(Loss):
    """Two classes, 0 and 1. The margin is the log-odds of class 1."""

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.logaddexp(0, margin) - y * margin

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        p = sigmoid(margin)
        return p - y, np.maximum(p * (1 - p), LEAST_H)

    def base_margin(self, base_score: Floats) -> Floats:
        p = np.clip(base_score, 1e-6, 1 - 1e-6)
        return -np.log(1 / p - 1, dtype=np.float64).astype(p.dtype)

    def prediction(self, margin: Floats) -> Floats:
        return sigmoid(margin)


class Softmax(Loss):
    """Several classes. y has a 1 in the column of the row's class, and each class has its own margin."""

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.logaddexp.reduce(margin, axis=1, keepdims=True) - (y * margin).sum(axis=1, keepdims=True)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        # Twice the second derivative: the classes all step at once, so the library halves each step.
        p = softmax(margin)
        return p - y, np.maximum(2 * p * (1 - p), LEAST_H)

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        shares = super().base_score(y, weights).astype(y.dtype)
        logs = np.log(shares + 1e-6, dtype=np.float64).astype(y.dtype)
        return logs - np.cumsum(logs / len(logs))[-1]

    def prediction(self, margin: Floats) -> Floats:
        return softmax(margin)


@dataclass(frozen=True)
class Quantile(Loss):
    """The pinball loss. It has no curvature, so h is taken as 1 and leaves come from a line search."""

    level: float

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.maximum(self.level * (y - margin), (1 - self.level) * (margin - y))

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return (margin >= y).astype(margin.dtype) - self.level, np.ones_like(margin)

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        return np.array([quantile(y[:, 0], self.level, weights)])


@dataclass(frozen=True)
class AbsoluteError(Quantile):
    """Twice the pinball loss of the median."""

    level: float = 0.5

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.abs(margin - y)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return np.sign(margin - y), np.ones_like(margin)


@dataclass(frozen=True)
class Huber(Loss):
    """Squared within δ of the label and absolute beyond (Friedman 2001, section 4.4)."""

    delta: float

    def value(self, y: Floats, margin: Floats) -> Floats:
        miss = np.abs(margin - y)
        return np.where(miss <= self.delta, miss**2 / 2, self.delta * (miss - self.delta / 2))

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return np.clip(margin - y, -self.delta, self.delta), np.ones_like(margin)


class Exponential(Loss):
    """AdaBoost's loss. The labels 0 and 1 count as −1 and +1, and the margin is the weighted vote."""

    def value(self, y: Floats, margin: Floats) -> Floats:
        return exp(-(2 * y - 1) * margin)

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        loss = self.value(y, margin)
        return -(2 * y - 1) * loss, loss

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        return np.zeros(1)

    def prediction(self, margin: Floats) -> Floats:
        return sigmoid(2 * margin)


@dataclass(frozen=True)
class OwnLoss(Loss):
    """A user's function from labels and margins to g and h. We never learn the loss itself."""

    function: Callable[[Floats, Floats], tuple[Floats, Floats]] | None  # None in a run opened from a file

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        assert self.function, "a saved run keeps its g and h"
        answer = self.function(y[:, 0].copy(), margin[:, 0].copy())
        try:
            g, h = (np.array(part, dtype=margin.dtype).reshape(margin.shape) for part in answer)
        except (TypeError, ValueError) as error:
            raise InputError("own_loss_shape", rows=len(y)) from error
        if not (np.isfinite(g).all() and np.isfinite(h).all() and (h >= 0).all()):
            raise InputError("own_loss_values")
        return g, h

    def base_score(self, y: Floats, weights: Floats | None) -> Floats:
        return np.array([0.5])  # the library's start when it cannot estimate one
