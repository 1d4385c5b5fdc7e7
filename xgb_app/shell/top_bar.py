"""What surrounds every page: the style, the tools in the header, and the status of the current run."""

from functools import partial

import streamlit as st

from xgb_app.links.read_link import check_linked_step
from xgb_app.routes import routes_address
from xgb_app.shell.share import join_button, share_button
from xgb_app.state.current_run import current_trace, resume
from xgb_app.state.visitor import message, place
from xgb_app.widgets.binding import bound_field
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import segments, toolbar
from xgb_app.widgets.notices import show_notices
from xgb_core.support.assets import asset
from xgb_core.support.catalogues import LANGUAGES
from xgb_core.support.limits import MAX_FILE_BYTES
from xgb_core.support.reasons import Ending
from xgb_viz.text.math_style import math_style
from xgb_viz.text.words import Words

PICKER_TEXTS = ("button", "limit", "drop")


def style() -> None:
    """Streamlit's file picker speaks only English, so app.css puts these words in place of its own."""
    texts = {name: message(f"picker.{name}", megabytes=MAX_FILE_BYTES // 2**20) for name in PICKER_TEXTS}
    variables = "".join(f'--picker-{name}: "{text}";' for name, text in texts.items())
    sheets = asset("browser", "app.css").read_text("utf-8") + math_style(f"{routes_address()}/fonts")
    st.html(f"<style>{sheets}:root {{{variables}}}</style>")


def header_tools() -> None:
    with st.container(key="product_name", width="content"):  # always there, or the page would be built anew
        if not place().presenting:
            st.page_link("welcome.py", label="Boostlab")
    with st.container(key="header_tools", horizontal=True, wrap=False, width="content"):
        if place().presenting:
            button("header.leave", partial(setattr, place(), "presenting", False))
        else:
            join_button()
            share_button()
        names = {language: Words(language)("header.language_name") for language in LANGUAGES}
        segments(message("header.language"), names, wrap=False, **bound_field("language"))


def run_status() -> None:
    """Wait for the fit, then say whether it is whole and what was assumed for it."""
    trace = current_trace()
    check_linked_step(trace)
    if trace.ending is Ending.STOPPED:
        with toolbar("center"):
            done, rounds = len(trace.rounds), trace.params.n_estimators
            st.markdown(message("fit.stopped", done=done, rounds=rounds), width="content")
            button("fit.resume", resume)
    if trace.notices and not place().presenting:
        with st.sidebar:
            show_notices(trace.notices)
