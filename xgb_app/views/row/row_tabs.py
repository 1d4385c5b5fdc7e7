"""Follow a row: its sum, its paths, its history, a changed value, and the hardest rows."""

from functools import partial
from typing import Any

import streamlit as st

from xgb_app.state.visitor import message, visitor, words
from xgb_app.views.row.feature_sum import feature_sum_view, features_sentence
from xgb_app.views.row.row_choice import CELL_TYPES, cell_input, followed_row_set, suited
from xgb_app.widgets.binding import bound_entry
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.choosers import grid, row_set_names, select, switch, titles_from, toolbar
from xgb_app.widgets.click_through import highlighted_tree, row_follower, step_opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import escaped, or_show_reason
from xgb_core import InputError
from xgb_core.inputs.encoding import Column
from xgb_viz.charts.figure import Json
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.dependence import strongest_name
from xgb_viz.results.followed_row import ChangedPath, FollowedRow, changed_paths, history_table
from xgb_viz.results.predicted_rows import hardest_rows
from xgb_viz.results.result_tables import (
    changed_path_list,
    changed_path_table,
    prediction_text,
    row_list,
    tree_name,
)
from xgb_viz.results.row_history import history_chart
from xgb_viz.results.waterfall import path_text, sum_markup, terms_table, waterfall_chart
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import cell_numeral, numeral

TREES_AT_ONCE = 4


def sum_view(row: FollowedRow, rounds: int, k: int) -> None:
    """The linear booster's own terms are already by feature."""
    views = {"tree": terms_view} | ({} if row.trace.params.linear else {"feature": feature_sum_view})
    with toolbar("center"):
        by = switch("row.sum_by", message("why.sum_by"), titles_from("why.by", views))
        if by == "feature":
            features_sentence(row, rounds, k)
        elif not row.trace.params.linear:
            st.markdown(message("why.by_tree"), width="stretch")
    views[by](row, rounds, k)


def terms_view(row: FollowedRow, rounds: int, k: int) -> None:
    open_term = step_opener(row.trace, row.training_row)
    chart(waterfall_chart(row, rounds, k, words()), "waterfall", 330, open_term)
    picture(sum_markup(row, rounds, k, words()), "sum", on_open=open_term)
    csv_download("terms", partial(terms_table, row, rounds, k, words()))


def paths_view(row: FollowedRow, rounds: int, k: int) -> None:
    trace = row.trace
    if trace.params.linear or not rounds:
        raise InputError("view_needs_trees" if trace.params.linear else "view_needs_a_round")
    first = 0
    if rounds > TREES_AT_ONCE:
        starts = range(0, rounds, TREES_AT_ONCE)
        titles = {start: f"{start + 1} – {min(start + TREES_AT_ONCE, rounds)}" for start in starts}
        first = select("row.first_tree", message("row.trees_of_rounds"), titles, width=150)
    for column, index in grid(range(rounds)[first : first + TREES_AT_ONCE], 2):
        leaf, open_number = row.leaves[index][k], step_opener(trace, row.training_row)
        name, path = escaped(tree_name(trace, index, k, words())), escaped(path_text(row, index, k, words()))
        value = numeral(textbook_of(trace).held(leaf)[1], signed=True)
        with column:
            st.markdown(message("row.path", tree=name, path=path, value=value))
            highlighted_tree(leaf.tree, leaf.lineage, f"path_{index - first}", open_number, row.x)


def history_view(row: FollowedRow, rounds: int, k: int) -> None:
    table = history_table(row, k)
    open_round = step_opener(row.trace, row.training_row)
    chart(history_chart(row, table, k, words(), rounds), "history", 450 if "g" in table else 340, open_round)
    with or_show_reason():
        if "g" not in table:
            row.gradients(k)  # raises the reason
        st.caption(message("row.gradients_unused" if row.training_row is None else "row.gradients_used"))
    csv_download("history", lambda: table)


def change_view(row: FollowedRow, rounds: int, k: int) -> None:
    encoding = row.trace.problem.encoding
    columns = {column.name: column for column in encoding.columns}
    with toolbar():
        name = select("row.changed_column", message("row.column"), list(columns), strongest_name(row.trace))
        changed = row.changed(name, new_cell(row, columns[name]))
        before, after = (escaped(prediction_text(each, rounds)) for each in (row, changed))
        st.markdown(message("row.prediction_moves", before=before, after=after))
    found = changed_paths(row, changed, rounds)
    trees = rounds * row.trace.problem.outputs
    st.markdown(message("row.detours" if found else "row.no_detour", count=len(found), trees=trees))
    if found:
        show_changed_paths(row, changed, found)


def new_cell(row: FollowedRow, column: Column) -> Any:
    """It starts as the row's own value, and does so again for another row or column."""
    old = row.cells[column.name]
    old = old if old is None else CELL_TYPES[column.kind](old)
    state, about = visitor().row, (column, row.x.tobytes())
    if state.changed_for != about:
        given = {} if state.changed_for else state.changed_cells  # by a link, or before a reload
        state.changed_for, state.changed_cells = about, suited(given, [column])
    shown = cell_numeral(old) if isinstance(old, float) else old
    label = message("row.new_value", old=message("tree.blank") if old is None else escaped(shortened(shown)))
    binding = bound_entry(f"changed_{column.kind}", state.changed_cells, column.name, old)
    cell_input(label, column, binding | {"width": 220})
    return state.changed_cells.get(column.name, old)


def show_changed_paths(row: FollowedRow, changed: FollowedRow, found: list[ChangedPath]) -> None:
    open_number = step_opener(row.trace, row.training_row)

    def on_open(action: Json) -> None:
        if "detour" in action:
            visitor().row.detour = action["detour"]
        else:
            open_number(action)

    fork, before, after = found[min(visitor().row.detour, len(found) - 1)]
    left, right = st.columns(2)
    with left:
        picture(changed_path_list(found, words(), changed.x), "detours", 330, on_open)
        csv_download("detours", partial(changed_path_table, found, words(), changed.x))
    with right:
        name = tree_name(row.trace, fork.tree.round.index, fork.tree.class_index, words())
        values = {"before": numeral(before.value), "after": numeral(after.value)}
        st.caption(escaped(message("row.new_path", tree=name, **values)))
        highlighted_tree(fork.tree, after.lineage, "detour_tree", open_number, changed.x)


def hardest_view(row: FollowedRow, rounds: int, k: int) -> None:
    trace, row_set = row.trace, followed_row_set(row.trace)
    table = hardest_rows(trace, rounds, row_set)
    st.caption(message("row.hardest", rows=row_set_names(trace)[row_set], rounds=rounds))
    picture(row_list(trace, table, words()), "hardest", 400, row_follower(row_set))
    csv_download("hardest", lambda: table)
