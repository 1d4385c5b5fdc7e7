"""What a lesson file says about a picture: its example, its parts, and where its controls stand."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

from xgb_core.inputs.keywords import canonical
from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import ConfiguredPicture
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Kind, Picture
from xgb_course.lessons.pictures import PICTURES
from xgb_course.toml_tables import Table

FEWEST_ROWS, MOST_ROWS, LARGEST = 3, 12, 10_000  # what the pictures have room for
MOST_POSITIONS = 5000  # of one step, since each is worked out beforehand


def picture_named(name: Any) -> Picture:
    if not isinstance(name, str) or name not in PICTURES:
        raise InputError("lesson_picture", name=name, names=", ".join(PICTURES))
    return PICTURES[name]


def configured(name: str, changes: Table, version: int) -> ConfiguredPicture:
    picture = picture_named(name)
    example = example_of(picture, changes, version)
    return ConfiguredPicture(name, example, tuple(picture.controls(example)), ())


def set_by_step(picture: ConfiguredPicture, step: Table, at_key: str) -> ConfiguredPicture:
    """`at_key` is what the file calls the table of positions."""
    controls = {control.name: control for control in picture.controls}
    for name, value in step.get("at", {}).items():
        if name not in controls:
            raise InputError("lesson_key_unknown", key=f"{at_key}.{name}", keys=", ".join(controls) or "–")
        controls[name] = with_start(controls[name], value, f"{at_key}.{name}")
    movable = chosen_among(tuple(controls), step, "controls")
    parts = chosen_among(PICTURES[picture.name].parts, step, "show") if "show" in step else picture.parts
    picture = replace(picture, controls=tuple(controls.values()), movable=movable, parts=parts)
    if picture.position_count > MOST_POSITIONS:
        raise InputError("lesson_positions", count=picture.position_count, most=MOST_POSITIONS)
    return picture


def chosen_among(names: tuple[str, ...], step: Table, key: str) -> tuple[str, ...]:
    chosen = tuple(step.get(key, names))
    for name in chosen:
        if name not in names:
            raise InputError("not_a_choice", name=key, value=name, choices=", ".join(names) or "–")
    return chosen


def with_start(control: Control, value: Any, key: str) -> Control:
    several = control.kind is Kind.ANY_OF
    values = value if several and isinstance(value, list) else [value]
    if any(each not in control.options for each in values):
        options = ", ".join(map(str, control.options))
        raise InputError("not_a_choice", name=key, value=value, choices=options)
    chosen = tuple(option for option in control.options if option in values)
    return control._replace(start=chosen if several else chosen[0])


def example_of(picture: Picture, changes: Table, version: int) -> Example:
    """Format 1, and any table of x and y, start from the picture's plain example."""
    for key in changes:
        if key not in picture.adjustable:
            raise InputError(
                "lesson_key_unknown", key=f"example.{key}", keys=", ".join(picture.adjustable) or "–"
            )
    columns = {name: column(name, changes[name]) for name in ("x", "y") if name in changes}
    params = canonical({key: value for key, value in changes.items() if key not in columns}, [])
    if not (0.01 <= params.get("eta", 1) <= 1 and params.get("reg_lambda", 0) <= LARGEST):
        raise InputError("lesson_settings", largest=LARGEST)
    usual = picture.example if columns or version == 1 else picture.course_example or picture.example
    example = usual.with_columns(**columns).with_params(**params)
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
