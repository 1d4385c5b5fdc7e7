"""The Export page's worksheets. tests/browser/test_lessons_in_browser.py downloads and prints them."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from xgb_course.worksheets import worksheet_html


@pytest.mark.parametrize(
    ("kind", "language"), [("regression", "en"), ("classification", "zh"), ("adaboost", "en")]
)
def test_the_sheets_and_their_key_follow_the_choices_and_share_their_codes(open_page, sound, kind, language):
    app = open_page("export", language)
    app.selectbox(key="export.worksheet_kind").set_value(kind)
    app.number_input(key="export.worksheet_seed").set_value(271828)
    app.number_input(key="export.worksheet_students").set_value(2)
    (file,) = (
        sound(app.button(key="download_worksheet").click().run()).session_state["visitor"].downloads.files
    )
    archive = ZipFile(BytesIO(file.content))
    assert archive.namelist() == [f"worksheet-{kind}.html", f"worksheet-{kind}-271828-key.html"]
    sheets, key = pages = [archive.read(name).decode() for name in archive.namelist()]
    assert pages == [
        worksheet_html(kind, 271828, language=language, key=each, students=2) for each in (False, True)
    ]
    first, second = re.findall(r"(?:Code|核对码) (\w{6})<", sheets)
    assert re.findall(r"(?:Code|核对码) (\w{6})<", key) == [first, first, second, second]
    assert first != second
