"""From a link to a visit. A field that cannot be used gives a notice, and the rest still count."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from secrets import token_hex
from typing import Any
from urllib.parse import parse_qsl

from xgb_app.links import field_table
from xgb_app.links.field_table import NONE, PAGE_FIELDS, RUN_FIELDS, SAVED, UNSET, UPLOADED, Field
from xgb_app.links.table_field import unpacked
from xgb_app.links.write_link import exists, run_fields, step_shown
from xgb_app.runs.chosen_run import Run, first_run
from xgb_app.runs.launch import saved_run
from xgb_app.runs.settings import applicable_settings, initial_settings, listed_values, with_changes
from xgb_app.runs.source import Source
from xgb_app.state.current_run import fit_of, use_run
from xgb_app.state.page_choices import FIRST_SWEPT, MOST_VALUES, LessonChoices
from xgb_app.state.visitor import notify, visitor
from xgb_app.widgets.parameter_controls import CONTROLS, STOPS
from xgb_core import InputError, Notice
from xgb_core.inputs.keywords import NAMES, canonical
from xgb_core.trace import Trace
from xgb_course.stage.position import Answers
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection, TreeStyle
from xgb_viz.text.words import Words

# A link may ask for no more rounds or depth than the sliders offer, and for a bounded amount of work.
MOST = {name: max(STOPS[name]) for name in ("n_estimators", "max_depth")}
MOST_WORK = 2_000_000_000  # cell visits, as `work_of` counts them
KNOWN = {
    *("gain", "style", "answers", "pinned", "values", "controls", "present", "lang"),
    *(
        *RUN_FIELDS,
        *NAMES,
        *field_table.STEP_FIELDS,
        *field_table.SELECTION_FIELDS,
        *field_table.LESSON_FIELDS,
    ),
    *(name for groups in PAGE_FIELDS.values() for table in groups.values() for name in table),
}
QUOTED = 40  # characters of a damaged value

Fields = Mapping[str, str]


def fields_in(query: str) -> Fields:
    return dict(parse_qsl(query, keep_blank_values=True))


def read_frame(fields: Fields) -> None:
    """What the navigation needs. Only once that is drawn does Streamlit say which page is asked for."""
    state = visitor()
    state.language = read(
        fields, "lang", lambda text: Words(text.lower().split("-")[0]).language, state.language
    )
    state.place.presenting = read(fields, "present", ("0", "1").index, 0) == 1


def open_link(fields: Fields) -> None:
    """Read the link that began the visit. From then on the address follows the visit.

    The link decides all that its page shows, and the visitor's other work stays.
    """
    state = visitor()
    # Messaging apps add fields of their own, so only what looks like a slip is reported.
    for name in [name for name in fields if name not in KNOWN][:10]:
        if near := get_close_matches(name.lower(), KNOWN, 1, cutoff=0.8):
            notify(Notice("link_misspelt", name=name[:QUOTED], near=near[0]))
    named = fields.keys() & KNOWN - {"lang", "present"}
    if state.page == "lessons":
        open_lesson(fields)
        named -= field_table.LESSON_FIELDS.keys()
    if state.page_shows_run or named:
        state.controls = read(fields, "controls", controls_of, None)
    if named or (state.page_shows_run and saved_run()):
        open_run(fields)


def open_lesson(fields: Fields) -> None:
    """Without a lesson in the link, the player returns to where this browser last was."""
    lessons = visitor().lessons
    set_choices(lessons, LessonChoices(), field_table.LESSON_FIELDS, fields)
    lessons.opened = token_hex(4) if lessons.current else None


def open_run(fields: Fields) -> None:
    state = visitor()
    state.place.convention = read(fields, "gain", Convention, Convention.LIBRARY)
    state.place.tree_style = read(fields, "style", TreeStyle, TreeStyle.DATA)
    state.place.answers = read(fields, "answers", Answers, state.place.answers)
    try:
        run = run_of(fields, state.run)
    except InputError as error:
        notify(Notice("link_data", cause=error.worded(state.language)))
        return
    if run is not state.run:
        use_run(run)
    state.linked_step = values_of(field_table.STEP_FIELDS, fields)
    selection = Selection(**values_of(field_table.SELECTION_FIELDS, fields))
    state.place.move(FIRST_SPLIT._replace(**state.linked_step), selection)
    for name, table in PAGE_FIELDS.get(state.page, {}).items():
        choices = getattr(state, name)
        set_choices(choices, type(choices)(), table, fields)
    if state.page == "compare":
        open_other_runs(fields)


def set_choices(
    choices: object, usual: object, table: Mapping[str, Field], fields: Fields, strict: bool = False
) -> None:
    """If `strict`, a field that cannot be read raises, and gives no notice."""
    reader = read_strictly if strict else read
    for name, field in table.items():
        setattr(choices, field.attribute, reader(fields, name, field.read, getattr(usual, field.attribute)))


def open_other_runs(fields: Fields) -> None:
    """A link that has no pinned run leaves the visitor's own in place."""
    compare = visitor().compare
    compare.set_aside, swept = None, compare.swept or FIRST_SWEPT
    if "pinned" in fields:
        pinned = dict(fields_in(fields["pinned"]))
        if pinned.get("table") == "":
            pinned["table"] = fields.get("table", "")
        try:
            run = run_of(pinned, compare.pinned)
            if run is not compare.pinned:  # it will be trained on the current rows too
                check_work(Run(visitor().run.source, {n: run.settings[n] for n in MOST if n in run.settings}))
            compare.pinned = run
        except InputError as error:
            notify(Notice("link_pinned", cause=error.worded(visitor().language)))
    if compare.mode == "sweep" and fields.get("values") != compare.sweep_values.get(swept):
        compare.sweep_values[swept] = read(fields, "values", partial(checked_sweep, swept), "")


def checked_sweep(name: str, text: str) -> str:
    """Each run of a sweep has the limits of a link."""
    run = visitor().run
    for value in listed_values(text)[:MOST_VALUES]:
        check_work(Run(run.source, with_changes(run.settings, parameter(name, value))))
    return text


def read_strictly(fields: Fields, name: str, parse: Callable[[str], Any], otherwise: Any) -> Any:
    return parse(fields[name]) if name in fields else otherwise


def read(fields: Fields, name: str, parse: Callable[[str], Any], otherwise: Any) -> Any:
    try:
        return read_strictly(fields, name, parse, otherwise)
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


def run_of(fields: Fields, kept: Run | None) -> Run:
    """The link's table with the link's parameters or, if those cannot be, with its initial ones.

    If the link names the run that is `kept`, as it does on a reload, that run stays as it is.
    """
    if kept and run_fields(kept) == {n: text for n, text in fields.items() if n in RUN_FIELDS or n in NAMES}:
        return kept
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
    elif own := [
        run for run in visitor().shelved_runs.values() if run.source.fingerprint == fields.get("own")
    ]:
        return own[0]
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


def parameter(name: str, text: str) -> dict[str, Any]:
    if text == UNSET:
        return {name: None}
    values = canonical({name: text.split(",") if name == "base_score" and "," in text else text}, [])
    if name in MOST and values[name] > MOST[name]:
        raise ValueError(text)
    return values


def parameters_of(fields: Fields) -> dict[str, Any]:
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
    step = step_shown(trace, state.place.step)
    if any(getattr(step, attribute) != value for attribute, value in asked.items()):
        notify(Notice("link_step"))
    selection = state.place.selection
    if not exists(trace, step, selection):
        notify(Notice("link_selection"))
        selection = Selection()
    state.place.move(step, selection)
