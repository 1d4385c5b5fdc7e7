"""Keeping the settings of a run possible while they are changed one at a time.

`xgb_core.fit` refuses an impossible combination. A control cannot refuse, so the newest choice wins.
"""

import re
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from xgb_app.runs.source import Source
from xgb_core.algorithms import ALGORITHMS, AdaBoost, ResidualTrees, XGBoost
from xgb_core.inputs.keywords import canonical, default_objective, resolve, settle_method
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.objectives import LOSSES, OwnLoss
from xgb_core.params import Params

Settings = dict[str, Any]  # keywords for `fit`, under their own names; the rest keep their defaults

NEED_BINS = ("enable_categorical", "colsample_bynode", "grow_policy", "max_leaves")
NEED_TREES = [name for name in XGBoost.objectives() if LOSSES[name].line_search]  # losses with no useful h
# These settings define an older algorithm, so choosing it does not carry them over from another.
DEFINING = {ResidualTrees.name: ("eta", "base_score"), AdaBoost.name: ("eta", "max_depth")}
FOR_OWN_TABLES = {"n_estimators": 10, "max_depth": 3}


def algorithms_for(source: Source) -> list[str]:
    return [algorithm for algorithm in ALGORITHMS if objectives_for(source, algorithm)]


def objectives_for(source: Source, algorithm: str) -> list[str]:
    return [name for name in ALGORITHMS[algorithm].objectives() if LOSSES[name].task == source.task]


def initial_settings(source: Source, given: Mapping[str, Any]) -> Settings:
    """The settings that a table starts with, changed by the given ones."""
    given = canonical(given, [])
    dataset = DATASETS.get(source.name or "")
    settings = dict(dataset.params if dataset else FOR_OWN_TABLES)
    settings |= {"algorithm": dataset.algorithm} if dataset else {}
    return with_changes(settings, given)


def with_changes(settings: Mapping[str, Any], values: Mapping[str, Any]) -> Settings:
    """The settings with new values, less whatever those rule out. None unsets a parameter."""
    unset = {name for name, value in values.items() if value is None}
    values = canonical(values, [])
    if values.get("algorithm") != settings.get("algorithm"):
        unset.update(DEFINING.get(values.get("algorithm", ""), ()))
    if values.get("tree_method") == "exact":
        unset.update(NEED_BINS, ["max_depth"] if settings.get("max_depth") == 0 else [])
    if values.get("booster") == "gblinear" and settings.get("objective") in NEED_TREES:
        values.setdefault("objective", Params.objective)
    if values.get("objective") in NEED_TREES:
        unset.add("booster")
    return {name: value for name, value in settings.items() if name not in unset} | values


def applicable_settings(source: Source, settings: Mapping[str, Any]) -> Settings:
    """The settings that apply to this table and algorithm. The others wait until they apply again."""
    values = canonical(settings, [])
    algorithm = values.setdefault("algorithm", Params.algorithm)
    offered = ALGORITHMS[algorithm].objectives()
    wanted = [name for name in (values.get("objective"), source.objective) if name in offered]
    values["objective"] = wanted[0] if wanted else default_objective(algorithm, source.task)
    if not PARAMETERS["booster"].applies(Params(algorithm)):
        values.pop("booster", None)
    if not (source.held_out or source.eval_set):
        values.pop("early_stopping_rounds", None)

    # A chosen exact method gives way to a later setting that only the binned methods have.
    without_loss = replace(Params(**values), objective=Params.objective)
    if values.get("tree_method") == "exact" and settle_method(without_loss, {}, []).tree_method != "exact":
        del values["tree_method"]
    params = settle_method(Params(**values), values, [])
    if not set(values.get("eval_metric", ())) <= set(params.metrics):
        del values["eval_metric"]
    return {name: value for name, value in values.items() if PARAMETERS[name].applies(params)}


def listed_values(text: str) -> list[str]:
    """The values of a sweep, as they were typed."""
    return [part for part in re.split(r"[\s,;，；、]+", text) if part]


def params_of(source: Source, settings: Mapping[str, Any]) -> Params:
    return resolve(applicable_settings(source, settings), source.task, [])


def settings_of(params: Params) -> Settings:
    """The fewest settings that give these parameters again."""
    values = {name: value for name, value in asdict(params).items() if PARAMETERS[name].applies(params)}
    if params.objective == OwnLoss.name:
        del values["objective"]  # a visitor's function is not kept in a file
    kind: Settings = {name: values[name] for name in ("algorithm", "objective", "booster") if name in values}
    defaults = resolve(kind, params.task, [])
    if params.max_leaves:
        kind["grow_policy"] = params.grow_policy  # with max_leaves, its default differs by algorithm
    return kind | {name: value for name, value in values.items() if value != getattr(defaults, name)}
