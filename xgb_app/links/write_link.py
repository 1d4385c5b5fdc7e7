"""From a visitor's state to its link. A field that has its default is left out."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from xgb_app.links import field_table
from xgb_app.links.field_table import NONE, SAVED, UNSET, UPLOADED, Field, text_of
from xgb_app.links.table_field import packed
from xgb_app.runs.chosen_run import Run
from xgb_app.runs.launch import saved_run
from xgb_app.runs.settings import applicable_settings, initial_settings, params_of, with_changes
from xgb_app.state.page_choices import FIRST_SWEPT, LessonChoices
from xgb_app.state.visitor import Visitor
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.trace import Trace
from xgb_core.trace.recomputed import RecomputedNode
from xgb_course.stage.position import Answers
from xgb_viz.stage.packing import outline
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection, Stage, Step, TreeStyle, nearest


def link_query(state: Visitor, /, **changes: str | None) -> str:
    """The part of the current link after its `?`. A change of None leaves that field out."""
    return query_of(link_fields(state) | changes)


def query_of(fields: Mapping[str, str | None]) -> str:
    return urlencode({name: value for name, value in fields.items() if value is not None}, safe=":,")


def link_fields(state: Visitor) -> dict[str, str | None]:
    fields: dict[str, str | None] = {}
    if state.page_shows_run:
        fields |= run_fields(state.run) | place_fields(state)
        for name, table in field_table.PAGE_FIELDS.get(state.page, {}).items():
            choices = getattr(state, name)
            fields |= differences(table, choices, type(choices)())
        if state.page == "step" and state.place.answers is not Answers.SHOW and not state.place.revealed:
            fields["answers"] = state.place.answers
        if state.page == "compare":
            fields |= other_runs(state)
        elif state.run.trace and (state.charts.rounds or 0) >= len(state.run.trace.rounds):
            fields["after"] = None
        fields["gain"] = None if state.place.convention is Convention.LIBRARY else state.place.convention
        fields["style"] = None if state.place.tree_style is TreeStyle.DATA else state.place.tree_style
        fields["controls"] = controls_field(state.controls)
    elif state.page == "lessons":
        fields |= lesson_fields(state.lessons)
    return fields | {"present": "1" if state.place.presenting else None, "lang": state.language}


def lesson_fields(lessons: LessonChoices) -> dict[str, str]:
    return differences(field_table.LESSON_FIELDS, lessons, LessonChoices())


def place_fields(state: Visitor) -> dict[str, str]:
    """The step that is on show. The visitor's place may be one that the refitted run lacks."""
    step, selection = state.place.step, state.place.selection
    if trace := state.run.trace:
        shown = step_shown(trace, step)
        selection = selection if exists(trace, shown, selection) else Selection()
        step = (
            step if step == FIRST_SPLIT else shown
        )  # a link that names no step opens on the nearest to this
    fields = differences(field_table.STEP_FIELDS, step, FIRST_SPLIT)
    return fields | differences(field_table.SELECTION_FIELDS, selection, Selection())


def step_shown(trace: Trace, wanted: Step) -> Step:
    steps = outline(trace).steps
    return steps[nearest(steps, wanted)]


def exists(trace: Trace, step: Step, selection: Selection) -> bool:
    rows, features = trace.problem.train.X.shape
    if (selection.row is not None and selection.row >= rows) or (selection.feature or 0) >= features:
        return False
    if selection.node is None and selection.candidate is None:
        return True
    if trace.params.linear or step.stage is Stage.BASE:
        return False
    tree = trace.rounds[step.round].trees[step.class_index]
    node = step.node if selection.node is None else selection.node
    if node >= len(tree.grown):
        return False
    if selection.candidate is None or not (trace.replayed or trace.recomputes):
        return selection.candidate is None
    searched = RecomputedNode.of(tree.grown[node]) if trace.recomputes else tree.grown[node]
    return selection.candidate < len(searched.candidates())


def other_runs(state: Visitor) -> dict[str, str | None]:
    """What the comparison on show trains beside the current run."""
    compare = state.compare
    if compare.mode == "sweep":
        return {"values": compare.sweep_values.get(compare.swept or FIRST_SWEPT) or None}
    if compare.mode != "pin" or compare.pinned is None:
        return {}
    return {"pinned": query_of(pinned_fields(compare.pinned, state.run))}


def pinned_fields(pinned: Run, current: Run) -> dict[str, str]:
    """A typed table is long, so it is not written twice."""
    fields = run_fields(pinned)
    if "table" in fields and fields["table"] == packed(current.source):
        fields["table"] = ""
    return fields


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
        return {"data": UPLOADED, "own": source.fingerprint}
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
