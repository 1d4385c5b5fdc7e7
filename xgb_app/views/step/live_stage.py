"""The stage on a page. It passes requests and replies between the browser and `xgb_course.stage`.

The page brings the first scene of each epoch. Steps then come by a plain route, and run no script.
"""

from functools import partial

import streamlit as st

from xgb_app.links.write_link import link_query
from xgb_app.runs.right_of_way import STEPS
from xgb_app.state.stored_work import place_entries
from xgb_app.state.visitor import Visitor, visitor
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.components import component
from xgb_app.widgets.notices import worded
from xgb_core.trace import Trace
from xgb_course.stage.serving import Showing, reply_to
from xgb_course.stage.tree_download import tree_download
from xgb_viz.charts.figure import Json
from xgb_viz.stage.packing import SCRIPTS
from xgb_viz.steps import Display, TreeStyle

# Streamlit passes on only those values of a component that have a callback.
CALLBACKS = {f"on_{name}_change": lambda: None for name in ("request", "save", "style")}


def stage(trace: Trace) -> None:
    """Not a fragment, since a restarted server would not know it, and would ignore what the stage asks."""
    state, sent = visitor(), widget_value("stage") or {}
    at = state.place
    at.tree_style = TreeStyle(sent.get("style") or at.tree_style)
    display = Display(state.language, at.convention, tree_style=at.tree_style)
    STEPS.give_way()
    data = reply(state, sent.get("request") or {}, trace, display, at.epoch.current(trace, display))
    state.stage_line.open(partial(reply_by_route, state))
    data |= {"presenting": at.presenting, "token": state.stage_line.token}
    if sent.get("save"):
        data["file"], notice = tree_download(sent["save"], trace, display)
        if notice:
            st.toast(worded(notice), duration="long")
    draw = component("stage", *SCRIPTS, "address.js", "stage_server.js", "stage_component.js")
    draw(key="stage", data=data, on_present_change=present, **CALLBACKS)


def present() -> None:
    if wanted := widget_value("stage").get("present"):
        visitor().place.presenting = bool(wanted["on"])


def reply_by_route(state: Visitor, request: Json) -> Json:
    """A request from an epoch that is over gets nothing, since the page is bringing the next."""
    shown = state.place.epoch.showing(request["epoch"])
    with STEPS.taken():
        return reply(state, request, *shown, request["epoch"]) if shown else {}


def reply(state: Visitor, request: Json, trace: Trace, display: Display, epoch: str) -> Json:
    """The place follows before any scene is worked out, since the visitor may be leaving for another page."""
    at = state.place
    showing = Showing(trace, display, at.step, at.selection, epoch, at.answers)
    if request.get("epoch") == epoch:
        arrived = reply_to(request | {"wanted": []}, showing)
        if at.epoch.showing(epoch):
            at.step, at.selection, at.answers = arrived.step, arrived.selection, arrived.answers
            at.revealed = arrived.revealed
    return reply_to(request, showing).data | {"link": link_query(state), "place": place_entries(at)}
