"""Opening a model that another library trained."""

from typing import Any

from xgb_core.api.public_trace import Trace, warn_of
from xgb_core.io.xgboost import open_model


def from_xgboost(
    model: Any, X: Any, y: Any, *, sample_weight: Any = None, eval_set: Any = None, **params: Any
) -> Trace:
    """Replay a real model on the rows that it was trained on.

    `model` is a JSON or UBJ file (a path or its bytes), a Booster, an XGBClassifier or an XGBRegressor.
    Settings that are not given are recovered from its figures. If those cannot be rebuilt from the rows,
    `trace.replayed` is False and a notice says where they differ.
    """
    trace = open_model(model, X, y, params, sample_weight, eval_set)
    warn_of(trace.problem)
    return Trace.of(trace)
