"""Results: the learning curves, the objective and cross-validation."""

from itertools import count
from time import monotonic

import pandas as pd
import streamlit as st

from xgb_app.runs.fits import Fit
from xgb_app.state.current_run import PROGRESS_SECONDS
from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.buttons import button, csv_download
from xgb_app.widgets.choosers import metric_choice, select, toolbar
from xgb_app.widgets.click_through import step_opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import or_show_reason
from xgb_core import InputError
from xgb_core.inputs.problem import Problem
from xgb_core.trace import Trace
from xgb_viz.results.cross_validation import best_of_folds, check_repeatable, cross_validate, folds_chart
from xgb_viz.results.learning_curves import learning_chart, learning_summary, metric_table
from xgb_viz.results.objective_curves import objective_chart, objective_summary, objective_table
from xgb_viz.results.overlaid_runs import common_metrics
from xgb_viz.text.numerals import numeral

FOLDS = (2, 3, 4, 5, 10)


def curves_view(trace: Trace, rounds: int) -> None:
    open_round = step_opener(trace)
    with toolbar():
        metric = metric_choice(common_metrics({"": trace}))
    left, right = st.columns([3, 2])
    with left:
        chart(learning_chart(trace, metric, words(), rounds), "learning_chart", 390, open_round)
        picture(learning_summary(trace, metric, rounds, words()), "learning_summary", on_open=open_round)
        csv_download("curves", lambda: metric_table(trace, metric))
    with right, or_show_reason():
        table = objective_table(trace)
        chart(objective_chart(table, words()), "objective_chart", 390, open_round)
        picture(objective_summary(trace, rounds, words()), "objective_summary", on_open=open_round)
        csv_download("objective", lambda: table)


def folds_view(trace: Trace, rounds: int) -> None:
    rows = len(trace.problem.train.X)
    check_repeatable(trace)
    if rows < FOLDS[0]:
        raise InputError("fold_count", nfold=FOLDS[0], rows=rows)
    tables = visitor().results.tables_by_folds.setdefault(trace, {})
    with toolbar():
        metric = metric_choice(common_metrics({"": trace}))
        nfold = select(
            "results.folds", message("results.folds"), [n for n in FOLDS if n <= rows], 5, width=100
        )
        wanted = button("results.validate", type="primary", disabled=nfold in tables)
    if wanted and nfold not in tables:
        tables[nfold] = with_progress(trace, nfold)
        st.rerun()  # so that the button is disabled
    if nfold not in tables:
        st.markdown(message("results.folds_about", folds=nfold, rows=rows))
        return
    table = tables[nfold]
    chart(folds_chart(table, metric, words(), rounds), "folds_chart", 420)
    best, mean, deviation = best_of_folds(table, metric)
    figures = {"mean": numeral(mean), "deviation": numeral(deviation, 2)}
    st.markdown(message("results.folds_best", folds=nfold, rounds=best, metric=metric, **figures))
    csv_download("folds", lambda: table)


def with_progress(trace: Trace, nfold: int) -> pd.DataFrame:
    folds = count(1)
    with toolbar("center"):
        bar = st.empty()
        button("results.stop", key="stop_folds")  # any click runs the page again, which ends the work

    def trained(problem: Problem) -> Trace:
        """Each fold takes turns with the fits of other visitors."""
        fit, fold, due = Fit(problem), next(folds), 0.0
        while fit.trace is None:
            fit.advance()
            if monotonic() > due:
                done = fit.rounds_done
                text = message("results.folds_progress", fold=fold, folds=nfold, done=done, rounds=fit.rounds)
                bar.progress((fold - 1 + done / fit.rounds) / nfold, text)
                due = monotonic() + PROGRESS_SECONDS
        return fit.trace

    return cross_validate(trace, nfold, trained)
