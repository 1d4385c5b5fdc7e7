"""Results: the fit, and the single trees that add up to it."""

import streamlit as st

from xgb_app.state.visitor import message, words
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.choosers import class_choice, feature_choice, note_on_other_features, toolbar
from xgb_app.widgets.click_through import row_follower, step_opener
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import or_show_reason
from xgb_core.trace import Trace
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.predicted_rows import predictions_table
from xgb_viz.results.single_trees import tree_tiles


def fit_view(trace: Trace, rounds: int) -> None:
    with toolbar():
        columns, k = feature_choice(trace), class_choice(trace)
    left, right = st.columns([3, 2])
    with left:
        chart(fit_chart(trace, rounds, words(), columns, k), "fit_chart", 460, row_follower(0))
        note_on_other_features(trace, columns)
        csv_download("predictions", lambda: predictions_table(trace, rounds))
    with right, or_show_reason():
        picture(tree_tiles(trace, rounds, columns, k, words()), "single_trees", 460, step_opener(trace))
        st.caption(message(f"results.trees_add_up.{textbook_of(trace).link.predicts}"))
