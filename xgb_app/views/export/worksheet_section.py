"""The Export page's section on worksheets."""

from functools import partial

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
    make = partial(worksheet_html, kind, seed, language=visitor().language, students=students)
    with st.container(horizontal=True):
        # Students see the sheet's name, and the seed would give them the answers.
        for part, name in (("sheet", f"worksheet-{kind}.html"), ("key", f"worksheet-{kind}-{seed}-key.html")):
            label = message(f"worksheet.section.{part}", students=students)
            download(label, partial(make, key=part == "key"), name, f"worksheet_{part}", "text/html")
