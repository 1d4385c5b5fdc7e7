"""The stage on a page. It passes requests and replies between the browser and `xgb_course.stage`."""

import streamlit as st

from xgb_app.links.write_link import link_query
from xgb_app.state.stored_work import place_entries
from xgb_app.state.visitor import place, visitor
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.components import component
from xgb_app.widgets.notices import worded
from xgb_core.trace import Trace
from xgb_course.stage.serving import Showing, reply_to
from xgb_course.stage.tree_download import tree_download
from xgb_viz.stage.packing import SCRIPTS
from xgb_viz.steps import Display, TreeStyle

# Streamlit passes on only those values of a component that have a callback.
CALLBACKS = {f"on_{name}_change": lambda: None for name in ("request", "save", "style", "present")}


@st.fragment
def stage(trace: Trace) -> None:
    at, sent = place(), widget_value("stage") or {}
    at.tree_style = TreeStyle(sent.get("style") or at.tree_style)
    display = Display(visitor().language, at.convention, tree_style=at.tree_style)
    showing = Showing(trace, display, at.step, at.selection, at.epoch.current(trace, display), at.answers)
    data, at.step, at.selection, at.answers = reply_to(sent.get("request") or {}, showing)
    data |= {"presenting": at.presenting, "link": link_query(visitor()), "place": place_entries(at)}
    if sent.get("save"):
        data["file"], notice = tree_download(sent["save"], trace, display)
        if notice:
            st.toast(worded(notice), duration="long")
    draw = component("stage", *SCRIPTS, "address.js", "stage_component.js")
    shown = draw(key="stage", data=data, **CALLBACKS)
    if shown.present:
        at.presenting = bool(shown.present["on"])
        st.rerun()
