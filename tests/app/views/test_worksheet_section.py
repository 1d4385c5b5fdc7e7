"""The Export page's worksheets. tests/browser/test_lessons_in_browser.py downloads and prints them."""

from unittest import mock

import pytest
import streamlit as st

from xgb_course.worksheets import worksheet_html


@pytest.mark.parametrize(
    ("kind", "language"), [("regression", "en"), ("classification", "zh"), ("adaboost", "en")]
)
def test_the_downloads_follow_the_choices(open_page, sound, kind, language):
    app = open_page("export", language)
    app.selectbox(key="export.worksheet_kind").set_value(kind)
    app.number_input(key="export.worksheet_seed").set_value(271828)
    app.number_input(key="export.worksheet_students").set_value(2)
    with mock.patch.object(st, "download_button", wraps=st.download_button) as offered:
        sound(app.run())
    buttons = {call.args[4]: call.args for call in offered.call_args_list}
    for part in ("sheet", "key"):
        _, make, name, *_ = buttons[f"download_worksheet_{part}"]
        assert make() == worksheet_html(kind, 271828, language=language, key=part == "key", students=2)
        assert ("271828" in name) == (part == "key")
