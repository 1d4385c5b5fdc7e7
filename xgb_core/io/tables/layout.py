"""Cut the table out of a grid: name its columns, and leave out titles, units, totals and notes."""

import math
import re

import pandas as pd

from xgb_core.io.tables.grid import check_grid_size
from xgb_core.io.tables.header import Top
from xgb_core.io.tables.read_options import NO_HEADER
from xgb_core.io.tables.written_numbers import find_numerals, split_unit
from xgb_core.support.errors import InputError, Notice

TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|合计|总计|总和|合計|總計)[:：]?", re.IGNORECASE)
MAX_NOTES = 5
MAX_SIDEWAYS_LINES = 10


def lies_sideways(grid: pd.DataFrame) -> bool:
    """A few long lines, each a name and then numbers. The last may hold classes instead."""
    if not 2 <= len(grid) <= min(MAX_SIDEWAYS_LINES, grid.shape[1] - 2):
        return False
    is_number = grid.fillna("").map(lambda cell: split_unit(cell) is not None).to_numpy()
    return bool(grid[0].is_unique and not is_number[:, 0].any() and is_number[:-1, 1:].all())


def upright(grid: pd.DataFrame) -> pd.DataFrame:
    check_grid_size(grid.shape[1], len(grid))
    return pd.DataFrame(grid.to_numpy().T, index=range(1, grid.shape[1] + 1), dtype="str")


def cut_table(
    grid: pd.DataFrame, top: Top, header: int, is_positional: bool, name: str, notices: list[Notice]
) -> pd.DataFrame:
    """The data's cells under their names; a column without one is called "".

    `is_positional` says that only a cell's position among runs of spaces tells its column.
    """
    if header != NO_HEADER and header not in grid.index:
        raise InputError("table_no_such_line", line=header)
    first = header or _first_below_titles(top)
    if first > grid.index[0]:
        notices.append(Notice("table_titles", line=first))
    body = grid.loc[first + 1 if header else first :]
    if header and len(body) > 1 and body.index[0] in top.rows and top.is_units(body.index[0]):
        notices.append(Notice("table_units_row", line=int(body.index[0])))
        body = body.iloc[1:]
    body = _without_footer(body, top, notices)
    if body.empty:
        raise InputError("table_no_rows", name=name)

    names = grid.loc[header].dropna().tolist() if header else [""] * top.length
    lengths = body.notna().sum(axis=1)
    if len(names) > 1 and (lengths == len(names) + 1).all() and body[0].is_unique and body[len(names)].any():
        names = ["", *names]  # R writes no name above its row labels
    _check_lengths(body, lengths, names, is_positional, notices)

    body = body.iloc[:, : len(names)].fillna("")
    names = ["" if _is_debris(name) else " ".join(name.splitlines()) for name in names]
    kept = [at for at, name in enumerate(names) if name or not body[at].str.fullmatch("[,;]*").all()]
    return body[kept].set_axis([names[at] for at in kept], axis=1)


def _is_debris(name: str) -> bool:
    return not name.strip(",;") or name == "Unnamed: 0"


def _first_below_titles(top: Top) -> int:
    def is_title(line: int) -> bool:
        numbers, words = top.numbers_and_words(line)
        return not top.is_broad(line) and not numbers and (words > 0 or top.lengths[line] < top.length)

    return next((line for line in top.rows if not is_title(line)), min(top.rows))


def _without_footer(body: pd.DataFrame, top: Top, notices: list[Notice]) -> pd.DataFrame:
    for _ in range(MAX_NOTES):
        if len(body) < 3 or not (_ends_in_note(body, top) or _ends_in_total(body)):
            break
        text = " ".join(body.iloc[-1].dropna()).strip()
        notices.append(Notice("table_footer", line=int(body.index[-1]), text=text[:60]))
        body = body.iloc[:-1]
    return body


def _ends_in_note(body: pd.DataFrame, top: Top) -> bool:
    """One cell of words, such as "Source: …", under a table of several columns."""
    cells = body.iloc[-1].fillna("").tolist()
    if len(top.used) < 2 or any(cells[top.used[1] :]):
        return False
    filled = [cell for cell in cells if cell]
    return len(filled) == 1 and bool(re.search(r"[^\W\d].*[ :：]", filled[0]))


def _ends_in_total(body: pd.DataFrame) -> bool:
    if not any(TOTAL.fullmatch(cell) for cell in body.iloc[-1].dropna()):
        return False
    for _, cells in body.items():
        numerals = find_numerals(cells.dropna())
        if numerals and numerals.decimals and body.index[-1] in numerals.digits.index:
            values = numerals.values(numerals.decimals[0])
            if math.isclose(values.iloc[:-1].sum(), values.iloc[-1], rel_tol=0.01):
                return True
    return False


def _check_lengths(
    body: pd.DataFrame, lengths: pd.Series, names: list[str], is_positional: bool, notices: list[Notice]
) -> None:
    is_long = (body.iloc[:, len(names) :].fillna("") != "").any(axis=1)
    is_short = lengths < max((at + 1 for at, name in enumerate(names) if name), default=len(names))
    is_wrong = is_long | is_short if is_positional else is_long
    if is_wrong.any():
        line = int(is_wrong.idxmax())
        raise InputError("table_ragged", line=line, cells=int(lengths[line]), expected=len(names))
    if is_short.any():
        notices.append(Notice("table_short_rows", count=int(is_short.sum()), line=int(is_short.idxmax())))
