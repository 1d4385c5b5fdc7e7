"""From keywords as people write them to checked `Params`. Nothing is ignored in silence."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from math import isfinite
from typing import Any

import numpy as np

from xgb_core.algorithms import ALGORITHMS, AdaBoost, ResidualTrees, XGBoost
from xgb_core.extensions.linear import LINEAR_DEFAULTS
from xgb_core.inputs.constraint_settings import AS_TEXT
from xgb_core.inputs.parameters import PARAMETERS, Parameter, ancestors
from xgb_core.objectives import (
    LOSSES,
    AbsoluteError,
    Exponential,
    Huber,
    Logistic,
    OwnLoss,
    Quantile,
    SquaredError,
    Tweedie,
)
from xgb_core.params import Params
from xgb_core.support.errors import InputError, Notice

NAMES = {spelling: name for name, entry in PARAMETERS.items() for spelling in (name, *entry.aliases)}
OLD_NAMES = {"max_leaf_nodes": "max_leaves", "nround": "n_estimators", "nrounds": "n_estimators"}
OLD_VALUES = {
    "objective": {
        "reg:linear": SquaredError.name,
        "ls": SquaredError.name,
        "squared_error": SquaredError.name,
        "lad": AbsoluteError.name,
        "absolute_error": AbsoluteError.name,
        "huber": Huber.name,
        "quantile": Quantile.name,
        "log_loss": Logistic.name,
        "deviance": Logistic.name,
    },
    "tree_method": {"auto": "hist"},
}
WITHOUT_EFFECT = ("silent", "verbosity", "verbose", "verbose_eval", "nthread", "n_jobs")
# The library's other parameters, each with the values that ask for what we do anyway.
LIBRARY_ONLY: dict[str, tuple[Any, ...]] = {
    "device": ("cpu",),
    "updater": ("coord_descent",),
    "feature_selector": ("cyclic",),
    "sampling_method": ("uniform",),
    "multi_strategy": ("one_output_per_tree",),
    "process_type": ("default",),
    "num_parallel_tree": (1,),
    "num_target": (1,),
    "boost_from_average": (1,),
    "importance_type": ("gain", "weight", "cover", "total_gain", "total_cover"),
    **dict.fromkeys(("validate_parameters", "refresh_leaf", "use_rmm"), (False, True)),
    **dict.fromkeys(("disable_default_eval_metric", "seed_per_iteration", "use_label_encoder"), (False,)),
    **dict.fromkeys(("rate_drop", "skip_drop", "one_drop", "top_k"), (0,)),
    **dict.fromkeys(("feature_types", "feature_weights", "sample_type", "normalize_type", "predictor"), ()),
    **dict.fromkeys(("callbacks", "gpu_id", "max_cached_hist_node"), ()),
    **dict.fromkeys(("aft_loss_distribution", "aft_loss_distribution_scale", "ndcg_exp_gain"), ()),
    **dict.fromkeys(("lambdarank_pair_method", "lambdarank_num_pair_per_sample", "lambdarank_unbiased"), ()),
    **dict.fromkeys(
        ("lambdarank_normalization", "lambdarank_score_normalization", "lambdarank_bias_norm"), ()
    ),
    **dict.fromkeys(("default_direction", "opt_dense_col", "sparse_threshold", "extmem_single_page"), ()),
    **dict.fromkeys(("debug_synchronize", "fail_on_invalid_gpu_id", "rng_state"), ()),
}
# Other settings can leave these idle, and that is no fault.
MAY_BE_IDLE = (
    *("max_bin", "quantile_alpha", "scale_pos_weight", "huber_slope", "tweedie_variance_power"),
    *("max_cat_to_onehot", "max_cat_threshold"),
)
TRUTHS = {"true": True, "1": True, "false": False, "0": False}
SMALLEST, LARGEST = float(np.finfo(np.float32).tiny), float(np.finfo(np.float32).max)


def canonical(given: Mapping[str, Any], notices: list[Notice]) -> dict[str, Any]:
    """The settings under their own names, each checked on its own. None stands for unset."""
    values: dict[str, Any] = {}
    for spelling, value in given.items():
        if spelling in WITHOUT_EFFECT:
            notices += [] if value is None else [Notice("no_effect", name=spelling)]
            continue
        if spelling in LIBRARY_ONLY and asks_for_our_way(spelling, value):
            continue
        name = name_of(spelling, notices)
        if value is None:
            continue
        value = checked(PARAMETERS[name], value, notices)
        if values.setdefault(name, value) != value:
            raise InputError("parameter_twice", name=name, first=values[name], second=value)
    return values


def asks_for_our_way(name: str, value: Any) -> bool:
    """Text counts too, since that is what `Booster.save_config` and the command line give."""
    texts = {str(each).lower() for ours in LIBRARY_ONLY[name] for each in (ours, 1 * ours)}
    return value is None or str(value).lower() in texts


def missing_mark(value: Any) -> float | None:
    """The library's `missing`. Its default, NaN, needs no mark."""
    if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
        return None
    return float(np.float32(number(Parameter("missing", float), value)))


def name_of(spelling: str, notices: list[Notice]) -> str:
    if spelling in OLD_NAMES:
        notices.append(Notice("old_spelling", old=spelling, new=OLD_NAMES[spelling]))
        return OLD_NAMES[spelling]
    if spelling in NAMES:
        return NAMES[spelling]
    if spelling in ("eval_set", "evals"):
        raise InputError("eval_set_misplaced", name=spelling)
    if spelling in (*LIBRARY_ONLY, "missing"):
        raise InputError("parameter_unsupported", name=spelling)
    if near := get_close_matches(spelling.lower(), NAMES, 1):
        raise InputError("parameter_misspelt", name=spelling, near=near[0])
    raise InputError("parameter_unknown", name=spelling, names=", ".join(PARAMETERS))


def checked(parameter: Parameter, value: Any, notices: list[Notice]) -> Any:
    """Text is accepted for numbers, since links and the command line have nothing else."""
    several = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
    if parameter.name == "objective" and callable(value):
        return value
    if parameter.name == "eval_metric":
        metrics = list(value) if several else str(value).split(",")
        return tuple(dict.fromkeys(choice(parameter, metric, notices) for metric in metrics or [""]))
    if parameter.name == "base_score" and several:
        return tuple(number(parameter, score) for score in value)
    if parameter.name in AS_TEXT:
        return AS_TEXT[parameter.name](value)
    if parameter.kind is bool:
        if (text := str(value).strip().lower()) not in TRUTHS:
            raise InputError("not_a_choice", name=parameter.name, value=value, choices="true, false")
        return TRUTHS[text]
    return choice(parameter, value, notices) if parameter.choices else number(parameter, value)


def choice(parameter: Parameter, value: Any, notices: list[Notice]) -> str:
    text = str(value).strip().lower()
    if new := OLD_VALUES.get(parameter.name, {}).get(text):
        notices.append(Notice("old_spelling", old=text, new=new))
        return new
    if text.partition("@")[0] == Tweedie.metric and Tweedie.metric in parameter.choices:
        return text  # the library writes the power after the name
    if text not in parameter.choices:
        raise InputError(
            "not_a_choice", name=parameter.name, value=value, choices=", ".join(parameter.choices)
        )
    return text


def number(parameter: Parameter, value: Any) -> float:
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        amount = np.nan
    if isinstance(value, bool | np.bool_) or not isfinite(amount) or abs(amount) > LARGEST:
        raise InputError("not_a_number", name=parameter.name, value=value)
    if parameter.kind is int and amount != int(amount):
        raise InputError("not_a_whole_number", name=parameter.name, value=value)
    if amount < parameter.low or (parameter.above_low and amount == parameter.low):
        code = "not_above" if parameter.above_low else "too_low"
        raise InputError(code, name=parameter.name, value=value, low=parameter.low)
    if parameter.below_high and np.float32(amount) >= parameter.high:
        raise InputError("not_below", name=parameter.name, value=value, high=parameter.high)
    if amount > parameter.high:
        raise InputError("too_high", name=parameter.name, value=value, high=parameter.high)
    return int(amount) if parameter.kind is int else amount


def default_objective(algorithm: str, task: str) -> str:
    if algorithm == ResidualTrees.name:  # it takes two classes that are numbers for numbers
        return SquaredError.name
    fitting = [name for name in ALGORITHMS[algorithm].objectives() if LOSSES[name].task == task]
    if not fitting:
        raise InputError(f"algorithm_not_for_{task}", algorithm=algorithm)
    return fitting[0]


def resolve(values: Mapping[str, Any], task: str, notices: list[Notice]) -> Params:
    """Fill in the defaults around canonical values, and check them against each other.

    `task` is what the target looks like, which settles the objective if none is given.
    """
    values = dict(values)
    algorithm = values.get("algorithm", XGBoost.name)
    objective = values.get("objective") or default_objective(algorithm, task)
    if algorithm == AdaBoost.name and objective == Logistic.name:
        notices.append(Notice("adaboost_loss"))
        objective = Exponential.name
    objective = values["objective"] = OwnLoss.name if callable(objective) else objective
    check_objective(algorithm, objective)

    defaults = defaults_for(algorithm, objective, values.get("booster"))
    params = settle_method(Params(**defaults | values), values, notices)
    params = drop_inapplicable(params, values, Params(**defaults), notices)
    # Tweedie's metric is always measured at the run's own power.
    at_own_power = {f"{Tweedie.metric}@{params.tweedie_variance_power:g}": Tweedie.metric}
    params = replace(params, eval_metric=tuple(at_own_power.get(name, name) for name in params.eval_metric))
    check_together(params)
    if params.linear and np.ptp(params.base_score or 0):
        notices.append(Notice("linear_one_start"))
    return params


def check_objective(algorithm: str, objective: str) -> None:
    offered = ALGORITHMS[algorithm].objectives()
    if objective not in offered and (algorithm, objective) != (XGBoost.name, OwnLoss.name):
        choices = ", ".join(offered)
        raise InputError(
            "objective_not_for_algorithm", objective=objective, algorithm=algorithm, choices=choices
        )


def defaults_for(algorithm: str, objective: str, booster: str | None = None) -> dict[str, Any]:
    """Those that differ from the ones in `Params`."""
    loss, of_booster = LOSSES[objective], LINEAR_DEFAULTS if booster == "gblinear" else {}
    return {"eval_metric": (loss.metric,), **loss.defaults, **of_booster, **ALGORITHMS[algorithm].defaults}


def settle_method(params: Params, given: Mapping[str, Any], notices: list[Notice]) -> Params:
    """Exact is what textbooks teach, but the library's exact ignores or refuses a few settings."""
    if ancestors(params):
        leaf_wise = params.max_leaves and "grow_policy" not in given  # as scikit-learn grows
        return replace(params, grow_policy="lossguide") if leaf_wise else params
    needs_bins = {
        f"objective={params.objective}": params.loss_type.line_search,
        "enable_categorical": params.enable_categorical,
        "colsample_bynode": params.colsample_bynode < 1,
        "grow_policy=lossguide": params.grow_policy == "lossguide",
        "max_leaves": params.max_leaves > 0,
        "max_depth=0": params.max_depth == 0,
    }
    causes = [setting for setting, needs in needs_bins.items() if needs]
    if params.linear or params.tree_method != "exact" or not causes:
        return params
    if "tree_method" not in given:
        notices.append(Notice("method_is_hist", setting=causes[0]))
        return replace(params, tree_method="hist")
    if not causes[-1].startswith("objective"):
        raise InputError("exact_cannot", setting=causes[-1])
    notices.append(Notice("exact_keeps_newton_leaves"))
    return params


def drop_inapplicable(
    params: Params, given: Mapping[str, Any], defaults: Params, notices: list[Notice]
) -> Params:
    """Another algorithm's parameter is refused. One that these settings merely leave idle is reported."""
    for name, value in given.items():
        parameter = PARAMETERS[name]
        if parameter.applies(params) or value == parameter.neutral:
            continue
        idle = name in MAY_BE_IDLE or params.linear
        if not idle or name == "booster" or name.startswith("min_samples"):
            raise InputError("parameter_not_for_algorithm", name=name, algorithm=params.algorithm)
        notices.append(Notice("does_not_apply", name=name))
        params = replace(params, **{name: getattr(defaults, name)})
    return params


def check_together(params: Params) -> None:
    for metric in params.eval_metric:
        if metric not in params.metrics:
            choices = ", ".join(params.metrics)
            raise InputError(
                "metric_not_for_objective", metric=metric, objective=params.objective, choices=choices
            )
    if params.linear and params.loss_type.line_search:
        raise InputError("linear_needs_curvature", objective=params.objective)
    link = params.loss_type.link
    if params.base_score is not None and not link.allows(np.array(params.base_score)):
        raise InputError(
            f"base_score_outside.{link.name}", objective=params.objective, value=params.base_score
        )


def as_float32(params: Params) -> Params:
    """The library reads its parameters as float32, so 0.3 is really 0.30000001."""
    if ancestors(params):
        return params
    names = [name for name, entry in PARAMETERS.items() if entry.kind is float and name != "base_score"]
    rounded: dict[str, Any] = {name: float(np.float32(getattr(params, name))) for name in names}
    rounded |= {name: 0.0 for name, value in rounded.items() if value < SMALLEST}  # it cannot read these
    return replace(params, **rounded)
