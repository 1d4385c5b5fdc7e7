"""Results: which features matter."""

from functools import partial

import pandas as pd
import streamlit as st

from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.choosers import class_choice, select, switch, toolbar
from xgb_app.widgets.click_through import open_step, step_opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import escaped
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results import importance
from xgb_viz.results.result_tables import split_list, split_table
from xgb_viz.steps import Stage, Step


def importance_view(trace: Trace, rounds: int) -> None:
    if trace.params.linear:
        coefficients(trace, rounds)
        return
    table = importance.importance_table(trace, rounds)
    st.markdown(escaped(importance.winners(table, words())))

    def list_splits(action: Json) -> None:
        visitor().results.splits_of = trace.problem.features[action["feature"]]

    chart(importance.importance_chart(table, words()), "importance_chart", height_for(table), list_splits)
    with toolbar("center"):
        st.caption(message(f"results.measures.{textbook_of(trace).name}") + left_out(table))
        csv_download("importance", lambda: table)
    left, right = st.columns([3, 2])
    with left:
        gain_by_round(trace)
    with right:
        name = select("results.splits_of", message("results.splits_of"), list(table["feature"]))
        splits = importance.strongest_splits(trace, rounds, trace.problem.features.index(name))
        picture(split_list(trace, splits, words()), "splits", max(height_for(table), 160), step_opener(trace))
        csv_download("splits", partial(split_table, trace, splits, words()))


def height_for(table: pd.DataFrame) -> int:
    shown = min(len(table), importance.MOST_FEATURES)
    return 50 + min(40 * shown, max(18 * shown, 170))


def left_out(table: pd.DataFrame) -> str:
    shown = importance.MOST_FEATURES
    return message("results.features_shown", shown=shown, count=len(table)) if len(table) > shown else ""


def gain_by_round(trace: Trace) -> None:
    table = importance.gain_by_round_table(trace)

    def open_best_split(action: Json) -> None:
        column, count = action["feature_round"]
        splits = importance.strongest_splits(trace, count, column)
        for index, k, node, *_ in splits[splits["index"] == count - 1].to_numpy(dtype=object):
            open_step(Step(index, k, Stage.SPLIT, node))

    with toolbar():
        scales = {True: message("results.gain_share"), False: message("results.gain")}
        shares = switch("results.gain_as_share", message("results.gain"), scales, len(table) > 1)
        csv_download("gain_by_round", lambda: table)
    figure = importance.gain_by_round_chart(table, words(), shares)
    chart(figure, "gain_by_round_chart", height_for(table) + 40, open_best_split)


def coefficients(trace: Trace, rounds: int) -> None:
    table, k = importance.coefficient_table(trace, rounds), class_choice(trace)

    def open_move(action: Json) -> None:
        open_step(Step(rounds - 1, k, Stage.COORDINATE, action["coordinate"] + 1) if rounds else Step())

    st.markdown(message("results.linear_importance") + left_out(table))
    figure = importance.coefficient_chart(table, k, words())
    chart(figure, "importance_chart", height_for(table) + 60, open_move)
    csv_download("importance", lambda: table)
