"""From the text of a lesson file to a `Lesson`. Every fault is named; docs/course.md describes the format."""

import tomllib
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from xgb_core.inputs.keywords import canonical
from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import ConfiguredPicture, figures_of
from xgb_course.lessons.example import Example
from xgb_course.lessons.lesson import Lesson, Line, Mistake, Prediction
from xgb_course.lessons.picture import Control, Kind, Picture
from xgb_course.lessons.pictures import PICTURES
from xgb_course.lessons.placeholders import formula, sentence
from xgb_viz.text.words import Words

FEWEST_ROWS, MOST_ROWS, LARGEST = 3, 12, 10_000  # what the pictures have room for
Table = dict[str, Any]
KINDS: dict[type, str] = {str: "text", list: "list", dict: "table"}


def checked_keys(table: Any, where: str, needed: Mapping[str, type], optional: Mapping[str, type]) -> Table:
    """The table with its optional keys filled in, if it has the right keys with the right kinds of value."""
    if not isinstance(table, dict):
        raise InputError("lesson_not_table", key=where.rstrip("."))
    kinds = {**needed, **optional}
    for key, value in table.items():
        if key not in kinds:
            raise InputError("lesson_key_unknown", key=where + key, keys=", ".join(kinds))
        if not isinstance(value, kinds[key]):
            raise InputError(f"lesson_not_{KINDS[kinds[key]]}", key=where + key)
    for key in needed:
        if not table.get(key):
            raise InputError("lesson_key_missing", key=where + key)
    return {key: kind() for key, kind in optional.items()} | table


def lesson_table(source: str) -> Table:
    try:
        table = tomllib.loads(source)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError("lesson_syntax", cause=str(error)) from error
    needed = {"question": str, "pictures": list, "text": str, "prediction": dict}
    optional = {
        "topic": str,
        "more": str,
        "example": dict,
        "start": dict,
        "derivation": list,
        "mistake": list,
    }
    return checked_keys(table, "", needed, optional)


@lru_cache(maxsize=64)
def read_lesson(source: str, words: Words) -> Lesson:
    table = lesson_table(source)
    first, *others = table["pictures"]
    pictures = (
        configured(first, table["example"], table["start"]),
        *(configured(name, {}, {}) for name in others),
    )
    view = pictures[0].view(pictures[0].start, words, False)
    hidden, figures = figures_of(view, words, True), figures_of(view, words, False)

    def before_answer(text: str) -> str:
        for name in view.answers:
            if f"{{{name}}}" in text:
                raise InputError("lesson_gives_away", name=name)
        return sentence(text, figures, words)

    def line(entry: Any) -> Line:
        entry = checked_keys(entry, "derivation.", {"says": str, "formula": str}, {"numbers": str})
        numbers = (formula(entry["numbers"], shown) for shown in (figures, hidden))
        return Line(before_answer(entry["says"]), formula(entry["formula"], hidden), *numbers)

    def mistake(entry: Any) -> Mistake:
        entry = checked_keys(entry, "mistake.", dict.fromkeys(Mistake._fields, str), {})
        return Mistake(*(sentence(entry[key], figures, words) for key in Mistake._fields))

    asked = checked_keys(
        table["prediction"], "prediction.", dict.fromkeys(("ask", "answer", "explanation"), str), {}
    )
    if asked["answer"] not in view.answers:
        raise InputError(
            "lesson_answer", name=asked["answer"], picture=first, names=", ".join(view.answers) or "–"
        )
    explanation = sentence(asked["explanation"], figures, words)
    return Lesson(
        before_answer(table["topic"]),
        before_answer(table["text"]),
        pictures,
        Prediction(before_answer(asked["ask"]), view.answers[asked["answer"]], explanation),
        sentence(table["more"], figures, words),
        tuple(map(mistake, table["mistake"])),
        tuple(map(line, table["derivation"])),
    )


def configured(name: Any, changes: Table, start: Table) -> ConfiguredPicture:
    if not isinstance(name, str) or name not in PICTURES:
        raise InputError("lesson_picture", name=name, names=", ".join(PICTURES))
    example = example_of(PICTURES[name], changes)
    controls = {control.name: control for control in PICTURES[name].controls(example)}
    for key, value in start.items():
        if key not in controls:
            raise InputError("lesson_key_unknown", key=f"start.{key}", keys=", ".join(controls))
        controls[key] = with_start(controls[key], value)
    return ConfiguredPicture(name, example, tuple(controls.values()))


def with_start(control: Control, value: Any) -> Control:
    several = control.kind is Kind.ANY_OF
    values = value if several and isinstance(value, list) else [value]
    if any(each not in control.options for each in values):
        options = ", ".join(map(str, control.options))
        raise InputError("not_a_choice", name=f"start.{control.name}", value=value, choices=options)
    chosen = tuple(option for option in control.options if option in values)
    return control._replace(start=chosen if several else chosen[0])


def example_of(picture: Picture, changes: Table) -> Example:
    for key in changes:
        if key not in picture.adjustable:
            raise InputError(
                "lesson_key_unknown", key=f"example.{key}", keys=", ".join(picture.adjustable) or "–"
            )
    columns = {name: column(name, changes[name]) for name in ("x", "y") if name in changes}
    params = canonical({key: value for key, value in changes.items() if key not in columns}, [])
    if not (0.01 <= params.get("eta", 1) <= 1 and params.get("reg_lambda", 0) <= LARGEST):
        raise InputError("lesson_settings", largest=LARGEST)
    example = picture.example.with_columns(**columns).with_params(**params)
    if columns and len(example.x) != len(example.y):
        raise InputError("lesson_lengths", x=len(example.x), y=len(example.y))
    if "x" in columns and any(high - low < 0.009 for low, high in pairwise(example.x)):
        raise InputError("lesson_order")
    return example


def column(name: str, values: Any) -> list[float]:
    fits = isinstance(values, list) and FEWEST_ROWS <= len(values) <= MOST_ROWS
    if not fits or not all(type(value) in (int, float) and abs(value) <= LARGEST for value in values):
        raise InputError("lesson_column", name=name, fewest=FEWEST_ROWS, most=MOST_ROWS, largest=LARGEST)
    return list(values)
