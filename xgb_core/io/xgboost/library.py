"""The only file that runs the library."""

import json
import warnings
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from xgb_core.extensions.bins import bins_move
from xgb_core.inputs.constraint_settings import INTERACTION, MONOTONE
from xgb_core.inputs.keywords import LARGEST, SMALLEST
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.inputs.problem import Problem, Rows
from xgb_core.io.xgboost.model_replay import Progress, no_progress
from xgb_core.objectives import Logistic, OwnLoss, SquaredError, Tweedie
from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace

NOT_PASSED = ("algorithm", "n_estimators", "eval_metric", "early_stopping_rounds", "enable_categorical")
ALWAYS_PASSED = ("objective", "tree_method", "max_depth", "eta", "reg_lambda", "gamma")


def installed() -> bool:
    return find_spec("xgboost") is not None


def library() -> ModuleType:
    try:
        import xgboost
    except (ImportError, ValueError, OSError) as error:  # on macOS it may be there without OpenMP
        raise InputError(
            "library_unloadable" if installed() else "library_absent", reason=summary(error)
        ) from error
    return xgboost


def summary(error: Exception) -> str:
    """The library's messages go on with a stack trace."""
    return str(error).strip().partition("\n")[0][:300]


def library_params(trace: Trace) -> dict[str, Any]:
    """The run's settings as `xgboost.train` takes them. Ours have its defaults, so most can be left out."""
    settings = trace.problem.settings
    params = {
        name: getattr(settings, name)
        for name, parameter in PARAMETERS.items()
        if name not in NOT_PASSED
        and parameter.applies(settings)
        and (
            name in ALWAYS_PASSED
            or name in settings.loss_type.parameters()
            or getattr(settings, name) != getattr(Params, name)
        )
    }
    # The library cannot parse a number that is too small for float32.
    params |= {
        name: 0.0 for name, value in params.items() if isinstance(value, float) and abs(value) < SMALLEST
    }
    if isinstance(settings.base_score, tuple):
        params["base_score"] = str(list(settings.base_score))
    if settings.objective == OwnLoss.name:  # the library still needs to know where to start
        params |= {"objective": SquaredError.name, "base_score": float(trace.base_score[0])}
    if trace.problem.outputs > 1:
        params["num_class"] = trace.problem.outputs
    if settings.linear:
        params["updater"] = "coord_descent"  # the default races between threads
    return params | library_constraints(trace.problem) | {"nthread": 1}


def library_constraints(problem: Problem) -> dict[str, str]:
    """By the features' positions, in the text that the library reads whether or not it has their names."""
    params, constraints = {}, problem.constraints
    if constraints and constraints.monotone:
        params[MONOTONE] = f"({','.join(map(str, constraints.directions))})"
    if constraints and constraints.groups is not None:
        params[INTERACTION] = json.dumps([sorted(group) for group in constraints.groups])
    return params


def library_metrics(settings: Params) -> list[str]:
    at_power = {Tweedie.metric: f"{Tweedie.metric}@{settings.tweedie_variance_power}"}
    return [at_power.get(metric, metric) for metric in settings.eval_metric]


def feature_types(problem: Problem) -> list[str]:
    """Empty if every feature is a number."""
    categorical = problem.encoding.categorical
    return ["c" if at in categorical else "float" for at in range(len(problem.features)) if categorical]


def library_matrix(problem: Problem) -> Any:
    rows = problem.train
    kinds = {"feature_types": feature_types(problem) or None, "enable_categorical": True}
    return library().DMatrix(rows.X, library_labels(rows), weight=rows.weights, nthread=1, **kinds)


def library_labels(rows: Rows) -> Floats:
    return rows.y.argmax(axis=1) if rows.y.shape[1] > 1 else rows.y[:, 0]


def train_library(trace: Trace, params: dict[str, Any], progress: Progress = no_progress) -> tuple[Any, Any]:
    """A booster with as many rounds as the trace, and its matrix. An own loss hands over its g and h."""
    xgboost, matrix = library(), library_matrix(trace.problem)
    with warnings.catch_warnings(action="ignore"):  # later releases deprecate the linear booster
        booster = xgboost.Booster(params, [matrix])
        for index, record in enumerate(trace.require_training()):
            if record.gradients:
                booster.boost(matrix, index, grad=record.gradients[0], hess=record.gradients[1])
            else:
                booster.update(matrix, index)
            progress((index + 1) / len(trace.rounds))
    return booster, matrix


def library_edges(X: Floats, weights: Floats | None, h: Floats, params: Params) -> tuple[Floats, ...]:
    """The library's own bins for a tree with this h. It shows them only after growing a tree."""
    xgboost = library()
    matrix = xgboost.DMatrix(X, np.zeros(len(X)), weight=weights, nthread=1)
    stump = {"tree_method": params.tree_method, "max_bin": params.max_bin, "max_depth": 1, "nthread": 1}
    stump |= {"objective": Logistic.name if bins_move(params) else SquaredError.name, "base_score": 0.5}
    xgboost.Booster(stump, [matrix]).boost(matrix, 0, grad=np.zeros(len(X)), hess=h)
    starts, edges = matrix.get_quantile_cut()
    return tuple(np.split(np.clip(edges, -LARGEST, LARGEST), starts[1:-1].astype(int)))
