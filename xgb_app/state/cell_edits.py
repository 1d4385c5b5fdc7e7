"""A small table that is being changed cell by cell."""

from dataclasses import dataclass, replace
from typing import cast

import pandas as pd
from pandas.api import types

from xgb_app.runs.chosen_run import Run
from xgb_app.runs.source import Source, table_task
from xgb_core.inputs.encoding import as_numbers
from xgb_core.inputs.holdout import rejoined
from xgb_core.inputs.problem import row_numbers
from xgb_core.io.tables.examples import split_table
from xgb_core.io.tables.typed_columns import whole_if_possible
from xgb_core.support.errors import InputError, Worded

MOST_ROWS, MOST_FEATURES = 1000, 50
TRUTHS = {"true": True, "false": False}

TypedRows = list[list[str]]


@dataclass
class Edits:
    tab: str  # the tab whose draft or plane takes the edits; empty if the table came from elsewhere
    original: Run
    source: Source  # the last valid table that the cells gave
    rows: TypedRows
    serial: int  # a new number makes the browser start a new editor


def whole_table(source: Source) -> pd.DataFrame:
    """The features, then the target, with every held-out row."""
    X, y = rejoined([(source.X, source.y), *source.eval_set])
    name = str(source.y.name)
    while name in source.X:
        name += "′"
    return pd.concat([part.reset_index(drop=True) for part in (X, y.rename(name))], axis=1)


def numbered_table(source: Source) -> pd.DataFrame:
    """Where rows were left out, a first column keeps the numbers that the pages show."""
    table = whole_table(source)
    numbers = row_numbers(rejoined([(source.X, source.y), *source.eval_set])[1], len(table))
    if numbers[-1] != len(table):
        table.insert(0, "row", numbers, allow_duplicates=True)
    return table


def cell_kind(column: pd.Series) -> str:
    """Classes that are numbers count as numbers."""
    plain = column.dropna().astype(object).infer_objects()
    if types.is_bool_dtype(plain):
        return "boolean"
    return "number" if types.is_numeric_dtype(plain) or plain.empty else "text"


def as_typed(table: pd.DataFrame) -> TypedRows:
    """Each cell as a person would type it, with all of its digits."""

    def texts(column: pd.Series) -> pd.Series:
        text = column.astype("str").fillna("")
        return text.str.removesuffix(".0") if cell_kind(column) == "number" else text

    return [list(row) for row in zip(*(texts(column) for _, column in table.items()), strict=True)]


def typed_table(rows: TypedRows, like: pd.DataFrame) -> pd.DataFrame:
    """Each column keeps its kind. As in a file, the spaces around a cell are no part of it."""

    def cells(name: str, texts: list[str]) -> pd.Series:
        column = pd.Series([text.strip() or None for text in texts], dtype=object)
        kind = cell_kind(like[name])
        if kind == "number":
            return whole_if_possible(pd.Series(as_numbers(name, column)))
        if kind == "text":
            return column.astype("str")
        for row, text in column.dropna().items():
            if text.lower() not in TRUTHS:
                raise InputError("cell_not_true_or_false", name=name, row=cast(int, row) + 1, value=text)
        return column.map(lambda text: text and TRUTHS[text.lower()]).astype("boolean")

    return pd.DataFrame({name: cells(name, [row[i] for row in rows]) for i, name in enumerate(like)})


def edited_source(original: Source, cells: pd.DataFrame) -> tuple[Source, tuple[Worded, ...]]:
    """The same task and positive class on these cells. A row counts once it has a target."""
    *features, target = cells.columns
    classes = list(original.y.cat.categories) if original.y.dtype == "category" else []
    positive = classes[-1] if len(classes) == 2 and set(cells[target].dropna()) == set(classes) else None
    examples = split_table(cells, target, features, task=table_task(original.task), positive=positive)
    copy = replace(original, name=None, copy_of=original.name or original.copy_of, served=False, eval_set=())
    return replace(copy, X=examples.X, y=examples.y, objective=examples.objective), examples.notices
