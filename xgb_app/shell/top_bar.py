"""What surrounds every page: the style, the tools in the header, and word of the current run."""

import streamlit as st

from xgb_app.links import check_place
from xgb_app.shell.share import join_button, share_button
from xgb_app.state.current_run import current_trace, resume
from xgb_app.state.visitor import place, visit, words
from xgb_app.widgets.binding import bound
from xgb_app.widgets.notices import show_notices
from xgb_core.records import Ending
from xgb_core.support.assets import asset
from xgb_core.support.catalogues import LANGUAGES
from xgb_viz.text.words import Words


def style() -> None:
    st.html(asset("browser", "app.css"))


def header_tools() -> None:
    with st.container(key="header_tools", horizontal=True, wrap=False, width="content"):
        if place().presenting:
            st.button(
                words()("header.leave"), key="leave", on_click=setattr, args=[place(), "presenting", False]
            )
        else:
            join_button()
            share_button()
        language_switch()


def language_switch() -> None:
    st.segmented_control(
        words()("header.language"),
        LANGUAGES,
        format_func=lambda language: Words(language)("header.language_name"),
        required=True,
        wrap=False,
        label_visibility="collapsed",
        **bound("language", visit().language, lambda new: setattr(visit(), "language", new)),
    )


def run_status() -> None:
    """Wait for the fit, then say whether it is whole and what was assumed for it."""
    say, trace = words(), current_trace()
    check_place(trace)
    if trace.ending is Ending.STOPPED:
        with st.container(horizontal=True, vertical_alignment="center"):
            done, rounds = len(trace.records), trace.params.n_estimators
            st.markdown(say("fit.stopped", done=done, rounds=rounds), width="content")
            st.button(say("fit.resume"), key="resume", on_click=resume)
    if trace.notices and not place().presenting:
        with st.sidebar:
            show_notices(trace.notices)
