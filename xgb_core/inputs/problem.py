"""A table, its labels and the settings, checked and ready to be boosted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.algorithms import ALGORITHMS, Algorithm, XGBoost
from xgb_core.extensions.constraints import Constraints
from xgb_core.inputs.constraint_settings import constraints_of
from xgb_core.inputs.encoding import Encoding, as_frame
from xgb_core.inputs.keywords import as_float32, canonical, default_objective, missing_mark, resolve
from xgb_core.inputs.target import Target, apparent_task, as_labels, class_codes
from xgb_core.loss import Loss
from xgb_core.objectives import Logistic, OwnLoss, PseudoHuber
from xgb_core.objectives.own_loss import GradientFunction
from xgb_core.params import Params
from xgb_core.support.arrays import Features, Floats, Indices, frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_MARGINS, check_size


@dataclass(frozen=True, eq=False)
class Rows:
    table: pd.DataFrame  # as given
    labels: pd.Series
    X: Features
    y: Floats  # encoded: rows × outputs
    numbers: Indices  # each row's number in the user's table, from 1
    weights: Floats | None = None

    @staticmethod
    def unlabelled(table: pd.DataFrame, X: Features, numbers: Indices, target: Target) -> "Rows":
        """Rows that an opened model only predicts."""
        outputs = len(target.classes or ()) if target.task == "multiclass" else 1
        labels = pd.Series(np.nan, range(len(X)), float, target.name)
        return Rows(table, labels, X, frozen(np.full((len(X), outputs), np.nan)), numbers)

    @property
    def indexed(self) -> tuple[pd.DataFrame, pd.Series]:
        """The table and the labels, in a form that gives the same row numbers when it is fitted again."""
        return self.table.set_axis(self.numbers - 1), self.labels.set_axis(self.numbers - 1)

    @property
    def total_weight(self) -> float:
        return len(self.X) if self.weights is None else float(self.weights.sum())


@dataclass(frozen=True, eq=False)
class Problem:
    row_sets: tuple[Rows, ...]  # the training rows, then each held-out set
    encoding: Encoding
    target: Target
    settings: Params  # as the user wrote them, for showing and saving
    notices: tuple[Notice, ...]
    own_function: GradientFunction | None = None

    @cached_property
    def params(self) -> Params:
        """The settings as the arithmetic uses them."""
        return as_float32(self.settings)

    @cached_property
    def loss(self) -> Loss:
        kind, given = self.params.loss_type, vars(self.params)
        if kind is OwnLoss:
            return OwnLoss(self.own_function)
        return kind(**{name: given[name] for name in kind.parameters() if name in given})

    @cached_property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.params.algorithm](self.params, self.loss, self.train.y, self.train.weights)

    @cached_property
    def constraints(self) -> Constraints | None:
        """The monotone and interaction constraints at a tree's root, or None if the run has none."""
        return constraints_of(self.params, self.encoding)

    @property
    def train(self) -> Rows:
        return self.row_sets[0]

    @property
    def row_set_names(self) -> list[str]:
        return ["train", "valid", *(f"valid{i}" for i in range(2, len(self.row_sets)))][: len(self.row_sets)]

    @property
    def outputs(self) -> int:
        return self.train.y.shape[1]

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.encoding.features)


def prepare(
    X: Any,
    y: Any,
    given: Mapping[str, Any],
    sample_weight: Any = None,
    eval_set: Any = None,
    class_count: int = 0,
) -> Problem:
    """`class_count` is that of an opened model, whose classes may include codes that no row has."""
    notices: list[Notice] = []
    given = dict(given)
    num_class = given.pop("num_class", None)
    missing = missing_mark(given.pop("missing", None))
    values = canonical(given, notices)
    frame = as_frame(X)
    if frame.empty:
        raise InputError("empty_table")
    check_size(*frame.shape)
    labels = as_labels(y, len(frame))
    # XGBClassifier's parameters, known by a name that only estimators have, say binary for any target.
    if "importance_type" in given and values.get("objective") == Logistic.name and labels.nunique() > 2:
        values["objective"] = default_objective(XGBoost.name, "multiclass")
        notices.append(Notice("classifier_objective", count=labels.nunique(), objective=values["objective"]))
    settings = resolve(values, apparent_task(labels), notices)
    if "objective" not in values and (codes := class_codes(labels)):
        notices.append(Notice("class_codes", column=labels.name, codes=codes))
    target = Target.of(labels, settings.task, settings.objective, notices)
    if target.classes and len(target.classes) < class_count and set(target.classes) < set(range(class_count)):
        target = replace(target, classes=tuple(range(class_count)))
    encoding = Encoding.of(frame, missing, settings.enable_categorical)

    def rows_of(frame: pd.DataFrame, labels: pd.Series, given_y: Any, weights: Floats | None = None) -> Rows:
        return Rows(
            encoding.without_mark(frame),
            labels.copy(),
            frozen(encoding.matrix(frame)),
            frozen(target.encode(labels)),
            frozen(row_numbers(given_y, len(frame))),
            weights,
        )

    row_sets = [rows_of(frame, labels, y, as_weights(sample_weight, len(frame)))]
    for held_X, held_y in as_pairs(eval_set):
        held = encoding.matched(held_X)
        if held.empty:
            raise InputError("empty_table")
        row_sets.append(rows_of(held, as_labels(held_y, len(held)), held_y))
    notices += encoding.numbers_in_text(frame) + encoding.merged_values(frame, row_sets[0].X)

    outputs = row_sets[0].y.shape[1]
    if num_class is not None and str(num_class) != str(len(target.classes or ())):
        raise InputError("num_class_differs", given=num_class, count=len(target.classes or ()))
    if isinstance(settings.base_score, tuple) and len(settings.base_score) != outputs:
        raise InputError("base_score_length", given=len(settings.base_score), outputs=outputs)
    if settings.early_stopping_rounds and len(row_sets) == 1:
        raise InputError("early_stopping_needs_rows")
    margins_per_round = outputs * sum(len(rows.X) for rows in row_sets)
    if settings.n_estimators * margins_per_round > MAX_MARGINS:
        raise InputError(
            "trace_too_large", rounds=settings.n_estimators, most=MAX_MARGINS // margins_per_round
        )
    own_function = values["objective"] if settings.loss_type is OwnLoss else None
    problem = Problem(tuple(row_sets), encoding, target, settings, tuple(notices), own_function)
    for rows in row_sets:
        check_labels(problem.loss, rows.y)
    return replace(problem, notices=(*notices, *surprises(problem)))


def surprises(problem: Problem) -> Iterator[Notice]:
    """Notices for the settings under which xgboost, and so Boostlab, behaves unexpectedly."""
    if problem.constraints and problem.constraints.monotone and problem.algorithm.line_search:
        yield Notice("monotone_not_kept", objective=problem.loss.name)
    if isinstance(problem.loss, PseudoHuber) and problem.params.base_score is None:
        with np.errstate(all="ignore"):
            start, y = problem.algorithm.base_score[0], problem.train.y
        if not y.min() <= start <= y.max():
            yield Notice("start_overshoots", start=f"{start:.4g}", median=f"{np.median(y):.4g}")


def row_numbers(y: Any, count: int) -> Indices:
    """A part of a pandas table keeps its positions in its index. A named index holds something else."""
    index = y.index if isinstance(y, pd.Series | pd.DataFrame) else pd.Index([])
    holds_positions = index.dtype.kind == "i" and index.name is None and index.is_unique and not index.hasnans
    return np.asarray(index if holds_positions and index.min() >= 0 else range(count), dtype=np.intp) + 1


def check_labels(loss: Loss, y: Floats) -> None:
    if not (valid := loss.accepts(y).all(axis=1)).all():
        row = int(valid.argmin())
        found = {"row": row + 1, "value": f"{y[row, 0]:g}"}
        raise InputError("label_not_for_objective", objective=loss.name, rule=loss.label_rule, **found)


def as_pairs(eval_set: Any) -> list[Any]:
    pairs = [] if eval_set is None else eval_set
    if not isinstance(pairs, list | tuple) or not all(
        isinstance(p, list | tuple) and len(p) == 2 for p in pairs
    ):
        raise InputError("eval_set_form")
    return list(pairs)


def as_weights(sample_weight: Any, count: int) -> Floats | None:
    if sample_weight is None:
        return None
    try:
        weights = np.asarray(sample_weight).astype(object).astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("weights_form", rows=count) from error
    if weights.shape != (count,):
        raise InputError("weights_form", rows=count)
    if not (((weights >= 0) & (weights <= 1e30)).all() and weights.max() >= 1e-30):
        raise InputError("weights_values")
    return frozen(weights)
