"""Keywords that tie a widget to a value in the visitor's state. Only this module touches widgets' keys."""

from collections.abc import Callable, Mapping, MutableMapping
from functools import partial, reduce
from typing import Any

import streamlit as st

from xgb_app.state.visitor import visitor

Keywords = dict[str, Any]
Change = Callable[[Any], object]


def widget_value(key: str) -> Any:
    """What the browser last reported for a widget, or None if that widget is not on the page."""
    return st.session_state.get(key)


def bound(key: str, value: Any, change: Change) -> Keywords:
    """The widget shows `value`, and calls `change` with a new one."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def state_field(path: str) -> tuple[Any, Change]:
    """The value of a field of the visitor's state, such as "results.threshold", and how to set it."""
    *groups, name = path.split(".")
    group = reduce(getattr, groups, visitor())
    return getattr(group, name), partial(setattr, group, name)


def bound_field(path: str, shown: Any = None) -> Keywords:
    """The path is also the widget's key. It shows the field's value, unless `shown` is given."""
    value, change = state_field(path)
    return bound(path, value if shown is None else shown, change)


def bound_entry(key: str, entries: MutableMapping[Any, Any], name: Any, default: Any = None) -> Keywords:
    return bound(key, entries.get(name, default), partial(entries.__setitem__, name))


def titled(titles: Mapping[Any, str]) -> Keywords:
    return {"options": list(titles), "format_func": titles.__getitem__}


def one_of(key: str, titles: Mapping[Any, str], value: Any, change: Change) -> Keywords:
    """For a select box or radio buttons, which the browser reports by title.

    Just after a change of language it may report an old title, and then the new one. Neither is a choice.
    """

    def reported(new: Any) -> None:
        nonlocal value
        if new in titles and new != value:
            value = new
            change(new)

    return titled(titles) | bound(key, value, reported)
