"""The Export page's section on worksheets."""

from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import streamlit as st

from xgb_app.state.visitor import message, visitor
from xgb_app.widgets.binding import bound_field
from xgb_app.widgets.buttons import download
from xgb_app.widgets.choosers import select, titles_from
from xgb_course.worksheets import KINDS, LARGEST_SEED, MOST_STUDENTS, worksheet_html

RANGES = {"seed": (0, LARGEST_SEED), "students": (1, MOST_STUDENTS)}


def worksheet_section() -> None:
    """Sheets have their own tables, so this needs no run. A file is made when its button is pressed."""
    st.subheader(message("worksheet.section.title"), anchor="worksheets")
    st.caption(message("worksheet.section.about"))
    export, (task, *columns) = visitor().export, st.columns(3)
    with task:
        label = message("worksheet.section.kind")
        kind = select("export.worksheet_kind", label, titles_from("worksheet.kind", KINDS), width="stretch")
    for column, (name, ends) in zip(columns, RANGES.items(), strict=True):
        label, about = message(f"worksheet.section.{name}"), message(f"worksheet.section.{name}_help")
        column.number_input(label, *ends, help=about, **bound_field(f"export.worksheet_{name}"))
    seed, students = export.worksheet_seed, export.worksheet_students
    make = partial(sheets_and_key, kind, seed, visitor().language, students)
    download(message("worksheet.section.download"), make, f"worksheet-{kind}.zip", "worksheet")


def sheets_and_key(kind: str, seed: int, language: str, students: int) -> bytes:
    # Students see the sheet's name, and the seed would give them the answers.
    names = {False: f"worksheet-{kind}.html", True: f"worksheet-{kind}-{seed}-key.html"}
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for key, name in names.items():
            archive.writestr(name, worksheet_html(kind, seed, language=language, key=key, students=students))
    return content.getvalue()
