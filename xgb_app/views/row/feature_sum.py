"""Follow a row: its sum by feature, which opens to a feature's trees, a tree's leaves and a leaf's shares."""

from functools import partial

import numpy as np
import streamlit as st

from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.binding import one_of
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.click_through import highlighted_tree, step_opener
from xgb_app.widgets.components import OnOpen, chart, picture
from xgb_app.widgets.notices import escaped
from xgb_core import InputError
from xgb_viz.charts.figure import Json
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results import feature_waterfall, leaf_shares
from xgb_viz.results.attribution import AVERAGE, scale_note
from xgb_viz.results.feature_waterfall import ExplainedRow
from xgb_viz.results.followed_row import FollowedRow, leaf_step
from xgb_viz.results.result_tables import tree_name
from xgb_viz.results.waterfall import prediction_formula
from xgb_viz.text.markup import paragraph


def features_sentence(followed: FollowedRow, rounds: int, k: int) -> None:
    if not rounds:
        raise InputError("view_needs_a_round")
    with st.spinner(message("why.working")):
        sentence = feature_waterfall.features_sentence(ExplainedRow(followed, rounds, k), words())
    picture(sentence, "features_sentence")


def feature_sum_view(followed: FollowedRow, rounds: int, k: int) -> None:
    row, trace, on_open = ExplainedRow(followed, rounds, k), followed.trace, opener(followed)
    column = opened_column(row)
    left, right = st.columns(2, gap="medium")
    with left:
        figure = feature_waterfall.features_chart(row, words(), column)
        chart(figure, "features_chart", max(230, 100 + 27 * (len(row.drawn) + 1)), on_open)
        if textbook_of(trace).link.forward:
            formula = prediction_formula(followed, rounds, k, row.shown_sum[1], words())
            picture(paragraph(formula), "features_link")
        st.caption(
            message(
                "why.and", first=message("why.about_features"), second=escaped(scale_note(trace, k, words()))
            )
        )
    with right:
        index = trees_panel(row, column, on_open)
    leaves_panel(row, column, index, on_open)
    csv_download("contributions", partial(feature_waterfall.features_table, row))


def opener(followed: FollowedRow) -> OnOpen:
    def on_open(action: Json) -> None:
        state = visitor().row
        if "feature" in action:
            state.open_feature(followed.trace, action["feature"])
        elif "tree" in action:
            state.opened_tree, state.opened_leaf = action["tree"], None
        elif "leaf" in action:
            state.opened_leaf = action["leaf"]
        else:
            step_opener(followed.trace, followed.training_row)(action)

    return on_open


def opened_column(row: ExplainedRow) -> int:
    """Until one is chosen, it is the feature that moves this row most."""
    features, name, largest = row.followed.trace.problem.features, visitor().row.opened_feature, row.ranked[0]
    return AVERAGE if name == AVERAGE else features.index(name) if name in features else largest


def trees_panel(row: ExplainedRow, column: int, on_open: OnOpen) -> int:
    """Gives the round whose tree is opened: at first, the one with the largest part."""
    state, parts = visitor().row, row.by_tree(column)
    index = state.opened_tree if state.opened_tree in range(row.rounds) else int(np.abs(parts).argmax())
    assert index is not None
    titles = {each: row.name(each, words(), 500) for each in (*row.ranked, AVERAGE)}
    choice = one_of("row.opened_feature", titles, column, partial(state.open_feature, row.followed.trace))
    st.selectbox(message("why.open_feature"), width=320, **choice)
    chart(feature_waterfall.trees_chart(row, column, index, words()), "feature_trees", 170, on_open)
    height = 80 if np.count_nonzero(parts) > 20 else None
    picture(feature_waterfall.trees_sum(row, column, words()), "feature_trees_sum", height, on_open)
    st.caption(feature_waterfall.trees_sentence(row, column, words()))
    return index


def leaves_panel(row: ExplainedRow, column: int, index: int, on_open: OnOpen) -> None:
    trace, x = row.followed.trace, row.followed.x
    shares = leaf_shares.leaf_shares(trace.rounds[index].trees[row.k], x, column)
    names = {
        "tree": escaped(tree_name(trace, index, row.k, words())),
        "name": escaped(row.name(column, words())),
    }
    if not shares:
        st.markdown(message("why.tree_without_feature", **names))
        return
    opened = next((share for share in shares if share.leaf.id == visitor().row.opened_leaf), shares[0])
    leaves = {leaf_step(share.leaf): {"leaf": share.leaf.id} for share in shares}

    def on_node(action: Json) -> None:
        on_open(leaves.get(action["step"], action))

    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown(message("why.leaves_heading", **names))
        table = leaf_shares.leaves_markup(shares, opened, x, words())
        picture(leaf_shares.leaves_sentences(opened, words()) + table, "feature_leaves", on_open=on_open)
        highlighted_tree(opened.leaf.tree, opened.leaf.lineage, "feature_tree", on_node, x)
        st.caption(message("why.marked_way"))
        csv_download("leaf_shares", partial(leaf_shares.shares_table, shares))
    with right:
        st.markdown(message("why.leaf_heading"))
        picture(leaf_shares.working_markup(opened, x, words()), "leaf_working", on_open=on_open)
