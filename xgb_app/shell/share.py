"""The header's Share button, the invitation to the room, and the address bar."""

from time import monotonic
from urllib.parse import urlsplit

import segno
import streamlit as st

from xgb_app.links import link_fields, link_query
from xgb_app.links.link_fields import SAVED, UPLOADED
from xgb_app.links.write_link import controls_field
from xgb_app.shell.sidebar import CONTROLS, control_title
from xgb_app.state.launch import lan_address
from xgb_app.state.visitor import visit, words
from xgb_app.widgets.binding import bound
from xgb_core.support.assets import asset

MAX_QR_CHARACTERS = 600  # a denser code cannot be scanned off a screen
ADDRESS_SCRIPT = asset("browser", "address.js").read_text("utf-8")


def keep_address() -> None:
    """Put the current link in the address bar, without adding to the browser's history."""
    # Navigating clears the address while the link stays the same, and the script runs only for new data.
    data = {"query": link_query(), "time": monotonic()}
    st.components.v2.component("address", js=ADDRESS_SCRIPT)(data=data, key="address")


@st.fragment
def share_button() -> None:
    # Opening it runs this again, so the link has the steps that were taken since the page was drawn.
    popover = st.popover(words()("share.button"), key="share", on_change="rerun")
    if popover.open:
        with popover, st.container(key="share_panel", width=400):
            share_panel()


def share_panel() -> None:
    say, data = words(), link_fields().get("data")
    if data == UPLOADED:
        st.info(say("share.uploaded"), icon=":material/info:")
        return
    shown = st.container()
    changes = link_choices() if visit().about_the_run else {}
    page = urlsplit(st.context.url or "")
    server = lan_address() or f"{page.scheme}://{page.netloc}"
    link = f"{server}{page.path or '/'}?{link_query(**changes)}"
    with shown:
        st.caption(say("share.saved" if data == SAVED else "share.about"))
        st.code(link, language=None, wrap_lines=len(link) <= MAX_QR_CHARACTERS)
        if lan_address() and len(link) <= MAX_QR_CHARACTERS:
            qr_code(link, 200)
        elif not lan_address() and page.hostname in ("127.0.0.1", "localhost"):
            st.caption(say("share.local"))


def link_choices() -> dict[str, str | None]:
    """How the page will look to whoever opens the link."""
    say, controls = words(), visit().controls
    present = st.checkbox(say("share.present"), key="share_present", persist_state="session")
    if st.checkbox(say("share.limit"), key="share_limit", persist_state="session"):
        titles = {name: control_title(name) for name in CONTROLS}
        chosen = st.multiselect(
            say("share.controls"),
            CONTROLS,
            format_func=titles.__getitem__,
            placeholder=say("share.no_controls"),
            select_all=False,
            **bound("share_controls", list(visit().shared_controls), choose_controls),
        )
        controls = tuple(chosen)
    return {"present": "1" if present else None, "controls": controls_field(controls)}


def choose_controls(names: list[str]) -> None:
    visit().shared_controls = tuple(names)


def join_button() -> None:
    if address := lan_address():
        say = words()
        if st.button(say("join.button"), key="join"):
            st.dialog(say("join.title"), width="medium")(invitation)(address)


def invitation(address: str) -> None:
    with st.container(key="invitation", horizontal_alignment="center"):
        qr_code(address, 360)
        st.code(address, language=None)
    st.warning(words()("join.no_login"), icon=":material/lock_open:")


def qr_code(text: str, width: int) -> None:
    st.image(segno.make_qr(text).png_data_uri(scale=12, light="white"), width=width, alt=words()("join.code"))
