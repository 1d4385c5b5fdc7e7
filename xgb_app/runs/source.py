"""The data of a run: a bundled set, or a visitor's own table."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from math import floor
from typing import Any

import numpy as np
import pandas as pd

from xgb_core import load_dataset
from xgb_core.inputs.holdout import Parts, hold_out, rejoined
from xgb_core.inputs.target import apparent_task
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.io.tables.examples import CLASSIFICATION, REGRESSION
from xgb_core.objectives import LOSSES, OwnLoss
from xgb_core.trace import Trace


def table_task(task: str) -> str:
    """The reader of tables takes two classes and many as one task."""
    return REGRESSION if task == REGRESSION else CLASSIFICATION


@dataclass(frozen=True, eq=False)
class Source:
    """`Source.bundled("iris")`, or `Source(X, y, ...)` for a visitor's table. X and y must not change."""

    X: pd.DataFrame
    y: pd.Series
    weights: Any = None  # one for each row
    held_out: float = 0.0  # the share of the rows that is kept for validation
    objective: str | None = None  # unset, the target decides
    title: str = ""  # of a visitor's table, such as the name of its file
    uploaded: bool = False  # a link never holds an uploaded table, but does hold a small typed one
    name: str | None = None  # set by `bundled` alone: fits of a named source are shared among visitors
    copy_of: str | None = None  # the bundled set that this table was edited from
    borrowed: bool = False  # whether it came from a link or a lesson, and so is not the visitor's own
    drawn: bool = False  # whether its rows are points that were clicked onto the plane
    served: bool = False  # whether it is the saved run that the server was started with
    eval_set: tuple[
        tuple[pd.DataFrame, pd.Series], ...
    ] = ()  # rows that an opened run had held out in a way of its own

    @staticmethod
    def bundled(name: str, held_out: float | None = None) -> "Source":
        source = bundled_source(name)
        return source if held_out in (None, source.held_out) else replace(source, held_out=held_out or 0.0)

    @staticmethod
    def of_trace(trace: Trace, title: str = "") -> "Source":
        """Rows that the app held out go back into the table, so that their share can be changed again."""
        train, *held = (rows.indexed for rows in trace.problem.row_sets)
        objective = None if trace.params.objective == OwnLoss.name else trace.params.objective
        weights = trace.problem.train.weights
        as_stored = Source(
            *train, weights, objective=objective, title=title, uploaded=True, eval_set=tuple(held)
        )
        if len(held) != 1 or weights is not None:  # a run keeps no weights for its held-out rows
            return as_stored
        X, y = rejoined([train, *held])
        share = floor(20 * len(held[0][1]) / len(y) + 1e-9) / 20  # the app offers steps of 5%
        whole = replace(as_stored, X=X, y=y, held_out=share, eval_set=())
        return whole if whole.parts.y.index.equals(train[1].index) else as_stored

    @cached_property
    def task(self) -> str:
        return LOSSES[self.objective].task if self.objective else apparent_task(self.y)

    @cached_property
    def numeric_columns(self) -> list[Any]:
        return [name for name, kind in self.X.dtypes.items() if pd.api.types.is_numeric_dtype(kind)]

    @cached_property
    def parts(self) -> Parts:
        parts = hold_out(self.X, self.y, self.held_out, self.weights, self.objective)
        return parts._replace(eval_set=[*parts.eval_set, *self.eval_set])

    def has_rows_of(self, other: "Source | None") -> bool:
        """Whether the two are the same table, whatever share of it each holds out."""
        return other is not None and self.key[0] == other.key[0]

    @property
    def shelf(self) -> str | None:
        """A table replaces only the last one of its own kind. Bundled sets are always at hand."""
        if self.name:
            return None
        kinds = {"edited": self.copy_of, "borrowed": self.borrowed, "drawn": self.drawn}
        return next((shelf for shelf, is_of_kind in kinds.items() if is_of_kind), "own")

    @property
    def fingerprint(self) -> str:
        """Short enough for a link, and the same on every server."""
        return sha256(repr(self.key).encode()).hexdigest()[:6]

    @cached_property
    def key(self) -> tuple[Any, ...]:
        """Equal for sources that give the same fits."""
        if self.name:
            return self.name, self.held_out, self.objective
        digest = sha256(b"" if self.weights is None else np.asarray(self.weights, dtype=float).tobytes())
        for X, y in ((self.X, self.y), *self.eval_set):
            # The order of a target's categories says which class is the positive one.
            classes = list(y.cat.categories) if y.dtype == "category" else None
            digest.update(repr((list(X.columns), list(map(str, X.dtypes)), y.name, classes)).encode())
            for cells in (X, y):
                digest.update(pd.util.hash_pandas_object(cells).to_numpy().tobytes())
        return digest.digest(), self.held_out, self.objective


@cache  # bounded by the number of bundled sets, since any other name raises
def bundled_source(name: str) -> Source:
    return Source(*load_dataset(name), held_out=DATASETS[name].held_out, name=name)
