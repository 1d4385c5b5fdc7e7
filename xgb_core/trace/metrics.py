"""How good the predictions are, and when to stop because they no longer improve."""

from collections.abc import Callable

import numpy as np

from xgb_core.inputs.problem import Problem, Rows
from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError


def measure(metric: str, problem: Problem, rows: Rows, margin: Floats) -> float:
    """One metric on one set of rows, as the library defines it."""
    if metric == "auc":
        p = problem.loss.prediction(margin)[:, 0]
        return auc(rows.y[:, 0], p, np.ones(len(p)) if rows.weights is None else rows.weights)
    mean = float(np.average(row_terms(metric, problem, rows.y, margin).ravel(), weights=rows.weights))
    return mean**0.5 if metric == "rmse" else mean


def row_terms(metric: str, problem: Problem, y: Floats, margin: Floats) -> Floats:
    """Each row's part in a metric that is a mean."""
    if metric == problem.loss.own_metric:
        return problem.loss.metric_terms(y, margin.astype(np.float64))
    p = problem.loss.prediction(margin).astype(np.float64)
    match metric:
        case "rmse":
            return (p - y) ** 2
        case "mae":
            return np.abs(p - y)
        case "logloss":
            return -y * safe_log(p) - (1 - y) * safe_log(1 - p)
        case "error":
            return ((p > 0.5) != y).astype(np.float64)
        case "mlogloss":
            return -safe_log((y * p).sum(axis=1))
        case "merror":
            return (p.argmax(axis=1) != y.argmax(axis=1)).astype(np.float64)
    raise KeyError(metric)


def safe_log(p: Floats) -> Floats:
    return np.log(np.maximum(p, 1e-16))


def auc(y: Floats, p: Floats, weights: Floats) -> float:
    """The chance that a positive row outranks a negative one, with a tie counted as half."""
    _, rank = np.unique(p, return_inverse=True)
    positives, negatives = np.bincount(rank, weights * y), np.bincount(rank, weights * (1 - y))
    pairs = positives.sum() * negatives.sum()
    return float(positives @ (negatives.cumsum() - negatives / 2) / pairs) if pairs else np.nan


def best_round(metric: str, values: Floats) -> int:
    """The first round that no later one improved on."""
    return int(np.argmax(values) if metric == "auc" else np.argmin(values))


class EarlyStopping:
    """Stop once the last metric has gone `early_stopping_rounds` rounds without improving."""

    def __init__(self, params: Params) -> None:
        self.metric, self.patience = params.eval_metric[-1], params.early_stopping_rounds
        self.values: list[float] = []

    @property
    def best(self) -> int:
        return best_round(self.metric, np.array(self.values))

    def is_due(self, latest_value: Callable[[], float]) -> bool:
        """Call it after each round. The metric is measured only if early stopping is on."""
        if not self.patience:
            return False
        self.values.append(latest_value())
        if self.metric == "auc" and np.isnan(self.values[-1]):
            raise InputError("auc_needs_both_classes")
        return len(self.values) - 1 - self.best >= self.patience
