"""From labels as given to the numbers that a loss works on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from xgb_core.inputs.encoding import as_numbers, as_pandas
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_CLASSES

MOST_CLASS_CODES = 10


def as_labels(y: Any, count: int) -> pd.Series:
    y = as_pandas(y)
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        cells = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
        if cells.ndim == 0 or cells.size != len(cells):
            raise InputError("target_not_one_column")
        y = pd.Series(y if isinstance(y, pd.Categorical) else cells.ravel())
    kind = types.infer_dtype(y, skipna=True)
    if kind == "complex" or (kind.startswith("mixed") and not y.map(types.is_scalar).all()):
        raise InputError("target_not_one_column")
    labels = (
        (y.astype(np.float64) if kind == "decimal" else y)
        .infer_objects()
        .reset_index(drop=True)
        .rename("y" if y.name is None else str(y.name))
    )
    if len(labels) != count:
        raise InputError("target_length", labels=len(labels), rows=count)
    blank = labels.isna() if is_numeric(labels) else labels.isna() | (labels.astype("str").str.strip() == "")
    if blank.any():
        raise InputError("label_blank", row=int(blank.argmax()) + 1, count=int(blank.sum()))
    return labels


def is_numeric(labels: pd.Series) -> bool:
    return bool(types.is_numeric_dtype(labels) and not types.is_bool_dtype(labels))


def apparent_task(labels: pd.Series) -> str:
    """Text, true and false, or just two numbers mean classes; other numbers mean regression."""
    count = labels.nunique()
    if is_numeric(labels) and count != 2:
        return "regression"
    return "binary" if count <= 2 else "multiclass"


def class_codes(labels: pd.Series) -> str:
    """The values, if they are a few small whole numbers such as 1, 2, 3, which may well stand for classes."""
    if not is_numeric(labels) or not 2 < labels.nunique() <= min(MOST_CLASS_CODES, labels.count() - 1):
        return ""
    values = sorted(labels.dropna().unique().tolist())
    are_codes = values[0] <= 1 and all(value in range(-1, len(values) + 2) for value in values)
    return ", ".join(f"{value:g}" for value in values) if are_codes else ""


@dataclass(frozen=True)
class Target:
    name: str
    task: str
    classes: tuple[Any, ...] | None  # of two, the last is the positive one

    @classmethod
    def of(cls, labels: pd.Series, task: str, objective: str, notices: list[Notice]) -> "Target":
        if task == "regression":
            if not types.is_numeric_dtype(labels):
                raise InputError("target_not_numbers", objective=objective, value=labels.iloc[0])
            return cls(labels.name, task, None)
        if is_numeric(labels):
            as_numbers(labels.name, labels)  # infinity is no class
        counts = labels.value_counts(sort=False)
        counts = counts[counts > 0]
        if len(counts) == 1:
            raise InputError("target_one_class", value=labels.iloc[0])
        if task == "binary" and len(counts) != 2:
            raise InputError("target_not_two_classes", objective=objective, count=len(counts))
        if len(counts) > MAX_CLASSES or (
            types.is_float_dtype(labels) and task != "binary" and (labels % 1).any()
        ):
            raise InputError("target_not_classes", objective=objective, count=len(counts), most=MAX_CLASSES)
        if len(labels) > 2 * len(counts) - 1 and (rare := counts.index[counts == 1].tolist()):
            notices.append(Notice("class_of_one_row", names=", ".join(map(str, rare))))
        classes = counts.index.tolist()
        if not (isinstance(labels.dtype, pd.CategoricalDtype) and labels.dtype.ordered):
            classes.sort(key=lambda label: (0, label) if types.is_number(label) else (1, str(label)))
        return cls(labels.name, task, tuple(classes))

    def encode(self, labels: pd.Series) -> Floats:
        """Rows × outputs: the number itself, 0 or 1 for two classes, or a 1 in the column of the class."""
        if self.classes is None:
            return as_numbers(self.name, labels).copy()[:, None]
        codes = pd.Index(self.classes, dtype=object).get_indexer(labels.astype(object))
        if (codes < 0).any():
            raise InputError("class_unseen", value=labels.iloc[int((codes < 0).argmax())])
        return (
            codes[:, None].astype(np.float64) if self.task == "binary" else np.eye(len(self.classes))[codes]
        )
