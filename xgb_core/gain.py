"""What a leaf should hold, and what a split is worth (Chen and Guestrin 2016, section 2.2).

Near the present margins, a leaf of weight w changes the objective by G·w + ½(H + λ)·w² + α|w|.
Everything here follows from that parabola. Each function takes one node's sums, or arrays of them.
"""

import numpy as np

from xgb_core.params import Params
from xgb_core.support.arrays import Sums, float32

LEAST_GAIN = 1e-6  # the library takes a smaller gain for rounding noise


def soft_threshold(G: Sums, alpha: float) -> Sums:
    """G moved towards zero by α, which is all that the L1 penalty does."""
    return G - np.minimum(np.maximum(G, -alpha), alpha) if alpha else G


def leaf_weight(G: Sums, H: Sums, params: Params) -> Sums:
    """The w at the bottom of the parabola (eq. 5, plus L1), held within ±max_delta_step if that is set."""
    w = -soft_threshold(G, params.reg_alpha) / (H + params.reg_lambda)
    return np.clip(w, -params.max_delta_step, params.max_delta_step) if params.max_delta_step else w


def score(G: Sums, H: Sums, params: Params) -> Sums:
    """Twice the depth of the parabola's bottom: one leaf's term in the structure score (eq. 6)."""
    if params.max_delta_step:
        return clipped_score(float32(G), float32(H), float32(leaf_weight(G, H, params)), params)
    return float32(soft_threshold(G, params.reg_alpha) ** 2) / float32(H + params.reg_lambda)


def clipped_score(G: Sums, H: Sums, w: Sums, params: Params) -> Sums:
    """A clipped w stops short of the bottom, so read the parabola at w. Like the library, leave out α|w|."""
    return -(2 * G * w + (H + params.reg_lambda) * (w * w))


def split_gain(left_score: Sums, right_score: Sums, parent_score: Sums | float) -> Sums:
    """Eq. 7 as the library computes it: without the ½, and with γ compared later instead of subtracted."""
    return left_score + right_score - parent_score
