"""The trace as tables, for CSV and JSON. As on the screen, rounds and rows count from 1."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.extensions.linear import Move
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.saved_runs.stored_table import json_value
from xgb_core.io.tables.csv_writer import csv_bytes
from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Trace
from xgb_core.tree import Split

MOST_LINES = 2**20 - 1  # what a spreadsheet holds below its header
NODE_FIELDS = (
    *("node", "parent", "depth", "kind", "feature", "threshold", "missing", "gain", "left", "right"),
    *("rows", "G", "H", "weight", "value", "stop"),
)
MOVE_FIELDS = ("feature", "G", "H", "before", "target", "after")


def class_of(trace: Trace, k: int) -> Any:
    """The class that a tree belongs to, where each class has its own."""
    return json_value(trace.classes[k]) if trace.classes and trace.problem.outputs > 1 else None


def threshold_of(node: Node, split: Split) -> float | str:
    """In place of a threshold, a set of categories has the names that go right, as a JSON list."""
    if split.categories is None:
        return split.threshold
    names = dict(enumerate(node.tree.trace.problem.encoding.features[split.column].source.values))
    return json.dumps([names.get(code, code) for code in sorted(split.categories)], ensure_ascii=False)


def node_entry(node: Node) -> dict[str, Any]:
    """Every node that was grown. A pruned one keeps its split, and its children are `removed`."""
    best = node.best if node.children else None
    test = best and (
        best.feature,
        threshold_of(node, best),
        "left" if best.missing_left else "right",
        best.gain,
    )
    kind = "removed" if node.removed else "leaf" if node.stop else "split"
    values = (
        *(node.id, node.parent and node.parent.id, node.depth, kind),
        *(test or [None] * 4),
        *([child.id for child in node.children] or (None, None)),
        *(node.count if node.tree.trace.has_rows else None, node.G, node.H, node.weight),
        *(node.value if kind == "leaf" else None, node.stop and node.stop.value),
    )
    return dict(zip(NODE_FIELDS, values, strict=True))


def move_entry(trace: Trace, move: Move) -> dict[str, Any]:
    feature = None if move.column is None else trace.problem.features[move.column]
    return {"class": class_of(trace, move.class_index), "feature": feature} | {
        name: getattr(move, name) for name in MOVE_FIELDS[1:]
    }


def model_table(trace: Trace) -> pd.DataFrame:
    """A line for each node or, under the linear booster, for each move."""
    lines = []
    for each in trace.rounds:
        lines += [{"round": each.index + 1, **move_entry(trace, move)} for move in each.moves]
        for tree in each.trees:
            place = {"round": each.index + 1, "class": class_of(trace, tree.class_index)}
            lines += [place | node_entry(node) for node in tree.grown]
    columns = ["round", "class", *(MOVE_FIELDS if trace.params.linear else NODE_FIELDS)]
    return without_empty_class_column(
        pd.DataFrame(lines, columns=columns, dtype=object).convert_dtypes(), trace
    )


def metrics_table(trace: Trace) -> pd.DataFrame:
    return trace.history.rename(index=lambda index: index + 1).reset_index()


def rows_fit(trace: Trace) -> bool:
    return len(trace.rounds) * trace.problem.train.y.size <= MOST_LINES


def row_figures(trace: Trace, index: int) -> dict[str, Any]:
    """Training rows × outputs: the margin that a round began with, g and h there, and the margin after it."""
    figures = {"margin_before": trace.margins(index)}
    with suppress(InputError):  # an opened model may have no g and h
        figures["g"], figures["h"] = trace.rounds[index].gradients
    return figures | {"margin_after": trace.margins(index + 1)}


def check_rows(trace: Trace) -> None:
    trace.require_rows()
    if not trace.rounds:
        raise InputError("export_no_rounds")
    if not rows_fit(trace):
        raise InputError("export_too_many_lines", limit=MOST_LINES)


def rows_table(trace: Trace) -> pd.DataFrame:
    check_rows(trace)
    count, outputs = trace.problem.train.y.shape
    rows = {
        "class": np.array([class_of(trace, k) for k in range(outputs)] * count, dtype=object),
        "row": trace.problem.train.numbers.repeat(outputs),
        "label": trace.problem.train.labels.to_numpy().repeat(outputs),
    }
    rounds = (
        {"round": index + 1, **rows, **{name: a.ravel() for name, a in row_figures(trace, index).items()}}
        for index in range(len(trace.rounds))
    )
    return without_empty_class_column(pd.concat(map(pd.DataFrame, rounds), ignore_index=True), trace)


def without_empty_class_column(table: pd.DataFrame, trace: Trace) -> pd.DataFrame:
    return table if trace.problem.outputs > 1 else table.drop(columns="class")


TABLES: dict[str, Callable[[Trace], pd.DataFrame]] = {
    "model": model_table,
    "metrics": metrics_table,
    "rows": rows_table,
}


def trace_csv(trace: Trace, table: str) -> bytes:
    return csv_bytes(TABLES[table](trace))


def applied_settings(trace: Trace) -> dict[str, Any]:
    settings = trace.problem.settings
    return {name: value for name, value in asdict(settings).items() if PARAMETERS[name].applies(settings)}


def trace_json(trace: Trace, with_rows: bool = True) -> bytes:
    """The figures of single rows are left out where there would be more than a spreadsheet holds."""
    metrics = trace.history.to_dict("records") if trace.has_labels else [{}] * len(trace.rounds)
    rounds = []
    for each in trace.rounds:
        entry = {"round": each.index + 1, "metrics": metrics[each.index]}
        if trace.params.linear:
            entry["moves"] = [move_entry(trace, move) for move in each.moves]
        else:
            entry["trees"] = [
                {"class": class_of(trace, tree.class_index), "nodes": list(map(node_entry, tree.grown))}
                for tree in each.trees
            ]
        if with_rows and trace.has_rows and rows_fit(trace):
            figures = row_figures(trace, each.index).items()
            entry["rows"] = {name: (a[:, 0] if a.shape[1] == 1 else a).tolist() for name, a in figures}
        rounds.append(entry)
    content = {
        "settings": origin._asdict() if (origin := trace.model.origin) else applied_settings(trace),
        "features": trace.problem.features,
        "target": trace.problem.target.name,
        "classes": trace.classes and list(map(json_value, trace.classes)),
        "base_score": trace.base_score.tolist(),
        "ending": trace.ending.value,
        "replayed": trace.replayed,
        "notices": list(map(str, trace.notices)),
        "rounds": rounds,
    }
    return json.dumps(without_nan(content), ensure_ascii=False).encode("utf-8", "backslashreplace")


def without_nan(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: without_nan(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(without_nan, value))
    return None if isinstance(value, float) and not isfinite(value) else value
