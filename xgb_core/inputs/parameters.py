"""The one table of parameters. It drives validation, widgets, links, the command line and scripts."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

from xgb_core.algorithms import ALGORITHMS, GBDT, AdaBoost, XGBoost
from xgb_core.objectives import LOSSES, metrics_of
from xgb_core.params import Params
from xgb_core.support.limits import MAX_DEPTH, MAX_ROUNDS


def always(params: Params) -> bool:
    return True


def xgboost(params: Params) -> bool:
    return params.algorithm == XGBoost.name


def ancestors(params: Params) -> bool:
    return not xgboost(params)


def trees(params: Params) -> bool:
    return not params.linear


def xgboost_trees(params: Params) -> bool:
    return xgboost(params) and trees(params)


def categories(params: Params) -> bool:
    return xgboost_trees(params) and params.enable_categorical


def sampled_trees(params: Params) -> bool:
    return trees(params) and params.algorithm != AdaBoost.name


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    low: float = -inf
    high: float = inf
    above_low: bool = False  # the low end itself is not allowed
    below_high: bool = False
    choices: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    symbol: str = ""
    applies: Callable[[Params], bool] = always
    neutral: Any = None  # a value that means "off", accepted even where the parameter does not apply


ALL_OBJECTIVES = tuple(dict.fromkeys(name for each in ALGORITHMS.values() for name in each.objectives()))
ALL_METRICS = tuple(dict.fromkeys(metric for loss in LOSSES.values() for metric in metrics_of(loss)))

# fmt: off
PARAMETERS = {parameter.name: parameter for parameter in (
    Parameter("algorithm", str, choices=tuple(ALGORITHMS)),
    Parameter("objective", str, choices=ALL_OBJECTIVES, aliases=("loss",)),
    Parameter("booster", str, choices=("gbtree", "gblinear"), applies=xgboost, neutral="gbtree"),
    Parameter("n_estimators", int, 1, MAX_ROUNDS, aliases=("num_boost_round", "num_round")),
    Parameter("max_depth", int, 0, MAX_DEPTH, applies=trees),
    Parameter("eta", float, 0, aliases=("learning_rate",), symbol="η"),
    Parameter("reg_lambda", float, 0, aliases=("lambda",), symbol="λ", applies=xgboost, neutral=0),
    Parameter("gamma", float, 0, aliases=("min_split_loss",), symbol="γ", applies=xgboost_trees, neutral=0),
    Parameter("reg_alpha", float, 0, aliases=("alpha",), symbol="α", applies=xgboost, neutral=0),
    Parameter("min_child_weight", float, 0, applies=xgboost_trees, neutral=0),
    Parameter("max_delta_step", float, 0, neutral=0,
              applies=lambda p: xgboost_trees(p) or "max_delta_step" in p.loss_type.parameters()),
    Parameter("base_score", float, applies=lambda p: p.algorithm != AdaBoost.name, neutral=0),
    Parameter("scale_pos_weight", float, 0, above_low=True, neutral=1,
              applies=lambda p: xgboost(p) and p.task == "binary"),
    Parameter("quantile_alpha", float, 0, 1, above_low=True,
              applies=lambda p: "quantile_alpha" in p.loss_type.parameters()),
    Parameter("huber_slope", float, 0, above_low=True, symbol="δ",
              applies=lambda p: "huber_slope" in p.loss_type.parameters()),
    Parameter("tweedie_variance_power", float, 1, 2, above_low=True, below_high=True, symbol="ρ",
              applies=lambda p: "tweedie_variance_power" in p.loss_type.parameters()),
    Parameter("tree_method", str, choices=("exact", "hist", "approx"),
              applies=xgboost_trees, neutral="exact"),
    Parameter("max_bin", int, 2, 65_536, applies=lambda p: xgboost_trees(p) and p.tree_method != "exact"),
    Parameter("grow_policy", str, choices=("depthwise", "lossguide"), applies=trees),
    Parameter("max_leaves", int, 0, applies=trees, neutral=0),
    Parameter("enable_categorical", bool, applies=xgboost_trees, neutral=False),
    Parameter("max_cat_to_onehot", int, 1, applies=categories, neutral=4),
    Parameter("max_cat_threshold", int, 1, 1024, applies=categories, neutral=64),
    Parameter("monotone_constraints", str, applies=xgboost_trees, neutral=""),
    Parameter("interaction_constraints", str, applies=xgboost_trees, neutral=""),
    Parameter("subsample", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("colsample_bytree", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("colsample_bylevel", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("colsample_bynode", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("seed", int, 0, 2**32 - 1, aliases=("random_state",)),
    Parameter("min_samples_split", int, 2, applies=ancestors, neutral=2),
    Parameter("min_samples_leaf", int, 1, applies=ancestors, neutral=1),
    Parameter("min_impurity_decrease", float, 0,
              applies=lambda p: issubclass(ALGORITHMS[p.algorithm], GBDT), neutral=0),
    Parameter("eval_metric", str, choices=ALL_METRICS, aliases=("metrics",)),
    Parameter("early_stopping_rounds", int, 0),
)}
# fmt: on
