"""A table, its labels and the settings, checked and ready to be boosted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from xgb_core import loss
from xgb_core.inputs import params as table
from xgb_core.inputs.encoding import Encoding, as_frame
from xgb_core.inputs.keywords import as_float32, canonical, resolve
from xgb_core.inputs.params import Params
from xgb_core.inputs.target import Target, apparent_task, as_labels
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import check_size

MAX_MARGINS = 10**9  # a trace keeps one for each row, output and round: 4 GB of float32


@dataclass(frozen=True, eq=False)
class Rows:
    table: pd.DataFrame  # as given
    labels: pd.Series
    X: Floats  # encoded: rows × features
    y: Floats  # encoded: rows × outputs
    weights: Floats | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    parts: tuple[Rows, ...]  # the training rows, then each held-out set
    encoding: Encoding
    target: Target
    settings: Params  # as the user wrote them, for showing and saving
    loss: loss.Loss
    notices: tuple[Notice, ...]

    @cached_property
    def params(self) -> Params:
        """The settings as the arithmetic uses them."""
        return as_float32(self.settings)

    @property
    def train(self) -> Rows:
        return self.parts[0]

    @property
    def part_names(self) -> list[str]:
        return ["train", "valid", *(f"valid{i}" for i in range(2, len(self.parts)))][: len(self.parts)]

    @property
    def outputs(self) -> int:
        return self.train.y.shape[1]

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.encoding.features)


def prepare(
    X: Any, y: Any, given: Mapping[str, Any], sample_weight: Any = None, eval_set: Any = None
) -> Problem:
    notices: list[Notice] = []
    given = dict(given)
    num_class = given.pop("num_class", None)
    values = canonical(given, notices)
    frame = as_frame(X)
    if frame.empty:
        raise InputError("empty_table")
    check_size(*frame.shape)
    labels = as_labels(y, len(frame))
    settings = resolve(values, apparent_task(labels), notices)
    target = Target.of(labels, settings.task, settings.objective, notices)
    encoding = Encoding.of(frame)

    def rows_of(frame: pd.DataFrame, labels: pd.Series, weights: Floats | None = None) -> Rows:
        return Rows(
            frame.copy(),
            labels.copy(),
            frozen(encoding.matrix(frame)),
            frozen(target.encode(labels)),
            weights,
        )

    parts = [rows_of(frame, labels, as_weights(sample_weight, len(frame)))]
    for held_X, held_y in as_pairs(eval_set):
        held = encoding.matched(held_X)
        if held.empty:
            raise InputError("empty_table")
        parts.append(rows_of(held, as_labels(held_y, len(held))))
    notices += encoding.mixed_columns(frame) + encoding.merged_values(frame, parts[0].X)

    outputs = parts[0].y.shape[1]
    if num_class is not None and str(num_class) != str(len(target.classes or ())):
        raise InputError("num_class_differs", given=num_class, count=len(target.classes or ()))
    if isinstance(settings.base_score, tuple) and len(settings.base_score) != outputs:
        raise InputError("base_score_length", given=len(settings.base_score), outputs=outputs)
    if settings.early_stopping_rounds and len(parts) == 1:
        raise InputError("early_stopping_needs_rows")
    margins_per_round = outputs * sum(len(rows.X) for rows in parts)
    if settings.n_estimators * margins_per_round > MAX_MARGINS:
        raise InputError(
            "trace_too_large", rounds=settings.n_estimators, most=MAX_MARGINS // margins_per_round
        )
    chosen_loss = loss_for(as_float32(settings), values.get("objective"))
    return Problem(tuple(parts), encoding, target, settings, chosen_loss, tuple(notices))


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


def loss_for(params: Params, function: Any = None) -> loss.Loss:
    return {
        table.SQUARED: loss.SquaredError(),
        table.ABSOLUTE: loss.AbsoluteError(),
        table.QUANTILE: loss.Quantile(params.quantile_alpha),
        table.HUBER: loss.Huber(delta=np.inf),  # each round chooses its own δ
        table.LOGISTIC: loss.Logistic(),
        table.SOFTPROB: loss.Softmax(),
        table.SOFTMAX: loss.Softmax(),
        table.EXPONENTIAL: loss.Exponential(),
        table.OWN: loss.OwnLoss(function),
    }[params.objective]
