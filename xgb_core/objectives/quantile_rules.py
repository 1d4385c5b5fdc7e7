"""Three ways to take a quantile. They differ where it falls between two values."""

import numpy as np

from xgb_core.support.arrays import Floats


def library_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """xgboost's rule: interpolate between unweighted values, but pick one of weighted values."""
    if weights is None:
        return float(np.quantile(values.astype(np.float64), level, method="weibull"))
    order = np.argsort(values, kind="stable")
    running = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(running, running[-1] * level)]])


def lower_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """The first value with at least this share of the weight at or below it."""
    return float(np.quantile(values, level, weights=weights, method="inverted_cdf"))


def textbook_quantile(values: Floats, level: float, weights: Floats | None) -> float:
    """Between two values where it falls between them, as the median of an even count does."""
    return float(np.quantile(values, level)) if weights is None else lower_quantile(values, level, weights)
