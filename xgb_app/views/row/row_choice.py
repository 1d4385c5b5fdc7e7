"""Follow a row: choosing the row, or typing it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st

from xgb_app.state.page_choices import Cell
from xgb_app.state.visitor import message, notify, visitor, words
from xgb_app.widgets.binding import bound, bound_entry
from xgb_app.widgets.buttons import button
from xgb_app.widgets.choosers import class_choice, row_set_names, switch, toolbar, whole_number
from xgb_app.widgets.components import picture
from xgb_app.widgets.notices import escaped
from xgb_core.inputs.encoding import Column
from xgb_core.support.errors import Notice
from xgb_core.trace import Trace
from xgb_viz.results.followed_row import FollowedRow
from xgb_viz.results.result_tables import row_summary
from xgb_viz.text.markup import shortened

TYPED = -1
FIELDS_AT_ONCE = 36
MOST = float(np.float32(1e37))
CELL_TYPES = {"number": float, "boolean": bool, "text": str, "category": str}


def row_choice(trace: Trace, rounds: int) -> tuple[FollowedRow, int]:
    """The row, and the output to show for it."""
    bar = toolbar()
    with bar:
        row_set = switch(
            "row.part", message("results.rows"), row_set_names(trace) | {TYPED: message("row.typed")}
        )
    if row_set == TYPED:
        row = typed_row(trace, bar)
    else:
        with bar:
            index = chosen_position(trace, row_set)
        row = FollowedRow.of_row(trace, row_set, index)
    with bar:
        k = class_choice(trace, "row.class_index", int(row.margins[-1].argmax()))
    picture(row_summary(row, rounds, words(), with_cells=row_set != TYPED), "row_summary")
    return row, k


def chosen_position(trace: Trace, row_set: int) -> int:
    """The box shows the row's number in the table. The state holds its place in its set, from 1."""
    state, row_sets = visitor().row, trace.problem.row_sets
    numbers = row_sets[row_set].numbers
    position = min(state.number, len(numbers)) - 1

    def choose(wanted: int) -> None:
        """A number that no set has gives way to the next one in that direction, so + and − never stick."""
        known = np.sort(np.concatenate([rows.numbers for rows in row_sets]))
        place = (
            known.searchsorted(wanted)
            if wanted > numbers[position]
            else known.searchsorted(wanted, "right") - 1
        )
        if (number := int(known[np.clip(place, 0, len(known) - 1)])) != wanted:
            notify(Notice("row_not_in_run", wanted=wanted, shown=number))
        state.part = next(
            index for index in (row_set, *range(len(row_sets))) if number in row_sets[index].numbers
        )
        state.number = int((row_sets[state.part].numbers == number).argmax()) + 1

    last = max(int(rows.numbers.max()) for rows in row_sets)
    keywords = bound("row.number", int(numbers[position]), choose)
    st.number_input(message("row.number", count=last), 1, width=150, **keywords)
    return position


def followed_row_set(trace: Trace) -> int:
    row_set = visitor().row.part
    return row_set if 0 <= row_set < len(trace.problem.row_sets) else 0


def typed_row(trace: Trace, bar: Any) -> FollowedRow:
    """The cells that were typed for another table are forgotten."""
    columns, target = trace.problem.encoding.columns, trace.problem.target
    state = visitor().row
    if state.typed_for != (columns, target):
        given = {} if state.typed_for else state.typed_cells  # by a link, or before a reload
        state.typed_for, state.typed_cells = (columns, target), suited(given, columns)
        truth = given.get(None)
        if truth in target.classes if target.classes else can_hold(Column(target.name, "number"), truth):
            state.typed_cells[None] = truth
    cells, pages = state.typed_cells, -(-len(columns) // FIELDS_AT_ONCE)
    with bar:
        label = message("row.columns_page", pages=pages)
        page = whole_number("row.columns_page", label, pages) if pages > 1 else 1
        button("row.clear", cells.clear)

    def field(name: str | None) -> dict[str, Any]:
        return bound_entry("typed_label" if name is None else f"typed_cell_{name}", cells, name)

    with st.container(horizontal=True, height=170 if len(columns) > 12 else "content"):
        for column in columns[(page - 1) * FIELDS_AT_ONCE : page * FIELDS_AT_ONCE]:
            cell_input(escaped(shortened(column.name)), column, field(column.name))
        label = message("row.optional_label", name=escaped(shortened(target.name)))
        if target.classes is None:
            cell_input(label, Column(target.name, "number"), field(None))
        else:
            blank = message("tree.blank")
            st.selectbox(label, target.classes, None, placeholder=blank, width=150, **field(None))
    features = {name: cell for name, cell in cells.items() if name is not None}
    return FollowedRow.typed(trace, features, cells.get(None))


def can_hold(column: Column, cell: Cell) -> bool:
    if isinstance(cell, float) and abs(cell) > MOST:
        return False
    return cell is None or type(cell) is CELL_TYPES[column.kind]


def suited(cells: dict[str | None, Cell], columns: Iterable[Column]) -> dict[str | None, Cell]:
    """Those of the cells that these columns can hold."""
    return {c.name: cells[c.name] for c in columns if c.name in cells and can_hold(c, cells[c.name])}


def cell_input(label: str, column: Column, binding: dict[str, Any]) -> None:
    """A field that can be left blank. A text column also takes a value that training never saw."""
    common: dict[str, Any] = {"placeholder": message("tree.blank"), "width": 150, **binding}
    if column.kind == "number":
        st.number_input(label, -MOST, MOST, value=None, step=1.0, format="%g", **common)
    elif column.kind == "boolean":
        st.selectbox(label, (False, True), None, **common)
    else:
        st.selectbox(label, column.values, None, accept_new_options=True, **common)
