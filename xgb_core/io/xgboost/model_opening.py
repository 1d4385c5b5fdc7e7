"""Open a model that the library trained, and replay it on its table into a trace."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from xgb_core.inputs.keywords import canonical
from xgb_core.inputs.problem import Problem, as_pairs, prepare
from xgb_core.io.xgboost.feature_names import arrangement
from xgb_core.io.xgboost.model_reader import XgboostModel, as_typed
from xgb_core.io.xgboost.model_replay import Progress, no_progress, replay
from xgb_core.io.xgboost.model_source import read_model
from xgb_core.io.xgboost.recover_settings import explain
from xgb_core.io.xgboost.replayed_trace import replayed_trace, unreplayed_trace
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_REPLAYED_MARGINS
from xgb_core.trace import Trace

USUAL_MARKS = (-99999, -9999, -999, -99, 99999, 9999)


def open_model(
    source: Any,
    X: Any,
    y: Any,
    params: Mapping[str, Any],
    sample_weight: Any = None,
    eval_set: Any = None,
    progress: Progress = no_progress,
) -> Trace:
    """`from_xgboost` for a caller that shows progress and notices itself."""
    model = read_model(source)
    problem, given = problem_for(model, X, y, params, sample_weight, eval_set)
    with np.errstate(all="ignore"):  # other rows leave nodes empty, and these are then found to disagree
        followed = replay(problem, model, lambda share: progress(share / 4))
        found = explain(followed, given, lambda share: progress((1 + 3 * share) / 4))
        notices = (*problem.notices, *found.notices, *([] if found.tree_rivals else mark_notice(problem)))
        problem = replace(problem, settings=found.settings, notices=notices)
        if not found.tree_rivals:
            return unreplayed_trace(followed, problem, found.knows_eta)
        if found.regrown:
            return replace(found.regrown, problem=problem)
        return replayed_trace(followed, problem, found.tree_rivals)


def mark_notice(problem: Problem) -> list[Notice]:
    """A file does not say which number stood for a missing value, so look for the usual ones."""
    marks = [mark for mark in USUAL_MARKS if mark in problem.train.X]
    if problem.encoding.missing is not None or not marks:
        return []
    return [Notice("model_missing_mark", mark=marks[0])]


def problem_for(
    model: XgboostModel, X: Any, y: Any, params: Mapping[str, Any], sample_weight: Any, eval_set: Any
) -> tuple[Problem, Collection[str]]:
    """The problem with the likeliest settings so far, and the names of those that are certain."""
    notices: list[Notice] = []
    given = canonical(
        {name: value for name, value in params.items() if name not in ("num_class", "missing")}, notices
    )
    given.pop("early_stopping_rounds", None)  # the model has already stopped
    check_against(model, given, notices)

    arranged = arrangement(model, X, notices)
    table = arranged.table(X)
    if len(table) * len(model.trees) > MAX_REPLAYED_MARGINS:
        raise InputError(
            "model_replay_too_large", rows=len(table), trees=len(model.trees), limit=MAX_REPLAYED_MARGINS
        )
    eval_set = [(arranged.table(held_X), held_y) for held_X, held_y in as_pairs(eval_set)]
    stated: dict[str, Any] = (
        {"tree_method": "hist"} | given | model.settings | {"n_estimators": model.round_count}
    )
    stated["missing"] = params.get("missing", model.encoding.missing)
    problem = prepare(table, y, stated, sample_weight, eval_set, model.outputs)
    problem = replace(problem, encoding=replace(problem.encoding, derived=arranged.encoding.derived))
    if problem.outputs != len(model.base_score):
        raise InputError("model_classes", expected=len(model.base_score), found=problem.outputs)

    hints = {name: value for name, value in model.hints.items() if name not in given | model.settings}
    estimated = np.allclose(problem.algorithm.best_constant(), model.base_score, rtol=3e-7, atol=0)
    scores = tuple(map(as_typed, model.base_score))
    base_score = None if estimated else scores[0] if len(set(scores)) == 1 else scores
    settings = replace(problem.settings, base_score=base_score, **hints)
    return replace(problem, settings=settings, notices=(*notices, *problem.notices)), given | model.settings


def check_against(model: XgboostModel, given: dict[str, Any], notices: list[Notice]) -> None:
    """What the file states cannot be overruled."""
    for name, value in ({"algorithm": "xgboost", "booster": "gbtree"} | model.settings).items():
        if name in given and not same(given[name], value):
            raise InputError("model_contradicted", name=name, given=given[name], stated=value)
    if "base_score" in given and not same(given["base_score"], model.base_score):
        stated = ", ".join(map(str, model.base_score))
        raise InputError("model_contradicted", name="base_score", given=given["base_score"], stated=stated)
    if given.get("n_estimators", model.round_count) != model.round_count:
        notices.append(Notice("model_rounds", rounds=model.round_count, given=given["n_estimators"]))
    if model.best_round is not None and model.best_round + 1 < model.round_count:
        notices.append(Notice("model_best_round", best=model.best_round + 1, rounds=model.round_count))


def same(given: Any, stated: Any) -> bool:
    if isinstance(stated, str):
        return bool(given == stated)
    return np.size(given) in (1, np.size(stated)) and np.allclose(given, stated, rtol=1e-6)
