"""Cut the table out of a grid: name its columns, and leave out titles, units, totals and notes."""

import math
import re

import pandas as pd

from xgb_core.io.tables.grid import check_grid_size
from xgb_core.io.tables.header import Top
from xgb_core.io.tables.read_options import NO_HEADER, SPACES, Options
from xgb_core.io.tables.written_numbers import find_numerals, split_unit
from xgb_core.support.errors import InputError, Notice

# The labels of a summary row, under pandas' name for what it holds.
SUMMARIES = {
    "sum": r"(?:grand )?totals?|sum|合计|总计|总和|合計|總計",
    "mean": r"averages?|avg\.?|mean|平均[值分数數]?|均值",
    "median": r"median|中位[数數]",
    "max": r"max|maximum|最大值|最高分",
    "min": r"min|minimum|最小值|最低分",
    "std": r"std|sd|stdev|标准差|標準差",
}
SUMMARY = re.compile(
    "|".join(f"(?P<{statistic}>{labels})" for statistic, labels in SUMMARIES.items()), re.IGNORECASE
)
MAX_NOTES = 8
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
    grid: pd.DataFrame, top: Top, header: int, options: Options, name: str, notices: list[Notice]
) -> pd.DataFrame:
    """The data's cells under their names; a column without one is called ""."""
    if header == NO_HEADER:
        first = int(grid.index[0]) if options.keep_rows else _first_below_titles(top)
        names, body = [""] * top.length, grid.loc[first:]
    elif header not in grid.index:
        raise InputError("table_no_such_line", line=header)
    elif top.is_grouping(first := header - 1) or (top.is_grouping(first := header) and not options.keep_rows):
        notices.append(Notice("table_two_headers", first=first, second=first + 1))
        names, body = top.grouped_names(first), grid.loc[first + 2 :]
    else:
        names, body = grid.loc[header].dropna().tolist(), grid.loc[header + 1 :]
    if first > grid.index[0]:
        notices.append(Notice("table_titles", line=first))
    if not options.keep_rows:
        body = _without_footer(_without_units(body, top, notices) if header else body, top, notices)
    if body.empty:
        raise InputError("table_no_rows", name=name)

    lengths = body.notna().sum(axis=1)
    if len(names) > 1 and (lengths == len(names) + 1).all() and body[0].is_unique and body[len(names)].any():
        names = ["", *names]  # R writes no name above its row labels
    _check_lengths(body, lengths, names, options.separator == SPACES, notices)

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


def _without_units(body: pd.DataFrame, top: Top, notices: list[Notice]) -> pd.DataFrame:
    if len(body) < 2 or body.index[0] not in top.rows or not top.is_units(body.index[0]):
        return body
    notices.append(Notice("table_units_row", line=int(body.index[0])))
    return body.iloc[1:]


def _without_footer(body: pd.DataFrame, top: Top, notices: list[Notice]) -> pd.DataFrame:
    summaries = [line for line, row in body.tail(MAX_NOTES).iterrows() if _statistic_named(row)]
    for _ in range(MAX_NOTES):
        if len(body) < 3 or not (_ends_in_note(body, top) or _ends_in_summary(body, summaries)):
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


def _statistic_named(row: pd.Series) -> str | None:
    labels = (SUMMARY.fullmatch(cell.rstrip(":：")) for cell in row.dropna())
    return next((label.lastgroup for label in labels if label), None)


def _ends_in_summary(body: pd.DataFrame, summaries: list[int]) -> bool:
    """Total may be a firm and Average a grade, so the label must be new and a number must bear it out."""
    last, statistic = body.iloc[-1], _statistic_named(body.iloc[-1])
    if statistic is None or (statistic in ("max", "min") and len(summaries) == 1):  # Max may be a pupil
        return False
    labels = [at for at, cell in last.dropna().items() if SUMMARY.fullmatch(cell.rstrip(":："))]
    if (body[labels[0]] == last[labels[0]]).sum() > 1:
        return False
    for _, cells in body.items():
        numerals = find_numerals(cells.dropna())
        if numerals and numerals.decimals and last.name in numerals.digits.index:
            values = numerals.values(numerals.decimals[0])
            stated, actual = values[last.name], values.drop(summaries, errors="ignore").agg(statistic)
            rounding = 0.5 / 10 ** len(f"{stated:g}".partition(".")[2])
            if math.isclose(stated, actual, rel_tol=0.01, abs_tol=rounding):
                return True
    return False


def _check_lengths(
    body: pd.DataFrame, lengths: pd.Series, names: list[str], is_positional: bool, notices: list[Notice]
) -> None:
    """`is_positional` says that only a cell's position among runs of spaces tells its column."""
    is_long = (body.iloc[:, len(names) :].fillna("") != "").any(axis=1)
    is_short = lengths < max((at + 1 for at, name in enumerate(names) if name), default=len(names))
    is_wrong = is_long | is_short if is_positional else is_long
    if is_wrong.any():
        line = int(is_wrong.idxmax())
        raise InputError("table_ragged", line=line, cells=int(lengths[line]), expected=len(names))
    if is_short.any():
        notices.append(Notice("table_short_rows", count=int(is_short.sum()), line=int(is_short.idxmax())))
