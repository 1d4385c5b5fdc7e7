"""From a visit to its link. What a link would give anyway is left out."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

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
from xgb_app.links.table_field import packed
from xgb_app.runs.settings import changed, filled_in, opening_settings, workable
from xgb_app.state.launch import saved_run
from xgb_app.state.visitor import Run, visit
from xgb_core.inputs.params import PARAMETERS
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection


def link_query(**changes: str | None) -> str:
    """The part of the current link after its `?`. A change of None leaves that field out."""
    fields = link_fields() | changes
    return urlencode({name: value for name, value in fields.items() if value is not None}, safe=":,")


def link_fields() -> dict[str, str | None]:
    here = visit()
    fields: dict[str, str | None] = {name: st.query_params.get(name) for name in PAGE_FIELDS}
    if here.about_the_run:
        fields |= run_fields(here.run)
        fields |= differences(STEP_FIELDS, here.place.step, FIRST_SPLIT)
        fields |= differences(SELECTION_FIELDS, here.place.selection, Selection())
        fields["gain"] = None if here.place.convention is Convention.LIBRARY else here.place.convention
        fields["controls"] = controls_field(here.controls)
    return fields | {"present": "1" if here.place.presenting else None, "lang": here.language}


def controls_field(controls: tuple[str, ...] | None) -> str | None:
    return None if controls is None else ",".join(controls) or NO_CONTROLS


def differences(fields: Mapping[str, Field], value: Any, usual: Any) -> dict[str, str]:
    return {
        name: field.written(getattr(value, field.attribute))
        for name, field in fields.items()
        if getattr(value, field.attribute) != getattr(usual, field.attribute)
    }


def run_fields(run: Run) -> dict[str, str]:
    source = run.source
    if source.served and (saved := saved_run()):
        return {"data": SAVED} | parameter_fields(run, saved.settings)
    if source.name:
        fields, usual_share = {"data": source.name}, source.bundled(source.name).held_out
    elif table := packed(source):
        fields, usual_share = {"table": table}, 0.0
    else:
        return {"data": UPLOADED}
    if source.held_out != usual_share:
        fields["held_out"] = text_of(source.held_out)
    return fields | parameter_fields(run, opening_settings(source, {}))


def parameter_fields(run: Run, opening: Mapping[str, Any]) -> dict[str, str]:
    now, params = workable(run.source, run.settings), filled_in(run.source, run.settings)
    # These decide what else is kept from the opening settings, so they are compared first.
    start = workable(run.source, opening)
    fields = {"algorithm": now["algorithm"]} if now["algorithm"] != start["algorithm"] else {}
    opening = changed(opening, fields)
    usual = {**opening, "objective": workable(run.source, opening)["objective"]}
    for name, parameter in PARAMETERS.items():
        if name != "algorithm" and parameter.applies(params) and now.get(name) != usual.get(name):
            fields[name] = text_of(now[name]) if name in now else UNSET
    return fields


def text_of(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(text_of, value))
    return str(value).removesuffix(".0")
