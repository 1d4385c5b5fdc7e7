"""A small typed table as one field of a link: JSON, deflated, in URL-safe Base64."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd

from xgb_app.runs.source import Source
from xgb_app.state.deflated import DAMAGE, deflated, inflated
from xgb_core import InputError
from xgb_core.inputs.parameters import ALL_OBJECTIVES
from xgb_core.support.limits import MAX_LINK_BYTES, MAX_LINK_CELLS, MAX_LINK_CHARACTERS


def packed(source: Source) -> str | None:
    """None for a table that a link cannot hold."""
    if source.uploaded or source.X.size + source.y.size > MAX_LINK_CELLS:
        return None
    ordered = source.y.dtype == "category" and source.y.cat.ordered
    record = {
        "X": {str(name): cells_of(column) for name, column in source.X.items()},
        "y": cells_of(source.y),
        "target": None if source.y.name is None else str(source.y.name),
        "classes": source.y.cat.categories.tolist() if ordered else None,
        "weights": None if source.weights is None else cells_of(pd.Series(source.weights)),
        "objective": source.objective,
        "title": source.title or None,
        "rows": None if source.X.index.equals(pd.RangeIndex(len(source.X))) else source.X.index.tolist(),
    }
    filled = {key: value for key, value in record.items() if value is not None}
    data = json.dumps(filled, ensure_ascii=False, separators=(",", ":"), default=str).encode()
    text = deflated(data, 9)
    return text if len(text) <= MAX_LINK_CHARACTERS and len(data) <= MAX_LINK_BYTES else None


def cells_of(column: pd.Series) -> list[Any]:
    return [None if pd.isna(cell) else cell for cell in column.tolist()]


def unpacked(text: str) -> Source:
    try:
        return replace(source_of(json.loads(inflated(text, MAX_LINK_BYTES))), borrowed=True)
    except DAMAGE as error:
        raise InputError("link_table") from error


def source_of(record: dict[str, Any]) -> Source:
    X = pd.DataFrame({name: column_of(cells) for name, cells in record["X"].items()})
    y = column_of(record["y"]).rename(str(record.get("target", "y")))
    weights = column_of(record["weights"]).to_numpy(float) if "weights" in record else None
    if "classes" in record:
        y = y.astype(pd.CategoricalDtype(record["classes"], ordered=True))
    lengths = {len(y), *map(len, record["X"].values()), len(y if weights is None else weights)}
    known_loss = record.get("objective") in (None, *ALL_OBJECTIVES)
    if len(lengths) > 1 or X.size + y.size > MAX_LINK_CELLS or not known_loss:
        raise ValueError("not a table that `packed` writes")
    if "rows" in record:
        X.index = y.index = pd.Index(record["rows"], dtype="int64")
    return Source(X, y, weights, objective=record.get("objective"), title=str(record.get("title", "")))


def column_of(cells: Any) -> pd.Series:
    if not isinstance(cells, list) or any(isinstance(cell, list | dict) for cell in cells):
        raise TypeError("not a column")
    column = pd.Series(cells)
    return column.astype(float) if column.isna().all() else column
