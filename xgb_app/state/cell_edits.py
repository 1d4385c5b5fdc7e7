"""A small table that is being changed cell by cell."""

from dataclasses import dataclass, replace

import pandas as pd
from pandas.api import types

from xgb_app.runs.chosen_run import Run
from xgb_app.runs.source import Source, table_task
from xgb_core.inputs.holdout import rejoined
from xgb_core.io.tables.examples import split_table
from xgb_core.io.tables.typed_columns import whole_if_possible
from xgb_core.support.errors import Worded


@dataclass
class Edits:
    original: Run
    source: Source  # the last valid table that the cells gave
    shown: pd.DataFrame  # what the editor began with; it reports its changes against this
    cells: pd.DataFrame
    serial: int  # a new number makes the browser start a new editor
    messages: tuple[Worded, ...] = ()


def whole_table(source: Source) -> pd.DataFrame:
    """The features, then the target, with every held-out row."""
    X, y = rejoined([(source.X, source.y), *source.eval_set])
    name = str(source.y.name)
    while name in source.X:
        name += "′"
    return pd.concat([part.reset_index(drop=True) for part in (X, y.rename(name))], axis=1)


def editable_cells(table: pd.DataFrame) -> pd.DataFrame:
    """The table in types that accept any edit: a fraction among whole numbers, a new class, a blank."""

    def editable(column: pd.Series) -> pd.Series:
        column = column.astype(object).infer_objects()
        if types.infer_dtype(column) == "boolean":
            return column.astype("boolean")
        return column.astype(float if types.is_numeric_dtype(column) else "str")

    return pd.DataFrame({name: editable(column) for name, column in table.items()})


def edited_source(original: Source, cells: pd.DataFrame) -> tuple[Source, tuple[Worded, ...]]:
    """The same task and positive class on these cells. A row counts once it has a target."""
    *features, target = cells.columns
    classes = list(original.y.cat.categories) if original.y.dtype == "category" else []
    positive = classes[-1] if len(classes) == 2 and set(cells[target].dropna()) == set(classes) else None
    examples = split_table(cells, target, features, task=table_task(original.task), positive=positive)
    X = pd.DataFrame({n: whole_if_possible(c) if c.dtype == float else c for n, c in examples.X.items()})
    source = replace(
        original, X=X, y=examples.y, objective=examples.objective, eval_set=(), name=None, served=False
    )
    return source, examples.notices
