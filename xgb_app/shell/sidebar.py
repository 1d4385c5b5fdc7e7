"""The sidebar: the data set, the algorithm, five controls in view and the rest folded away."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from xgb_app.runs.settings import params_of
from xgb_app.state.current_run import change_settings, source_title, use_dataset, use_run, use_source
from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.binding import bound, one_of, state_field, widget_value
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import titles_from
from xgb_app.widgets.notices import escaped
from xgb_app.widgets.parameter_controls import CONTROLS, FOLDED, applies, control
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.trace import Trace
from xgb_core.trace.model import Origin
from xgb_viz.steps import Convention
from xgb_viz.text.model_words import origin_text


def sidebar() -> None:
    state = visitor()
    if state.run.trace and state.run.trace.model.origin:
        with st.sidebar:
            dataset_choice()
            opened_model(state.run.trace, state.run.trace.model.origin)
        return
    source, params = state.run.source, params_of(state.run.source, state.run.settings)
    chosen = CONTROLS if state.controls is None else state.controls
    # The conventions for the gain differ in how they count γ, so they are offered wherever γ is.
    needs = {name: name for name in PARAMETERS} | {"gain": "gamma"}
    shown = [name for name in chosen if name not in needs or applies(needs[name], source, params)]
    # The few controls that a link chose are all in view.
    folded = [name for name in shown if name in (*FOLDED, "gain") and state.controls is None]

    def draw(name: str) -> None:
        if name == "data":
            dataset_choice()
        elif name == "gain":
            convention_choice()
        else:
            control(name, source, params, change_settings)

    with st.sidebar:
        for name in shown:
            if name not in folded:
                draw(name)
        if folded and (more := more_settings()).open:
            with more:
                for name in folded:
                    draw(name)


def more_settings() -> Any:
    """Its controls are half the work of the whole page, so they are drawn only while it is open."""
    as_it_was = bound("more_settings", bool(widget_value("more_settings")), lambda is_open: None)
    return st.expander(message("sidebar.more"), **as_it_was)  # or another language's title would close it


def opened_model(trace: Trace, origin: Origin) -> None:
    """The sidebar for an opened model, which has none of our parameters to change."""
    st.caption(escaped(origin_text(origin, words())))
    if trace.has_labels:
        button("opened.train_own", partial(use_source, replace(visitor().run.source, served=False)))


def dataset_choice() -> None:
    state = visitor()
    name = state.run.source.name
    current = name or state.run.source.shelf or ""
    kept = state.shelved_runs | ({} if name else {current: state.run})
    titles = {key: source_title(run.source) for key, run in kept.items()}
    titles |= {name: message(f"dataset.{name}.title") for name in DATASETS}

    def choose(new: str) -> None:
        if run := kept.get(new):
            use_run(run)
        else:
            use_dataset(new)

    about, keywords = name and message(f"dataset.{name}.about"), one_of("set_data", titles, current, choose)
    st.selectbox(message("sidebar.data"), help=about, filter_mode=None, **keywords)
    if name:
        st.caption(escaped(message("sidebar.credit", credit=DATASETS[name].credit)))


def convention_choice() -> None:
    titles = titles_from("sidebar.convention", Convention)
    keywords = one_of("set_gain", titles, *state_field("place.convention"))
    st.radio(message("sidebar.gain"), help=message("sidebar.gain_help"), **keywords)
