"""The lab's second notebook: measuring a model, tuning it, and reading one of its predictions."""

from typing import Any

import numpy as np
import pandas as pd

from xgb_core import InputError, fit, load_dataset
from xgb_core.inputs.keywords import canonical
from xgb_core.support.arrays import Floats
from xgb_course.lab.task import Fault, Task, cases_of, compared

FEATURES = {"hr": "hour", "day": "day", "workingday": "working_day", "temp": "temperature", "hum": "humidity"}
TRAINING_ROWS, VALIDATION_ROWS = 600, 2000
TARGET_RMSE = 48  # on the validation rows; the library's defaults reach 49.2
MOST = {"n_estimators": 500, "max_depth": 12}  # so that a check ends soon


def bike_tables() -> list[tuple[pd.DataFrame, pd.Series]]:
    """Training, validation and test rows. The training rows are few, so that they are easy to overfit."""
    table, bikes = load_dataset("bike_sharing")
    X = table[list(FEATURES)].rename(columns=FEATURES)
    # RandomState's draws are promised never to change, and the target depends on them.
    order = np.random.RandomState(0).permutation(len(X))
    parts = np.split(order, [TRAINING_ROWS, TRAINING_ROWS + VALIDATION_ROWS])
    return [(X.iloc[rows], bikes.iloc[rows]) for rows in parts]


def judge_rmse(result: Any, y: Floats, prediction: Floats) -> Fault | None:
    errors = prediction - y
    slips = {
        "lab.slip.no_root": np.mean(errors**2),
        "lab.slip.no_mean": np.sqrt(np.sum(errors**2)),
        "lab.slip.root_before_mean": np.mean(abs(errors)),
        "lab.slip.errors_cancel": abs(np.mean(errors)),
    }
    return compared(result, np.sqrt(np.mean(errors**2)), slips)


def judge_best_rounds(result: Any, curve: Floats) -> Fault | None:
    slips = {
        "lab.slip.position_for_count": curve.argmin(),
        "lab.slip.error_for_count": curve.min(),
        "lab.slip.largest_error": curve.argmax() + 1,
        "lab.slip.first_dip": np.argmax(np.diff(curve) > 0) + 1,
    }
    return compared(result, curve.argmin() + 1, slips)


def judge_settings(result: Any) -> Fault | None:
    if not isinstance(result, dict):
        return Fault(None, "lab.slip.not_settings")
    train, validation, _ = bike_tables()
    try:
        settings = canonical(result, [])
        if any(not 0 < settings.get(name, 1) <= most for name, most in MOST.items()):
            return Fault(None, "lab.slip.too_large", MOST)
        if settings.get("early_stopping_rounds"):  # the later cells fit with no validation rows
            return Fault(None, "lab.slip.stops_early")
        trace = fit(*train, eval_set=[validation], **{"tree_method": "hist"} | settings)
    except InputError as error:
        return Fault(None, f"error.{error.code}", error.values)
    curve = trace.curve("rmse", 1)
    if curve[-1] < TARGET_RMSE:
        return None
    figures = {"validation": f"{curve[-1]:.1f}", "training": f"{trace.curve('rmse')[-1]:.1f}"}
    is_overfitted = trace.curve("rmse")[-1] < 0.6 * curve[-1]
    slip = "lab.slip.overfitted" if is_overfitted else "lab.slip.underfitted"
    return Fault(None, slip, figures | {"target": TARGET_RMSE})


def judge_strongest(result: Any, contributions: Floats) -> Fault | None:
    slips = {
        "lab.slip.bias_counted": abs(contributions).argmax(),
        "lab.slip.only_upwards": contributions[:-1].argmax(),
        "lab.slip.value_for_position": abs(contributions[:-1]).max(),
    }
    return compared(result, abs(contributions[:-1]).argmax(), slips)


TASKS = {
    "rmse": Task(lambda: cases_of("y prediction", ([5, 9], [2, 13]), ([1, 2, 6], [1, 4.5, 5])), judge_rmse),
    "best_rounds": Task(lambda: cases_of("curve", ([9, 6.5, 7],), ([9, 6.5, 7, 5.5, 8],)), judge_best_rounds),
    "tuned_settings": Task(lambda: [{}], judge_settings),
    "strongest_feature": Task(
        lambda: cases_of("contributions", ([3, 8, 100],), ([-20, 8, 100],), ([1, -2, -7, 0.5],)),
        judge_strongest,
    ),
}
