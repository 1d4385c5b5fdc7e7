"""Results: what the model gets wrong."""

from functools import partial

import streamlit as st

from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.binding import bound_field
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.choosers import row_set_names, select, switch, toolbar
from xgb_app.widgets.click_through import row_follower, step_opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import escaped, or_show_reason
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json
from xgb_viz.results.classification import Classification, confusion_table, roc_chart, roc_table, rows_behind
from xgb_viz.results.residuals import residual_chart, residual_table
from xgb_viz.results.result_tables import class_tiles, confusion_markup, regression_tiles, row_list
from xgb_viz.text.markup import shortened

EVERY_CLASS = -1


def errors_view(trace: Trace, rounds: int) -> None:
    bar, names = toolbar(), row_set_names(trace)
    with bar:
        row_set = switch("results.part", message("results.rows"), names, max(names))
    if trace.classes is None:
        residuals(trace, rounds, row_set)
        return
    with bar:
        verdicts = Classification(trace, rounds, row_set, *positive_and_threshold(trace))
    left, right = st.columns(2)
    with left:
        confusion(verdicts)
    with right, or_show_reason():
        chart(roc_chart(verdicts, words()), "roc_chart", 440)
        csv_download("roc", lambda: roc_table(verdicts))


def residuals(trace: Trace, rounds: int, row_set: int) -> None:
    picture(regression_tiles(trace, rounds, row_set, words()), "scores", on_open=step_opener(trace))
    chart(residual_chart(trace, rounds, row_set, words()), "residual_chart", 420, row_follower(row_set))
    csv_download("residuals", lambda: residual_table(trace, rounds, row_set))


def positive_and_threshold(trace: Trace) -> tuple[int | None, float]:
    names, positive = dict(enumerate(map(shortened, trace.classes or ()))), 1
    if trace.problem.outputs > 1:
        options = {EVERY_CLASS: message("results.every_class")} | names
        positive = select("results.positive", message("results.positive"), options)
    if positive == EVERY_CLASS:
        return None, 0.5
    label = message("results.threshold", name=escaped(names[positive]))
    st.slider(label, 0.0, 1.0, step=0.01, width=380, **bound_field("results.threshold"))
    return positive, visitor().results.threshold


def choose_cell(action: Json) -> None:
    visitor().results.confusion_cell = tuple(action["cell"])


def confusion(verdicts: Classification) -> None:
    trace, row_set = verdicts.trace, verdicts.row_set
    picture(class_tiles(verdicts, words()), "scores")
    picture(confusion_markup(verdicts, words()), "confusion", on_open=choose_cell)
    csv_download("confusion", partial(confusion_table, verdicts, words()))
    names, cell = [*map(shortened, verdicts.names(words()))], visitor().results.confusion_cell
    if not cell or max(cell) >= len(names):
        st.caption(message("results.click_a_count"))
        return
    st.caption(message("results.rows_in_cell", truth=escaped(names[cell[0]]), called=escaped(names[cell[1]])))
    in_cell = rows_behind(verdicts, *cell, words())
    picture(row_list(trace, in_cell, words()), "cell_rows", 200, row_follower(row_set))
