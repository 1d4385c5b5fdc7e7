"""What stands below the picture: the derivation, the closer look and the common mistakes."""

from functools import partial

import streamlit as st

from xgb_app.state.lesson_progress import Progress
from xgb_app.state.visitor import message
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import toolbar
from xgb_app.widgets.components import picture
from xgb_course.lessons.lesson import Lesson, derivation_table


def derivation(lesson: Lesson, progress: Progress) -> None:
    total = len(lesson.derivation)
    if not total:
        return
    shown = min(progress.lines, total)
    st.markdown(f"#### {message('lesson.derivation')}", anchors=False)
    headings = [message(f"lesson.line_{name}") for name in ("says", "formula", "numbers")]
    picture(derivation_table(lesson.derivation[:shown], headings, not progress.revealed), "derivation")
    with toolbar("center"):
        for key, lines in (("next_line", shown + 1), ("line_back", shown - 1), ("all_lines", total)):
            kind, idle = (
                "primary" if key == "next_line" else "secondary",
                lines == shown or not 1 <= lines <= total,
            )
            button(f"lesson.{key}", partial(setattr, progress, "lines", lines), type=kind, disabled=idle)
        st.caption(message("lesson.line_count", shown=shown, total=total))


def more_and_mistakes(lesson: Lesson) -> None:
    more, mistakes = st.columns(2, gap="large")
    if lesson.more:
        more.markdown(f"#### {message('lesson.more')}\n\n{lesson.more}", anchors=False)
    if lesson.mistakes:
        mistakes.markdown(f"#### {message('lesson.mistakes')}", anchors=False)
    for belief, fact in lesson.mistakes:
        mistakes.container(border=True).markdown(f"✗ **{belief}**  \n✓ {fact}")
