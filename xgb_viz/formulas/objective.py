"""The two parts of what a leaf minimises, for drawing. The core needs only their lowest point."""

import numpy as np

from xgb_core.support.arrays import Sums
from xgb_core.trace import Tree


def parabola(g: Sums | float, h: Sums | float, step: Sums) -> Sums:
    """The change in the loss after a step, to second order (Chen and Guestrin 2016, equation 3)."""
    return g * step + h * step**2 / 2


def weight_penalty(w: Sums, reg_lambda: float, reg_alpha: float) -> Sums:
    return reg_lambda * w**2 / 2 + reg_alpha * np.abs(w)


def tree_penalty(tree: Tree) -> float:
    """Ω of the tree as it is added, so with leaves of η·w.

    The library compares γ with twice the fall in the objective, so there a leaf costs ½γ.
    """
    params, values = tree.trace.params, np.array([leaf.value for leaf in tree.leaves])
    return float(np.sum(params.gamma / 2 + weight_penalty(values, params.reg_lambda, params.reg_alpha)))
