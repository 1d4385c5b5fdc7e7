"""The large things in a visitor's work: tables, files and opened runs.

Each is a part, named by the checksum of its JSON, so that it is written, sent and stored only once.
"""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xgb_app.state.deflated import deflated
from xgb_core import InputError
from xgb_core.io.saved_runs import read_run, run_bytes
from xgb_core.support.limits import MAX_STORED_BYTES
from xgb_core.trace import Trace

PLAIN_TYPES = re.compile(r"(u?int|U?Int|[fF]loat)(8|16|32|64)|bool|boolean|str|string|object")
BYTES_PER_CELL = 8  # the least that a cell counts for, so that a huge table is turned down unwritten


class Part(NamedTuple):
    name: str
    size: int  # before it is deflated
    text: str


TOO_LARGE = Part("", MAX_STORED_BYTES + 1, "")


def checksum(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def json_bytes(data: Any) -> bytes:
    return json.dumps(data, separators=(",", ":"), default=str).encode()


def part_of(data: bytes) -> Part:
    return Part(checksum(data), len(data), deflated(data, 1)) if len(data) <= MAX_STORED_BYTES else TOO_LARGE


def write_cells(cells: Any) -> dict[str, Any]:
    if cells.dtype == "category":
        kinds = {"categories": write_cells(cells.dtype.categories), "ordered": cells.dtype.ordered}
        return kinds | {"codes": pd.Categorical(cells).codes.tolist()}
    if not PLAIN_TYPES.fullmatch(str(cells.dtype)):
        cells = cells.astype("str")
    return {"type": str(cells.dtype), "cells": [None if cell is pd.NA else cell for cell in cells.tolist()]}


def read_cells(data: dict[str, Any]) -> Any:
    if "codes" in data:
        return pd.Categorical.from_codes(data["codes"], read_cells(data["categories"]), data["ordered"])
    if not PLAIN_TYPES.fullmatch(data["type"]):
        raise TypeError(data["type"])
    return pd.Index(data["cells"], dtype=data["type"], tupleize_cols=False)


def write_table(table: pd.DataFrame) -> dict[str, Any]:
    return {"rows": write_cells(table.index), "columns": [[n, write_cells(c)] for n, c in table.items()]}


def read_table(data: dict[str, Any]) -> pd.DataFrame:
    rows = read_cells(data["rows"])
    columns = {name: read_cells(cells) for name, cells in data["columns"]}
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=cells.dtype) for name, cells in columns.items()}
    ).set_axis(rows)


def write_file(content: bytes) -> str:
    return b64encode(content).decode()


class Form(NamedTuple):
    kind: type
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


FORMS = {
    "table": Form(pd.DataFrame, write_table, read_table),
    "column": Form(
        pd.Series,
        lambda column: write_table(column.to_frame(column.name)),
        lambda data: read_table(data).iloc[:, 0],
    ),
    "numbers": Form(np.ndarray, write_cells, lambda data: read_cells(data).to_numpy()),
    "file": Form(bytes, write_file, b64decode),
    "run": Form(Trace, lambda trace: write_file(run_bytes(trace)), lambda text: read_run(b64decode(text))),
}


def written_part(value: Any, form: Form) -> Part:
    if isinstance(value, Trace):
        least = sum(rows.table.size for rows in value.problem.row_sets) * BYTES_PER_CELL
    else:
        least = len(value) if isinstance(value, bytes) else value.size * BYTES_PER_CELL
    try:
        return part_of(json_bytes(form.write(value))) if least <= MAX_STORED_BYTES else TOO_LARGE
    except InputError:  # a run past the limits of a saved run
        return TOO_LARGE
