"""From a link to a visit. A field that cannot be used gives a notice, and the rest still count."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

import streamlit as st

from xgb_app.links.link_fields import (
    NO_CONTROLS,
    PAGE_FIELDS,
    SAVED,
    SELECTION_FIELDS,
    STEP_FIELDS,
    UNSET,
    UPLOADED,
    Field,
)
from xgb_app.links.table_field import unpacked
from xgb_app.runs.settings import changed, opening_settings, workable
from xgb_app.runs.source import Source
from xgb_app.shell.sidebar import CONTROLS
from xgb_app.state.current_run import fit_of, use_run
from xgb_app.state.launch import saved_run
from xgb_app.state.visitor import Run, first_run, visit
from xgb_app.widgets.notices import tell
from xgb_app.widgets.parameter_controls import STOPS
from xgb_core import InputError, Notice, Trace
from xgb_core.inputs.keywords import NAMES, canonical
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection, Stage, Step, nearest, steps_of
from xgb_viz.text.words import Words

# A link asks for no more than the sliders can, and not for the most of everything on a large table.
MOST = {name: max(STOPS[name]) for name in ("n_estimators", "max_depth")}
MOST_WORK = 2_000_000_000  # cell visits, as `work_of` counts them
KNOWN = (
    *("data", "table", "held_out", "gain", "controls", "present", "lang"),
    *(*PAGE_FIELDS, *STEP_FIELDS, *SELECTION_FIELDS, *NAMES),
)
QUOTED = 40  # characters of a damaged value

Fields = Mapping[str, str]


def arrive() -> None:
    """Read the link that began the visit. From then on the address follows the visit."""
    here = visit()
    if here.arrived:
        return
    fields = st.query_params.to_dict()
    here.messages.clear()  # an interrupted first run may have got this far
    # Messaging apps add fields of their own, so only what looks like a slip is reported.
    for name in [name for name in fields if name not in KNOWN][:10]:
        if near := get_close_matches(name.lower(), KNOWN, 1, cutoff=0.8):
            tell(Notice("link_misspelt", name=name[:QUOTED], near=near[0]))

    here.language = read(
        fields, "lang", lambda text: Words(text.lower().split("-")[0]).language, here.language
    )
    here.controls = read(fields, "controls", controls_of, None)
    here.place.convention = read(fields, "gain", Convention, Convention.LIBRARY)
    here.place.presenting = read(fields, "present", ("0", "1").index, 0) == 1
    try:
        run = run_of(fields)
    except InputError as error:
        tell(Notice("link_data", cause=error.worded(here.language)))
    else:
        use_run(run)
        here.linked_step = values_of(STEP_FIELDS, fields)
        selection = Selection(**values_of(SELECTION_FIELDS, fields))
        here.place.move(FIRST_SPLIT._replace(**here.linked_step), selection)
    here.arrived = True


def read(fields: Fields, name: str, parse: Callable[[str], Any], otherwise: Any) -> Any:
    try:
        return parse(fields[name]) if name in fields else otherwise
    except ValueError:
        tell(Notice("link_field", name=name, value=fields[name][:QUOTED]))
        return otherwise


def values_of(table: Mapping[str, Field], fields: Fields) -> dict[str, Any]:
    values = {field.attribute: read(fields, name, field.read, None) for name, field in table.items()}
    return {attribute: value for attribute, value in values.items() if value is not None}


def controls_of(text: str) -> tuple[str, ...]:
    names = set() if text == NO_CONTROLS else {NAMES.get(name, name) for name in text.split(",")}
    if not names <= set(CONTROLS):
        raise ValueError(text)
    return tuple(name for name in CONTROLS if name in names)


def run_of(fields: Fields) -> Run:
    """The link's table with the link's parameters or, if those cannot be, with its opening ones."""
    opening = opening_run(fields)
    source, values = opening.source, parameters_of(fields)
    if opening.trace and not values:
        return opening
    try:
        run = Run(source, changed(opening.settings, values))
        check_work(run)
    except InputError as error:
        check_work(opening)
        tell(Notice("link_parameters", cause=error.worded(visit().language)))
        return opening
    used = workable(source, run.settings)
    for name, value in values.items():
        if value is not None and used.get(name) != value:
            tell(Notice("does_not_apply", name=name))
    return run


def opening_run(fields: Fields) -> Run:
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
    return Run(source, opening_settings(source, {}))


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


def check_place(trace: Trace) -> None:
    """Only once the link's run is fitted is it known which steps and nodes there are."""
    here = visit()
    asked, here.linked_step = here.linked_step, None
    if asked is None:
        return
    steps = steps_of(trace)
    step = steps[nearest(steps, here.place.step)]
    if any(getattr(step, attribute) != value for attribute, value in asked.items()):
        tell(Notice("link_step"))
    selection = here.place.selection
    if not exists(trace, step, selection):
        tell(Notice("link_selection"))
        selection = Selection()
    here.place.move(step, selection)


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
