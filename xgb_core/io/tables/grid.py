"""A grid is a file's cells as trimmed text, indexed by line number, with the empty rows left out.

An empty cell is "". A cell past the end of a short row is NaN.
"""

from collections.abc import Iterable

import pandas as pd

from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_size

Row = tuple[int, list[str]]  # a line number and its cells

SPARE_ROWS = 50  # titles, names and totals, which do not count against the limits
CELLS_PER_BLOCK = 200_000


def check_grid_size(rows: int, columns: int) -> None:
    """`check_size` for a grid, which also holds the target and some rows that are not data."""
    if (
        rows > MAX_ROWS + SPARE_ROWS
        or columns > MAX_COLUMNS
        or (rows - SPARE_ROWS) * (columns - 1) > MAX_CELLS
    ):
        check_size(rows, columns)


def build_grid(rows: Iterable[Row], name: str) -> pd.DataFrame:
    # Python's strings take ten times the room of pandas', so only one block of them exists at a time.
    blocks: list[pd.DataFrame] = []
    block: dict[int, list[str]] = {}
    width = 0
    for count, (line, cells) in enumerate(rows, 1):
        block[line] = cells
        width = max(width, len(cells))
        check_grid_size(count, width)
        if len(block) * width >= max(CELLS_PER_BLOCK, 1000 * width):
            blocks.append(_as_frame(block))
            block = {}
    if block:
        blocks.append(_as_frame(block))
    if not blocks:
        raise InputError("table_empty", name=name)
    return pd.concat(blocks).astype("str").apply(lambda column: column.str.strip())


def _as_frame(block: dict[int, list[str]]) -> pd.DataFrame:
    width = max(map(len, block.values()))
    rows = [[*cells, *[None] * (width - len(cells))] for cells in block.values()]
    return pd.DataFrame(rows, index=list(block), dtype="str")
