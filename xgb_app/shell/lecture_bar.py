"""The bar that takes a lecture through its running order, and the button that adds a view to one."""

import streamlit as st

from xgb_app.links.lecture_views import current_view, show_view
from xgb_app.state.visitor import message, place, visitor
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.buttons import button
from xgb_app.widgets.components import component
from xgb_app.widgets.notices import or_show_reason
from xgb_course.running_order import PAGES

BAR_WORDS = ("previous", "next", "notes", "end", "no_notes")


def collect_button() -> None:
    if visitor().page in PAGES and button("lecture.add", icon="playlist_add", key="add_view"):
        with or_show_reason():
            visitor().lecture.add(current_view())
            st.success(message("lecture.added", number=len(visitor().lecture.order.views)))


def lecture_bar() -> None:
    state, lecture = visitor(), visitor().lecture
    if (view := lecture.view) is None or lecture.playing is None:
        return
    views, first = lecture.order.views, lecture.first_step if state.page == view.page else None
    count = view.steps or (view.page == "step")
    begins = sum(each.minutes for each in views[: lecture.playing])
    data = {
        "index": lecture.playing,
        "count": len(views),
        "turn": lecture.turns,
        "title": view.title,
        "notes": view.notes,
        "time": message("lecture.time", start=begins, end=begins + view.minutes) if view.minutes else "",
        "first": first,
        "last": first + count - 1 if first is not None and count else None,
        "pageSteps": state.page in ("step", "lessons"),
        "presenting": place().presenting,
        "text": {name: message(f"lecture.{name}") for name in BAR_WORDS},
    }
    draw = component("lecture", "pictures.css", "lecture.css", "lecture_component.js")
    draw(key="lecture_bar", data=data, on_go_change=turn)


def turn() -> None:
    """The browser names the view that it wants, or none to end the lecture."""
    if not (wanted := widget_value("lecture_bar").get("go")):
        return
    if wanted["index"] is None:
        visitor().lecture.playing, place().presenting = None, False
    else:
        show_view(wanted["index"], wanted["fromEnd"])
