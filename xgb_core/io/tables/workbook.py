"""One sheet of an xlsx workbook as a grid of cells."""

import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from xgb_core.io.tables.grid import SPARE_ROWS, Row, build_grid, check_grid_size
from xgb_core.io.tables.written_numbers import READS_EITHER_WAY
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.limits import MAX_ROWS, MAX_UNPACKED_BYTES

LAST_EXCEL_ROW = 2**20
FORMULA_WITHOUT_VALUE = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def read_sheet(
    data: bytes, name: str, wanted: str | int | None, notices: list[Notice]
) -> tuple[pd.DataFrame, str, tuple[str, ...]]:
    """The grid, the name of its sheet, and the names of all sheets."""
    with _opened(data, name) as (archive, sheets):
        title = _choose_sheet(sheets, wanted, notices)
        _survey(archive, sheets[title], notices)
        return build_grid(_rows(sheets[title]), name), title, tuple(sheets)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """To choose from when one sheet cannot be read. A damaged workbook has none."""
    try:
        with _opened(data, "") as (_, sheets):
            return tuple(sheets)
    except InputError:
        return ()


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    import openpyxl  # slow to import, and seldom needed

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError("table_unpacks_too_large", name=name, limit=MAX_UNPACKED_BYTES // 2**20)
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            textbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            yield archive, {sheet.title: sheet for sheet in textbook.worksheets}
    except InputError:
        raise
    except Exception as error:  # a damaged workbook raises anything, from zlib, XML or openpyxl
        raise InputError("table_bad_workbook", name=name) from error


def _choose_sheet(sheets: dict[str, Any], wanted: str | int | None, notices: list[Notice]) -> str:
    titles = list(sheets)
    if wanted is None:
        title = next((title for title in titles if _holds_a_table(sheets[title])), titles[0])
        if len(titles) > 1:
            notices.append(Notice("table_sheet", sheet=title, names=", ".join(titles)))
        return title
    if isinstance(wanted, int) and 0 <= wanted < len(titles):
        return titles[wanted]
    if wanted not in titles:
        raise InputError("table_unknown_sheet", sheet=str(wanted), names=", ".join(titles))
    return str(wanted)


def _holds_a_table(sheet: Any) -> bool:
    top = sheet.iter_rows(max_row=SPARE_ROWS, max_col=100, values_only=True)
    return sheet.sheet_state == "visible" and sum(len(row) - row.count(None) > 1 for row in top) > 1


def _survey(archive: zipfile.ZipFile, sheet: Any, notices: list[Notice]) -> None:
    """Count rows and cells in the sheet's XML: parsing one that is past the limits would take minutes."""
    rows = cells = 0
    lacks_values = False
    with archive.open(sheet._worksheet_path) as xml:
        while chunk := xml.read(2**22):
            filled = chunk.count(b"</c>")
            cells += filled
            rows += min(chunk.count(b"</row>"), filled)
            check_grid_size(rows, cells // (rows + 1))
            lacks_values = lacks_values or bool(FORMULA_WITHOUT_VALUE.search(chunk))
    if lacks_values:
        notices.append(Notice("table_formulas"))


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > LAST_EXCEL_ROW:
            raise InputError("too_many_rows", limit=MAX_ROWS)
        cells = ["" if value is None else _as_text(value) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield line, cells


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # A stored 1.234 is certain, and a further 0 keeps it from being taken for 1234.
        return f"{value}0" if READS_EITHER_WAY.fullmatch(str(value)) else str(value)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return unicodedata.normalize("NFC", str(value))
