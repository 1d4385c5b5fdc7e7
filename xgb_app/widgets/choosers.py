"""Controls whose choices outlive a change of page, language or run, and what surrounds a view."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from xgb_app.state.visitor import words
from xgb_app.widgets.binding import bound, one_of
from xgb_app.widgets.notices import inert
from xgb_core import InputError, Trace
from xgb_core.io.tables.csv_writer import csv_bytes
from xgb_viz.text.phrases import class_name

Option = TypeVar("Option")


def choices() -> dict[str, Any]:
    return st.session_state.setdefault("results_choices", {})


def keeper(name: str) -> Callable[[Any], None]:
    return lambda new: choices().update({name: new})


def kept(name: str, value: Any) -> dict[str, Any]:
    """Keywords for a widget that shows `value` and files a new one under `name`."""
    return bound(name, value, keeper(name))


def chosen(name: str, options: Mapping[Option, str], default: Any) -> Option:
    """What was chosen last, if this run still offers it."""
    return next(value for value in (choices().get(name, default), default, *options) if value in options)


def switch(name: str, label: str, options: Mapping[Option, str], default: Any = None) -> Option:
    value = chosen(name, options, default)
    if len(options) > 1:
        titles = {option: inert(title) for option, title in options.items()}
        st.segmented_control(
            label,
            list(options),
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            **kept(name, value),
        )
    return value


def tabs(name: str, views: Mapping[str, Option]) -> Option:
    """Unlike `st.tabs`, it stays on its view when the language changes. Only that view is drawn."""
    return views[switch(name, words()("results.view"), {view: words()(f"{name}.{view}") for view in views})]


def select(
    name: str, label: str, options: Mapping[Option, str], default: Any = None, width: int = 220
) -> Option:
    value = chosen(name, options, default)
    st.selectbox(label, width=width, **one_of(name, options, value, keeper(name)))
    return value


def whole_number(name: str, label: str, most: int) -> int:
    """From 1 to `most`."""
    value: int = min(choices().get(name) or 1, most)
    st.number_input(label, 1, most, width=150, **kept(name, value))
    return value


def headline() -> Any:
    return st.container(horizontal=True, vertical_alignment="center")


def toolbar() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def round_slider(total: int) -> int:
    """How many rounds to use. Left at the end, it stays at the end of any run."""
    rounds: int = min(choices().get("rounds", total), total)

    def move(new: int) -> None:
        choices()["rounds"] = new
        if new == total:
            del choices()["rounds"]

    if total:
        with st.container(key="round_slider", horizontal=True, vertical_alignment="center"):
            st.markdown(words()("results.after_round"), width="content")
            label = words()("results.after_round")
            st.slider(label, 0, total, label_visibility="collapsed", **bound("rounds", rounds, move))
    return rounds


def metric_choice(metrics: list[str]) -> str:
    titles = {metric: f"{words()(f'results.metric.{metric}')} ({metric})" for metric in metrics}
    return select("metric", words()("results.metric_label"), titles, width=280)


def part_names(trace: Trace) -> dict[int, str]:
    held_out = words()("results.held_out_rows")
    names = {part: held_out + f" {part}" * (part > 1) for part in range(1, len(trace.problem.parts))}
    return {0: words()("results.training_rows")} | names


def class_choice(trace: Trace, default: int = 0, name: str = "class") -> int:
    """Which output to show, where each class has its own."""
    if trace.problem.outputs == 1:
        return 0
    titles = {k: class_name(trace, k) for k in range(trace.problem.outputs)}
    return select(name, words()("results.class"), titles, default, width=170)


def download(name: str, table: Callable[[], pd.DataFrame]) -> None:
    """The table is made only on a click, and then outside the page's run, so it must not call `words()`."""
    st.download_button(
        words()(f"results.download.{name}"),
        lambda: csv_bytes(table()),
        f"{name}.csv",
        "text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


@contextmanager
def or_why_not() -> Iterator[None]:
    """A view that does not apply gives way to the reason, and the rest of the page carries on."""
    try:
        yield
    except InputError as error:
        st.info(inert(error.worded(words().language)))
