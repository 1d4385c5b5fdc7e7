"""The one table of parameters. It drives validation, widgets, links, the command line and scripts."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any

ALGORITHMS = ("xgboost", "gbdt", "residual", "adaboost")
SQUARED, ABSOLUTE, QUANTILE, HUBER = "reg:squarederror", "reg:absoluteerror", "reg:quantileerror", "reg:huber"
LOGISTIC, SOFTPROB, SOFTMAX = "binary:logistic", "multi:softprob", "multi:softmax"
EXPONENTIAL, OWN = "binary:exponential", "own"

OBJECTIVES = {
    "xgboost": (SQUARED, ABSOLUTE, QUANTILE, LOGISTIC, SOFTPROB, SOFTMAX),
    "gbdt": (SQUARED, ABSOLUTE, HUBER, QUANTILE, LOGISTIC),
    "residual": (SQUARED,),
    "adaboost": (EXPONENTIAL,),
}
METRICS = {
    "regression": ("rmse", "mae", "quantile"),
    "binary": ("logloss", "error", "auc", "rmse", "mae", "exploss"),
    "multiclass": ("mlogloss", "merror"),
}
DEFAULT_METRIC = {
    SQUARED: "rmse",
    ABSOLUTE: "mae",
    QUANTILE: "quantile",
    HUBER: "mae",
    LOGISTIC: "logloss",
    EXPONENTIAL: "error",
    SOFTPROB: "mlogloss",
    SOFTMAX: "mlogloss",
    OWN: "rmse",
}


def task_of(objective: str) -> str:
    return {"binary": "binary", "multi": "multiclass"}.get(objective.split(":")[0], "regression")


@dataclass(frozen=True)
class Params:
    """Every setting of a run, checked and filled in. The defaults are xgboost's."""

    algorithm: str = "xgboost"
    objective: str = SQUARED
    booster: str = "gbtree"
    n_estimators: int = 100
    max_depth: int = 6
    eta: float = 0.3
    reg_lambda: float = 1.0
    gamma: float = 0.0
    reg_alpha: float = 0.0
    min_child_weight: float = 1.0
    max_delta_step: float = 0.0
    base_score: float | tuple[float, ...] | None = None
    scale_pos_weight: float = 1.0
    quantile_alpha: float = 0.5
    tree_method: str = "exact"
    max_bin: int = 256
    grow_policy: str = "depthwise"
    max_leaves: int = 0
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    colsample_bylevel: float = 1.0
    colsample_bynode: float = 1.0
    seed: int = 0
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_impurity_decrease: float = 0.0
    eval_metric: tuple[str, ...] = ("rmse",)
    early_stopping_rounds: int = 0

    @property
    def task(self) -> str:
        return task_of(self.objective)

    @property
    def linear(self) -> bool:
        return self.booster == "gblinear"

    @property
    def prunes(self) -> bool:
        """Exact grows first and prunes afterwards. Hist and approx refuse a weak split at once."""
        return self.gamma > 0 and self.tree_method == "exact"

    @property
    def line_search(self) -> bool:
        """Whether leaves come from the true loss of their rows, not from G and H."""
        if self.algorithm == "gbdt":
            return self.objective != SQUARED
        return self.objective in (ABSOLUTE, QUANTILE) and self.tree_method != "exact"

    @property
    def samples(self) -> bool:
        return min(self.subsample, self.colsample_bytree, self.colsample_bylevel, self.colsample_bynode) < 1

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that make sense for this run."""
        if self.objective == OWN:
            return ("rmse", "mae")
        special = {"exploss": self.objective == EXPONENTIAL, "quantile": self.objective == QUANTILE}
        return tuple(metric for metric in METRICS[self.task] if special.get(metric, True))


def always(params: Params) -> bool:
    return True


def xgboost(params: Params) -> bool:
    return params.algorithm == "xgboost"


def ancestors(params: Params) -> bool:
    return not xgboost(params)


def trees(params: Params) -> bool:
    return not params.linear


def xgboost_trees(params: Params) -> bool:
    return xgboost(params) and trees(params)


def sampled_trees(params: Params) -> bool:
    return trees(params) and params.algorithm != "adaboost"


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: type
    low: float = -inf
    high: float = inf
    above_low: bool = False  # the low end itself is not allowed
    choices: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    symbol: str = ""
    applies: Callable[[Params], bool] = always
    neutral: Any = None  # a value that means "off", accepted even where the parameter does not apply


ALL_OBJECTIVES = tuple(dict.fromkeys(name for names in OBJECTIVES.values() for name in names))
ALL_METRICS = tuple(dict.fromkeys(name for names in METRICS.values() for name in names))

# fmt: off
PARAMETERS = {parameter.name: parameter for parameter in (
    Parameter("algorithm", str, choices=ALGORITHMS),
    Parameter("objective", str, choices=ALL_OBJECTIVES, aliases=("loss",)),
    Parameter("booster", str, choices=("gbtree", "gblinear"), applies=xgboost, neutral="gbtree"),
    Parameter("n_estimators", int, 1, 10_000, aliases=("num_boost_round", "num_round")),
    Parameter("max_depth", int, 0, 64, applies=trees),
    Parameter("eta", float, 0, aliases=("learning_rate",), symbol="η"),
    Parameter("reg_lambda", float, 0, aliases=("lambda",), symbol="λ", applies=xgboost, neutral=0),
    Parameter("gamma", float, 0, aliases=("min_split_loss",), symbol="γ", applies=xgboost_trees, neutral=0),
    Parameter("reg_alpha", float, 0, aliases=("alpha",), symbol="α", applies=xgboost, neutral=0),
    Parameter("min_child_weight", float, 0, applies=xgboost_trees, neutral=0),
    Parameter("max_delta_step", float, 0, applies=xgboost_trees, neutral=0),
    Parameter("base_score", float, applies=lambda p: p.algorithm != "adaboost", neutral=0),
    Parameter("scale_pos_weight", float, 0, above_low=True, neutral=1,
              applies=lambda p: xgboost(p) and p.objective == LOGISTIC),
    Parameter("quantile_alpha", float, 0, 1, above_low=True,
              applies=lambda p: p.objective in (QUANTILE, HUBER)),
    Parameter("tree_method", str, choices=("exact", "hist", "approx"),
              applies=xgboost_trees, neutral="exact"),
    Parameter("max_bin", int, 2, 65_536, applies=lambda p: xgboost_trees(p) and p.tree_method != "exact"),
    Parameter("grow_policy", str, choices=("depthwise", "lossguide"), applies=trees),
    Parameter("max_leaves", int, 0, applies=trees, neutral=0),
    Parameter("subsample", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("colsample_bytree", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("colsample_bylevel", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("colsample_bynode", float, 0, 1, above_low=True, applies=sampled_trees, neutral=1),
    Parameter("seed", int, 0, 2**32 - 1, aliases=("random_state",)),
    Parameter("min_samples_split", int, 2, applies=ancestors, neutral=2),
    Parameter("min_samples_leaf", int, 1, applies=ancestors, neutral=1),
    Parameter("min_impurity_decrease", float, 0,
              applies=lambda p: p.algorithm in ("gbdt", "residual"), neutral=0),
    Parameter("eval_metric", str, choices=ALL_METRICS, aliases=("metrics",)),
    Parameter("early_stopping_rounds", int, 0),
)}
# fmt: on

NO_PENALTIES = {"reg_lambda": 0.0, "min_child_weight": 0.0}
DEFAULTS_OF: dict[str, dict[str, Any]] = {
    "gblinear": {"eta": 0.5, **NO_PENALTIES},
    "gbdt": {"eta": 0.1, "max_depth": 3, "quantile_alpha": 0.9, **NO_PENALTIES},
    "residual": {"eta": 1.0, "base_score": 0.0, **NO_PENALTIES},
    "adaboost": {"eta": 1.0, "max_depth": 1, **NO_PENALTIES},
}
