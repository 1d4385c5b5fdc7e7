"""What is minimised. Each loss sits beside its derivatives g and h; objectives/ has more of them.

Labels and margins are tables with a line for each row: one column, or one for each class.
"""

from dataclasses import dataclass, fields
from typing import ClassVar, Self

import numpy as np

from xgb_core.link import IDENTITY, LOGIT, Link, sigmoid
from xgb_core.support.arrays import Floats, Mask

LEAST_H = 1e-16  # keeps a confident row from dividing by zero


@dataclass(frozen=True)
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

    def prediction(self, margin: Floats) -> Floats:
        return self.link.prediction(margin)

    # A first reading can skip to SquaredError. The rest is what a loss tells the program around the loop.

    name: ClassVar[str]  # what `objective` calls it
    task: ClassVar[str] = "regression"  # or "binary", or "multiclass"
    link: ClassVar[Link] = IDENTITY
    metric: ClassVar[str] = "rmse"  # what a run reports unless it is told otherwise
    own_metric: ClassVar[str | None] = None  # a metric that only this loss has: the mean of `metric_terms`
    algorithms: ClassVar[tuple[str, ...]] = ("xgboost",)
    defaults: ClassVar[dict[str, float]] = {}  # the parameters whose default it changes
    label_rule: ClassVar[str] = ""  # what `accepts` demands, in symbols
    constant_h: ClassVar[bool] = False
    line_search: ClassVar[bool] = False  # whether a leaf is fitted to the loss itself, and not to G and H
    g_in_label_units: ClassVar[bool] = False
    predicts_class: ClassVar[bool] = False  # whether `predict` gives the likeliest class

    @classmethod
    def parameters(cls) -> list[str]:
        """A field with the name of a parameter, such as `quantile_alpha`, gets that parameter's value."""
        return [field.name for field in fields(cls)]

    def accepts(self, y: Floats) -> Mask:
        """Which labels are valid."""
        return np.isfinite(y)

    def metric_terms(self, y: Floats, margin: Floats) -> Floats:
        return self.value(y, margin)

    def in_round(self, y: Floats, margin: Floats, weights: Floats | None) -> Self:
        """The loss of the round that begins at these margins. Most losses never change."""
        return self


class SquaredError(Loss):
    name = "reg:squarederror"
    algorithms: ClassVar[tuple[str, ...]] = ("xgboost", "gbdt", "residual")
    constant_h = True
    g_in_label_units = True

    def value(self, y: Floats, margin: Floats) -> Floats:
        return (margin - y) ** 2 / 2

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return margin - y, np.ones_like(margin)


class Logistic(Loss):
    """Two classes, 0 and 1. The margin is the log-odds of class 1."""

    name = "binary:logistic"
    task = "binary"
    link = LOGIT
    metric = "logloss"
    algorithms: ClassVar[tuple[str, ...]] = ("xgboost", "gbdt")

    def value(self, y: Floats, margin: Floats) -> Floats:
        return np.logaddexp(0, margin) - y * margin

    def gradients(self, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        p = sigmoid(margin)
        return p - y, np.maximum(p * (1 - p), LEAST_H)
