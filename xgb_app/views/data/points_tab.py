"""Click points onto a plane, and watch the fit and the trees follow."""

from functools import partial

import streamlit as st

from xgb_app.state.current_run import current_trace, is_current
from xgb_app.state.drawn_points import MOST_POINTS, SIDE, STEP, Plane
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data.new_table import use_table_of
from xgb_app.views.data.plane_chart import plane_chart
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_controls import task_control
from xgb_app.widgets.binding import bound, bound_field, widget_value
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import segments, toolbar
from xgb_app.widgets.components import component
from xgb_core.io.tables.examples import REGRESSION

INITIAL_DEPTH = 2  # such a tree can be read beside the plane
BRUSHES = {"A": ":blue[●] A", "B": ":orange[▲] B", "C": ":green[■] C"}


def current_plane() -> Plane:
    data = visitor().data
    return data.planes.setdefault(data.plane_task, Plane(data.plane_task))


def draw_points() -> None:
    plane = current_plane()
    in_use = is_current(plane.source)
    tools(plane)
    left, right = st.columns(2, gap="medium")
    with left:
        draw = component("plane", "pictures.css", "pictures.js", "plane_component.js")
        figure = plane_chart(plane, current_trace() if in_use else None)
        data = {"figure": figure, "height": 470, "seen": visitor().data.clicks_seen}
        draw(key="plane", data=data, on_clicks_change=add_clicked_points)
        st.caption(message("data.points.how", count=len(plane.points), most=MOST_POINTS))
    with right:
        if in_use:
            tree_panel(420)
        elif plane.source:
            button("data.points.use", partial(use_plane, plane), type="primary")
        else:
            st.info(message(f"data.points.need_{plane.task}"), icon=":material/touch_app:")


def tools(plane: Plane) -> None:
    with toolbar("center"):
        task_control(**bound("plane_task", plane.task, change_task))
        if plane.task != REGRESSION:
            segments(message("data.points.brush"), BRUSHES, **bound_field("data.brush"))
        button("data.points.undo", lambda: use_plane(current_plane().undone()), disabled=not plane.history)
        button("data.points.clear", lambda: use_plane(plane.with_points(())), disabled=not plane.points)
        with st.popover(message("data.points.type")), st.form("typed_point", border=False):
            for name, key in zip(plane.axes, ("point_x", "point_y"), strict=True):
                st.number_input(name, 0.0, float(SIDE), SIDE / 2, STEP, format="%.1f", key=key)
            st.form_submit_button(message("data.points.add"), key="add_point", on_click=add_typed_point)


def change_task(task: str) -> None:
    visitor().data.plane_task = task
    use_plane(current_plane())


def add_typed_point() -> None:
    x, y = widget_value("point_x"), widget_value("point_y")
    use_plane(current_plane().with_point(x, y, visitor().data.brush))


def add_clicked_points() -> None:
    state, plane = visitor().data, current_plane()
    brush = widget_value("data.brush") or state.brush  # its change may come in the same message
    for number, x, y in widget_value("plane").get("clicks") or ():
        if number > state.clicks_seen:
            plane = plane.clicked(x, y, brush)
            state.clicks_seen = number
    use_plane(plane)


def use_plane(plane: Plane) -> None:
    planes = visitor().data.planes
    earlier, planes[plane.task] = planes.get(plane.task, plane).source, plane
    use_table_of("points", plane.source, earlier, max_depth=INITIAL_DEPTH)
