"""Edit the current table in place, beside its trees."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from xgb_app.state.cell_edits import Edits, editable_cells, edited_source, whole_table
from xgb_app.state.current_run import current_source, use_run
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data.new_table import use_table
from xgb_app.views.data.run_summary import tree_and_fit
from xgb_app.views.data.table_preview import by_position, notes
from xgb_app.widgets.binding import widget_value
from xgb_app.widgets.buttons import button
from xgb_core import InputError

MOST_ROWS, MOST_COLUMNS = 1000, 50


def edit_table() -> None:
    source = current_source()
    if len(source.X) > MOST_ROWS or source.X.shape[1] > MOST_COLUMNS or source.weights is not None:
        st.info(message("data.edit.too_large", rows=MOST_ROWS, columns=MOST_COLUMNS), icon=":material/info:")
        return
    edits = current_edits()
    left, right = st.columns(2, gap="medium")
    with left:
        st.caption(message("data.edit.how"))
        cells = editor(edits)
        if not cells.equals(edits.cells):
            apply_edits(edits, cells)
            st.rerun()
        is_changed = edits.source is not edits.original.source or bool(edits.messages)
        button("data.edit.undo", partial(undo, edits), key="undo_edits", disabled=not is_changed)
        notes(edits.messages)
    with right:
        tree_and_fit()


def current_edits() -> Edits:
    edits = visitor().data.edits
    if edits is None or edits.source is not current_source():
        edits = visitor().data.edits = fresh_edits(edits.serial + 1 if edits else 0)
    return edits


def fresh_edits(serial: int) -> Edits:
    cells = editable_cells(whole_table(current_source()))
    return Edits(visitor().run, current_source(), cells, cells, serial)


def editor(edits: Edits) -> pd.DataFrame:
    key = f"editor_{edits.serial}"
    if widget_value(key) is None:  # it was off the screen, and has forgotten its changes
        edits.shown = edits.cells
    table, columns = by_position(edits.shown)
    look: dict[str, Any] = {"hide_index": True, "placeholder": "", "height": min(35 * (len(table) + 6), 455)}
    cells = st.data_editor(table, key=key, column_config=columns, num_rows="dynamic", **look)
    return cells.set_axis(edits.shown.columns, axis=1).reset_index(drop=True)


def apply_edits(edits: Edits, cells: pd.DataFrame) -> None:
    edits.cells = cells
    try:
        source, edits.messages = edited_source(edits.original.source, cells)
    except InputError as error:
        edits.messages = (error,)
        return
    if use_table(source, edits.source):
        edits.source = source


def undo(edits: Edits) -> None:
    use_run(edits.original)
    visitor().data.edits = fresh_edits(edits.serial + 1)
