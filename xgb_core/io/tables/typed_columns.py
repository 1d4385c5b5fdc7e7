"""Turn a table's cells into columns of numbers, of true and false, or of text."""

import unicodedata

import numpy as np
import pandas as pd

from xgb_core.io.tables.csv_writer import unguarded
from xgb_core.io.tables.read_options import USUAL_MARKS, Options
from xgb_core.io.tables.written_numbers import READS_EITHER_WAY, Numerals, find_numerals
from xgb_core.support.errors import InputError, Notice, listing

MAX_COMPARED_VALUES = 1000


def whole_if_possible(values: pd.Series) -> pd.Series:
    numbers = values.to_numpy()
    is_whole = (numbers == np.round(numbers)) & (np.abs(numbers) < 2**53)
    return values.astype("int64") if is_whole.all() else values


def read_columns(cells: pd.DataFrame, options: Options, notices: list[Notice]) -> tuple[pd.DataFrame, str]:
    """The table, still indexed by line, and its decimal mark."""
    cells = cells.set_axis(_distinct_names(list(cells.columns), notices), axis=1)
    marks = ("", *(USUAL_MARKS if options.missing is None else options.missing))
    filled = {name: column[~column.isin(marks)] for name, column in cells.items()}
    found = {name: numerals for name, column in filled.items() if (numerals := find_numerals(column))}
    numeric = {name: numerals for name, numerals in found.items() if numerals.decimals}
    decimal = options.decimal or _decimal_mark(numeric, options.separator, notices)
    missing_numbers = _numbers_among(marks, decimal)

    columns = {}
    for name, column in filled.items():
        if name in numeric:
            values = _numbers(name, column, numeric[name], decimal, notices)
            columns[name] = whole_if_possible(values[~values.isin(missing_numbers)].reindex(cells.index))
            continue
        if name in found:
            strays = found[name].strays
            line, value = int(strays.index[0]), strays.iloc[0][:60]
            notices.append(Notice("table_stray_text", column=name, line=line, value=value, count=len(strays)))
        if options.missing is None and (seen := cells[name][cells[name].isin(USUAL_MARKS)]).size:
            notices.append(Notice("table_marks_in_text", column=name, marks=listing(seen.unique())))
        columns[name] = _words(name, column, cells.index, notices)
    return pd.DataFrame(columns), decimal


def checked_columns(
    frame: pd.DataFrame, name: str, marks: tuple[str, ...], notices: list[Notice]
) -> pd.DataFrame:
    """For a format that states its columns' types, so that only the user's marks for missing are applied."""
    if frame.empty:
        raise InputError("table_empty", name=name)
    names = _distinct_names([unicodedata.normalize("NFC", each).strip() for each in frame.columns], notices)
    missing_numbers = pd.to_numeric(pd.Series(marks, dtype=object), errors="coerce")
    columns = {}
    for column, (_, cells) in zip(names, frame.items(), strict=True):
        cells = cells.mask(cells.isin(missing_numbers if cells.dtype.kind in "iuf" else ("", *marks)))
        if cells.dtype.kind == "f" and (is_infinite := np.isinf(cells)).any():
            row = int(is_infinite.argmax())
            raise InputError("table_infinite_row", row=row + 1, column=column, value=cells.iloc[row])
        columns[column] = whole_if_possible(cells) if cells.dtype.kind == "f" else cells
    return pd.DataFrame(columns)


def _distinct_names(written: list[str], notices: list[Notice]) -> list[str]:
    written = unguarded(pd.Series(written, dtype="str")).tolist()
    names: dict[str, None] = {}
    reserved = set(written)
    for position, original in enumerate(written, 1):
        name = stem = original or f"x{position}"
        copy = 1
        while name in names or (name != original and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        if original and name != original:
            notices.append(Notice("table_repeated_name", column=original, renamed=name))
        names[name] = None
    return list(names)


def _decimal_mark(numeric: dict[str, Numerals], separator: str | None, notices: list[Notice]) -> str:
    """Columns that read only one way decide for the others; failing that, the separator does."""
    certain = {numerals.decimals[0] for numerals in numeric.values() if len(numerals.decimals) == 1}
    usual = "," if separator == ";" else "."
    decimal = next(iter(certain)) if len(certain) == 1 else usual
    for name, numerals in numeric.items():
        if len(numerals.decimals) == 1:
            continue
        doubtful = numerals.digits[numerals.digits.str.fullmatch(READS_EITHER_WAY.pattern)]
        # 1.234 is beyond doubt where nothing hints at decimal commas.
        if doubtful.size and ("," in doubtful.iloc[0] or decimal == "," or "," in certain):
            number = f"{numerals.values(decimal)[doubtful.index[0]]:g}"
            notices.append(Notice("table_decimal", column=name, value=doubtful.iloc[0], number=number))
    return decimal


def _numbers_among(marks: tuple[str, ...], decimal: str) -> list[float]:
    """A mark such as −200 also stands for -200.0."""
    found = [find_numerals(pd.Series([mark], dtype="str")) for mark in marks if any(map(str.isdigit, mark))]
    return [_values(numerals, decimal).iloc[0] for numerals in found if numerals and not numerals.unit]


def _values(numerals: Numerals, decimal: str) -> pd.Series:
    return numerals.values(decimal if decimal in numerals.decimals else numerals.decimals[0])


def _numbers(
    name: str, cells: pd.Series, numerals: Numerals, decimal: str, notices: list[Notice]
) -> pd.Series:
    values = _values(numerals, decimal)
    if (is_infinite := np.isinf(values)).any():
        line = int(is_infinite.idxmax())
        raise InputError("table_infinite", line=line, column=name, value=cells[line])
    if numerals.unit:
        notices.append(Notice("table_unit", column=name, unit=numerals.unit))
    if len(values) < len(cells):
        notices.append(
            Notice("table_marks_in_numbers", column=name, marks=listing(cells.drop(values.index).unique()))
        )
    return values


def _words(name: str, cells: pd.Series, lines: pd.Index, notices: list[Notice]) -> pd.Series:
    distinct = cells.unique()
    if len(distinct) <= MAX_COMPARED_VALUES:
        if {value.lower() for value in distinct} <= {"true", "false"}:
            truths = cells.str.lower() == "true"
            return truths if len(cells) == len(lines) else truths.astype("boolean").reindex(lines)
        spellings: dict[str, str] = {}
        for value in distinct:
            first = spellings.setdefault(unicodedata.normalize("NFKC", value).casefold().rstrip(".。"), value)
            if first != value:
                notices.append(Notice("table_alike", column=name, first=first[:60], second=value[:60]))
                break
    return unguarded(cells).reindex(lines)
