"""The lab's formulas: g and h, the leaf weight and the gain. The right answers are the core's."""

from typing import Any

import numpy as np

from xgb_core.gain import leaf_weight, score, split_gain
from xgb_core.link import sigmoid
from xgb_core.loss import Logistic, SquaredError
from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_course.lab.task import Fault, Task, agree, cases_of, compared


def judge_g_and_h(
    result: Any, expected: tuple[Floats, Floats], g_slips: dict[str, Any], h_slips: dict[str, Any]
) -> Fault | None:
    if not isinstance(result, tuple | list) or len(result) != 2:
        return Fault(expected, "lab.slip.not_two_arrays")
    if any(np.shape(part) != expected[0].shape for part in result):
        return Fault(expected, "lab.slip.not_one_per_row")
    if agree(result[::-1], expected):
        return Fault(expected, "lab.slip.g_and_h_swapped")
    fault = compared(result[0], expected[0], g_slips) or compared(result[1], expected[1], h_slips)
    return fault and fault._replace(expected=expected)


def judge_squared_error(result: Any, y: Floats, margin: Floats) -> Fault | None:
    g, h = SquaredError().gradients(y, margin)
    g_slips = {
        "lab.slip.residual_for_g": -g,
        "slip.loss_doubled": 2 * g,
        "lab.slip.loss_for_g": g**2 / 2,
        "lab.slip.sign_lost": abs(g),
    }
    return judge_g_and_h(result, (g, h), g_slips, {"slip.loss_doubled": 2 * h, "lab.slip.h_is_zero": 0 * h})


def judge_logistic(result: Any, y: Floats, margin: Floats) -> Fault | None:
    g, h = Logistic().gradients(y, margin)
    g_slips = {
        "lab.slip.residual_for_g": -g,
        "slip.margin_for_probability": margin - y,
        "lab.slip.sigmoid_reversed": sigmoid(-margin) - y,
    }
    h_slips = {
        "lab.slip.h_is_one": np.ones_like(h),
        "slip.margin_for_probability": margin * (1 - margin),
        "lab.slip.h_from_label": y * (1 - y),
        "slip.sign": -h,
    }
    return judge_g_and_h(result, (g, h), g_slips, h_slips)


def judge_leaf_weight(result: Any, G: float, H: float, reg_lambda: float) -> Fault | None:
    w = float(leaf_weight(np.float64(G), np.float64(H), Params(reg_lambda=reg_lambda)))
    slips = {
        "lab.slip.uphill": -w,
        "slip.no_lambda": -G / H,
        "lab.slip.no_brackets": -G / H + reg_lambda,
        "lab.slip.score_for_weight": -G * w,
        "lab.slip.floor_division": np.floor(w),
    }
    return compared(result, w, slips)


def judge_gain(
    result: Any, G_left: float, H_left: float, G_right: float, H_right: float, reg_lambda: float
) -> Fault | None:
    G, H = np.array([G_left, G_right, G_left + G_right]), np.array([H_left, H_right, H_left + H_right])
    left, right, parent = score(G, H, Params(reg_lambda=reg_lambda))
    gain = float(split_gain(left, right, parent))
    slips = {
        "slip.half": gain / 2,
        "slip.sign": -gain,
        "slip.no_parent": left + right,
        "lab.slip.parent_added": left + right + parent,
        "slip.no_lambda": split_gain(*G**2 / H),
        "lab.slip.no_brackets": split_gain(*G**2 / H + reg_lambda),
        "lab.slip.not_squared": split_gain(*G / (H + reg_lambda)),
        "lab.slip.squares_added": left + right - (G_left**2 + G_right**2) / (H[2] + reg_lambda),
        "lab.slip.lambda_twice": left + right - G[2] ** 2 / (H[2] + 2 * reg_lambda),
        "lab.slip.parent_without_lambda": left + right - G[2] ** 2 / H[2],
    }
    return compared(result, gain, slips)


TASKS = {
    "squared_error_gradients": Task(
        lambda: cases_of("y margin", ([7], [2]), ([7, -1, 4], [2, 3.5, 4])), judge_squared_error
    ),
    "logistic_gradients": Task(
        lambda: cases_of("y margin", ([1], [2]), ([0, 1, 0], [0, -1.5, 3])), judge_logistic
    ),
    "leaf_weight": Task(
        lambda: cases_of("G H reg_lambda", (-7.0, 2.0, 0.0), (-7.0, 2.0, 3.0), (1.5, 0.25, 0.5)),
        judge_leaf_weight,
    ),
    "gain": Task(
        lambda: cases_of(
            "G_left H_left G_right H_right reg_lambda",
            (-7.0, 2.0, 3.0, 3.0, 0.0),
            (-7.0, 2.0, 3.0, 3.0, 2.0),
            (1.0, 0.25, 2.0, 0.5, 3.0),  # a split can lose
        ),
        judge_gain,
    ),
}
