"""The bundled data sets: what each teaches, and whose it is."""

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.cell_edits import whole_table
from xgb_app.state.current_run import current_source, use_dataset
from xgb_app.state.visitor import message
from xgb_app.views.data.new_table import use_table
from xgb_app.views.data.run_summary import tree_panel
from xgb_app.views.data.table_controls import held_out_control
from xgb_app.views.data.table_preview import preview
from xgb_app.widgets.notices import escaped
from xgb_core.io.tables.datasets import DATASETS


def bundled_sets() -> None:
    left, right = st.columns(2, gap="medium")
    with left, st.container(height=585, border=False):
        names = list(DATASETS)
        for start in range(0, len(names), 2):
            for column, name in zip(st.columns(2, border=True), names[start : start + 2], strict=False):
                with column, st.container(gap="xxsmall"):
                    card(name)
    with right:
        current_table()
        tree_panel(235)


def card(name: str) -> None:
    dataset, is_current = DATASETS[name], name == current_source().name

    def choose() -> None:
        use_dataset(name)

    st.button(
        message(f"dataset.{name}.title"),
        key=f"dataset_{name}",
        type="primary" if is_current else "secondary",
        icon=":material/check:" if is_current else None,
        width="stretch",
        on_click=choose,
    )
    st.markdown(message(f"dataset.{name}.about"))
    licence = f" · {dataset.licence}" if dataset.licence.startswith("CC") else ""  # CC licences must be named
    st.caption(escaped(message("sidebar.credit", credit=dataset.credit) + licence))


def current_table() -> None:
    source = current_source()
    table = whole_table(source)
    preview(table, table.columns[-1], height=180)
    if name := source.name:
        held_out_control(
            source.held_out, "bundled_held_out", lambda new: use_table(Source.bundled(name, new), source)
        )
