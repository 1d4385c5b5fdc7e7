"""Results: what each feature does to many rows' predictions."""

from typing import Any

import streamlit as st

from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.choosers import NO_FEATURE, class_choice, row_set_names, select, switch, toolbar
from xgb_app.widgets.click_through import row_follower
from xgb_app.widgets.components import OnOpen, chart
from xgb_app.widgets.notices import escaped, or_show_reason
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json
from xgb_viz.results import beeswarm
from xgb_viz.results.attribution import ExplainedRows, scale_note
from xgb_viz.results.dependence import TableColumn, colour_columns, dependence_chart, strongest_name
from xgb_viz.results.partial_dependence import WhatIf, partial_dependence_chart
from xgb_viz.text.markup import shortened


def rows_and_class(trace: Trace) -> tuple[int, int]:
    return switch("results.part", message("results.rows"), row_set_names(trace), 0), class_choice(trace)


def explained_rows(trace: Trace, rounds: int, row_set: int, k: int) -> ExplainedRows:
    with st.spinner(message("why.working")):
        return ExplainedRows.of(trace, rounds, row_set, k)


def feature_follower(trace: Trace, row_set: int, k: int) -> OnOpen:
    """A dot opens the contribution that it stands for."""

    def follow(action: Json) -> None:
        (position, column), state = action["row"], visitor().row
        state.open_feature(trace, column)
        state.sum_by, state.class_index = "feature", k if trace.problem.outputs > 1 else None
        row_follower(row_set)({"row": position})

    return follow


def reading(trace: Trace, k: int, key: str, **values: Any) -> str:
    """How to read a chart of contributions, with what is special about this run."""
    linear = message("why.linear_note") if trace.params.linear else ""
    return message(
        "why.and", first=message(key, **values) + linear, second=escaped(scale_note(trace, k, words()))
    )


def beeswarm_view(trace: Trace, rounds: int) -> None:
    with toolbar():
        row_set, k = rows_and_class(trace)
    explained = explained_rows(trace, rounds, row_set, k)
    columns = beeswarm.lane_columns(explained)
    lanes, count = len(columns), len(trace.problem.features)
    st.markdown(escaped(beeswarm.beeswarm_sentence(explained, words())))
    figure = beeswarm.beeswarm_chart(explained, words())
    chart(figure, "beeswarm", min(400, 140 + 55 * lanes), feature_follower(trace, row_set, k))
    more = message("why.grey_categories") * any(
        each in trace.problem.encoding.categorical for each in columns
    )
    more += message("why.lanes_shown", shown=lanes, count=count) * (lanes < count)
    st.caption(reading(trace, k, "why.about_beeswarm", more=more))
    csv_download("shown_contributions", explained.table)


def dependence_view(trace: Trace, rounds: int) -> None:
    bar, names = toolbar(), list(trace.problem.encoding.source_names)
    with bar:
        row_set, k = rows_and_class(trace)
        name = select("results.depends_on", message("why.feature"), names, strongest_name(trace))
    column, shown = TableColumn.named(trace, name), escaped(shortened(name))
    if not column.is_used(trace, rounds):
        st.info(message("why.never_tested", name=shown))
        return
    left, right = st.columns(2, gap="medium")
    with left, or_show_reason():
        st.markdown(message("why.what_if_heading", name=shown))
        what_if = WhatIf.of(trace, rounds, row_set, k, column)
        chart(partial_dependence_chart(what_if, words()), "partial_dependence", 360, row_follower(row_set))
        st.caption(message("why.about_what_if", name=shown))
        csv_download("partial_dependence", what_if.table)
    with right, or_show_reason():
        st.markdown(message("why.dependence_heading", name=shown))
        explained = explained_rows(trace, rounds, row_set, k)
        with bar:
            colour = colour_choice(trace, colour_columns(explained, column))
        figure = dependence_chart(explained, column, colour, words())
        chart(figure, "dependence", 360, feature_follower(trace, row_set, k))
        more = message("why.about_colour") * (colour is not None and not trace.params.linear)
        more += message("why.indicators_added") * (column.source.kind == "text")
        st.caption(reading(trace, k, "why.about_dependence", name=shown, more=more))


def colour_choice(trace: Trace, columns: list[int]) -> int | None:
    if not columns:
        return None
    features = trace.problem.features
    titles: dict[str | int, str] = {features[column]: features[column] for column in columns}
    name = select(
        "results.coloured_by", message("why.colour_by"), titles | {NO_FEATURE: message("why.no_colour")}
    )
    return None if name == NO_FEATURE else features.index(name)
