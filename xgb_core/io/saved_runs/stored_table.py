"""The table in a saved run: each column once, the training rows first and then each held-out set."""

from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.inputs.encoding import TEXTUAL, Column, DerivedColumn, Encoding, as_numbers, as_text
from xgb_core.inputs.keywords import missing_mark
from xgb_core.inputs.problem import Problem, Rows, as_weights
from xgb_core.inputs.target import Target
from xgb_core.io.saved_runs.archive import Archive, Arrays, reading, require, within
from xgb_core.support.arrays import Floats, Indices, frozen
from xgb_core.support.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES

NUMBERS = ("?", "i1", "<i2", "<i4", "<i8", "u1", "<u2", "<u4", "<u8", "<f4", "<f8")
CODES = "<i4"
MAX_PARTS = 100


def json_value(value: Any) -> Any:
    """What JSON can hold. Anything else, such as a date for a class, is kept as its text."""
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    return value if isinstance(value, str | int | float) else str(value)


def check_table_size(counts: list[int], columns: list[Column]) -> None:
    """Twice the limits of a table, since held-out rows come on top of the training rows."""
    within("parts", len(counts), MAX_PARTS)
    within("rows", sum(counts), 2 * MAX_ROWS)
    within("columns", len(columns), MAX_COLUMNS)
    widths = (len(column.values) if column.kind == "text" and column.values else 1 for column in columns)
    within("cells", sum(counts) * sum(widths), 2 * MAX_CELLS)
    within("unpacked", sum(len(column.name) * len(column.values) for column in columns), MAX_UNPACKED_BYTES)


def check_text_size(texts: list[str], codes: Indices, spent: int) -> int:
    """A text is stored once, but takes its room in every row that has it."""
    spent += int(np.array([*map(len, texts), 0])[codes].sum())
    within("unpacked", spent, MAX_UNPACKED_BYTES)
    return spent


def write_rows(problem: Problem, arrays: Arrays) -> dict[str, Any]:
    counts = [len(rows.X) for rows in problem.row_sets]
    check_table_size(counts, list(problem.encoding.columns))
    columns, spent = [], 0
    for position, column in enumerate(problem.encoding.columns):
        cells = [rows.table[column.name] for rows in problem.row_sets]
        entry: dict[str, Any] = {"name": column.name, "kind": column.kind}
        if column.kind in TEXTUAL:
            texts = pd.concat([as_text(part).fillna(part.astype("str")) for part in cells])  # spaces stay
            others = texts[~texts.isin(column.values)].dropna().unique().tolist()
            entry |= {"values": column.values, "others": others}
            if column.kind == "category":
                given = [getattr(part.dtype, "categories", part) for part in cells]
                entry["whole_numbers"] = all(map(pd.api.types.is_integer_dtype, given))
            stored = pd.Index([*column.values, *others]).get_indexer(texts).astype(CODES)
            spent = check_text_size([*column.values, *others], stored, spent)
        else:
            stored = joined_numbers(column.name, cells)
        columns.append(entry)
        arrays[f"columns/{position}"] = stored
    arrays["row_numbers"] = np.concatenate([rows.numbers for rows in problem.row_sets], dtype="<i8")
    if problem.train.weights is not None:
        arrays["weights"] = problem.train.weights.astype(np.float64)
    return {
        "rows": counts,
        "columns": columns,
        "target": write_labels(problem, arrays),
        "weighted": "weights" in arrays,
        "numbered": True,
        "missing": problem.encoding.missing,
        "derived": [each._asdict() for each in problem.encoding.derived],
    }


def joined_numbers(name: str, parts: list[pd.Series]) -> Floats:
    """Whole numbers stay whole. pandas' own kinds of number become float64, with NaN for a blank."""
    dtype = parts[0].dtype
    if isinstance(dtype, np.dtype) and dtype in NUMBERS and all(part.dtype == dtype for part in parts):
        return np.concatenate(parts)
    return np.concatenate([as_numbers(name, part) for part in parts])


def write_labels(problem: Problem, arrays: Arrays) -> dict[str, Any]:
    target, labels = problem.target, [rows.labels for rows in problem.row_sets]
    if target.classes is None:
        arrays["labels"] = joined_numbers(target.name, labels)
        return {"name": target.name, "classes": None, "ordered": False}
    classes = pd.Index(target.classes, dtype=object)
    arrays["labels"] = np.concatenate([classes.get_indexer(y.astype(object)) for y in labels], dtype=CODES)
    ordered = bool(getattr(labels[0].dtype, "ordered", False))
    return {
        "name": target.name,
        "classes": [json_value(label) for label in target.classes],
        "ordered": ordered,
    }


def read_counts(description: dict[str, Any]) -> list[int]:
    with reading("rows"):
        counts = list(description["rows"])
        least = 0 if description.get("labelled") is False else 1
        require(counts and all(type(count) is int and count >= least for count in counts), "rows")
        return counts


def read_target(description: dict[str, Any], task: str) -> Target:
    with reading("target"):
        name, classes = description["target"]["name"], description["target"]["classes"]
        require(isinstance(name, str) and (classes is None) == (task == "regression"), "target")
        if classes is None:
            return Target(name, task, None)
        require(isinstance(classes, list) and all(json_value(label) == label for label in classes), "target")
        require(len(set(classes)) == len(classes) >= 2 and (task != "binary" or len(classes) == 2), "target")
        within("classes", len(classes), MAX_COLUMNS)
        return Target(name, task, tuple(classes))


def read_encoding(description: dict[str, Any], counts: list[int]) -> Encoding:
    with reading("columns"):
        columns = [
            Column(entry["name"], entry["kind"], tuple(entry["values"]) if entry["kind"] in TEXTUAL else ())
            for entry in description["columns"]
        ]
        for column in columns:
            require(column.kind in ("number", "boolean", *TEXTUAL), "columns")
            require(all(isinstance(text, str) for text in (column.name, *column.values)), "columns")
        check_table_size(counts, columns)
        derived = tuple(DerivedColumn(**entry) for entry in description.get("derived", ()))
        require(all(isinstance(text, str | None) for each in derived for text in each[:3]), "columns")
        encoding = Encoding(
            tuple(columns),
            missing_mark(description.get("missing")),
            derived,
            description.get("float64") is True,
        )
        for names in ([column.name for column in columns], [feature.name for feature in encoding.features]):
            require(len(set(names)) == len(names) > 0, "columns")
        return encoding


def read_rows(
    archive: Archive, description: dict[str, Any], counts: list[int], encoding: Encoding, target: Target
) -> tuple[Rows, ...]:
    with reading("columns"):
        table = read_cells(archive, description["columns"], sum(counts))
    if description.get("labelled") is False:
        require(len(counts) == 1, "rows")
        with reading("columns"):
            X = frozen(encoding.encode(table))
        return (Rows.unlabelled(table, X, read_row_numbers(archive, description, counts), target),)
    with reading("labels.npy"):
        labels = read_labels(archive, target, description["target"]["ordered"], sum(counts))
    with reading("weights.npy"):
        stored = archive.array("weights", ("<f8",), counts[0]) if description["weighted"] else None
        weights = as_weights(stored, counts[0])
    numbers, parts = read_row_numbers(archive, description, counts), []
    for start, end in pairwise(accumulate(counts, initial=0)):
        frame, y = (whole.iloc[start:end].reset_index(drop=True) for whole in (table, labels))
        with reading("columns"):
            encoded = frozen(encoding.encode(frame)), frozen(target.encode(y))
        parts.append(Rows(frame, y, *encoded, numbers[start:end], None if start else weights))
    return tuple(parts)


def read_row_numbers(archive: Archive, description: dict[str, Any], counts: list[int]) -> Indices:
    """The first release did not store them. Its rows are numbered through, in the order of the file."""
    if not description.get("numbered"):
        return frozen(np.arange(1, sum(counts) + 1))
    numbers = archive.array("row_numbers", ("<i8",), sum(counts))
    parts = np.split(numbers, np.cumsum(counts[:-1], dtype=int))
    require((numbers > 0).all() and all(pd.Index(part).is_unique for part in parts), "row_numbers.npy")
    return numbers


def read_cells(archive: Archive, columns: list[dict[str, Any]], count: int) -> pd.DataFrame:
    cells, spent = {}, 0
    for position, column in enumerate(columns):
        name = f"columns/{position}"
        stored = archive.array(name, (CODES,) if column["kind"] in TEXTUAL else NUMBERS, count)
        with reading(f"{name}.npy"):
            if column["kind"] in TEXTUAL:
                texts = [*column["values"], *column["others"]]
                spent = check_text_size(texts, stored, spent)
                cells[column["name"]] = pd.array(texts, dtype="str").take(stored, allow_fill=True)
                if column["kind"] == "category":
                    cells[column["name"]] = in_order_of_codes(cells[column["name"]], column)
            elif column["kind"] == "boolean" and np.isin(stored[~np.isnan(stored)], (0, 1)).all():
                cells[column["name"]] = stored if stored.dtype == bool else pd.array(stored, dtype="boolean")
            else:
                cells[column["name"]] = stored
    return pd.DataFrame(cells)


def in_order_of_codes(texts: Any, column: dict[str, Any]) -> pd.Categorical:
    """So that a new fit on the opened rows gives each category the same code."""
    cells = pd.Categorical(texts, [*column["values"], *column["others"]])
    return cells.rename_categories(int) if column.get("whole_numbers") else cells


def read_labels(archive: Archive, target: Target, ordered: bool, count: int) -> pd.Series:
    if target.classes is None:
        numbers = archive.array("labels", NUMBERS, count)
        require((np.abs(numbers) <= 1e38).all(), "labels.npy")
        return pd.Series(numbers, name=target.name)
    codes = archive.array("labels", (CODES,), count)
    require(codes.min() >= 0, "labels.npy")
    check_text_size([str(label) for label in target.classes], codes, 0)
    labels = pd.Series(pd.Categorical.from_codes(codes, list(target.classes), ordered=True), name=target.name)
    return labels if ordered else labels.astype(labels.cat.categories.dtype)
