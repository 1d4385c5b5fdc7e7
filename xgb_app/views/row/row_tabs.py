"""Follow a row: its sum, its paths, its history, a changed value, and the hardest rows."""

from typing import Any

import streamlit as st

from xgb_app.state.visitor import words
from xgb_app.views.row.row_choice import cell_input, followed_part
from xgb_app.widgets.binding import bound
from xgb_app.widgets.choosers import choices, download, or_why_not, part_names, select, toolbar
from xgb_app.widgets.click_through import follower, lit_tree, opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import inert
from xgb_core import InputError
from xgb_core.inputs.encoding import Column
from xgb_viz.charts.figure import Json
from xgb_viz.results.followed_row import Detour, FollowedRow, detours, hardest_rows, history_table
from xgb_viz.results.result_tables import detour_list, detour_table, row_list, tree_name, verdict
from xgb_viz.results.row_history import history_chart
from xgb_viz.results.single_trees import strongest_columns
from xgb_viz.results.waterfall import path_text, sum_markup, terms_table, waterfall_chart
from xgb_viz.text.numerals import numeral

TREES_AT_ONCE = 4


def sum_view(journey: FollowedRow, rounds: int, k: int) -> None:
    say, open_term = words(), opener(journey.trace, journey.training_row)
    chart(waterfall_chart(journey, rounds, k, say), "waterfall", 330, open_term)
    picture(sum_markup(journey, rounds, k, say), "sum", on_open=open_term)
    download("terms", lambda: terms_table(journey, rounds, k, say))


def paths_view(journey: FollowedRow, rounds: int, k: int) -> None:
    say, trace = words(), journey.trace
    if trace.params.linear or not rounds:
        raise InputError("view_needs_trees" if trace.params.linear else "view_needs_a_round")
    first = 0
    if rounds > TREES_AT_ONCE:
        starts = range(0, rounds, TREES_AT_ONCE)
        titles = {start: f"{start + 1} – {min(start + TREES_AT_ONCE, rounds)}" for start in starts}
        first = select("first_tree", say("row.trees_of_rounds"), titles, width=150)
    for place, index in enumerate(range(rounds)[first : first + TREES_AT_ONCE]):
        if place % 2 == 0:
            columns = st.columns(2)
        leaf = journey.leaves[index][k]
        with columns[place % 2]:
            name, path = tree_name(trace, index, k, say), path_text(journey, index, k, say)
            st.markdown(
                say("row.path", tree=inert(name), path=inert(path), value=numeral(leaf.value, signed=True))
            )
            lit_tree(leaf.tree, leaf.lineage, f"path_{place}", 200, opener(trace, journey.training_row))


def history_view(journey: FollowedRow, rounds: int, k: int) -> None:
    say, table = words(), history_table(journey, k)
    open_round = opener(journey.trace, journey.training_row)
    chart(history_chart(journey, table, k, say, rounds), "history", 450 if "g" in table else 340, open_round)
    with or_why_not():
        if "g" not in table:
            journey.gradients(k)  # raises the reason
        st.caption(say("row.gradients_unused" if journey.training_row is None else "row.gradients_used"))
    download("history", lambda: table)


def change_view(journey: FollowedRow, rounds: int, k: int) -> None:
    say, encoding = words(), journey.trace.problem.encoding
    columns = {column.name: column for column in encoding.columns}
    likeliest = encoding.features[strongest_columns(journey.trace)[0]].source.name
    with toolbar():
        name = select("changed_column", say("row.column"), {name: name for name in columns}, likeliest)
        changed = journey.changed(name, new_cell(journey, columns[name]))
        before, after = (inert(verdict(each, rounds)) for each in (journey, changed))
        st.markdown(say("row.prediction_moves", before=before, after=after))
    found = detours(journey, changed, rounds)
    trees = rounds * journey.trace.problem.outputs
    st.markdown(say("row.detours" if found else "row.no_detour", count=len(found), trees=trees))
    if found:
        show_detours(journey, found)


def new_cell(journey: FollowedRow, column: Column) -> Any:
    """It starts as the row's own value, and does so again for another row or column."""
    old = journey.cells[column.name]
    old = old if old is None else {"number": float, "boolean": bool, "text": str}[column.kind](old)
    about = (column, journey.x.tobytes())
    if choices().get("changed_for") != about:
        choices().update(changed_for=about, changed_cell=old)
    cell = choices()["changed_cell"]
    label = words()("row.new_value", old=words()("tree.blank") if old is None else inert(old))
    binding = bound(f"changed_{column.kind}", cell, lambda new: choices().update(changed_cell=new))
    cell_input(label, column, binding | {"width": 220})
    return cell


def show_detours(journey: FollowedRow, found: list[Detour]) -> None:
    say, open_number = words(), opener(journey.trace, journey.training_row)

    def on_open(action: Json) -> None:
        (choices().update if "detour" in action else open_number)(action)

    fork, before, after = found[min(choices().get("detour", 0), len(found) - 1)]
    left, right = st.columns(2)
    with left:
        picture(detour_list(found, say), "detours", 330, on_open)
        download("detours", lambda: detour_table(found, say))
    with right:
        name = tree_name(journey.trace, fork.tree.round.index, fork.tree.class_index, say)
        st.caption(
            inert(say("row.new_path", tree=name, before=numeral(before.value), after=numeral(after.value)))
        )
        lit_tree(fork.tree, after.lineage, "detour_tree", 300, open_number)


def hardest_view(journey: FollowedRow, rounds: int, k: int) -> None:
    say, trace, part = words(), journey.trace, followed_part(journey.trace)
    table = hardest_rows(trace, rounds, part)
    st.caption(say("row.hardest", rows=part_names(trace)[part], rounds=rounds))
    picture(row_list(trace, table, say), "hardest", 400, follower(part))
    download("hardest", lambda: table)
