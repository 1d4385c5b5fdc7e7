"""One widget for each parameter, driven by the table of parameters."""

from collections.abc import Callable
from math import isfinite
from typing import Any

import streamlit as st

from xgb_app.runs.settings import algorithms_for, objectives_for
from xgb_app.runs.source import Source
from xgb_app.state.visitor import message
from xgb_app.widgets.binding import bound, one_of
from xgb_app.widgets.constraint_controls import CONSTRAINT_CONTROLS
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.params import Params

IN_VIEW = ("n_estimators", "max_depth", "eta", "reg_lambda", "gamma")
FOLDED = tuple(name for name in PARAMETERS if name not in ("algorithm", *IN_VIEW))
CONTROLS = ("data", "algorithm", *IN_VIEW, *FOLDED, "gain")  # all that the sidebar has
SHARES = [tenths / 10 for tenths in range(1, 11)]
# The stops of the sliders. A parameter whose scale depends on the data is typed instead.
STOPS: dict[str, list[Any]] = {
    "n_estimators": [*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500],
    "max_depth": list(range(1, 13)),
    "eta": [0.01, 0.02, 0.03, 0.05, 0.15, 0.25, *SHARES, 1.5, 2.0],
    "quantile_alpha": [0.05, 0.25, 0.75, 0.95, *SHARES[:-1]],
    "tweedie_variance_power": [tenths / 10 for tenths in range(11, 20)],
    "max_bin": [2, 3, 4, 6, 8, 16, 32, 64, 128, 256],
    **dict.fromkeys(("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"), SHARES),
}


def applies(name: str, source: Source, params: Params) -> bool:
    needs = {
        "early_stopping_rounds": bool(source.held_out or source.eval_set),
        "seed": params.samples,
        "enable_categorical": params.enable_categorical or len(source.numeric_columns) < source.X.shape[1],
        "interaction_constraints": bool(params.interaction_constraints) or source.X.shape[1] > 1,
        "objective": len(objectives_for(source, params.algorithm)) > 1,
    }
    return PARAMETERS[name].applies(params) and needs.get(name, True)


def label_of(name: str) -> str:
    return f"{message(f'parameter.{name}.label')} {PARAMETERS[name].symbol} `{name}`"


def control(name: str, source: Source, params: Params, change: Callable[..., object]) -> None:
    """`change` is called with the new value as a keyword."""
    parameter, value = PARAMETERS[name], getattr(params, name)
    label = message("parameter.algorithm.label") if name == "algorithm" else label_of(name)
    if isinstance(value, tuple):  # several metrics, of which the last decides; or a base score per class
        value = value[-1] if parameter.choices else None
    key, about = f"set_{name}", message(f"parameter.{name}.help")

    def changed(new: Any) -> None:
        change(**{name: new})

    if name in CONSTRAINT_CONTROLS:
        CONSTRAINT_CONTROLS[name](label, about, source, value, changed)
        return
    if parameter.choices:
        titles = {each: choice_title(name, each) for each in (*choices_for(name, source, params), value)}
        st.selectbox(label, help=about, filter_mode=None, **one_of(key, titles, value, changed))
        return
    common: dict[str, Any] = {"help": about, **bound(key, value, changed)}
    if parameter.kind is bool:
        st.toggle(label, **bound(key, value, lambda on: changed(on or None)), help=about)
    elif name in STOPS:
        st.select_slider(label, sorted({*STOPS[name], value}), format_func="{:g}".format, **common)
    else:
        ends = (parameter.kind(end) if isfinite(end) else None for end in (parameter.low, parameter.high))
        if name == "base_score":
            common |= {"value": None, "placeholder": message("sidebar.estimated")}
        step = parameter.kind(0.1 if name == "base_score" else 1)
        form = "%g" if parameter.kind is float else None
        st.number_input(label, *ends, step=step, format=form, **common)


def choices_for(name: str, source: Source, params: Params) -> list[str]:
    narrowed = {
        "algorithm": algorithms_for(source),
        "objective": objectives_for(source, params.algorithm),
        "eval_metric": list(params.metrics),
    }
    return narrowed.get(name, list(PARAMETERS[name].choices))


def choice_title(name: str, choice: str) -> str:
    """Algorithms have names in each language. Other choices are written as xgboost writes them."""
    return message(f"parameter.algorithm.{choice}") if name == "algorithm" else choice
