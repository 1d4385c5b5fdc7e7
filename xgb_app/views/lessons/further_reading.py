"""What stands below the picture: the derivation, the closer look and the common mistakes."""

import streamlit as st

from xgb_app.state.lesson_progress import Progress
from xgb_app.state.visitor import words
from xgb_app.widgets.components import picture
from xgb_course.lessons.lesson import Lesson, derivation_table


def derivation(lesson: Lesson, progress: Progress) -> None:
    say, total = words(), len(lesson.derivation)
    if not total:
        return
    shown = min(progress.lines, total)
    st.markdown(f"#### {say('lesson.derivation')}", anchors=False)
    headings = [say(f"lesson.line_{name}") for name in ("says", "formula", "numbers")]
    picture(derivation_table(lesson.derivation[:shown], headings, not progress.revealed), "derivation")
    with st.container(horizontal=True, vertical_alignment="center"):
        for key, lines in (("next_line", shown + 1), ("line_back", shown - 1), ("all_lines", total)):
            st.button(
                say(f"lesson.{key}"),
                key=key,
                type="primary" if key == "next_line" else "secondary",
                disabled=lines == shown or not 1 <= lines <= total,
                on_click=setattr,
                args=[progress, "lines", lines],
            )
        st.caption(say("lesson.line_count", shown=shown, total=total))


def afterthoughts(lesson: Lesson) -> None:
    say = words()
    more, mistakes = st.columns(2, gap="large")
    if lesson.more:
        more.markdown(f"#### {say('lesson.more')}\n\n{lesson.more}", anchors=False)
    if lesson.mistakes:
        mistakes.markdown(f"#### {say('lesson.mistakes')}", anchors=False)
    for belief, fact in lesson.mistakes:
        mistakes.container(border=True).markdown(f"✗ **{belief}**  \n✓ {fact}")
