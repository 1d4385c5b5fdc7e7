"""Compare: choosing the runs by a pin, a sweep of one parameter or a ready-made comparison."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from xgb_app.runs.chosen_run import Run
from xgb_app.runs.settings import Settings, algorithms_for, initial_settings, listed_values, with_changes
from xgb_app.runs.source import Source
from xgb_app.state.current_run import current_source, current_trace, fitted
from xgb_app.state.page_choices import FIRST_SWEPT, MOST_VALUES
from xgb_app.state.visitor import message, visitor
from xgb_app.widgets.binding import bound, bound_field
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import select, toolbar
from xgb_app.widgets.notices import escaped, worded
from xgb_app.widgets.parameter_controls import applies, choice_title, choices_for
from xgb_core import InputError
from xgb_core.inputs.keywords import checked
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.support.reasons import Ending
from xgb_core.trace import Trace
from xgb_viz.results.difference import same_rows
from xgb_viz.results.overlaid_runs import own_settings, value_text
from xgb_viz.text.numerals import BLANK

NamedRuns = dict[str, Run]  # by the name that is shown; each has its trace

NOT_SWEPT = ("eval_metric", "monotone_constraints", "interaction_constraints")
SHARES = "0.3, 0.6, 1"
SWEEPS = {
    "eta": "0.03, 0.3, 1",
    "max_depth": "1, 2, 4",
    "n_estimators": "3, 10, 30",
    "max_bin": "4, 16, 256",
    "max_leaves": "2, 4, 8",
    "base_score": "0.1, 0.5, 0.9",
    "quantile_alpha": "0.1, 0.5, 0.9",
    "huber_slope": "1, 10, 100",
    "tweedie_variance_power": "1.1, 1.5, 1.9",
    "enable_categorical": "false, true",
    "max_cat_to_onehot": "1, 100",
    "max_cat_threshold": "2, 4, 64",
    "scale_pos_weight": "0.2, 1, 5",
    "max_delta_step": "0, 0.1, 1",
    "min_impurity_decrease": "0, 0.01, 0.1",
    "min_samples_split": "2, 10, 50",
    "min_samples_leaf": "1, 5, 20",
    "seed": "0, 1, 2",
    "early_stopping_rounds": "0, 2, 5",
    **dict.fromkeys(("reg_lambda", "reg_alpha", "gamma", "min_child_weight"), "0, 1, 10"),
    **dict.fromkeys(("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"), SHARES),
}


class Comparison(NamedTuple):
    parameter: str
    values: tuple[Any, ...]
    shared: Settings  # what all its runs need, on any table
    example: str  # a bundled set on which the point shows
    for_example: Settings


TREES = {"algorithm": "xgboost", "booster": "gbtree"}
FEW_LEAVES = {"tree_method": "hist", "max_leaves": 6, "max_depth": 6}
LEVEL_WISE = {"grow_policy": None, "max_leaves": None, "colsample_bynode": None}
READY = {
    "algorithms": Comparison(
        "algorithm", ("adaboost", "gbdt", "xgboost"), {"booster": None}, "moons", {"max_depth": 1}
    ),
    "eta": Comparison("eta", (1.0, 0.1), {}, "sine", {"n_estimators": 50}),
    "lambda": Comparison("reg_lambda", (0.0, 20.0), TREES, "sine", {"n_estimators": 30, "max_depth": 4}),
    "method": Comparison("tree_method", ("exact", "hist"), TREES | LEVEL_WISE | {"max_bin": 8}, "sine", {}),
    "growth": Comparison("grow_policy", ("depthwise", "lossguide"), TREES | FEW_LEAVES, "diabetes", {}),
}


def pin() -> None:
    visitor().compare.pinned = replace(visitor().run)


def pinned_pair() -> NamedRuns:
    trace, run = current_trace(), visitor().compare.pinned
    with toolbar("center"):
        label, kind = ("compare.pin_again", "secondary") if run else ("compare.pin", "primary")
        button(label, pin, "push_pin", key="pin", type=kind)
        if run is None:
            st.markdown(message("compare.how_to_pin"))
            return {message("compare.current"): visitor().run}
        kept_trace = run.trace = run.trace or fitted(run.source, run.settings)
        if kept_trace is trace:
            st.markdown(message("compare.now_change"))
        elif not same_rows(kept_trace, trace):
            try:
                run = on_these_rows(run)
            except InputError as error:
                st.markdown(message("compare.pinned_unfit", reason=worded(error)))
                return {message("compare.current"): visitor().run}
            st.markdown(what_was_refitted(kept_trace, run))
        else:
            st.markdown(escaped(what_differs(kept_trace, trace)))
    return {message("compare.pinned"): run, message("compare.current"): visitor().run}


def what_differs(first: Trace, second: Trace) -> str:
    pair = [first.problem.settings, second.problem.settings]
    pinned, current = (", ".join(own_settings(params, pair)) or BLANK for params in pair)
    return message("compare.differences", pinned=pinned, current=current)


def what_was_refitted(pinned: Trace, refitted: Run) -> str:
    assert refitted.trace
    objective = refitted.trace.params.objective
    other_loss = message("compare.pinned_other_loss", objective=escaped(objective))
    return message("compare.pinned_refitted") + other_loss * (objective != pinned.params.objective)


def on_these_rows(run: Run) -> Run:
    source = current_source()
    bound_to_target = () if run.source.task == source.task else ("objective", "base_score")
    (refitted,) = fit_all(source, [with_changes(run.settings, dict.fromkeys(bound_to_target))])
    return refitted


def sweep() -> NamedRuns:
    source, params = current_source(), current_trace().problem.settings
    names = [name for name in PARAMETERS if name not in NOT_SWEPT and applies(name, source, params)]
    with toolbar():
        titles = {name: f"{message(f'parameter.{name}.label')} ({name})" for name in names}
        name = select("compare.swept", message("compare.parameter"), titles, FIRST_SWEPT, width=280)
        typed = visitor().compare.sweep_values
        text = typed.get(name) or SWEEPS.get(name) or ", ".join(choices_for(name, source, params))
        keywords = bound(f"values_{name}", text, lambda new: typed.update({name: new}))
        st.text_input(message("compare.values", most=MOST_VALUES), max_chars=200, width=380, **keywords)
    values = tuple(dict.fromkeys(checked(PARAMETERS[name], part, []) for part in listed_values(text)))
    if not 2 <= len(values) <= MOST_VALUES:
        raise InputError("sweep_size", most=MOST_VALUES)
    return varied(source, visitor().run.settings, name, values)


def ready_made() -> NamedRuns:
    with toolbar():
        titles = {name: message(f"compare.ready.{name}.title") for name in READY}
        name = select("compare.ready", message("compare.comparison"), titles, width=280)
        own = st.toggle(message("compare.on_own_rows"), **bound_field("compare.on_own_rows"))
    ready = READY[name]
    source = current_source() if own else Source.bundled(ready.example)
    settings = visitor().run.settings if own else initial_settings(source, ready.for_example)
    example = "" if own else message("compare.example", name=message(f"dataset.{ready.example}.title"))
    st.caption(escaped(message(f"compare.ready.{name}.about") + example))
    values = ready.values
    if ready.parameter == "algorithm":
        values = tuple(value for value in values if value in algorithms_for(source))
        if len(values) < 2:
            raise InputError("ancestors_need_two_classes")
        if values != ready.values:
            st.caption(message("compare.without_adaboost"))
    return varied(source, with_changes(settings, ready.shared), ready.parameter, values)


def varied(source: Source, settings: Settings, name: str, values: tuple[Any, ...]) -> NamedRuns:
    def title(value: Any) -> str:
        if name == "algorithm":
            return choice_title(name, value)
        return f"{PARAMETERS[name].symbol or name} = {value_text(value)}"

    runs = fit_all(source, [with_changes(settings, {name: value}) for value in values])
    return dict(zip(map(title, values), runs, strict=True))


def fit_all(source: Source, variants: list[Settings]) -> list[Run]:
    """The runs on show stay in the state, since large ones would push each other out of the cache of fits."""
    keys = [(source.key, frozenset(settings.items())) for settings in variants]
    kept: dict[Any, Run] = {key: run for key, run in visitor().compare.fitted_runs.items() if key in keys}
    visitor().compare.fitted_runs, runs = kept, []
    for key, settings in zip(keys, variants, strict=True):
        run = kept.get(key) or Run(source, settings, fitted(source, settings))
        if run.trace and run.trace.ending is not Ending.STOPPED:
            kept[key] = run
        runs.append(run)
    return runs
