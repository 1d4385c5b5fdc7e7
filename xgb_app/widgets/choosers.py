"""Controls for the choices on a page. Each takes the path of a field of the visitor's state."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from xgb_app.state.visitor import message, visitor
from xgb_app.widgets.binding import bound, bound_field, one_of, state_field, titled
from xgb_app.widgets.notices import escaped
from xgb_core.trace import Trace
from xgb_viz.results.single_trees import strongest_columns
from xgb_viz.text.phrases import class_name

Option = TypeVar("Option")
NO_FEATURE = -1


def toolbar(alignment: Any = "bottom") -> Any:
    return st.container(horizontal=True, vertical_alignment=alignment)


def grid(items: Sequence[Option], across: int, **look: Any) -> Iterator[tuple[Any, Option]]:
    """Each item with its column, line by line."""
    for start in range(0, len(items), across):
        yield from zip(st.columns(across, **look), items[start : start + across], strict=False)


def titles_from(section: str, options: Iterable[Option]) -> dict[Option, str]:
    """Each option with its entry in a section of the message catalogue."""
    return {option: message(f"{section}.{option}") for option in options}


def segments(label: str, titles: Mapping[Any, str], **keywords: Any) -> Any:
    """A row of buttons of which one is always pressed. The label is for screen readers, unless asked for."""
    keywords = {"label_visibility": "collapsed", **titled(titles), **keywords}
    return st.segmented_control(label, required=True, **keywords)


def chosen(path: str, options: Collection[Option], default: Any = None) -> Option:
    """What was chosen last, if this run still offers it."""
    return next(value for value in (state_field(path)[0], default, *options) if value in options)


def switch(path: str, label: str, options: Mapping[Option, str], default: Any = None) -> Option:
    value = chosen(path, options, default)
    if len(options) > 1:
        titles = {option: escaped(title) for option, title in options.items()}
        segments(label, titles, **bound_field(path, value))
    return value


def tabs(path: str, views: Mapping[str, Option], label: str = "results.view") -> Option:
    """Unlike `st.tabs`, it stays on its view when the language changes, and only that view is drawn."""
    return views[switch(path, message(label), titles_from(path, views))]


def select(
    path: str, label: str, options: Collection[Option], default: Any = None, width: Any = 220
) -> Option:
    """`options` is a mapping to their titles, unless they are their own."""
    titles = options if isinstance(options, Mapping) else {option: str(option) for option in options}
    value = chosen(path, options, default)
    st.selectbox(label, width=width, **one_of(path, titles, value, state_field(path)[1]))
    return value


def whole_number(path: str, label: str, most: int, width: int = 150, **look: Any) -> int:
    """From 1 to `most`."""
    return st.number_input(
        label, 1, most, width=width, **look, **bound_field(path, min(state_field(path)[0], most))
    )


def round_slider(total: int) -> int:
    """How many rounds to use. Left at the end, it stays at the end of any run."""
    charts, label = visitor().charts, message("results.after_round")
    rounds = total if charts.rounds is None else min(charts.rounds, total)

    def keep(new: int) -> None:
        charts.rounds = None if new == total else new

    if total:
        with st.container(key="round_slider", horizontal=True, vertical_alignment="center"):
            st.markdown(label, width="content")
            keywords = bound("rounds", rounds, keep)
            st.slider(label, 0, total, label_visibility="collapsed", **keywords)
    return rounds


def metric_choice(metrics: list[str]) -> str:
    titles = {metric: f"{message(f'results.metric.{metric}')} ({metric})" for metric in metrics}
    return select("charts.metric", message("results.metric_label"), titles, width=280)


def class_choice(trace: Trace, path: str = "charts.class_index", default: int = 0) -> int:
    """Which output to show, where each class has its own."""
    if trace.problem.outputs == 1:
        return 0
    titles = {k: class_name(trace, k) for k in range(trace.problem.outputs)}
    return select(path, message("results.class"), titles, default, width=170)


def row_set_names(trace: Trace) -> dict[int, str]:
    held_out = message("results.held_out_rows")
    names = {
        row_set: held_out + f" {row_set}" * (row_set > 1) for row_set in range(1, len(trace.problem.row_sets))
    }
    first = message("results.training_rows" if trace.replayed else "opened.your_rows")
    return {0: first} | names if trace.has_rows else {}


def feature_choice(trace: Trace, *more: Trace) -> tuple[int, ...]:
    """One feature for a curve, or two for a surface. They are kept by name, and lapse with their table.

    Only those are offered that any `more` runs have too.
    """
    own = trace.problem.features
    shared = set(own).intersection(*(each.problem.features for each in more))
    features = [name for name in own if name in shared]
    if len(features) < 2:
        return tuple(map(own.index, features))
    strongest = [own[column] for column in strongest_columns(trace) if own[column] in shared]
    first, second, *_ = dict.fromkeys([*strongest, *features[:2]])
    x = select("charts.x_feature", message("results.across"), features, first)
    others: dict[str | int, str] = {name: name for name in features if name != x}
    others[NO_FEATURE] = message("results.curve_only")
    y = select("charts.y_feature", message("results.up"), others, first if x == second else second)
    return tuple(own.index(name) for name in (x, y) if name != NO_FEATURE)


def note_on_other_features(trace: Trace, columns: tuple[int, ...]) -> None:
    if len(trace.problem.features) > len(columns) > 0:
        st.caption(message("results.others_at_median"))
