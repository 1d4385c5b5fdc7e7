"""The header's Share button, the invitation to the room, and the address bar."""

from time import monotonic
from urllib.parse import urlsplit

import segno
import streamlit as st

from xgb_app.links.field_table import SAVED, UPLOADED
from xgb_app.links.read_link import fields_in
from xgb_app.links.write_link import controls_field, link_fields, link_query
from xgb_app.runs.launch import lan_address
from xgb_app.shell.keeper import keep_work
from xgb_app.shell.lecture_bar import collect_button
from xgb_app.state.visitor import message, visitor
from xgb_app.widgets.binding import bound_field, titled
from xgb_app.widgets.buttons import button
from xgb_app.widgets.components import component
from xgb_app.widgets.parameter_controls import CONTROLS
from xgb_core.inputs.parameters import PARAMETERS

MAX_QR_CHARACTERS = 600  # a denser code cannot be scanned off a screen


def keep_address() -> None:
    """Put the current link in the address bar, without adding to the browser's history."""
    # Navigating clears the address while the link stays the same, and the script runs only for new data.
    data = {"query": link_query(visitor()), "time": monotonic()}
    component("address", "address.js", "clipboard.js", "address_component.js")(data=data, key="address")


@st.fragment
def share_button() -> None:
    # Opening the popover reruns only this, so the link has the steps taken since the page was drawn.
    popover = st.popover(message("share.button"), key="share", on_change="rerun")
    if popover.open:
        with popover, st.container(key="share_panel", width=400):
            share_panel()
            collect_button()
            keep_work("share_keeper")


def share_panel() -> None:
    fields = link_fields(visitor())
    data = fields.get("data")
    if UPLOADED in (data, fields_in(fields.get("pinned") or "").get("data")):
        st.info(message("share.uploaded"), icon=":material/info:")
        return
    shown = st.container()
    changes = link_choices() if visitor().page_shows_run else {}
    page = urlsplit(st.context.url or "")
    server = lan_address() or f"{page.scheme}://{page.netloc}"
    link = f"{server}{page.path or '/'}?{link_query(visitor(), **changes)}"
    with shown:
        st.caption(message("share.saved" if data == SAVED else "share.about"))
        st.code(link, language=None, wrap_lines=len(link) <= MAX_QR_CHARACTERS)
        if lan_address() and len(link) <= MAX_QR_CHARACTERS:
            qr_code(link, 200)
        elif not lan_address() and page.hostname in ("127.0.0.1", "localhost"):
            st.caption(message("share.local"))


def link_choices() -> dict[str, str | None]:
    """How the page will look to whoever opens the link."""
    share, controls = visitor().share, visitor().controls
    st.checkbox(message("share.present"), **bound_field("share.present"))
    if st.checkbox(message("share.limit"), **bound_field("share.limit_controls")):
        st.multiselect(
            message("share.controls"),
            placeholder=message("share.no_controls"),
            select_all=False,
            **titled({name: control_title(name) for name in CONTROLS}),
            **bound_field("share.controls"),
        )
        controls = tuple(share.controls)
    return {"present": "1" if share.present else None, "controls": controls_field(controls)}


def control_title(name: str) -> str:
    if name not in PARAMETERS:
        return message(f"sidebar.{name}")
    return f"{message(f'parameter.{name}.label')} {PARAMETERS[name].symbol}".strip()


def join_button() -> None:
    if (address := lan_address()) and button("join.button", key="join"):
        st.dialog(message("join.title"), width="medium")(invitation)(address)


def invitation(address: str) -> None:
    with st.container(key="invitation", horizontal_alignment="center"):
        qr_code(address, 360)
        st.code(address, language=None)
    st.warning(message("join.no_login"), icon=":material/lock_open:")


def qr_code(text: str, width: int) -> None:
    st.image(segno.make_qr(text).png_data_uri(scale=12, light="white"), width=width, alt=message("join.code"))
