"""Sentences as data, which a renderer turns into HTML or any other format. Plain values stay plain text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Action = Mapping[str, Any]  # what a click sends: the fields of a `Selection`


class Text(NamedTuple):
    """A template from the catalogue, and the values of its fields. A value may be any type of this module."""

    template: str
    values: Mapping[str, Any]


class Strong(NamedTuple):
    content: object


class Openable(NamedTuple):
    """Words or a number that can be clicked, in a sentence, a table or a formula."""

    content: object
    action: Action


class Pager(NamedTuple):
    back: Action
    forward: Action
    label: str = ""


class Menu(NamedTuple):
    label: str
    options: Sequence[tuple[str, Action]]
    chosen: int


class Chip(NamedTuple):
    name: str
    faint: bool


class ColourScale(NamedTuple):
    name: str
    low: str
    high: str


def opens(content: object, **action: Any) -> Openable:
    return Openable(content, action)


def joined(*parts: object, by: str = " ") -> Text:
    values = {f"part{i}": part for i, part in enumerate(parts)}
    return Text(by.join(f"{{{name}}}" for name in values), values)
