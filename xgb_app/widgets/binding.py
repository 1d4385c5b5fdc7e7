"""Keywords for widgets that show a value which is kept elsewhere, and report a change to it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def widget_value(key: str) -> Any:
    """What the browser last reported for a widget, or None if that widget is not on the page."""
    return st.session_state.get(key)


def bound(key: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: change(st.session_state[key])}


def one_of(
    key: str, titles: Mapping[Any, str], value: Any, change: Callable[[Any], object]
) -> dict[str, Any]:
    """For a select box or radio buttons, which the browser reports by title.

    Just after a change of language it may report an old title, and then the new one. Neither is a choice.
    """

    def reported(new: Any) -> None:
        nonlocal value
        if new in titles and new != value:
            value = new
            change(new)

    return {"options": list(titles), "format_func": titles.__getitem__, **bound(key, value, reported)}
