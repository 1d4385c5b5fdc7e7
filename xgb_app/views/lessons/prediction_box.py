"""The prediction: asking for it, marking it, and explaining the answer."""

from typing import Any

import streamlit as st

from xgb_app.state.lesson_progress import Progress, start_again
from xgb_app.state.visitor import words
from xgb_app.widgets.notices import inert
from xgb_course.lessons.configured_picture import option_name
from xgb_course.lessons.lesson import Lesson
from xgb_course.lessons.picture import ControlValue, Pick

MOST_CHARACTERS = 40


def prediction(lesson: Lesson, progress: Progress) -> None:
    say = words()
    with st.container(key="prediction", border=True, gap="xsmall"):
        st.markdown(f"**{say('lesson.predict')}** {lesson.prediction.ask}")
        if progress.revealed:
            verdict(lesson, progress)
            st.markdown(lesson.prediction.explanation)
            st.button(
                say("lesson.again"),
                key="again",
                type="tertiary",
                icon=":material/replay:",
                on_click=start_again,
                args=[progress.name],
            )
        else:
            answer_field(lesson, progress)
            if progress.marking:
                st.warning(progress.marking.worded(say))
            st.button(
                say("lesson.show"),
                key="show",
                type="tertiary",
                icon=":material/visibility:",
                on_click=reveal,
                args=[lesson, progress],
            )


def answer_field(lesson: Lesson, progress: Progress) -> None:
    say, answer = words(), lesson.prediction.answer

    if isinstance(answer, Pick):
        with st.container(horizontal=True, gap="xsmall"):
            for choice in answer.among:
                st.button(
                    option_name(choice, say),
                    key=f"choose_{choice}",
                    on_click=attempt,
                    args=[lesson, progress, choice],
                )
    elif isinstance(answer, ControlValue):
        marked = progress.position(lesson.pictures[0])[answer.control]
        st.button(
            say("lesson.mark", value=marked),
            key="check",
            type="primary",
            on_click=attempt,
            args=[lesson, progress, marked],
        )
    else:
        key = f"answer_{progress.name}"
        with st.form(f"form_{progress.name}", border=False), st.container(horizontal=True):
            st.text_input(
                say("lesson.answer"),
                key=key,
                max_chars=MOST_CHARACTERS,
                placeholder=say("lesson.placeholder"),
                label_visibility="collapsed",
                autocomplete="off",
            )
            st.form_submit_button(
                say("lesson.check"),
                key="check",
                type="primary",
                on_click=lambda: attempt(lesson, progress, st.session_state[key]),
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
        say = words()
        given = (
            option_name(progress.given, say) if isinstance(lesson.prediction.answer, Pick) else progress.given
        )
        text = inert(say("lesson.verdict", given=given, verdict=marking.worded(say)))
        if marking.right:
            st.success(text, icon=":material/check_circle:")
        else:
            st.warning(text, icon=":material/cancel:")
