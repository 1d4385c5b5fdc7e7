"""Edit the current table in place, beside its trees."""

import pandas as pd
import streamlit as st

from xgb_app.state.cell_edits import (
    MOST_COLUMNS,
    MOST_ROWS,
    Edits,
    editable_cells,
    edited_source,
    is_editable,
    whole_table,
)
from xgb_app.state.current_run import current_source, use_run
from xgb_app.state.visitor import message, visitor
from xgb_app.views.data.new_table import use_table
from xgb_app.views.data.run_summary import tree_and_fit
from xgb_app.views.data.table_preview import by_position, notes
from xgb_app.widgets.binding import widget_value
from xgb_core import InputError


def edit_table() -> None:
    if not is_editable(current_source()):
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
        st.button(
            message("data.edit.undo"), key="undo_edits", on_click=undo, args=[edits], disabled=not is_changed
        )
        notes(edits.messages)
    with right:
        tree_and_fit()


def current_edits() -> Edits:
    edits, source = visitor().data.edits, current_source()
    if edits is None or edits.source is not source:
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
    cells = st.data_editor(
        table,
        key=key,
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        height=min(35 * (len(table) + 6), 455),
    )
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
