"""The lesson player on a page. The browser owns the place and the progress, and reports the place."""

from functools import partial

import streamlit as st

from xgb_app.links.field_table import LESSON_FIELDS
from xgb_app.links.read_link import fields_in, set_choices
from xgb_app.links.write_link import lesson_fields, query_of
from xgb_app.runs.launch import own_lessons
from xgb_app.runs.source import Source
from xgb_app.state.current_run import use_source
from xgb_app.state.page_choices import LessonChoices
from xgb_app.state.visitor import message, place, visitor, words
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.click_through import open_step
from xgb_app.widgets.components import component
from xgb_course.lessons.files import lesson_files
from xgb_course.player.lesson_data import position_of
from xgb_course.player.site import PLAYER
from xgb_viz.charts.figure import Json
from xgb_viz.text.words import Words


@st.fragment
def player() -> None:
    lessons, line = visitor().lessons, visitor().lesson_line
    line.open(partial(note_place, lessons))
    data = {"language": visitor().language, "presenting": place().presenting, "opened": lessons.opened}
    data |= {"query": query_of(lesson_fields(lessons)), "token": line.token}
    draw = component("lessons", *PLAYER, "course/lessons_component.js")
    callbacks = {
        "on_place_change": lambda: note_place(lessons, widget_value("player").get("place")),
        "on_open_change": lambda: None,
        "on_present_change": lambda: None,
    }
    shown = draw(key="player", data=data, **callbacks)
    if shown.present:
        place().presenting = bool(shown.present["on"])
        st.rerun()
    if shown.open:
        open_run(choices_in(shown.open, LessonChoices()))


def choices_in(query: str, choices: LessonChoices) -> LessonChoices:
    """Strictly, since a report by the plain route has no page on which to show a notice."""
    set_choices(choices, LessonChoices(), LESSON_FIELDS, fields_in(query), strict=True)
    return choices


def note_place(lessons: LessonChoices, reported: Json | None) -> Json:
    """A report from before the latest link was followed is out of date."""
    if reported and lessons.opened in (None, reported["opened"]):
        choices_in(reported["query"], lessons).opened = None
    return {}


def open_run(at: LessonChoices) -> None:
    """The picture's table and settings become the current run. The lesson's file may have changed since."""
    file = lesson_files(visitor().language, own_lessons()).get(at.current or "")
    if not file:
        return
    lesson = file.read(words())
    picture = lesson.steps[: max(at.step, 0) + 1][-1].picture
    view = picture.view(position_of(picture, at.moves), Words(lesson.language), False)
    run = view.run
    objective, title = run.params.get("objective"), message("lesson.table")
    source = Source(*run.table(), held_out=run.held_out, objective=objective, title=title, borrowed=True)
    if use_source(source, run.all_params):
        open_step(view.step, view.selection)
    st.rerun()
