"""Save the current run as one file, and open such a file again."""

from pathlib import PurePath

import streamlit as st

from xgb_app.state.cell_edits import whole_table
from xgb_app.state.current_run import current_source, current_trace, use_trace
from xgb_app.state.visitor import words
from xgb_app.views.data.bundled_tab import current_table
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import notes
from xgb_app.views.data.table_tabs import uploader
from xgb_app.widgets.notices import tell
from xgb_core import InputError, load
from xgb_core.io.saved_runs import SUFFIX, run_bytes
from xgb_core.io.tables.csv_writer import csv_bytes


def saved_runs() -> None:
    say = words()
    left, right = st.columns(2, gap="medium")
    with right:
        current_table()
        tree_panel()
    with left:
        saving, opening = st.container(border=True), st.container(border=True)
    with opening:
        st.markdown(f"**{say('data.saved.open')}**")
        uploader(say("data.saved.choose", suffix=SUFFIX), "run_file", open_run)
    with saving:
        st.markdown(f"**{say('data.saved.save')}**\n\n{say('data.saved.holds')}")
        with st.container(horizontal=True):
            downloads()


def downloads() -> None:
    say, source, trace = words(), current_source(), current_trace()
    stem = source.name or PurePath(source.title).stem or "run"
    try:
        with st.spinner():
            content = run_bytes(trace)  # now, since a download that fails cannot say why
    except InputError as error:
        notes([error])
    else:
        label, name = say("data.saved.download"), stem + SUFFIX
        st.download_button(label, content, name, key="save_run", on_click="ignore", type="primary")
    st.download_button(
        say("data.saved.download_table"),
        lambda: csv_bytes(whole_table(source)),
        f"{stem}.csv",
        "text/csv",
        key="save_table",
        on_click="ignore",
    )


def open_run(name: str, content: bytes) -> None:
    try:
        use_trace(load(content), name)
    except InputError as error:
        tell(error.with_traceback(None))
