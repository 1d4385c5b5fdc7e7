"""The sidebar: the data set, the algorithm, five controls in view and the rest folded away."""

import streamlit as st

from xgb_app.runs.settings import filled_in
from xgb_app.state.current_run import change_settings, use_dataset, use_run
from xgb_app.state.visitor import place, visit, words
from xgb_app.widgets.binding import one_of
from xgb_app.widgets.notices import inert
from xgb_app.widgets.parameter_controls import IN_VIEW, applies, control
from xgb_core.inputs.params import PARAMETERS
from xgb_core.io.tables.datasets import DATASETS
from xgb_viz.steps import Convention

OWN_TABLE = "own"
FOLDED = tuple(name for name in PARAMETERS if name not in ("algorithm", *IN_VIEW))
CONTROLS = ("data", "algorithm", *IN_VIEW, *FOLDED, "gain")


def sidebar() -> None:
    here = visit()
    source, params = here.run.source, filled_in(here.run.source, here.run.settings)
    chosen = CONTROLS if here.controls is None else here.controls
    shown = [name for name in chosen if name not in PARAMETERS or applies(name, source, params)]
    if params.algorithm != "xgboost" or params.linear:
        shown = [name for name in shown if name != "gain"]
    # The few controls that a link chose are all in view.
    folded = [name for name in shown if name in (*FOLDED, "gain") and here.controls is None]

    def draw(name: str) -> None:
        if name == "data":
            dataset_choice()
        elif name == "gain":
            convention_choice()
        else:
            control(name, source, params, change_settings)

    if not shown:
        return
    with st.sidebar:
        for name in shown:
            if name not in folded:
                draw(name)
        if folded:
            with st.expander(words()("sidebar.more")):
                for name in folded:
                    draw(name)


def control_title(name: str) -> str:
    if name not in PARAMETERS:
        return words()(f"sidebar.{name}")
    return f"{words()(f'parameter.{name}.label')} {PARAMETERS[name].symbol}".strip()


def dataset_choice() -> None:
    say, here = words(), visit()
    name = here.run.source.name
    own = here.own if name else here.run
    titles = {OWN_TABLE: own.source.title or say("sidebar.own_table")} if own else {}
    titles |= {name: say(f"dataset.{name}.title") for name in DATASETS}
    st.selectbox(
        say("sidebar.data"),
        help=say(f"dataset.{name}.about") if name else None,
        filter_mode=None,
        **one_of(
            "set_data",
            titles,
            name or OWN_TABLE,
            lambda new: use_run(own) if own and new == OWN_TABLE else use_dataset(new),
        ),
    )
    if name:
        st.caption(inert(say("sidebar.credit", credit=DATASETS[name].credit)))


def convention_choice() -> None:
    say = words()
    titles = {convention.value: say(f"sidebar.convention.{convention}") for convention in Convention}
    st.radio(
        say("sidebar.gain"),
        help=say("sidebar.gain_help"),
        **one_of(
            "set_gain",
            titles,
            place().convention.value,
            lambda new: setattr(place(), "convention", Convention(new)),
        ),
    )
