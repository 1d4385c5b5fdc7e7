"""From a link to a visit. A field that cannot be used gives a notice, and the rest still count."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

import streamlit as st

from xgb_app.links.field_table import NONE, SAVED, SELECTION_FIELDS, STEP_FIELDS, UNSET, UPLOADED, Field
from xgb_app.links.table_field import unpacked
from xgb_app.runs.chosen_run import Run, first_run
from xgb_app.runs.launch import saved_run
from xgb_app.runs.settings import applicable_settings, initial_settings, with_changes
from xgb_app.runs.source import Source
from xgb_app.state.current_run import fit_of, use_run
from xgb_app.state.visitor import notify, visitor
from xgb_app.widgets.parameter_controls import CONTROLS, STOPS
from xgb_core import InputError, Notice
from xgb_core.inputs.keywords import NAMES, canonical
from xgb_core.trace import Trace
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection, Stage, Step, nearest, steps_of
from xgb_viz.text.words import Words

# A link may ask for no more rounds or depth than the sliders offer, and for a bounded amount of work.
MOST = {name: max(STOPS[name]) for name in ("n_estimators", "max_depth")}
MOST_WORK = 2_000_000_000  # cell visits, as `work_of` counts them
KNOWN = (
    *("data", "table", "held_out", "gain", "lesson", "controls", "present", "lang"),
    *(*STEP_FIELDS, *SELECTION_FIELDS, *NAMES),
)
QUOTED = 40  # characters of a damaged value

Fields = Mapping[str, str]


def open_link() -> None:
    """Read the link that began the visit. From then on the address follows the visit."""
    state = visitor()
    if state.link_is_read:
        return
    fields = st.query_params.to_dict()
    state.pending_notices.clear()  # an interrupted first run may have got this far
    # Messaging apps add fields of their own, so only what looks like a slip is reported.
    for name in [name for name in fields if name not in KNOWN][:10]:
        if near := get_close_matches(name.lower(), KNOWN, 1, cutoff=0.8):
            notify(Notice("link_misspelt", name=name[:QUOTED], near=near[0]))

    state.language = read(
        fields, "lang", lambda text: Words(text.lower().split("-")[0]).language, state.language
    )
    state.controls = read(fields, "controls", controls_of, None)
    state.place.convention = read(fields, "gain", Convention, Convention.LIBRARY)
    state.place.presenting = read(fields, "present", ("0", "1").index, 0) == 1
    try:
        run = run_of(fields)
    except InputError as error:
        notify(Notice("link_data", cause=error.worded(state.language)))
    else:
        use_run(run)
        state.linked_step = values_of(STEP_FIELDS, fields)
        selection = Selection(**values_of(SELECTION_FIELDS, fields))
        state.place.move(FIRST_SPLIT._replace(**state.linked_step), selection)
    state.link_is_read = True


def read(fields: Fields, name: str, parse: Callable[[str], Any], otherwise: Any) -> Any:
    try:
        return parse(fields[name]) if name in fields else otherwise
    except ValueError:
        notify(Notice("link_field", name=name, value=fields[name][:QUOTED]))
        return otherwise


def values_of(table: Mapping[str, Field], fields: Fields) -> dict[str, Any]:
    values = {field.attribute: read(fields, name, field.read, None) for name, field in table.items()}
    return {attribute: value for attribute, value in values.items() if value is not None}


def controls_of(text: str) -> tuple[str, ...]:
    names = set() if text == NONE else {NAMES.get(name, name) for name in text.split(",")}
    if not names <= set(CONTROLS):
        raise ValueError(text)
    return tuple(name for name in CONTROLS if name in names)


def run_of(fields: Fields) -> Run:
    """The link's table with the link's parameters or, if those cannot be, with its initial ones."""
    initial = initial_run(fields)
    source, values = initial.source, parameters_of(fields)
    if initial.trace and not values:
        return initial
    try:
        run = Run(source, with_changes(initial.settings, values))
        check_work(run)
    except InputError as error:
        check_work(initial)
        notify(Notice("link_parameters", cause=error.worded(visitor().language)))
        return initial
    used = applicable_settings(source, run.settings)
    for name, value in values.items():
        if value is not None and used.get(name) != value:
            notify(Notice("does_not_apply", name=name))
    return run


def initial_run(fields: Fields) -> Run:
    name = fields.get("data")
    if "table" in fields:
        source = unpacked(fields["table"])
    elif name in (None, SAVED) and (saved := saved_run()):
        return saved
    elif name in (UPLOADED, SAVED):
        raise InputError("link_without_table")
    else:
        source = first_run().source if name is None else Source.bundled(name[:QUOTED])
    share = read(fields, "held_out", share_of, source.held_out)
    source = Source.bundled(source.name, share) if source.name else replace(source, held_out=share)
    return Run(source, initial_settings(source, {}))


def share_of(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise ValueError(text)
    return float(text)


def parameters_of(fields: Fields) -> dict[str, Any]:
    def parameter(name: str, text: str) -> dict[str, Any]:
        if text == UNSET:
            return {name: None}
        values = canonical({name: text.split(",") if name == "base_score" and "," in text else text}, [])
        if name in MOST and values[name] > MOST[name]:
            raise ValueError(text)
        return values

    values: dict[str, Any] = {}
    for spelling in filter(NAMES.__contains__, fields):
        values |= read(fields, spelling, partial(parameter, NAMES[spelling]), {})
    return values


def check_work(run: Run) -> None:
    if run.trace is None and fit_of(run.source, run.settings).work > MOST_WORK:
        raise InputError("link_work")


def check_linked_step(trace: Trace) -> None:
    """Only once the link's run is fitted is it known which steps and nodes there are."""
    state = visitor()
    asked, state.linked_step = state.linked_step, None
    if asked is None:
        return
    steps = steps_of(trace)
    step = steps[nearest(steps, state.place.step)]
    if any(getattr(step, attribute) != value for attribute, value in asked.items()):
        notify(Notice("link_step"))
    selection = state.place.selection
    if not exists(trace, step, selection):
        notify(Notice("link_selection"))
        selection = Selection()
    state.place.move(step, selection)


def exists(trace: Trace, step: Step, selection: Selection) -> bool:
    rows, features = trace.problem.train.X.shape
    if (selection.row or 0) >= rows or (selection.feature or 0) >= features:
        return False
    if selection.node is None and selection.candidate is None:
        return True
    if trace.params.linear or step.stage is Stage.BASE:
        return False
    tree = trace.rounds[step.round].trees[step.class_index]
    node = step.node if selection.node is None else selection.node
    if node >= len(tree.grown):
        return False
    return selection.candidate is None or (
        trace.replayed and selection.candidate < len(tree.grown[node].candidates())
    )
