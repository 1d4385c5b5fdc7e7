"""Results: the learning curves, the objective and cross-validation."""

from itertools import count
from time import monotonic
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from xgb_app.runs.fits import Fit
from xgb_app.state.current_run import PROGRESS_SECONDS
from xgb_app.state.visitor import words
from xgb_app.widgets.choosers import download, metric_choice, or_why_not, select, toolbar
from xgb_app.widgets.click_through import opener
from xgb_app.widgets.components import chart, picture
from xgb_core import InputError, Trace
from xgb_core.inputs.problem import Problem
from xgb_viz.results.cross_validation import best_of_folds, check_repeatable, cross_validate, folds_chart
from xgb_viz.results.learning_curves import learning_chart, learning_summary, metric_table
from xgb_viz.results.objective_curves import objective_chart, objective_summary, objective_table
from xgb_viz.results.overlaid_runs import common_metrics
from xgb_viz.text.numerals import numeral

FOLDS = (2, 3, 4, 5, 10)


def curves_view(trace: Trace, rounds: int) -> None:
    say, open_round = words(), opener(trace)
    with toolbar():
        metric = metric_choice(common_metrics({"": trace}))
    left, right = st.columns([3, 2])
    with left:
        chart(learning_chart(trace, metric, say, rounds), "learning_chart", 390, open_round)
        picture(learning_summary(trace, metric, rounds, say), "learning_summary", on_open=open_round)
        download("curves", lambda: metric_table(trace, metric))
    with right, or_why_not():
        table = objective_table(trace)
        chart(objective_chart(table, say), "objective_chart", 390, open_round)
        picture(objective_summary(trace, rounds, say), "objective_summary", on_open=open_round)
        download("objective", lambda: table)


def folds_view(trace: Trace, rounds: int) -> None:
    say, rows = words(), len(trace.problem.train.X)
    check_repeatable(trace)
    if rows < FOLDS[0]:
        raise InputError("fold_count", nfold=FOLDS[0], rows=rows)
    tables = validated().setdefault(trace, {})
    with toolbar():
        metric = metric_choice(common_metrics({"": trace}))
        nfold = select("folds", say("results.folds"), {n: str(n) for n in FOLDS if n <= rows}, 5, width=100)
        wanted = st.button(say("results.validate"), "validate", type="primary", disabled=nfold in tables)
    if wanted and nfold not in tables:
        tables[nfold] = with_progress(trace, nfold)
        st.rerun()  # to put the button to rest
    if nfold not in tables:
        st.markdown(say("results.folds_about", folds=nfold, rows=rows))
        return
    table = tables[nfold]
    chart(folds_chart(table, metric, say, rounds), "folds_chart", 420)
    best, mean, deviation = best_of_folds(table, metric)
    figures = {"mean": numeral(mean), "deviation": numeral(deviation, 2)}
    st.markdown(say("results.folds_best", folds=nfold, rounds=best, metric=metric, **figures))
    download("folds", lambda: table)


def validated() -> WeakKeyDictionary[Trace, dict[int, pd.DataFrame]]:
    """By run and number of folds, for as long as the run itself is kept."""
    return st.session_state.setdefault("validated", WeakKeyDictionary())


def with_progress(trace: Trace, nfold: int) -> pd.DataFrame:
    say, folds = words(), count(1)
    with st.container(horizontal=True, vertical_alignment="center"):
        bar = st.empty()
        st.button(say("results.stop"), "stop_folds")  # any click starts the page again, which ends the work

    def trained(problem: Problem) -> Trace:
        """Each fold takes turns with the fits of other visitors."""
        fit, fold, due = Fit(problem), next(folds), 0.0
        while fit.trace is None:
            fit.advance()
            if monotonic() > due:
                done = fit.rounds_done
                text = say("results.folds_progress", fold=fold, folds=nfold, done=done, rounds=fit.rounds)
                bar.progress((fold - 1 + done / fit.rounds) / nfold, text)
                due = monotonic() + PROGRESS_SECONDS
        return fit.trace

    return cross_validate(trace, nfold, trained)
