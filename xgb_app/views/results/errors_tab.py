"""Results: what the model gets wrong."""

import streamlit as st

from xgb_app.state.visitor import words
from xgb_app.widgets.choosers import choices, download, kept, or_why_not, part_names, select, switch, toolbar
from xgb_app.widgets.click_through import follower, opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import inert
from xgb_core import Trace
from xgb_viz.results.classification import Verdicts, confusion_table, roc_chart, roc_table
from xgb_viz.results.followed_row import hardest_rows
from xgb_viz.results.residuals import residual_chart, residual_table
from xgb_viz.results.result_tables import class_tiles, confusion_markup, regression_tiles, row_list

EVERY_CLASS = -1


def errors_view(trace: Trace, rounds: int) -> None:
    bar, names = toolbar(), part_names(trace)
    with bar:
        part = switch("part", words()("results.rows"), names, max(names))
    if trace.classes is None:
        residuals(trace, rounds, part)
        return
    with bar:
        verdicts = Verdicts(trace, rounds, part, *positive_and_threshold(trace))
    left, right = st.columns(2)
    with left:
        confusion(verdicts)
    with right, or_why_not():
        chart(roc_chart(verdicts, words()), "roc_chart", 440)
        download("roc", lambda: roc_table(verdicts))


def residuals(trace: Trace, rounds: int, part: int) -> None:
    picture(regression_tiles(trace, rounds, part, words()), "scores", on_open=opener(trace))
    chart(residual_chart(trace, rounds, part, words()), "residual_chart", 420, follower(part))
    download("residuals", lambda: residual_table(trace, rounds, part))


def positive_and_threshold(trace: Trace) -> tuple[int | None, float]:
    say, names, positive = words(), dict(enumerate(map(str, trace.classes or ()))), 1
    if trace.problem.outputs > 1:
        positive = select(
            "positive", say("results.positive"), {EVERY_CLASS: say("results.every_class")} | names
        )
    if positive == EVERY_CLASS:
        return None, 0.5
    threshold = choices().get("threshold", 0.5)
    label = say("results.threshold", name=inert(names[positive]))
    st.slider(label, 0.0, 1.0, step=0.01, width=380, **kept("threshold", threshold))
    return positive, threshold


def confusion(verdicts: Verdicts) -> None:
    say, trace, part = words(), verdicts.trace, verdicts.part
    picture(class_tiles(verdicts, say), "scores")
    picture(confusion_markup(verdicts, say), "confusion", on_open=choices().update)
    download("confusion", lambda: confusion_table(verdicts, say))
    names, cell = verdicts.names(say), choices().get("cell")
    if not cell or max(cell) >= len(names):
        st.caption(say("results.click_a_count"))
        return
    rows = hardest_rows(trace, verdicts.rounds, part)
    st.caption(say("results.rows_in_cell", truth=inert(names[cell[0]]), called=inert(names[cell[1]])))
    picture(
        row_list(trace, rows[rows.index.isin(verdicts.rows_in(*cell))], say), "cell_rows", 200, follower(part)
    )
