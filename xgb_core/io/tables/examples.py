"""From a table to something to learn: the features, the target, the task and the positive class."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.inputs.target import class_codes
from xgb_core.io.tables.column_advice import Reason, advise, why_unfit
from xgb_core.io.tables.typed_columns import whole_if_possible
from xgb_core.io.tables.written_numbers import find_numerals
from xgb_core.objectives import Logistic, Softmax, SquaredError
from xgb_core.support.errors import InputError, Notice, listing
from xgb_core.support.limits import MAX_CLASSES

REGRESSION, CLASSIFICATION = TASKS = ("regression", "classification")
TARGET_NAMES = ("target", "label", "class", "y", "outcome", "survived", "目标", "标签", "类别")


@dataclass(frozen=True, eq=False)
class Examples:
    """For `fit(examples.X, examples.y, objective=examples.objective)`."""

    X: pd.DataFrame  # its index holds each row's position in the table
    y: pd.Series
    task: str
    classes: tuple[Any, ...]  # of two, the last is positive; empty for regression
    notices: tuple[Notice, ...]

    @property
    def objective(self) -> str:
        if self.task == REGRESSION:
            return SquaredError.name
        return Logistic.name if len(self.classes) == 2 else Softmax.name


def suggest_target(frame: pd.DataFrame) -> str:
    """A column that is named like a target, or else the last one that could be learnt."""
    filled = [name for name, column in frame.items() if _can_be_learnt(column)] or list(frame.columns)
    # Beside x, y may be a coordinate, so a plainer name comes first.
    named = [name for usual in TARGET_NAMES for name in filled if str(name).lower() == usual]
    return named[0] if named else filled[-1]


def _can_be_learnt(column: pd.Series) -> bool:
    distinct = column.nunique()
    has_outcomes = distinct > 1 and (pd.api.types.is_numeric_dtype(column) or distinct <= MAX_CLASSES)
    return has_outcomes and why_unfit(column) not in (Reason.ID, Reason.DATE)


def suggest_task(target: pd.Series) -> str:
    """As `fit` would judge it: text, true and false, or two distinct values mean classes."""
    is_number = pd.api.types.is_numeric_dtype(target) and not pd.api.types.is_bool_dtype(target)
    return REGRESSION if is_number and target.nunique() != 2 else CLASSIFICATION


def split_table(
    frame: pd.DataFrame,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    task: str | None = None,
    positive: object = None,
) -> Examples:
    """Unset, the target and the task are suggested, and `advise` chooses the features."""
    if frame.empty:
        raise InputError("split_empty")
    notices: list[Notice] = []
    if target is None:
        target = suggest_target(frame)
        notices.append(Notice("split_target", column=str(target)))
    target = find_column(frame, target)
    y = _labelled(frame[target].reset_index(drop=True), notices)
    if task is None and (codes := class_codes(y)):
        notices.append(Notice("class_codes", column=str(target), codes=codes))
    task = task or suggest_task(y)
    if task not in TASKS:
        raise InputError("split_unknown_task", task=str(task))
    rows = y.index
    y = y.reset_index(drop=True)
    y, classes = _as_classes(y, positive) if task == CLASSIFICATION else (_as_numbers(y, rows, positive), ())
    X = frame[_features(frame, target, features, notices)].iloc[rows]
    return Examples(X.set_axis(rows), y.set_axis(rows), task, classes, tuple(notices))


def find_column(frame: pd.DataFrame, name: str) -> str:
    if name in frame.columns:
        return name
    folded = {str(column).casefold(): str(column) for column in frame.columns}
    nearest = difflib.get_close_matches(str(name).casefold(), folded, n=1)
    if nearest:
        raise InputError("split_misspelt_column", column=str(name), nearest=folded[nearest[0]])
    raise InputError("split_unknown_column", column=str(name), names=listing(frame.columns))


def _labelled(y: pd.Series, notices: list[Notice]) -> pd.Series:
    is_blank = y.isna()
    if not pd.api.types.is_numeric_dtype(y):
        is_blank |= y.astype("str").str.strip() == ""
    if is_blank.all():
        raise InputError("split_blank_target", column=str(y.name))
    if is_blank.any():
        rows = np.flatnonzero(is_blank) + 1
        notices.append(Notice("split_blank_rows", column=str(y.name), count=len(rows), rows=listing(rows)))
    y = y[~is_blank]
    if pd.api.types.is_bool_dtype(y):
        return y.astype(bool)
    return whole_if_possible(y) if y.dtype == float else y


def _as_numbers(y: pd.Series, rows: pd.Index, positive: object) -> pd.Series:
    if positive is not None:
        raise InputError("split_positive_needs_two", column=str(y.name))
    if pd.api.types.is_bool_dtype(y):
        return y.astype("int64")
    numbers = pd.to_numeric(y, errors="coerce")
    if numbers.hasnans:
        at = numbers.isna().idxmax()
        raise InputError(
            "split_text_target", column=str(y.name), row=int(rows[at]) + 1, value=str(y[at])[:60]
        )
    return numbers


def _as_classes(y: pd.Series, positive: object) -> tuple[pd.Series, tuple[Any, ...]]:
    column = str(y.name)
    classes = pd.Categorical(y).remove_unused_categories().categories.tolist()
    if len(classes) < 2:
        raise InputError("split_one_class", column=column, value=str(classes[0])[:60])
    # One typo in a column of prices must not turn every price into a class.
    if not pd.api.types.is_numeric_dtype(y) and len(classes) > max(2, min(len(y) / 2, 20)):
        numerals = find_numerals(y.astype("str"))
        if numerals is not None and numerals.strays.size:
            raise InputError("split_stray_target", column=column, value=numerals.strays.iloc[0][:60])
    if len(classes) > MAX_CLASSES:
        raise InputError("split_many_classes", column=column, count=len(classes), limit=MAX_CLASSES)
    if positive is None:
        return y, tuple(classes)
    if len(classes) != 2:
        raise InputError("split_positive_needs_two", column=column)
    if not any(str(label) == str(positive) or label == positive for label in classes):
        raise InputError("split_unknown_class", value=str(positive), column=column, names=listing(classes))
    classes.sort(key=lambda label: str(label) == str(positive) or label == positive)
    return pd.Series(pd.Categorical(y, classes, ordered=True), name=y.name), tuple(classes)


def _features(
    frame: pd.DataFrame, target: str, wanted: Sequence[str] | None, notices: list[Notice]
) -> list[str]:
    if wanted is None:
        advice = advise(frame, target)
        left_out = [each.column for each in advice if each.left_out]
        notices.extend(each.notice for each in advice)
        if left_out:
            notices.append(Notice("split_left_out", names=listing(left_out)))
        features = [name for name in frame.columns if name != target and name not in left_out]
    else:
        features = list(dict.fromkeys(find_column(frame, name) for name in wanted))
        if target in features:
            raise InputError("split_target_as_feature", column=str(target))
    if not features:
        raise InputError("split_no_features", column=str(target))
    return features
