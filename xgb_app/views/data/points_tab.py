"""Click points onto a plane, and watch the fit and the trees follow."""

import streamlit as st

from xgb_app.state.current_run import current_source, current_trace
from xgb_app.state.data_page import desk, follow_on
from xgb_app.state.drawn_points import CLASS_NAMES, MOST_POINTS, SIDE, STEP, Plane, plane_chart
from xgb_app.state.visitor import words
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_controls import task_control
from xgb_app.widgets.binding import bound
from xgb_app.widgets.components import component
from xgb_core.io.tables.examples import REGRESSION

OPENING_DEPTH = 2  # such a tree can be read beside the plane
BRUSHES = dict(zip(CLASS_NAMES, (":blue[●]", ":orange[▲]", ":green[■]"), strict=True))


def current_plane() -> Plane:
    return desk().planes.setdefault(desk().plane_task, Plane(desk().plane_task))


def draw_points() -> None:
    say, plane = words(), current_plane()
    is_current = plane.source is current_source()
    tools(plane)
    left, right = st.columns(2, gap="medium")
    with left:
        draw = component("plane", "pictures.css", "pictures.js", "plane_component.js")
        figure = plane_chart(plane, current_trace() if is_current else None)
        draw(
            key="plane",
            data={"figure": figure, "height": 470, "seen": desk().clicks},
            on_clicks_change=clicked,
        )
        st.caption(say("data.points.how", count=len(plane.points), most=MOST_POINTS))
    with right:
        if is_current:
            tree_panel(420)
        elif plane.source:
            st.button(say("data.points.use"), key="use", type="primary", on_click=keep, args=[plane])
        else:
            st.info(say(f"data.points.need_{plane.task}"), icon=":material/touch_app:")


def tools(plane: Plane) -> None:
    say = words()
    with st.container(horizontal=True, vertical_alignment="center"):
        task_control(plane.task, "plane_task", change_task, label_visibility="collapsed")
        if plane.task != REGRESSION:
            st.segmented_control(
                say("data.points.brush"),
                CLASS_NAMES,
                format_func=lambda name: f"{BRUSHES[name]} {name}",
                required=True,
                label_visibility="collapsed",
                **bound("brush", desk().brush, lambda new: setattr(desk(), "brush", new)),
            )
        undo, clear = say("data.points.undo"), say("data.points.clear")
        st.button(
            undo, key="undo", disabled=not plane.history, on_click=lambda: keep(current_plane().undone())
        )
        st.button(clear, key="clear", disabled=not plane.points, on_click=lambda: keep(plane.holding(())))
        with st.popover(say("data.points.type")), st.form("typed_point", border=False):
            for name, key in zip(plane.axes, ("point_x", "point_y"), strict=True):
                st.number_input(name, 0.0, float(SIDE), SIDE / 2, STEP, format="%.1f", key=key)
            st.form_submit_button(say("data.points.add"), key="add_point", on_click=typed)


def change_task(task: str) -> None:
    desk().plane_task = task
    keep(current_plane())


def typed() -> None:
    keep(current_plane().with_point(st.session_state["point_x"], st.session_state["point_y"], desk().brush))


def clicked() -> None:
    here, plane = desk(), current_plane()
    brush = st.session_state.get("brush", here.brush)  # its change may come in the same message
    for number, x, y in st.session_state["plane"].get("clicks") or ():
        if number > here.clicks:
            plane = here.planes[plane.task] = plane.clicked(x, y, brush)
            here.clicks = number
    keep(plane)


def keep(plane: Plane) -> None:
    desk().planes[plane.task] = plane
    if plane.source and follow_on(plane.source, desk().used.get("points"), max_depth=OPENING_DEPTH):
        desk().used["points"] = plane.source
