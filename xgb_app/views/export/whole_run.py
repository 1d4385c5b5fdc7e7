"""Files of the whole run: its replay, its numbers, its saved form and its model."""

from functools import partial

import streamlit as st

from xgb_app.state.visitor import message, place, visitor, words
from xgb_app.views.export.cards import card_heading
from xgb_app.widgets.binding import bound_entry
from xgb_app.widgets.buttons import run_download
from xgb_app.widgets.choosers import toolbar
from xgb_app.widgets.notices import refusal_of, show_notices
from xgb_core import Notice
from xgb_core.io.saved_runs import SUFFIX, check_savable, run_bytes
from xgb_core.io.xgboost import model_bytes, model_notices
from xgb_core.trace import Trace
from xgb_viz.exports.replay import replay_html, replayable_rounds
from xgb_viz.exports.trace_tables import TABLES, check_rows, trace_csv, trace_json


def replay(trace: Trace, language: str) -> None:
    card_heading("replay")
    rounds = most = replayable_rounds(trace)
    with toolbar():
        if most > 1:
            keywords = bound_entry("export_replay_rounds", visitor().export.replay_rounds, most, most)
            rounds = st.number_input(message("export.page.first_rounds"), 1, most, width=150, **keywords)
        make = partial(replay_html, trace, language, place().convention, rounds, place().tree_style)
        run_download("HTML", make, "-replay.html", "replay")
    if most < len(trace.rounds):
        show_notices([Notice("export_replay_part", rounds=most)])


def numbers(trace: Trace) -> None:
    card_heading("trace")
    refusal = refusal_of(check_rows, trace)
    with st.container(horizontal=True):
        for table in TABLES:
            label, refused = message(f"export.trace.{table}"), table == "rows" and bool(refusal)
            run_download(label, partial(trace_csv, trace, table), f"-{table}.csv", table, disabled=refused)
        run_download("JSON", partial(trace_json, trace), "-trace.json", "trace")
    if refusal:
        st.caption(refusal)


def saved_run(trace: Trace) -> None:
    card_heading("saved")
    refusal = refusal_of(check_savable, trace)
    label = message("export.saved.button")
    run_download(label, partial(run_bytes, trace), SUFFIX, "run", disabled=bool(refusal))
    if refusal:
        st.caption(refusal)


def library_model(trace: Trace) -> None:
    card_heading("model")
    with st.container(horizontal=True):
        for ending in ("json", "ubj"):
            make = partial(model_bytes, trace, binary=ending == "ubj")
            run_download(ending.upper(), make, f"-model.{ending}", f"model_{ending}")
    for notice in model_notices(trace):
        st.caption(notice.worded(words().language))
