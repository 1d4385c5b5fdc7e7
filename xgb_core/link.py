"""A link turns a margin, which may be any number, into a prediction such as a probability."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from xgb_core.support.arrays import Floats

LARGEST_EXPONENT = 88.7  # e to a higher power does not fit in float32


def exp(x: Floats) -> Floats:
    """Rounded from float64, which is closer to the library's result than numpy's float32 exp is."""
    return np.exp(np.minimum(x, LARGEST_EXPONENT), dtype=np.float64).astype(x.dtype)


def log(x: Floats) -> Floats:
    with np.errstate(divide="ignore"):  # ln 0 is −∞
        return np.log(x, dtype=np.float64).astype(x.dtype)


def identity(margin: Floats) -> Floats:
    return margin


def sigmoid(margin: Floats) -> Floats:
    return 1 / (1 + exp(-margin))


def logit(p: Floats) -> Floats:
    """The log-odds, which undoes the sigmoid."""
    return -log(1 / np.clip(p, 1e-6, 1 - 1e-6) - 1)


def doubled_sigmoid(margin: Floats) -> Floats:
    return sigmoid(2 * margin)


def softmax(margins: Floats) -> Floats:
    powers = exp(margins - margins.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True, dtype=np.float64).astype(margins.dtype)


class Link(NamedTuple):
    name: str
    prediction: Callable[[Floats], Floats]
    # xgboost states the first prediction as `base_score`, which lies strictly within this range.
    base_margin: Callable[[Floats], Floats] = identity
    base_score_range: tuple[float, float] = (-inf, inf)

    def allows(self, base_score: Floats) -> bool:
        low, high = self.base_score_range
        return bool(np.all((low < base_score) & (base_score < high)))


IDENTITY = Link("identity", identity)
LOGIT = Link("logit", sigmoid, logit, (0, 1))
LOG = Link("log", exp, log, (0, inf))
SOFTMAX = Link("softmax", softmax)  # its base scores are margins already
HALF_LOGIT = Link("half_logit", doubled_sigmoid)  # AdaBoost's margin is half of the log-odds
