"""Open a model that the library trained, and replay it on its table into a trace."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from xgb_core.inputs.constraint_settings import (
    INTERACTION,
    MONOTONE,
    directions_in,
    groups_in,
    interaction_text,
    monotone_text,
)
from xgb_core.inputs.keywords import canonical, missing_mark
from xgb_core.inputs.problem import Problem, as_pairs, prepare
from xgb_core.inputs.target import as_labels
from xgb_core.io.models.model_rows import as_shown, check_work, problem_on
from xgb_core.io.xgboost.feature_names import arrangement
from xgb_core.io.xgboost.model_reader import XgboostModel, as_typed
from xgb_core.io.xgboost.model_replay import Progress, Replay, no_progress, replay
from xgb_core.io.xgboost.model_source import read_model
from xgb_core.io.xgboost.recover_penalties import PENALTIES, penalties_without_rows
from xgb_core.io.xgboost.recover_settings import explain, written
from xgb_core.io.xgboost.replay_causes import unmarked_missing
from xgb_core.io.xgboost.replayed_trace import replayed_trace, unreplayed_trace, with_weights
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.reasons import Ending
from xgb_core.trace import Trace

TREES_FOR_PENALTIES = 10  # each split gives two equations, for just two unknowns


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
    if reason := why_not_replayable(model, y):
        return unreplayed(model, X, y, params, sample_weight, eval_set, [reason])
    problem, given = problem_for(model, X, y, params, sample_weight, eval_set)
    with np.errstate(all="ignore"):  # other rows leave nodes empty, and these are then found to disagree
        followed = replay(problem, model, lambda share: progress(share / 4))
        found = explain(followed, given, lambda share: progress((1 + 3 * share) / 4))
        notices = [*problem.notices, *found.notices]
        if not found.tree_rivals and (mark := unmarked_missing(followed)):
            notices.append(Notice("model_missing_mark", mark=mark))
        problem = replace(problem, settings=found.settings, notices=tuple(notices))
        if not found.tree_rivals:
            return unreplayed_trace(followed, problem, found.knows_eta)
        if found.regrown:
            return replace(found.regrown, problem=problem)
        return replayed_trace(followed, problem, found.tree_rivals)


def why_not_replayable(model: XgboostModel, y: Any) -> Notice | None:
    """What rules a replay out before any row is sent down a tree."""
    if model.origin.objective != model.objective:
        return Notice("model_other_loss", objective=model.origin.objective)
    if model.origin.family != "boosting":
        return Notice(f"model_no_replay_{model.origin.family}")
    if LOSSES[model.objective].task != "regression" and np.ndim(y) and as_labels(y, len(y)).nunique() == 1:
        return Notice("model_no_replay_one_class")
    return None


def unreplayed(
    model: XgboostModel,
    X: Any,
    y: Any,
    params: Mapping[str, Any],
    sample_weight: Any,
    eval_set: Any,
    notices: list[Notice],
) -> Trace:
    """The model on any rows or none, with the η and λ that its own figures give."""
    given = given_settings(model, params, notices)
    model = with_mark(model, params)
    problem = problem_on(model, X, y, sample_weight, eval_set)
    known = model.hints | given | model.settings
    likely = replace(problem.settings, **{name: known[name] for name in known.keys() - {"n_estimators"}})
    first_trees = replace(model, trees=model.trees[:TREES_FOR_PENALTIES])
    with np.errstate(all="ignore"):
        own = penalties_without_rows(Replay.without_rows(problem, first_trees), likely)
    if own and model.origin.parallel == 1:
        notices.append(Notice("model_recovered", settings=written(own, PENALTIES[:2])))
    elif not own and y is not None and "reg_lambda" not in given:
        notices.append(Notice("model_settings_unknown"))
    problem = replace(problem, settings=own or likely, notices=(*notices, *problem.notices))
    shown = as_shown(model, problem)
    trees = with_weights(shown.trees, problem, problem.params.eta if own else None)
    return Trace.of_model(problem, replace(shown, trees=trees), None, Ending.ALL_ROUNDS)


def mark_of(model: XgboostModel, params: Mapping[str, Any]) -> float | None:
    return missing_mark(params.get("missing", model.encoding.missing))


def with_mark(model: XgboostModel, params: Mapping[str, Any]) -> XgboostModel:
    return replace(model, encoding=replace(model.encoding, missing=mark_of(model, params)))


def given_settings(model: XgboostModel, params: Mapping[str, Any], notices: list[Notice]) -> dict[str, Any]:
    given = canonical(
        {name: value for name, value in params.items() if name not in ("num_class", "missing")}, notices
    )
    given.pop("early_stopping_rounds", None)  # the model has already stopped
    check_against(model, given, notices)
    return given


def problem_for(
    model: XgboostModel, X: Any, y: Any, params: Mapping[str, Any], sample_weight: Any, eval_set: Any
) -> tuple[Problem, Collection[str]]:
    """The problem with the likeliest settings so far, and the names of those that are certain."""
    notices: list[Notice] = []
    given = given_settings(model, params, notices)
    if model.encoding.categorical or model.prepare:  # only the model can say which code a category has
        problem = problem_on(with_mark(model, params), X, y, sample_weight, eval_set)
        stated: dict[str, Any] = {"max_depth": Params.max_depth} | given | model.settings
        stated["n_estimators"] = model.round_count
        problem = replace(problem, settings=replace(problem.settings, **stated))
    else:
        problem = problem_of_table(
            model, X, y, given | {"missing": mark_of(model, params)}, sample_weight, eval_set, notices
        )

    hints: dict[str, Any] = model.hints | named_constraints(model, problem)
    hints = {name: value for name, value in hints.items() if name not in given | model.settings}
    estimated = np.allclose(problem.algorithm.best_constant(), model.base_score, rtol=3e-7, atol=0)
    scores = tuple(map(as_typed, model.base_score))
    base_score = None if estimated else scores[0] if len(set(scores)) == 1 else scores
    settings = replace(problem.settings, base_score=base_score, **hints)
    return replace(problem, settings=settings, notices=(*notices, *problem.notices)), given | model.settings


def named_constraints(model: XgboostModel, problem: Problem) -> dict[str, str]:
    """By name, since our own positions count the table's columns. What cannot be read is no hint."""
    names, categorical = problem.features, problem.encoding.categorical
    with suppress(InputError, IndexError, ValueError):
        directions = directions_in(model.constraints.get(MONOTONE, ""))
        groups = groups_in(model.constraints.get(INTERACTION, ""))
        ordered = {names[int(at)]: way for at, way in directions.items() if at not in categorical}
        named = "" if groups is None else [[names[int(at)] for at in group] for group in groups]
        return {MONOTONE: monotone_text(ordered), INTERACTION: interaction_text(named)}
    return {}


def problem_of_table(
    model: XgboostModel,
    X: Any,
    y: Any,
    given: dict[str, Any],
    sample_weight: Any,
    eval_set: Any,
    notices: list[Notice],
) -> Problem:
    """The table is encoded as for training, so its text columns keep their names."""
    arranged = arrangement(model, X, notices)
    table = arranged.table(X)
    check_work(len(table), len(model.trees))
    eval_set = [(arranged.table(held_X), held_y) for held_X, held_y in as_pairs(eval_set)]
    stated: dict[str, Any] = (
        {"tree_method": "hist"} | given | model.settings | {"n_estimators": model.round_count}
    )
    problem = prepare(table, y, stated, sample_weight, eval_set, model.outputs)
    problem = replace(problem, encoding=replace(problem.encoding, derived=arranged.encoding.derived))
    if problem.outputs != len(model.base_score):
        raise InputError("model_classes", expected=len(model.base_score), found=problem.outputs)
    return problem


def check_against(model: XgboostModel, given: dict[str, Any], notices: list[Notice]) -> None:
    """What the file states cannot be overruled."""
    for name, value in ({"algorithm": "xgboost", "booster": "gbtree"} | model.settings).items():
        if name in given and not same(given[name], value):
            raise InputError("model_contradicted", name=name, given=given[name], stated=value)
    if "base_score" in given and not same(given["base_score"], model.base_score):
        stated = ", ".join(map(str, model.base_score))
        raise InputError("model_contradicted", name="base_score", given=given["base_score"], stated=stated)
    if given.get("n_estimators", model.library_rounds) != model.library_rounds:
        notices.append(Notice("model_rounds", rounds=model.library_rounds, given=given["n_estimators"]))
    if model.best_round is not None and model.best_round + 1 < model.library_rounds:
        notices.append(Notice("model_best_round", best=model.best_round + 1, rounds=model.library_rounds))


def same(given: Any, stated: Any) -> bool:
    if isinstance(stated, str):
        return bool(given == stated)
    return np.size(given) in (1, np.size(stated)) and np.allclose(given, stated, rtol=1e-6)
