"""The prediction: asking for it, marking it, and explaining the answer."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.state.lesson_progress import Progress
from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.buttons import button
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
            button(
                "lesson.again",
                partial(visitor().lessons.start_again, progress.name),
                "replay",
                type="tertiary",
            )
        else:
            answer_field(lesson, progress)
            if progress.marking:
                st.warning(progress.marking.worded(words()))
            button("lesson.show", partial(reveal, lesson, progress), "visibility", type="tertiary")


def answer_field(lesson: Lesson, progress: Progress) -> None:
    answer, give = lesson.prediction.answer, partial(attempt, lesson, progress)
    if isinstance(answer, Pick):
        with st.container(horizontal=True, gap="xsmall"):
            for choice in answer.among:
                st.button(option_name(choice, words()), f"choose_{choice}", on_click=partial(give, choice))
    elif isinstance(answer, ControlValue):
        marked = progress.position(lesson.pictures[0])[answer.control]
        st.button(
            message("lesson.mark", value=marked), "check", on_click=partial(give, marked), type="primary"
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
            label = message("lesson.check")
            st.form_submit_button(
                label, key="check", type="primary", on_click=lambda: give(widget_value(key))
            )


def attempt(lesson: Lesson, progress: Progress, given: Any) -> None:
    marking = lesson.prediction.mark(given)
    if marking.tried:
        reveal(lesson, progress)
    progress.given, progress.marking = str(given), marking


def reveal(lesson: Lesson, progress: Progress) -> None:
    """The picture goes back to what was asked about, unless its control holds the visitor's answer."""
    progress.revealed, progress.marking = True, None
    if not isinstance(lesson.prediction.answer, ControlValue):
        progress.moves.clear()


def verdict(lesson: Lesson, progress: Progress) -> None:
    if marking := progress.marking:
        is_choice = isinstance(lesson.prediction.answer, Pick)
        given = option_name(progress.given, words()) if is_choice else progress.given
        text = escaped(message("lesson.verdict", given=given, verdict=marking.worded(words())))
        if marking.right:
            st.success(text, icon=":material/check_circle:")
        else:
            st.warning(text, icon=":material/cancel:")
