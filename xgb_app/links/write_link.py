"""From a visitor's state to its link. A field that has its default is left out."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from xgb_app.links.field_table import NONE, SAVED, SELECTION_FIELDS, STEP_FIELDS, UNSET, UPLOADED, Field
from xgb_app.links.table_field import packed
from xgb_app.runs.chosen_run import Run
from xgb_app.runs.launch import saved_run
from xgb_app.runs.settings import applicable_settings, initial_settings, params_of, with_changes
from xgb_app.state.visitor import Visitor
from xgb_core.inputs.parameters import PARAMETERS
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection


def link_query(state: Visitor, /, **changes: str | None) -> str:
    """The part of the current link after its `?`. A change of None leaves that field out."""
    fields = link_fields(state) | changes
    return urlencode({name: value for name, value in fields.items() if value is not None}, safe=":,")


def link_fields(state: Visitor) -> dict[str, str | None]:
    fields: dict[str, str | None] = {}
    if state.page_shows_run:
        fields |= run_fields(state.run)
        fields |= differences(STEP_FIELDS, state.place.step, FIRST_SPLIT)
        fields |= differences(SELECTION_FIELDS, state.place.selection, Selection())
        fields["gain"] = None if state.place.convention is Convention.LIBRARY else state.place.convention
        fields["controls"] = controls_field(state.controls)
    else:
        fields["lesson"] = state.lessons.current
    return fields | {"present": "1" if state.place.presenting else None, "lang": state.language}


def controls_field(controls: tuple[str, ...] | None) -> str | None:
    return None if controls is None else ",".join(controls) or NONE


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
    return fields | parameter_fields(run, initial_settings(source, {}))


def parameter_fields(run: Run, initial: Mapping[str, Any]) -> dict[str, str]:
    now, params = applicable_settings(run.source, run.settings), params_of(run.source, run.settings)
    # The algorithm decides what is kept from the initial settings, so it is compared first.
    start = applicable_settings(run.source, initial)
    fields = {"algorithm": now["algorithm"]} if now["algorithm"] != start["algorithm"] else {}
    initial = with_changes(initial, fields)
    usual = {**initial, "objective": applicable_settings(run.source, initial)["objective"]}
    for name, parameter in PARAMETERS.items():
        if name != "algorithm" and parameter.applies(params) and now.get(name) != usual.get(name):
            fields[name] = text_of(now[name]) if name in now else UNSET
    return fields


def text_of(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(text_of, value))
    return str(value).removesuffix(".0")
