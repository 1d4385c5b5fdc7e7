"""The linear booster: no trees, but one weight for each feature, improved one at a time."""

import numpy as np

from xgb_core.gain import soft_threshold
from xgb_core.inputs.problem import Problem
from xgb_core.records import Move
from xgb_core.support.arrays import Floats

LEAST_CURVATURE = 1e-5  # along a flatter coordinate, the library takes no step


def penalties(problem: Problem) -> tuple[float, float]:
    """λ and α are given for one row, so they grow with the total weight of the rows."""
    train = problem.train
    total = len(train.X) if train.weights is None else float(train.weights.sum())
    return problem.params.reg_lambda * total, problem.params.reg_alpha * total


def descend(problem: Problem, coefficients: Floats, g: Floats, h: Floats, class_index: int) -> list[Move]:
    """One pass of coordinate descent: the bias, then each feature. `coefficients` has the bias last."""
    X, eta = problem.train.X, problem.params.eta
    moves = []
    for column in (None, *range(X.shape[1])):
        x = np.ones(len(X)) if column is None else np.nan_to_num(X[:, column]).astype(np.float64)
        reg_lambda, reg_alpha = (0.0, 0.0) if column is None else penalties(problem)
        w = float(coefficients[-1 if column is None else column, class_index])
        G, H = float(g @ x), float(h @ x**2)
        target = float(soft_threshold(H * w - G, reg_alpha) / (H + reg_lambda)) if H >= LEAST_CURVATURE else w
        change = eta * (target - w)
        g = g + h * x * change  # the parabola says how g moves, so the loss is not consulted again
        moves.append(Move(class_index, column, G, H, w, target, w + change))
    return moves


def after_moves(coefficients: Floats, moves: tuple[Move, ...]) -> Floats:
    moved = coefficients.copy()
    for move in moves:
        moved[-1 if move.column is None else move.column, move.class_index] = move.after
    return moved


def linear_output(X: Floats, coefficients: Floats) -> Floats:
    """A missing value counts as 0."""
    return np.nan_to_num(X) @ coefficients[:-1] + coefficients[-1]
