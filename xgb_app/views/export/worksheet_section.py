"""The Export page's section on worksheets."""

from functools import partial

import streamlit as st

from xgb_app.state.visitor import words
from xgb_app.widgets.binding import one_of
from xgb_course.worksheets import KINDS, LARGEST_SEED, MOST_STUDENTS, worksheet_html


def worksheet_section() -> None:
    """Sheets have their own tables, so this needs no run. A file is made when its button is pressed."""
    say = words()
    st.subheader(say("worksheet.section.title"), anchor="worksheets")
    st.caption(say("worksheet.section.about"))
    task, number, class_size = st.columns(3)
    titles = {name: say(f"worksheet.kind.{name}") for name in KINDS}
    kind = st.session_state.get("chosen_worksheet", next(iter(KINDS)))
    keywords = one_of(
        "worksheet_kind", titles, kind, lambda new: st.session_state.update(chosen_worksheet=new)
    )
    task.selectbox(say("worksheet.section.kind"), **keywords)
    seed, students = (
        column.number_input(
            say(f"worksheet.section.{name}"),
            low,
            high,
            help=say(f"worksheet.section.{name}_help"),
            key=f"worksheet_{name}",
            persist_state="session",
        )
        for column, name, low, high in (
            (number, "seed", 0, LARGEST_SEED),
            (class_size, "students", 1, MOST_STUDENTS),
        )
    )
    with st.container(horizontal=True):
        for part in ("sheet", "key"):
            st.download_button(
                say(f"worksheet.section.{part}", students=students),
                partial(
                    worksheet_html, kind, seed, language=say.language, key=part == "key", students=students
                ),
                # Students see the sheet's name, and the seed would give them the answers.
                f"worksheet-{kind}" + f"-{seed}-key" * (part == "key") + ".html",
                "text/html",
                key=f"download_worksheet_{part}",
                on_click="ignore",
                icon=":material/download:",
            )
