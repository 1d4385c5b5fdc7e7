"""Save the current run as one file, and open such a file again."""

import streamlit as st

from xgb_app.state.cell_edits import numbered_table
from xgb_app.state.current_run import current_source, current_trace, use_trace
from xgb_app.state.visitor import message, notify
from xgb_app.views.data.bundled_tab import current_table
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_preview import notes
from xgb_app.views.data.table_tabs import uploader
from xgb_app.widgets.buttons import run_download
from xgb_core import InputError, load
from xgb_core.io.saved_runs import SUFFIX, run_bytes
from xgb_core.io.tables.csv_writer import csv_bytes


def saved_runs() -> None:
    left, right = st.columns(2, gap="medium")
    with right:
        current_table()
        tree_panel()
    with left:
        saving, loading = st.container(border=True), st.container(border=True)
    with loading:
        st.markdown(f"**{message('data.saved.open')}**")
        uploader(message("data.saved.choose", suffix=SUFFIX), "run_file", open_run)
    with saving:
        st.markdown(f"**{message('data.saved.save')}**\n\n{message('data.saved.holds')}")
        with st.container(horizontal=True):
            downloads()


def downloads() -> None:
    source, trace = current_source(), current_trace()
    try:
        with st.spinner():
            content = run_bytes(trace)  # now, since a download that fails cannot say why
    except InputError as error:
        notes([error])
    else:
        run_download(message("data.saved.download"), content, SUFFIX, "run", icon=None, type="primary")
    if trace.has_labels:
        label = message("data.saved.download_table")
        run_download(
            label, lambda: csv_bytes(numbered_table(source)), ".csv", "table", mime="text/csv", icon=None
        )


def open_run(name: str, content: bytes) -> None:
    try:
        use_trace(load(content), name)
    except InputError as error:
        notify(error.with_traceback(None))
