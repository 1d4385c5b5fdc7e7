"""A user's file to a table: bytes → grid of cells → header and body → typed columns."""

import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from xgb_core.io.tables.arff import is_arff, read_arff
from xgb_core.io.tables.delimited import decode_lines, detect_encoding, detect_separator, split_cells
from xgb_core.io.tables.header import Top, find_header
from xgb_core.io.tables.layout import cut_table, lies_sideways, upright
from xgb_core.io.tables.libsvm import is_libsvm, read_libsvm
from xgb_core.io.tables.parquet import read_parquet
from xgb_core.io.tables.read_options import NO_HEADER, USUAL_MARKS, Options
from xgb_core.io.tables.typed_columns import checked_columns, read_columns
from xgb_core.io.tables.workbook import read_sheet
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_FILE_BYTES, check_size
from xgb_core.support.user_files import read_capped

BINARY_FORMATS = {"xlsx": b"PK\x03\x04", "parquet": b"PAR1\x15"}
# Files that people take for tables, by how they begin.
OTHER_KINDS = {
    "xls / doc": rb"\xd0\xcf\x11\xe0",
    "PDF": rb"%PDF-",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "gzip": rb"\x1f\x8b",
    "JSON": rb'\s*(?:\{\s*"|\[\s*[\[{])',
    "HTML / XML": rb"(?i)\s*<(?:!doctype|html|\?xml|table)",
}


@dataclass(frozen=True, eq=False)
class Reading:
    frame: pd.DataFrame
    format: str  # "text", "xlsx", "libsvm", "arff" or "parquet"
    options: Options  # as used: passing them back gives the same frame
    sheets: tuple[str, ...]
    notices: tuple[Notice, ...]


def read_table(
    path_or_file: str | os.PathLike[str] | IO[Any],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    missing: str | float | Iterable[str | float] | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    keep_rows: bool = False,
) -> pd.DataFrame:
    """Read CSV, TSV, space-separated text, xlsx, LIBSVM, ARFF or Parquet. A `Notice` says what it assumes.

    Each keyword overrides what would be detected. `separator=" "` stands for any run of spaces and tabs.
    `header` is the line of the names counted from 0, or False if there are none. `missing` lists the
    marks for a missing cell. `sheet` is a name or a position. `decimal` settles numbers such as 1,234.
    `keep_rows` keeps the rows that would be taken for units, a summary or a note.
    """
    if missing is not None:
        marks = [missing] if isinstance(missing, str) or not isinstance(missing, Iterable) else missing
        missing = tuple(str(mark) for mark in marks)
    options = Options(encoding, separator, _header_line(header), missing, sheet, decimal, keep_rows=keep_rows)
    reading = read_file(path_or_file, options)
    for notice in reading.notices:
        warnings.warn(notice, stacklevel=2)
    return reading.frame


def _header_line(header: int | bool | None) -> int | None:
    if header is None or isinstance(header, bool):
        return {None: None, False: NO_HEADER, True: 1}[header]
    if not isinstance(header, int) or header < 0:
        raise InputError("table_option.header")
    return header + 1


def read_file(source: str | os.PathLike[str] | IO[Any], options: Options | None = None) -> Reading:
    if isinstance(source, str | os.PathLike):
        if not os.path.exists(os.path.expanduser(source)):  # noqa: PTH110, PTH111 (these never raise)
            raise InputError("table_not_found", name=str(source)[:300])
        data = read_capped(source, MAX_FILE_BYTES, "table_cannot_open")
        return read_bytes(data, Path(source).name, options)
    if not hasattr(source, "read"):
        raise InputError("table_not_a_file", kind=type(source).__name__)
    name = Path(str(getattr(source, "name", type(source).__name__))).name
    try:
        content = source.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError as error:
        raise InputError("table_wrong_encoding", name=name, encoding=error.encoding) from None
    return (
        read_pasted(content, name, options)
        if isinstance(content, str)
        else read_bytes(content, name, options)
    )


def read_pasted(text: str, name: str, options: Options | None = None) -> Reading:
    """Cells that are text already. `name` is what messages call them."""
    return read_bytes(text.encode("utf-8", "replace"), name, replace(options or Options(), encoding="utf-8"))


def read_bytes(data: bytes, name: str, options: Options | None = None) -> Reading:
    """The content decides the format; `name` is only for messages."""
    options = options or Options()
    notices: list[Notice] = []
    _refuse_other_files(data, name)
    if binary_format(data) == "xlsx":
        grid, sheet, sheets = read_sheet(data, name, options.sheet, notices)
        options = replace(options, encoding=None, separator=None, sheet=sheet)
        frame, options = _read_grid(grid.fillna(""), name, options, notices)
        return Reading(frame, "xlsx", options, sheets, tuple(notices))
    if binary_format(data) == "parquet":
        frame = checked_columns(read_parquet(data, name, notices), name, options.missing or (), notices)
        return Reading(frame, "parquet", Options(missing=options.missing or ()), (), tuple(notices))

    encoding = options.encoding or detect_encoding(data, name)
    if options.encoding is None and not encoding.startswith("utf"):
        notices.append(Notice("table_encoding", encoding=encoding))
    lines = decode_lines(data, encoding, name)
    if is_arff(lines):
        frame = checked_columns(read_arff(lines, name), name, options.missing or (), notices)
        return Reading(frame, "arff", Options(encoding, missing=options.missing or ()), (), tuple(notices))
    if options.separator is None and is_libsvm(lines):
        return Reading(read_libsvm(lines, name), "libsvm", Options(encoding), (), tuple(notices))
    separator = options.separator or detect_separator(lines)
    grid = split_cells(lines, separator, name, notices)
    options = replace(options, encoding=encoding, separator=separator, sheet=None)
    frame, options = _read_grid(grid, name, options, notices)
    return Reading(frame, "text", options, (), tuple(notices))


def read_cells(data: bytes, name: str) -> tuple[pd.DataFrame, str | None]:
    """A workbook's or a text's grid, and the separator. Nothing is taken for a number, so 007 stays 007."""
    _refuse_other_files(data, name)
    if binary_format(data) == "xlsx":
        return read_sheet(data, name, None, [])[0].fillna(""), None
    lines = decode_lines(data, detect_encoding(data, name), name)
    separator = detect_separator(lines)
    return split_cells(lines, separator, name, []).fillna(""), separator


def binary_format(data: bytes) -> str | None:
    return next((name for name, start in BINARY_FORMATS.items() if data.startswith(start)), None)


def _refuse_other_files(data: bytes, name: str) -> None:
    if not data:
        raise InputError("table_empty", name=name)
    if len(data) > MAX_FILE_BYTES:
        raise InputError("table_too_large", name=name, limit=MAX_FILE_BYTES // 2**20)
    for kind, start in OTHER_KINDS.items():
        if re.match(start, data[:10_000]):
            raise InputError("table_other_kind", name=name, kind=kind)


def _read_grid(
    grid: pd.DataFrame, name: str, options: Options, notices: list[Notice]
) -> tuple[pd.DataFrame, Options]:
    marks = USUAL_MARKS if options.missing is None else options.missing
    if options.sideways is None and lies_sideways(grid):
        notices.append(Notice("table_sideways"))
        options = replace(options, sideways=True)
    if options.sideways:
        grid = upright(grid)
    top = Top(grid, marks)
    header = find_header(top, notices) if options.header_line is None else options.header_line
    cells = cut_table(grid, top, header, options, name, notices)
    if cells.empty:
        raise InputError("table_empty", name=name)
    check_size(len(cells), cells.shape[1] - 1)
    frame, decimal = read_columns(cells, options, notices)
    frame = frame.reset_index(drop=True)
    if _starts_with_row_labels(list(cells.columns), frame):
        notices.append(Notice("table_row_labels"))
        frame = frame.set_index(frame.columns[0]).rename_axis(None)
    if frame.shape[1] == 1:
        notices.append(Notice("table_one_column"))
    return frame, replace(
        options, header_line=header, missing=marks, decimal=decimal, sideways=bool(options.sideways)
    )


def _starts_with_row_labels(names: list[str], frame: pd.DataFrame) -> bool:
    """pandas and R save their row labels as a first column with no name."""
    first = frame.iloc[:, 0]
    return len(names) > 2 and not names[0] and all(names[1:]) and first.is_unique and first.dtype != float
