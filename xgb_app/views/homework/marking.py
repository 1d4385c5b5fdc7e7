"""Marking what a class handed in. Files may come in several batches, as late ones do."""

from functools import partial

import pandas as pd
import streamlit as st

from xgb_app.state.visitor import message, notify, visitor, words
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.buttons import button, download
from xgb_app.widgets.choosers import toolbar
from xgb_app.widgets.notices import escaped
from xgb_core import InputError
from xgb_core.io.tables.csv_writer import csv_bytes
from xgb_course.homework.collecting import MarkedClass, mark_class, read_files
from xgb_course.homework.feedback import class_report, feedback_zip
from xgb_course.homework.gradebook import gradebook, set_aside_table, slips_table, summary, xlsx_bytes
from xgb_course.homework.handed_in import check_count


def collect_files() -> None:
    homework = visitor().homework
    st.subheader(message("homework.mark.title"), anchor=False)
    st.caption(message("homework.mark.about"))
    key, label = f"handed_in_{homework.uploads}", message("homework.mark.files")
    st.file_uploader(label, key=key, accept_multiple_files=True, on_change=partial(receive, key))
    if marks := homework.marks:
        first, *others = map(escaped, summary(marks, words()))
        st.markdown("  \n".join([f"**{first}**", *others]))
        with toolbar("center"):
            if marks.marked:
                downloads(marks)
            button("homework.mark.forget", forget, type="tertiary", key="forget_marks")


def receive(key: str) -> None:
    homework = visitor().homework
    if files := widget_value(key):
        homework.uploads += 1
        try:
            with st.spinner(message("data.reading")):
                found = homework.handed_in + read_files((file.name, file.getvalue()) for file in files)
                check_count(len(found))
                homework.handed_in, homework.marks = found, mark_class(found)
        except InputError as error:
            notify(error)


def forget() -> None:
    visitor().homework.handed_in, visitor().homework.marks = [], None


def downloads(marks: MarkedClass) -> None:
    make_gradebook = partial(gradebook, marks, words())
    download(
        message("homework.download.gradebook"),
        lambda: xlsx_bytes(make_gradebook()),
        "marks.xlsx",
        "xlsx",
        type="primary",
    )
    download(message("homework.download.csv"), lambda: csv_bytes(make_gradebook()), "marks.csv", "csv")
    download(
        message("homework.download.feedback"), partial(feedback_zip, marks), "marks-feedback.zip", "feedback"
    )
    download(
        message("homework.download.report"),
        partial(class_report, marks, words()),
        "marks-report.html",
        "report",
    )


def show_marks() -> None:
    if not (marks := visitor().homework.marks):
        return
    listing("homework.marks.set_aside_title", set_aside_table(marks, words()))
    if marks.marked:
        listing("homework.marks.slips", slips_table(marks, words()))
        st.subheader(message("homework.mark.gradebook"), anchor=False)
        wide = {message("homework.column.note"): st.column_config.Column(width="large")}
        st.dataframe(gradebook(marks, words()), hide_index=True, placeholder="", column_config=wide)


def listing(title: str, frame: pd.DataFrame) -> None:
    if len(frame):
        st.subheader(message(title), anchor=False)
        st.table(
            frame.map(escaped),
            hide_index=True,
            border="horizontal",
            height=360 if len(frame) > 10 else "content",
        )
