"""The fields of a link that say where in a run it points and what its page shows.

One table both writes and reads them. Reading raises `ValueError` for a text that a field cannot have.
"""

import json
from collections.abc import Callable
from math import isfinite
from typing import Any, NamedTuple

from xgb_app.state.page_choices import Cell
from xgb_viz.steps import Opened, Stage

UPLOADED, SAVED = "uploaded", "saved"  # values of `data` beside the bundled names
UNSET = "default"  # the value of a parameter that the data set would otherwise set
NONE = "none"  # the value of `controls` that shows none
RUN_FIELDS = ("data", "table", "own", "held_out")  # with the parameters, these name a run


class Field(NamedTuple):
    attribute: str
    read: Callable[[str], Any] = str
    written: Callable[[Any], str] = str


def text_of(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(text_of, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str) else str(value).removesuffix(".0")


def whole(attribute: str, first: int = 0, least: int = 0, other: str | None = None) -> Field:
    """`first` is 1 where a link counts from 1, as the screen does. `other` is the word for −1."""

    def read(text: str) -> int:
        if text != other and int(text) - first < least:
            raise ValueError(text)
        return -1 if text == other else int(text) - first

    return Field(attribute, read, lambda value: other if other and value == -1 else str(value + first))


def flag(attribute: str) -> Field:
    return Field(attribute, lambda text: bool(("0", "1").index(text)), lambda value: str(int(value)))


def feature_or_none(attribute: str) -> Field:
    """An empty text stands for −1."""
    return Field(attribute, lambda text: text or -1, lambda name: "" if name == -1 else name)


def probability_of(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ValueError(text)
    return float(text)


def two_classes(attribute: str) -> Field:
    one = whole(attribute, 1)

    def read(text: str) -> tuple[int, int]:
        truth, called = map(one.read, text.split(","))
        return truth, called

    return Field(attribute, read, lambda pair: ",".join(map(one.written, pair)))


def cells(attribute: str) -> Field:
    """A JSON list of [column, cell] pairs."""

    def read(text: str) -> dict[str | None, Cell]:
        try:
            pairs = dict(json.loads(text, parse_int=float))
        except (TypeError, RecursionError) as error:
            raise ValueError(text) from error
        if not all(isfinite(c) if type(c) is float else isinstance(c, Cell) for c in pairs.values()):
            raise ValueError(text)
        return pairs

    def written(pairs: dict[str | None, Cell]) -> str:
        return json.dumps(list(pairs.items()), ensure_ascii=False, separators=(",", ":"), default=str)

    return Field(attribute, read, written)


def texts(attribute: str) -> Field:
    """Such as `p:0.3,label:0`."""
    return Field(
        attribute,
        lambda text: dict(pair.split(":") for pair in text.split(",")),
        lambda pairs: ",".join(f"{name}:{text}" for name, text in pairs.items()),
    )


STEP_FIELDS = {
    "round": whole("round", 1),
    "class": whole("class_index", 1),
    "stage": Field("stage", Stage),
    "node": whole("node"),
}
SELECTION_FIELDS = {
    "select": whole("node"),
    "row": whole("row", 1),
    "feature": whole("feature", 1),
    "candidate": whole("candidate", 1),
    "open": Field("opened", Opened),
}
CHART_FIELDS = {
    "after": whole("rounds"),
    "metric": Field("metric"),
    "output": whole("class_index", 1),
    "x": Field("x_feature"),
    "y": feature_or_none("y_feature"),
}
RESULTS_FIELDS = {
    "view": Field("tab"),
    "part": whole("part"),
    "positive": whole("positive", 1, other="all"),
    "threshold": Field("threshold", probability_of, text_of),
    "cell": two_classes("confusion_cell"),
    "splits": Field("splits_of"),
    "shares": flag("gain_as_share"),
    "depends": Field("depends_on"),
    "colour": feature_or_none("coloured_by"),
    "folds": whole("folds"),
}
ROW_FIELDS = {
    "view": Field("tab"),
    "part": whole("part", other="typed"),
    "follow": whole("number", least=1),
    "row_output": whole("class_index", 1),
    "by": Field("sum_by"),
    "why": feature_or_none("opened_feature"),
    "why_tree": whole("opened_tree", 1),
    "why_leaf": whole("opened_leaf"),
    "trees": whole("first_tree", 1),
    "cells": cells("typed_cells"),
    "column": Field("changed_column"),
    "change": cells("changed_cells"),
    "detour": whole("detour", 1),
}
# `pinned` and `values` ask for training, so they are read and written with the run.
COMPARE_FIELDS = {
    "mode": Field("mode"),
    "view": Field("tab"),
    "sweep": Field("swept"),
    "ready": Field("ready"),
    "own_rows": flag("on_own_rows"),
    "apart": flag("apart"),
    "sweep_apart": flag("sweep_apart"),
    "first": Field("first_run"),
    "second": Field("second_run"),
    "tree": Field("which_tree"),
}
LESSON_FIELDS = {
    "lesson": Field("current"),
    "step": whole("step", 1),
    "picture": whole("picture", 1),
    "moves": texts("moves"),
    "answer": flag("answer"),
}

# For each page, the groups of a visitor's fields that its link holds.
PAGE_FIELDS = {
    "results": {"results": RESULTS_FIELDS, "charts": CHART_FIELDS},
    "row": {"row": ROW_FIELDS, "charts": CHART_FIELDS},
    "compare": {"compare": COMPARE_FIELDS, "charts": CHART_FIELDS},
    "check": {"check": {"other_lambda": flag("other_lambda")}},
}
