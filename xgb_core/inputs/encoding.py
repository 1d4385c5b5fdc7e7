"""From a table to the float32 matrix that trees test."""

import sys
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from xgb_core.support.arrays import Features, Floats
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_CATEGORIES, MAX_CELLS, check_size

TEXTUAL = ("text", "category")  # the kinds of column whose cells are names

NEARLY_ZERO = float(np.float32(1e-35))  # LightGBM reads whatever is this small as 0


class Column(NamedTuple):
    name: str
    kind: str  # "number", "boolean", "text" (an indicator for each value) or "category" (one feature)
    values: tuple[str, ...] = ()  # of the last two kinds. A category's code is its position here

    def codes(self, cells: pd.Series) -> Floats:
        """Each cell's position among the values: −1 if it is not among them, and NaN if it is missing."""
        text = as_text(cells)
        return np.where(text.isna(), np.nan, pd.Index(self.values, dtype="str").get_indexer(text))


class Feature(NamedTuple):
    """One column of the matrix: a column of the table, or the indicator of one value of a text column."""

    name: str
    source: Column
    value: str | None = None


class DerivedColumn(NamedTuple):
    """How to make a column that an opened model has, for a table that lacks it."""

    name: str
    source: str | None = None  # the table's column that it comes from; with none, it is all missing
    value: str | None = None  # it is this value's indicator; with none, it is a copy
    missing_as_zero: bool = False  # as pandas makes indicators

    def cells(self, frame: pd.DataFrame) -> Any:
        if self.source is None or self.value is None:
            return np.nan if self.source is None else frame[self.source]
        text = as_text(frame[self.source])
        return np.where(text.isna() & (not self.missing_as_zero), np.nan, text == self.value)


def as_pandas(given: Any) -> Any:
    """Another library's frame or column, such as polars' or Arrow's, with its names. The rest is as given."""
    if isinstance(given, pd.DataFrame | pd.Series | np.ndarray):
        return given
    native = pa.table(given) if isinstance(given, pa.RecordBatch) else given
    try:
        wrapped = nw.from_native(native, pass_through=True, allow_series=True)
    except nw.exceptions.DuplicateError as error:
        raise InputError("not_a_table") from error
    if isinstance(wrapped, nw.Series):
        return wrapped.to_pandas().rename(wrapped.name or None)
    if isinstance(wrapped, nw.LazyFrame):
        wrapped = wrapped.collect()
    return wrapped.to_pandas() if isinstance(wrapped, nw.DataFrame) else given


def is_sparse(X: Any) -> bool:
    """scipy is slow to import, and whoever has a sparse matrix has imported it already."""
    return "scipy.sparse" in sys.modules and bool(import_module("scipy.sparse").issparse(X))


def as_frame(X: Any) -> pd.DataFrame:
    """Columns without names are called f0, f1, …, as in the library. Absent sparse entries are missing."""
    X = as_pandas(X)
    if is_sparse(X):
        if X.ndim != 2 or X.dtype.kind == "c":
            raise InputError("not_a_table")
        check_size(*X.shape)
        entries = X.tocsr().tocoo()  # by way of CSR, which adds up repeated entries
        X = np.full(X.shape, np.nan)
        X[entries.row, entries.col] = entries.data
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(np.ma.getmaskarray(X), np.nan, X.data.astype(object))
    try:
        frame = as_columns(X).infer_objects()
    except (ValueError, OverflowError) as error:
        raise InputError("not_a_table") from error
    frame = frame.set_axis([str(name) for name in frame.columns], axis=1).reset_index(drop=True)
    if frame.columns.has_duplicates:
        raise InputError("feature_name_repeated", name=frame.columns[frame.columns.duplicated()][0])
    return frame


def as_columns(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame | pd.Series | dict):
        return pd.DataFrame(X)
    cells = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if not cells.size and cells.ndim != 2:
        return pd.DataFrame()
    _, columns = cells.shape  # a ValueError unless it has rows and columns
    return pd.DataFrame(cells, columns=[f"f{i}" for i in range(columns)])


def describe(name: str, cells: pd.Series) -> Column:
    kind = types.infer_dtype(cells, skipna=True)
    if kind == "boolean":
        return Column(name, "boolean")
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return Column(name, "number")
    if kind in ("string", "categorical", "mixed", "mixed-integer"):
        return Column(name, "text", tuple(sorted(as_text(cells).dropna().unique())))
    raise InputError("feature_kind", name=name, kind=kind)


def as_categories(column: Column, cells: pd.Series) -> Column:
    """A pandas categorical keeps its own order and its unused categories, so its codes are the library's."""
    values = column.values
    if isinstance(cells.dtype, pd.CategoricalDtype):
        values = tuple(as_text(pd.Series(cells.cat.categories)).dropna().unique())
    if len(values) > MAX_CATEGORIES:
        raise InputError("too_many_categories", name=column.name, count=len(values), limit=MAX_CATEGORIES)
    return Column(column.name, "category", values)


def holds_numbers(column: Column) -> bool:
    """A text column whose values nearly all read as numbers."""
    return bool(pd.to_numeric(pd.Series(column.values, dtype=object), errors="coerce").notna().mean() >= 0.9)


def as_text(cells: pd.Series) -> pd.Series:
    if not isinstance(cells.dtype, pd.StringDtype):  # one blank turns the codes 1, 2 into 1.0, 2.0
        cells = cells.astype(object).map(cell_as_text, na_action="ignore")
    text = cells.astype("str")
    return text.mask(text.str.strip() == "")


def cell_as_text(cell: Any) -> str:
    return str(int(cell) if types.is_float(cell) and cell.is_integer() else cell)


def as_numbers(name: str, cells: pd.Series) -> Floats:
    if cells.dtype.kind in "cmM":  # numpy would quietly make numbers of these
        raise InputError("feature_kind", name=name, kind=types.infer_dtype(cells))
    try:
        numbers = cells.to_numpy(dtype=np.float64, na_value=np.nan)
    except OverflowError:  # a Python integer can be too large even for float64
        numbers = cells.astype("str").to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        row = int((pd.to_numeric(cells, errors="coerce").isna() & cells.notna()).argmax())
        raise InputError("cell_not_a_number", name=name, row=row + 1, value=cells.iloc[row]) from error
    too_large = np.abs(numbers) > 1e38  # so that a cut beyond the largest value still fits float32
    if too_large.any():
        row = int(too_large.argmax())
        raise InputError("cell_too_large", name=name, row=row + 1, value=numbers[row])
    return numbers


@dataclass(frozen=True)
class Encoding:
    columns: tuple[Column, ...]
    missing: float | None = None  # a number that marks a missing value, such as −999
    derived: tuple[DerivedColumn, ...] = ()
    exact: bool = False  # float64 in place of float32, for the models of libraries that compare so

    @classmethod
    def of(cls, frame: pd.DataFrame, missing: float | None = None, categorical: bool = False) -> "Encoding":
        """With `categorical`, a text column is one feature in place of an indicator for each value."""
        columns = [describe(name, cells) for name, cells in frame.items()]
        if categorical:
            columns = [as_categories(c, frame[c.name]) if c.kind == "text" else c for c in columns]
        encoding = cls(tuple(columns), missing)
        if len(frame) * len(encoding.features) > MAX_CELLS:
            widest = max(encoding.columns, key=lambda column: len(column.values))
            if holds_numbers(widest):
                raise InputError("numbers_as_text", name=widest.name, count=len(widest.values))
            raise InputError(
                "encoding_too_large", name=widest.name, count=len(widest.values), limit=MAX_CELLS
            )
        names = pd.Index([feature.name for feature in encoding.features])
        if names.has_duplicates:
            raise InputError("feature_name_repeated", name=names[names.duplicated()][0])
        if names.empty:
            raise InputError("empty_table")
        return encoding

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        features: list[Feature] = []
        for column in self.columns:
            indicators = [Feature(f"{column.name}={value}", column, value) for value in column.values]
            features += indicators if column.kind == "text" else [Feature(column.name, column)]
        return tuple(features)

    @cached_property
    def source_names(self) -> tuple[str, ...]:
        """The columns that the features come from, so a one-hot text column is named once."""
        return tuple(dict.fromkeys(feature.source.name for feature in self.features))

    @cached_property
    def categorical(self) -> tuple[int, ...]:
        """The positions of the features that hold categories' codes."""
        return tuple(at for at, feature in enumerate(self.features) if feature.source.kind == "category")

    def matched(self, X: Any) -> pd.DataFrame:
        """Our columns of X: by name from a frame, and by position from anything else."""
        X = as_pandas(X)
        frame, names = as_frame(X), [column.name for column in self.columns]
        if not isinstance(X, pd.DataFrame | pd.Series | dict):
            if frame.shape[1] != len(names):
                raise InputError("feature_count", found=frame.shape[1], expected=len(names))
            return frame.set_axis(names, axis=1)
        # A table with none of our columns is another table, and not one whose cells are all missing.
        sources = {*frame, None} if frame.columns.isin(names).any() else {*frame}
        lacking = [each for each in self.derived if each.name not in frame and each.source in sources]
        if made := {each.name: each.cells(frame) for each in lacking}:
            frame = pd.concat([frame, pd.DataFrame(made, frame.index)], axis=1)
        if absent := [name for name in names if name not in frame.columns]:
            raise InputError("feature_absent", names=", ".join(absent))
        return frame[names]

    def encode(self, X: Any) -> Features:
        return self.matrix(self.matched(X))

    def matrix(self, frame: pd.DataFrame) -> Features:
        """Of a frame that has just our columns, in our order."""
        matrix = np.empty(
            (len(frame), len(self.features)), dtype=float if self.exact else np.float32, order="F"
        )
        start = 0
        for column, (_, cells) in zip(self.columns, frame.items(), strict=True):
            if column.kind == "text":
                # A missing value is missing in every indicator; one that training never saw is 0 in all.
                codes, block = column.codes(cells), matrix[:, start : start + len(column.values)]
                block[:] = codes[:, None] == np.arange(len(column.values))
                block[np.isnan(codes)] = np.nan
                start += len(column.values)
            elif column.kind == "category":
                matrix[:, start] = column.codes(cells)
                start += 1
            else:
                matrix[:, start] = as_numbers(column.name, cells)
                if self.missing is not None:
                    matrix[
                        abs(matrix[:, start] - np.float32(self.missing)) <= NEARLY_ZERO * self.exact, start
                    ] = np.nan
                start += 1
        return matrix

    def without_mark(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A copy of a frame of our columns, with NaN in place of the mark for a missing value."""
        copy = frame.copy()
        for name, kind, _ in self.columns if self.missing is not None else ():
            if kind == "number":
                copy[name] = frame[name].mask(as_numbers(name, frame[name]).astype("f4") == self.missing)
        return copy

    def numbers_in_text(self, frame: pd.DataFrame) -> list[Notice]:
        """One stray mark among numbers turns the whole column into text. Categories are text on purpose."""
        notices = []
        for column in (column for column in self.columns if column.kind in TEXTUAL):
            cells = frame[column.name]
            if cells.dtype == object and cells.map(types.is_number)[cells.notna()].any():
                notices.append(Notice("numbers_among_text", name=column.name))
            elif cells.dtype != "category" and holds_numbers(column):
                notices.append(Notice("numbers_are_text", name=column.name))
        return notices

    def merged_values(self, frame: pd.DataFrame, matrix: Floats) -> list[Notice]:
        """float32 has 7 digits, so large neighbours such as dates written as numbers can become one value."""
        notices = []
        largest = np.fmax(np.fmax.reduce(matrix), -np.fmin.reduce(matrix))  # with no copy of the matrix
        for position in np.flatnonzero(largest >= 2**24):
            name = self.features[position].name
            values = np.unique(as_numbers(name, frame[name]))
            merged = np.flatnonzero(np.diff(values.astype(np.float32)) == 0)
            if len(merged):
                first, second = (f"{value:.15g}" for value in values[merged[0] : merged[0] + 2])
                notices.append(Notice("float32_merges", name=name, first=first, second=second))
        return notices
