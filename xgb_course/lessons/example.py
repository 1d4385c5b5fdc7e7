"""The small run that a picture is drawn from, and that Step through can open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import pandas as pd

from xgb_core.inputs.holdout import hold_out
from xgb_core.inputs.problem import prepare
from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Trace
from xgb_core.trace.training import train
from xgb_viz.exports.trace_tables import applied_settings

# What the textbooks assume, so that the figures can be checked by hand.
BY_HAND = {"max_depth": 1, "eta": 1.0, "reg_lambda": 0.0, "min_child_weight": 0.0}


@dataclass(frozen=True)
class Example:
    columns: tuple[tuple[str, tuple[Any, ...]], ...]  # the target last; None is a missing value
    settings: tuple[tuple[str, Any], ...] = ()
    held_out: float = 0.0

    @classmethod
    def of(cls, x: Sequence[Any], y: Sequence[Any], /, **params: Any) -> Self:
        return cls((("x", tuple(x)), ("y", tuple(y)))).with_params(**params)

    @classmethod
    def from_table(cls, X: pd.DataFrame, y: pd.Series, held_out: float = 0.0, /, **params: Any) -> Self:
        columns = tuple((name, tuple(column.tolist())) for name, column in X.join(y).items())
        return cls(columns, held_out=held_out).with_params(**params)

    @property
    def params(self) -> dict[str, Any]:
        return dict(self.settings)

    @property
    def all_params(self) -> dict[str, Any]:
        """With the defaults written out, so that no page's own opening values can take their place."""
        return applied_settings(self.trace)

    @property
    def x(self) -> tuple[Any, ...]:
        return self.columns[0][1]

    @property
    def y(self) -> tuple[Any, ...]:
        return self.columns[-1][1]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.columns)

    @property
    def is_plain(self) -> bool:
        """Whether its columns are a nameless x and y, and not the course's own."""
        return self.names[-1] == "y"

    def with_x(self, x: Sequence[Any]) -> Self:
        return self.with_columns(**{self.names[0]: x})

    def with_y(self, y: Sequence[Any]) -> Self:
        return self.with_columns(**{self.names[-1]: y})

    def with_params(self, **params: Any) -> Self:
        return replace(self, settings=tuple(sorted((self.params | params).items())))

    def with_columns(self, **columns: Sequence[Any]) -> Self:
        return replace(
            self, columns=tuple((name, tuple(columns.get(name, old))) for name, old in self.columns)
        )

    def table(self) -> tuple[pd.DataFrame, pd.Series]:
        *features, (target, labels) = self.columns
        X = {name: pd.Series(cells, dtype=self.type_of(cells)) for name, cells in features}
        return pd.DataFrame(X), pd.Series(labels, name=target)

    def type_of(self, cells: Sequence[Any]) -> Any:
        if not isinstance(cells[0], str):
            return float
        return "category" if self.params.get("enable_categorical") else object

    @property
    def trace(self) -> Trace:
        return trained(self)

    @property
    def first_split(self) -> Node:
        """The first tree's root, for pictures that have nothing to show unless it splits."""
        rounds = self.trace.rounds
        if not rounds or not rounds[0].trees[0].root.children:
            raise InputError("lesson_no_split")
        return rounds[0].trees[0].root


@lru_cache(maxsize=256)
def trained(example: Example) -> Trace:
    X, y, _, eval_set = hold_out(*example.table(), example.held_out)
    return train(prepare(X, y, example.params, None, eval_set))


SIX_ROWS = Example.of(range(1, 7), (2, 4, 3, 9, 8, 10), objective="reg:squarederror", **BY_HAND)
# The same trees, but Step through speaks of residuals, for the lessons that come before g and h.
SIX_RESIDUALS = SIX_ROWS.with_params(algorithm="gbdt")
