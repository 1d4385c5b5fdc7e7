"""Opening, saving and editing the running order."""

import re
from functools import partial

import streamlit as st

from xgb_app.links.lecture_views import show_view
from xgb_app.state.visitor import message, notify, visitor
from xgb_app.widgets.binding import Keywords, bound, widget_value
from xgb_app.widgets.buttons import button, download
from xgb_app.widgets.choosers import toolbar
from xgb_app.widgets.notices import escaped
from xgb_core import InputError
from xgb_course.running_order import (
    LARGEST,
    LONGEST,
    SHIPPED,
    LectureView,
    RunningOrder,
    order_bytes,
    read_order,
    shipped_order,
)

MOVES = (("up", -1, "arrow_upward"), ("down", 1, "arrow_downward"), ("remove", None, "delete"))


def order_sources() -> None:
    lecture, language = visitor().lecture, visitor().language
    *cards, own = st.columns(len(SHIPPED) + 1, border=True)
    for card, name in zip(cards, SHIPPED, strict=True):
        order = shipped_order(name, language)
        with card:
            st.markdown(f"**{escaped(order.title)}**")
            st.caption(message(f"lecture.shipped.{name}"))
            button("lecture.use", partial(lecture.use, order), key=f"use_{name}")
    with own:
        st.file_uploader(message("lecture.open"), key="order_file", on_change=open_file)


def open_file() -> None:
    language = visitor().language
    if file := widget_value("order_file"):
        try:
            visitor().lecture.use(read_order(file.getvalue(), language))
        except InputError as error:
            notify(InputError("order_file", file=file.name, cause=error.worded(language)))


def order_tools() -> None:
    lecture = visitor().lecture
    order, empty = lecture.order, not lecture.order.views
    with toolbar():
        title = bound("order_title", order.title, lecture.rename)
        st.text_input(message("lecture.title"), max_chars=LONGEST["title"], width=380, **title)
        button("lecture.start", partial(show_view, 0), "play_arrow", type="primary", disabled=empty)
        name = re.sub(r"\W+", "-", order.title).strip("-")[:60] or "lecture"
        download(
            message("lecture.save"), partial(order_bytes, order), f"{name}.toml", "order", disabled=empty
        )
        button("lecture.clear", partial(lecture.use, RunningOrder()), disabled=empty, key="clear_order")
        if lecture.before and lecture.before.views:
            button("lecture.undo", lecture.undo, "undo", key="undo_order")
    if empty:
        st.info(message("lecture.empty"), icon=":material/playlist_add:")
    else:
        st.caption(message("lecture.total", count=len(order.views), minutes=order.minutes))


def view_card(index: int, view: LectureView) -> None:
    lecture = visitor().lecture

    def editing(name: str) -> Keywords:
        keywords = bound(f"view_{index}_{name}", getattr(view, name), partial(lecture.edit, index, name))
        return keywords | {
            "label": message(f"lecture.view.{name}", number=index + 1, page=message(f"page.{view.page}"))
        }

    left, right = st.container(border=True).columns(2, gap="medium")
    right.text_area(max_chars=LONGEST["notes"], height="stretch", **editing("notes"))
    left.text_input(max_chars=LONGEST["title"], **editing("title"))
    with left, toolbar():
        st.number_input(min_value=0, max_value=LARGEST["minutes"], width=80, **editing("minutes"))
        if view.has_steps:
            about = message("lecture.view.steps_help")
            st.number_input(min_value=0, max_value=LARGEST["steps"], width=80, help=about, **editing("steps"))
        button("lecture.view.show", partial(show_view, index), "play_arrow", key=f"show_view_{index}")
        for name, by, icon in MOVES:
            stuck = by is not None and index + by not in range(len(lecture.order.views))
            look = {"key": f"{name}_view_{index}", "disabled": stuck, "type": "tertiary"}
            button(f"lecture.view.{name}", partial(lecture.move, index, by), icon, **look)
