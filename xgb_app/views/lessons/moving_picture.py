"""A lesson's picture, with the controls that move it and the button that opens its run."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.current_run import use_source
from xgb_app.state.lesson_progress import Progress
from xgb_app.state.visitor import message, words
from xgb_app.widgets.binding import bound
from xgb_app.widgets.choosers import segments
from xgb_app.widgets.click_through import open_step
from xgb_app.widgets.components import chart
from xgb_app.widgets.notices import escaped
from xgb_course.lessons.configured_picture import ConfiguredPicture, option_name
from xgb_course.lessons.lesson import Lesson
from xgb_course.lessons.picture import Control, ControlValue, Kind, View
from xgb_viz.charts.figure import Json


def exhibit_of(lesson: Lesson, progress: Progress) -> ConfiguredPicture:
    """Further pictures wait for the prediction, since they might tell its answer."""
    exhibits = lesson.pictures
    index = min(progress.picture, len(exhibits) - 1)
    if len(exhibits) > 1:
        titles = dict(enumerate(message(f"picture.{exhibit.name}.name") for exhibit in exhibits))
        keywords = bound(f"picture_{progress.name}", index, partial(setattr, progress, "picture"))
        segments(message("lesson.pictures"), titles, disabled=not progress.revealed, **keywords)
    return exhibits[index]


def moving_picture(lesson: Lesson, progress: Progress) -> None:
    exhibit, answer = exhibit_of(lesson, progress), lesson.prediction.answer
    with st.container(key="lesson_controls", horizontal=True, gap="medium"):
        for control in exhibit.controls:
            # A mark is compared with the run that the lesson starts from, so nothing else may move yet.
            locked = (
                isinstance(answer, ControlValue) and not progress.revealed and control.name != answer.control
            )
            widget(control, exhibit, progress, locked)

    at = progress.position(exhibit)
    hides_answer = not progress.revealed and exhibit.hides_answers(at)
    view = exhibit.view(at, words(), hides_answer)
    with st.container(key="lesson_charts", gap=None):
        for line, panels in enumerate(view.panels):
            columns = st.columns([panel.width for panel in panels], gap="xsmall")
            for index, (column, panel) in enumerate(zip(columns, panels, strict=True)):
                with column:
                    key = f"chart_{exhibit.name}_{line}_{index}"
                    chart(panel.figure, key, panel.height, on_click(panel.figure, exhibit, progress))
    with st.container(key="lesson_caption", horizontal=True, vertical_alignment="center"):
        st.markdown(escaped(exhibit.caption(view, words(), hides_answer)), width="stretch")
        st.button(
            message("lesson.open"),
            key="open_run",
            icon=":material/account_tree:",
            on_click=open_run,
            args=[view],
        )


def move(exhibit: ConfiguredPicture, progress: Progress, values: dict[str, Any]) -> None:
    if not progress.move(exhibit, **values):
        st.toast(message("lesson.predict_first"))


def on_click(figure: Json, exhibit: ConfiguredPicture, progress: Progress) -> Any:
    options = {control.name: control.options for control in exhibit.controls}

    def clicked(action: Json) -> None:
        values = {name: value for name, value in action.items() if value in options.get(name, ())}
        move(exhibit, progress, values)

    return clicked if any(marks.get("meta", {}).get("opens") in options for marks in figure["data"]) else None


def widget(control: Control, exhibit: ConfiguredPicture, progress: Progress, disabled: bool) -> None:
    several = control.kind is Kind.ANY_OF
    value = progress.position(exhibit)[control.name]

    def changed(new: Any) -> None:
        move(exhibit, progress, {control.name: tuple(sorted(new)) if several else new})

    label = message(f"picture.control.{control.name}")
    common = bound(f"move_{exhibit.name}_{control.name}", list(value) if several else value, changed)
    common |= {"format_func": partial(option_name, words=words()), "disabled": disabled}
    if several:
        st.pills(label, control.options, selection_mode="multi", **common)
    elif control.kind is Kind.ONE_OF:
        st.segmented_control(label, control.options, required=True, **common)
    else:
        st.select_slider(label, control.options, **common)


def open_run(view: View) -> None:
    run = view.run
    source = Source(
        *run.table(),
        held_out=run.held_out,
        objective=run.params.get("objective"),
        title=message("lesson.table"),
    )
    if use_source(source, run.all_params):
        open_step(view.step, view.selection)
