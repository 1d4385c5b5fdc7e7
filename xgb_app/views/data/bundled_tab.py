"""The bundled data sets: what each teaches, and whose it is."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from xgb_app.state.cell_edits import whole_table
from xgb_app.state.current_run import current_source, current_trace, use_dataset
from xgb_app.state.visitor import message
from xgb_app.views.data.new_table import use_table
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_controls import held_out_control
from xgb_app.views.data.table_preview import preview
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import grid
from xgb_app.widgets.notices import escaped
from xgb_core.io.tables.datasets import DATASETS


def bundled_sets() -> None:
    left, right = st.columns(2, gap="medium")
    with left, st.container(height=585, border=False):
        for column, name in grid(list(DATASETS), 2, border=True):
            with column, st.container(gap="xxsmall"):
                card(name)
    with right:
        current_table()
        tree_panel(235)


def card(name: str) -> None:
    dataset, is_current = DATASETS[name], name == current_source().name
    look: dict[str, Any] = {"type": "primary", "icon": "check"} if is_current else {}
    button(
        f"dataset.{name}.title", partial(use_dataset, name), key=f"dataset_{name}", width="stretch", **look
    )
    st.markdown(message(f"dataset.{name}.about"))
    licence = f" · {dataset.licence}" if dataset.licence.startswith("CC") else ""  # CC licences must be named
    st.caption(escaped(message("sidebar.credit", credit=dataset.credit) + licence))


def current_table() -> None:
    source = current_source()
    if not current_trace().has_labels:
        if current_trace().has_rows:
            preview(source.X, None, height=180)
        return
    table = whole_table(source)
    preview(table, table.columns[-1], height=180)
    if source.name or source.copy_of:
        held_out_control(
            source.held_out, "bundled_held_out", lambda new: use_table(replace(source, held_out=new), source)
        )
