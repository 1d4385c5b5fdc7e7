"""The prediction: asking for it, marking it, and explaining the answer."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.state.lesson_progress import Progress
from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.notices import escaped
from xgb_course.lessons.configured_picture import option_name
from xgb_course.lessons.lesson import Lesson
from xgb_course.lessons.picture import ControlValue, Pick

MOST_CHARACTERS = 40


def prediction(lesson: Lesson, progress: Progress) -> None:
    with st.container(key="prediction", border=True, gap="xsmall"):
        st.markdown(f"**{message('lesson.predict')}** {lesson.prediction.ask}")
        if progress.revealed:
            verdict(lesson, progress)
            st.markdown(lesson.prediction.explanation)
            st.button(
                message("lesson.again"),
                key="again",
                type="tertiary",
                icon=":material/replay:",
                on_click=partial(visitor().lessons.start_again, progress.name),
            )
        else:
            answer_field(lesson, progress)
            if progress.marking:
                st.warning(progress.marking.worded(words()))
            st.button(
                message("lesson.show"),
                key="show",
                type="tertiary",
                icon=":material/visibility:",
                on_click=reveal,
                args=[lesson, progress],
            )


def answer_field(lesson: Lesson, progress: Progress) -> None:
    answer = lesson.prediction.answer

    if isinstance(answer, Pick):
        with st.container(horizontal=True, gap="xsmall"):
            for choice in answer.among:
                st.button(
                    option_name(choice, words()),
                    key=f"choose_{choice}",
                    on_click=attempt,
                    args=[lesson, progress, choice],
                )
    elif isinstance(answer, ControlValue):
        marked = progress.position(lesson.pictures[0])[answer.control]
        st.button(
            message("lesson.mark", value=marked),
            key="check",
            type="primary",
            on_click=attempt,
            args=[lesson, progress, marked],
        )
    else:
        key = f"answer_{progress.name}"
        with st.form(f"form_{progress.name}", border=False), st.container(horizontal=True):
            st.text_input(
                message("lesson.answer"),
                key=key,
                max_chars=MOST_CHARACTERS,
                placeholder=message("lesson.placeholder"),
                label_visibility="collapsed",
                autocomplete="off",
            )
            st.form_submit_button(
                message("lesson.check"),
                key="check",
                type="primary",
                on_click=lambda: attempt(lesson, progress, widget_value(key)),
            )


def attempt(lesson: Lesson, progress: Progress, given: Any) -> None:
    marking = lesson.prediction.mark(given)
    if marking.tried:
        reveal(lesson, progress)
    progress.given, progress.marking = str(given), marking


def reveal(lesson: Lesson, progress: Progress) -> None:
    """The picture goes back to what was asked about, but a mark stays to be seen beside the answer."""
    progress.revealed, progress.marking = True, None
    if not isinstance(lesson.prediction.answer, ControlValue):
        progress.positions.clear()


def verdict(lesson: Lesson, progress: Progress) -> None:
    if marking := progress.marking:
        given = (
            option_name(progress.given, words())
            if isinstance(lesson.prediction.answer, Pick)
            else progress.given
        )
        text = escaped(message("lesson.verdict", given=given, verdict=marking.worded(words())))
        if marking.right:
            st.success(text, icon=":material/check_circle:")
        else:
            st.warning(text, icon=":material/cancel:")
