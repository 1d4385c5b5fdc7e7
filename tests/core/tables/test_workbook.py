import datetime
import io
import zipfile

import openpyxl
import pytest

from xgb_core import InputError, read_table
from xgb_core.io.tables import workbook
from xgb_core.io.tables.reader import read_bytes
from xgb_core.support.limits import MAX_ROWS


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


BOOK = xlsx(
    notes=[["Read me"]],
    data=[
        ["A title"],
        [],
        [None, "a", "b", "day"],
        [None, 1.234, "0,5", datetime.date(2024, 1, 31)],
        [None, 2, 3],
    ],
    more=[["c", "d"], [1, True]],
)


def test_the_first_sheet_with_a_table_is_read_and_stored_numbers_stay_as_they_are():
    reading = read_bytes(BOOK, "b.xlsx")
    assert (reading.sheets, reading.options.sheet, reading.options.header_line) == (
        ("notes", "data", "more"),
        "data",
        3,
    )
    assert reading.frame.fillna("").to_dict("list") == {
        "a": [1.234, 2],
        "b": [0.5, 3],
        "day": ["2024-01-31", ""],
    }
    assert [notice.code for notice in reading.notices] == ["table_sheet", "table_titles"]


def test_a_sheet_is_chosen_by_name_or_position():
    for sheet in ("more", 2):
        assert read_table(io.BytesIO(BOOK), sheet=sheet).to_dict("list") == {"c": [1], "d": [True]}
    with pytest.raises(InputError, match="notes, data, more"):
        read_table(io.BytesIO(BOOK), sheet="Sheet1")


def test_formulas_that_were_never_calculated_are_reported():
    reading = read_bytes(xlsx(data=[["a", "b"], [1, "=A2*2"], [2, 4]]), "b.xlsx")
    assert [notice.code for notice in reading.notices] == ["table_formulas"]


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        read_bytes(BOOK, "b.xlsx")


def test_a_sheet_past_the_limits_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(workbook, "_rows", None)
    rows = b"<row><c><v>1</v></c></row>" * (MAX_ROWS + 100)
    with zipfile.ZipFile(io.BytesIO(BOOK)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(
                name,
                source.read(name).replace(b"</sheetData>", rows + b"</sheetData>")
                if "sheet3" in name
                else source.read(name),
            )
    with pytest.raises(InputError, match="500,000 rows"):
        read_table(io.BytesIO(file.getvalue()), sheet="more")
