"""Keeping a visitor's work in their browser, bringing it back, and forgetting it.

assets/browser/keeper_component.js is the other end.
"""

from time import monotonic
from typing import Any

import streamlit as st

from xgb_app.links.read_link import Fields, fields_in
from xgb_app.state.stored_work import FORMAT, VERSION, restore, work_of
from xgb_app.state.visitor import message, notify, visitor
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.buttons import button
from xgb_app.widgets.components import component
from xgb_core import Notice
from xgb_core.support.limits import MAX_STORED_BYTES

COOKIE = "boostlab_work"  # says that the browser has work, so that a new visitor is not kept waiting for it
MEGABYTES = MAX_STORED_BYTES // 2**20
# Streamlit passes on only those values of a component that have a callback.
CALLBACKS = {f"on_{name}_change": lambda: None for name in ("work", "wanted", "failed")}


def tell_browser(key: str, **data: Any) -> None:
    data |= {"cookie": COOKIE, "format": FORMAT, "version": VERSION, "time": monotonic()}
    component("keeper", "keeper_component.js")(key=key, data=data, **CALLBACKS)


def browser_has_work() -> bool:
    return st.context.cookies.get(COOKIE) == "1"


def opening_link() -> Fields | None:
    """The link that a visit begins with, once the browser's work is back. None while that is awaited.

    After a lost connection Streamlit gives the tab's first link again, so the browser reports its address.
    """
    state = visitor()
    if not browser_has_work():
        return st.query_params.to_dict()
    work = (widget_value("stored_work") or {}).get("work")
    if not work:
        return None
    if work["record"] is not None and (notice := restore(state, work["record"], work["parts"])):
        notify(notice)
    return fields_in(work["address"])


def ask_for_work() -> None:
    tell_browser("stored_work", restore=True, most=MAX_STORED_BYTES * 1.1)


@st.fragment
def keep_work(key: str = "keeper") -> None:
    """A part is sent when it is new, and again if the browser says that it lacks it."""
    storage, heard = visitor().storage, widget_value(key) or {}
    if storage.forgetting:
        tell_browser(key, forget=True, language=visitor().language)
        return
    work = work_of(visitor())
    lacking = (work.parts.keys() - storage.sent) | (work.parts.keys() & set(heard.get("wanted") or ()))
    tell_browser(key, fields=work.entries, parts={name: work.parts[name].text for name in lacking})
    if storage.is_whole and not work.is_whole:
        notify(Notice("stored_too_large", megabytes=MEGABYTES))
    storage.sent, storage.is_whole = set(work.parts), work.is_whole
    if heard.get("failed"):
        st.toast(message("stored.failed"), icon=":material/warning:", duration="long")


def forget_button() -> None:
    with st.sidebar:
        asked = button("stored.button", icon="delete", key="forget", type="tertiary")
    if asked:
        st.dialog(message("stored.title"))(forget_panel)()


def forget_panel() -> None:
    st.markdown(message("stored.about", megabytes=MEGABYTES))
    if button("stored.forget", key="forget_all", type="primary"):
        visitor().storage.forgetting = True
        st.rerun()
