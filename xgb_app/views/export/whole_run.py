"""Files of the whole run: its replay, its numbers, its saved form and its model."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from xgb_app.state.visitor import place, words
from xgb_app.views.export.tree_options import KEPT
from xgb_app.widgets.downloads import card_heading, download
from xgb_app.widgets.notices import inert, show_notices
from xgb_core import InputError, Notice, Trace
from xgb_core.io.saved_runs import SUFFIX, check_savable, run_bytes
from xgb_core.io.xgboost import model_bytes
from xgb_viz.exports.replay import replay_html, replayable_rounds
from xgb_viz.exports.trace_tables import TABLES, check_rows, trace_csv, trace_json


def replay(trace: Trace, language: str) -> None:
    card_heading("replay")
    rounds = most = replayable_rounds(trace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if most > 1:
            label, key = words()("export.page.first_rounds"), f"export_replay_rounds_{most}"
            rounds = st.number_input(label, 1, most, most, key=key, width=150, **KEPT)
        download(
            "HTML",
            partial(replay_html, trace, language, place().convention, rounds),
            "-replay.html",
            "replay",
        )
    if most < len(trace.records):
        show_notices([Notice("export_replay_part", rounds=most)])


def numbers(trace: Trace) -> None:
    card_heading("trace")
    refusal = refusal_of(check_rows, trace)
    with st.container(horizontal=True):
        for table in TABLES:
            label, enabled = words()(f"export.trace.{table}"), table != "rows" or not refusal
            download(label, partial(trace_csv, trace, table), f"-{table}.csv", table, enabled)
        download("JSON", partial(trace_json, trace), "-trace.json", "trace")
    if refusal:
        st.caption(refusal)


def saved_run(trace: Trace) -> None:
    card_heading("saved")
    refusal = refusal_of(check_savable, trace)
    download(words()("export.saved.button"), partial(run_bytes, trace), SUFFIX, "run", not refusal)
    if refusal:
        st.caption(refusal)


def library_model(trace: Trace) -> None:
    card_heading("model")
    with st.container(horizontal=True):
        for ending in ("json", "ubj"):
            make = partial(model_bytes, trace, binary=ending == "ubj")
            download(ending.upper(), make, f"-model.{ending}", f"model_{ending}")


def refusal_of(check: Callable[[Trace], None], trace: Trace) -> str | None:
    try:
        check(trace)
    except InputError as error:
        return inert(error.worded(words().language))
    return None
