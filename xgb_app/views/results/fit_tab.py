"""Results: the fit, and the single trees that add up to it."""

import streamlit as st

from xgb_app.state.visitor import words
from xgb_app.widgets.choosers import class_choice, download, or_why_not, select, toolbar
from xgb_app.widgets.click_through import follower, opener
from xgb_app.widgets.components import chart, picture
from xgb_core import Trace
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.results.followed_row import predictions_table
from xgb_viz.results.single_trees import strongest_columns, tree_tiles

NONE = -1


def feature_choice(trace: Trace) -> tuple[int, ...]:
    """One feature for a curve, or two for a surface. They are kept by name, and lapse with their table."""
    say, features = words(), trace.problem.features
    if len(features) == 1:
        return (0,)
    first, second = (features[column] for column in strongest_columns(trace))
    across = select("across", say("results.across"), {name: name for name in features}, first)
    others: dict[str | int, str] = {name: name for name in features if name != across}
    up = select(
        "up",
        say("results.up"),
        others | {NONE: say("results.curve_only")},
        first if across == second else second,
    )
    return tuple(features.index(name) for name in (across, up) if name != NONE)


def note_on_others(trace: Trace, columns: tuple[int, ...]) -> None:
    if len(trace.problem.features) > len(columns):
        st.caption(words()("results.others_at_median"))


def fit_view(trace: Trace, rounds: int) -> None:
    say = words()
    with toolbar():
        columns, k = feature_choice(trace), class_choice(trace)
    left, right = st.columns([3, 2])
    with left:
        chart(fit_chart(trace, rounds, say, columns, k), "fit_chart", 460, follower(0))
        note_on_others(trace, columns)
        download("predictions", lambda: predictions_table(trace, rounds))
    with right, or_why_not():
        picture(tree_tiles(trace, rounds, columns, k, say), "strip", 460, opener(trace))
        st.caption(say("results.strip_of_margin" if trace.classes else "results.strip_of_prediction"))
