"""An opened model as a trace, with any rows or with none. Such a trace has no record of training."""

from dataclasses import replace
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from xgb_core.inputs.encoding import DerivedColumn, Encoding
from xgb_core.inputs.problem import Problem, Rows, as_pairs, as_weights, check_labels, row_numbers
from xgb_core.inputs.target import Target, as_labels
from xgb_core.io.models.file_trees import scaled
from xgb_core.io.models.opened_model import LIGHTGBM, GivenRows, OpenedModel, category_names, score_of
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.arrays import frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_REPLAYED_MARGINS
from xgb_core.support.reasons import Ending
from xgb_core.trace import Trace
from xgb_core.trace.model import Model


def up_to_best_round(model: OpenedModel) -> tuple[OpenedModel, list[Notice]]:
    """The model without the rounds that its source would not use."""
    used = model.rounds_used(None)
    if used == model.round_count:
        return model, []
    notice = Notice("model_at_best_round", best=used // model.origin.parallel, rounds=model.library_rounds)
    return replace(model, trees=model.trees[: used * model.outputs]), [notice]


def trace_of(
    model: OpenedModel, X: Any = None, y: Any = None, sample_weight: Any = None, eval_set: Any = None
) -> Trace:
    problem = problem_on(model, X, y, sample_weight, eval_set)
    return Trace.of_model(problem, as_shown(model, problem), None, Ending.ALL_ROUNDS)


def as_shown(model: OpenedModel, problem: Problem) -> Model:
    """One tree for each round and output, and margins on the scale of our own link."""
    trees = [tree for index in range(model.round_count) for tree in model.trees_of_round(index)]
    if model.slope != 1:
        trees = [scaled(tree, model.slope) for tree in trees]
    link = problem.loss.link
    score = model.base_score if link.name == model.link.name else score_of(link, model.base_margin)
    return replace(Model.of(problem, score, trees), origin=model.origin)


def problem_on(model: OpenedModel, X: Any, y: Any, sample_weight: Any, eval_set: Any) -> Problem:
    encoding = model.encoding
    if y is None and (sample_weight is not None or as_pairs(eval_set)):
        raise InputError("model_needs_labels")
    if X is None:
        nothing = pd.DataFrame({column.name: pd.Series(dtype=float) for column in encoding.columns})
        given = [(GivenRows(nothing, True), None)]
        respelt = [name for name in model.names if "_" in name and model.origin.library == LIGHTGBM]
        encoding = replace(encoding, derived=tuple(DerivedColumn(n, n.replace("_", " ")) for n in respelt))
    else:
        given = [(model.given_frame(rows), labels) for rows, labels in [(X, y), *as_pairs(eval_set)]]
        if any(rows.frame.empty for rows, _ in given):
            raise InputError("empty_table")
        check_work(sum(len(rows.frame) for rows, _ in given), len(model.trees))
        model = with_names_from(model, given[0][0])
        named = model.names and given[0][0].has_names
        derived = model.derived_columns(given[0][0].frame) if named else ()
        encoding = replace(model.encoding, derived=tuple(derived))
    labels = [None if each is None else as_labels(each, len(rows.frame)) for rows, each in given]
    target = target_of(model, labels[0])
    parts = [
        rows_of(model.table(rows), own, given_y, encoding, target)
        for (rows, given_y), own in zip(given, labels, strict=True)
    ]
    parts[0] = replace(parts[0], weights=as_weights(sample_weight, len(parts[0].X)))
    problem = Problem(tuple(parts), encoding, target, settings_of(model), tuple(reading_notices(model)))
    for rows in parts if y is not None else ():
        check_labels(problem.loss, rows.y)
    return problem


def check_work(rows: int, trees: int) -> None:
    if rows * trees > MAX_REPLAYED_MARGINS:
        raise InputError("model_replay_too_large", rows=rows, trees=trees, limit=MAX_REPLAYED_MARGINS)


def with_names_from(model: OpenedModel, given: GivenRows) -> OpenedModel:
    """Where the model has only codes for categories, the rows may have their names."""
    columns, coded = list(model.encoding.columns), dict(model.coded)
    for place, column in enumerate(columns if not model.loose_categories else ()):
        by_position = not (model.names and given.has_names) and given.frame.shape[1] == model.width
        cells = given.frame.iloc[:, place] if by_position else given.frame.get(column.name)
        if column.name in coded and cells is not None and not is_numeric_dtype(cells):
            names = category_names(model.names_in(column.name, cells))
            if len(set(names)) == len(names) >= len(column.values):
                columns[place] = column._replace(values=names)
                del coded[column.name]
    return replace(model, encoding=replace(model.encoding, columns=tuple(columns)), coded=coded)


def target_of(model: OpenedModel, labels: pd.Series | None) -> Target:
    """A file knows its classes only as 0, 1, …, which stand for the labels in their sorted order."""
    task = LOSSES[model.objective].task
    classes = None if task == "regression" else model.classes or tuple(range(max(model.outputs, 2)))
    if labels is None:
        return Target("y", task, classes)
    if classes and (model.classes or (labels.dtype.kind != "b" and set(labels.unique()) < set(classes))):
        return Target(labels.name, task, classes)
    target = Target.of(labels, task, model.origin.objective, [])
    if classes and len(target.classes or ()) != len(classes):
        raise InputError("model_classes", expected=len(classes), found=len(target.classes or ()))
    return target


def rows_of(
    table: pd.DataFrame, labels: pd.Series | None, y: Any, encoding: Encoding, target: Target
) -> Rows:
    X, numbers = frozen(encoding.matrix(table)), frozen(row_numbers(y, len(table)))
    if labels is None:
        return Rows.unlabelled(encoding.without_mark(table), X, numbers, target)
    return Rows(encoding.without_mark(table), labels.copy(), X, frozen(target.encode(labels)), numbers)


def settings_of(model: OpenedModel) -> Params:
    """Only what can be seen in the trees. No library's parameters are guessed."""
    loss = LOSSES[model.objective]
    return Params(
        objective=model.objective,
        n_estimators=model.round_count,
        max_depth=max(1, *(node.depth for tree in model.trees for node in tree.nodes)),
        tree_method="hist",
        grow_policy="lossguide" if model.origin.library == LIGHTGBM else "depthwise",
        enable_categorical=bool(model.encoding.categorical),
        eval_metric=(loss.metric,),
        **loss.defaults,  # type: ignore[arg-type]
    )


def reading_notices(model: OpenedModel) -> list[Notice]:
    """Where our figures are not simply those that the library would print."""
    notices: list[Notice] = []
    if model.averages:
        notices.append(Notice("model_averages", trees=model.round_count))
    elif model.origin.parallel > 1:
        notices.append(Notice("model_parallel", trees=model.origin.parallel))
    if model.slope != 1:
        notices.append(Notice("model_slope", slope=f"{model.slope:g}"))
    if model.prepare:
        notices.append(Notice("model_in_pipeline"))
    lost = [name for name, remnant in model.coded.items() if remnant]
    return notices + [Notice("model_shows_codes", name=name) for name in lost]
