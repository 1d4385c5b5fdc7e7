"""The losses beyond the two in loss.py, and the registry of them all.

A subclass of `Loss` that has a `name` is registered by being defined in one of the modules imported here.
"""

from collections.abc import Iterator

from xgb_core.loss import Logistic, Loss, SquaredError
from xgb_core.objectives.class_losses import Exponential, Softmax, SoftmaxClass
from xgb_core.objectives.log_link_losses import Tweedie
from xgb_core.objectives.opened_losses import ForestVote
from xgb_core.objectives.own_loss import OwnLoss
from xgb_core.objectives.regression_losses import AbsoluteError, Huber, PseudoHuber, Quantile, RobustLoss

__all__ = [
    "LOSSES",
    "AbsoluteError",
    "Exponential",
    "ForestVote",
    "Huber",
    "Logistic",
    "Loss",
    "OwnLoss",
    "PseudoHuber",
    "Quantile",
    "RobustLoss",
    "Softmax",
    "SoftmaxClass",
    "SquaredError",
    "Tweedie",
]

# The metrics that suit every loss of a task. Menus list the losses in this order of tasks.
METRICS = {
    "regression": ("rmse", "mae"),
    "binary": ("logloss", "error", "auc", "rmse", "mae"),
    "multiclass": ("mlogloss", "merror"),
}


def named_subclasses(parent: type[Loss]) -> Iterator[type[Loss]]:
    for loss in parent.__subclasses__():
        if "name" in vars(loss):
            yield loss
        yield from named_subclasses(loss)


LOSSES = {loss.name: loss for task in METRICS for loss in named_subclasses(Loss) if loss.task == task}


def metrics_of(loss: type[Loss]) -> tuple[str, ...]:
    return METRICS[loss.task] + ((loss.own_metric,) if loss.own_metric else ())
