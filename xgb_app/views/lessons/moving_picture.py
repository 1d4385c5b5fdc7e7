"""A lesson's picture, with the controls that move it and the button that opens its run."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.current_run import use_source
from xgb_app.state.lesson_progress import Progress
from xgb_app.state.visitor import message, words
from xgb_app.widgets.binding import bound
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import segments
from xgb_app.widgets.click_through import open_step
from xgb_app.widgets.components import chart
from xgb_app.widgets.notices import escaped
from xgb_course.lessons.configured_picture import ConfiguredPicture, option_name
from xgb_course.lessons.lesson import Lesson
from xgb_course.lessons.picture import Control, ControlValue, Kind, View
from xgb_viz.charts.figure import Json


def picture_choice(lesson: Lesson, progress: Progress) -> ConfiguredPicture:
    """Further pictures wait for the prediction, since they might tell its answer."""
    pictures = lesson.pictures
    index = min(progress.picture, len(pictures) - 1) if progress.revealed else 0
    if len(pictures) > 1:
        titles = dict(enumerate(message(f"picture.{picture.name}.name") for picture in pictures))
        keywords = bound(f"picture_{progress.name}", index, progress.show_picture)
        segments(message("lesson.pictures"), titles, disabled=not progress.revealed, **keywords)
    return pictures[index]


def moving_picture(lesson: Lesson, progress: Progress) -> None:
    picture, answer = picture_choice(lesson, progress), lesson.prediction.answer
    # A value that is asked for is marked against the lesson's first run, so no other control may move yet.
    asked = answer.control if isinstance(answer, ControlValue) and not progress.revealed else None
    with st.container(key="lesson_controls", horizontal=True, gap="medium"):
        for control in picture.controls:
            control_widget(control, picture, progress, disabled=asked not in (None, control.name))

    at = progress.position(picture)
    hides_answer = not progress.revealed and picture.hides_answers(at)
    view = picture.view(at, words(), hides_answer)
    with st.container(key="lesson_charts", gap=None):
        for line, panels in enumerate(view.panels):
            columns = st.columns([panel.width for panel in panels], gap="xsmall")
            for index, (column, panel) in enumerate(zip(columns, panels, strict=True)):
                with column:
                    key = f"chart_{picture.name}_{line}_{index}"
                    chart(panel.figure, key, panel.height, on_click(panel.figure, picture, progress))
    with st.container(key="lesson_caption", horizontal=True, vertical_alignment="center"):
        st.markdown(escaped(picture.caption(view, words(), hides_answer)), width="stretch")
        button("lesson.open", partial(open_run, view), "account_tree", key="open_run")


def move(picture: ConfiguredPicture, progress: Progress, values: dict[str, Any]) -> None:
    if not progress.move(picture, **values):
        st.toast(message("lesson.predict_first"))


def on_click(figure: Json, picture: ConfiguredPicture, progress: Progress) -> Any:
    options = {control.name: control.options for control in picture.controls}

    def clicked(action: Json) -> None:
        values = {name: value for name, value in action.items() if value in options.get(name, ())}
        move(picture, progress, values)

    return clicked if any(marks.get("meta", {}).get("opens") in options for marks in figure["data"]) else None


def control_widget(control: Control, picture: ConfiguredPicture, progress: Progress, disabled: bool) -> None:
    several, value = control.kind is Kind.ANY_OF, progress.position(picture)[control.name]

    def changed(new: Any) -> None:
        move(picture, progress, {control.name: tuple(sorted(new)) if several else new})

    label = message(f"picture.control.{control.name}")
    common = bound(f"move_{picture.name}_{control.name}", list(value) if several else value, changed)
    common |= {"format_func": partial(option_name, words=words()), "disabled": disabled}
    if several:
        st.pills(label, control.options, selection_mode="multi", **common)
    elif control.kind is Kind.ONE_OF:
        st.segmented_control(label, control.options, required=True, **common)
    else:
        st.select_slider(label, control.options, **common)


def open_run(view: View) -> None:
    run = view.run
    objective, title = run.params.get("objective"), message("lesson.table")
    source = Source(*run.table(), held_out=run.held_out, objective=objective, title=title, borrowed=True)
    if use_source(source, run.all_params):
        open_step(view.step, view.selection)
