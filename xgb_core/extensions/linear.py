"""The linear booster: no trees, but one weight for each feature, improved one at a time.

Its coefficients are a table with a column for each output and a line for each feature, and the bias last.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.gain import soft_threshold
from xgb_core.params import Params
from xgb_core.support.arrays import Features, Floats

LINEAR_DEFAULTS = {"eta": 0.5, "reg_lambda": 0.0, "min_child_weight": 0.0}
LEAST_CURVATURE = 1e-5  # along a flatter coordinate, the library takes no step


class Move(NamedTuple):
    """One coordinate taking its step."""

    class_index: int
    column: int | None  # None is the bias
    G: float
    H: float
    before: float
    target: float  # where a full step would go
    after: float


class LinearRound(NamedTuple):
    g: Floats
    h: Floats
    moves: tuple[Move, ...]
    coefficients: Floats  # after the round
    margin: Floats


def boost_linear(X: Features, algorithm: Algorithm, total_weight: float) -> Iterator[LinearRound]:
    params, base_margin = algorithm.params, algorithm.base_margin
    coefficients = np.zeros((X.shape[1] + 1, len(base_margin)))
    margin = linear_margin(X, base_margin, coefficients)
    for _ in range(params.n_estimators):
        g, h = algorithm.gradients(margin)
        moves = tuple(
            move
            for k in range(len(base_margin))
            for move in descend(X, coefficients, g[:, k], h[:, k], k, params, total_weight)
        )
        coefficients = after_moves(coefficients, moves)
        margin = linear_margin(X, base_margin, coefficients)
        yield LinearRound(g, h, moves, coefficients, margin)


def penalties(params: Params, total_weight: float) -> tuple[float, float]:
    """λ and α are given for one row, so they grow with the total weight of the rows."""
    return params.reg_lambda * total_weight, params.reg_alpha * total_weight


def descend(
    X: Features, coefficients: Floats, g: Floats, h: Floats, k: int, params: Params, total_weight: float
) -> Iterator[Move]:
    """One pass of coordinate descent for output k: the bias, then each feature."""
    for column in (None, *range(X.shape[1])):
        x = np.ones(len(X)) if column is None else np.nan_to_num(X[:, column]).astype(np.float64)
        reg_lambda, reg_alpha = (0.0, 0.0) if column is None else penalties(params, total_weight)
        w = float(coefficients[-1 if column is None else column, k])
        G, H = float(g @ x), float(h @ x**2)
        target = float(soft_threshold(H * w - G, reg_alpha) / (H + reg_lambda)) if H >= LEAST_CURVATURE else w
        change = params.eta * (target - w)
        g = g + h * x * change  # the parabola says how g moves, so the loss is not consulted again
        yield Move(k, column, G, H, w, target, w + change)


def after_moves(coefficients: Floats, moves: tuple[Move, ...]) -> Floats:
    moved = coefficients.copy()
    for move in moves:
        moved[-1 if move.column is None else move.column, move.class_index] = move.after
    return moved


def linear_output(X: Features, coefficients: Floats) -> Floats:
    """A missing value counts as 0."""
    return np.nan_to_num(X) @ coefficients[:-1] + coefficients[-1]


def linear_margin(X: Features, base_margin: Floats, coefficients: Floats) -> Floats:
    return (base_margin + linear_output(X, coefficients)).astype(base_margin.dtype)
