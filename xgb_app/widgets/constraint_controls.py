"""The controls of the two constraints, which choose among the table's columns."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.visitor import message
from xgb_app.widgets.binding import bound
from xgb_core.inputs.constraint_settings import INTERACTION, MONOTONE, Key, directions_in, groups_in

Change = Callable[[Any], object]


def named(keys: Iterable[Key], source: Source) -> list[str]:
    return [str(source.X.columns[key]) if isinstance(key, int) else key for key in keys]


def choose_columns(label: str, key: str, offered: Iterable[Any], chosen: list[str], change: Change) -> None:
    options = list(dict.fromkeys([*map(str, offered), *chosen]))
    st.multiselect(label, options, placeholder=message("constraint.choose"), **bound(key, chosen, change))


def monotone_control(label: str, about: str, source: Source, value: str, change: Change) -> None:
    given = directions_in(value)
    directions = dict(zip(named(given, source), given.values(), strict=True))
    ordered = source.numeric_columns

    def chosen(direction: int, names: list[str]) -> None:
        others = {name: own for name, own in directions.items() if own != direction}
        change(others | dict.fromkeys(names, direction) or None)

    st.caption(label, help=about)
    for direction, way in ((1, "rising"), (-1, "falling")):
        names = [name for name, own in directions.items() if own == direction]
        choose_columns(message(f"constraint.{way}"), f"set_{way}", ordered, names, partial(chosen, direction))


def interaction_control(label: str, about: str, source: Source, value: str, change: Change) -> None:
    """Switched on with no group, it lets no two features meet. There is always one empty group to fill."""
    given = groups_in(value)
    switch = bound(f"set_{INTERACTION}", given is not None, lambda on: change([] if on else None))
    st.toggle(label, help=about, **switch)
    if given is None:
        return
    groups = [*(list(dict.fromkeys(named(group, source))) for group in given), []]

    def chosen(place: int, names: list[str]) -> None:
        change([*groups[:place], names, *groups[place + 1 :]])

    for place, group in enumerate(groups):
        title = message("constraint.group", number=place + 1)
        choose_columns(title, f"set_group_{place}", source.X.columns, group, partial(chosen, place))
    st.caption(message("constraint.alone"))


CONSTRAINT_CONTROLS = {MONOTONE: monotone_control, INTERACTION: interaction_control}
