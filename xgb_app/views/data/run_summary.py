"""The current run at a glance, so that a change to the data is seen at once."""

import streamlit as st

from xgb_app.state.current_run import current_trace
from xgb_app.state.data_page import desk
from xgb_app.state.visitor import open_step, place, words
from xgb_app.widgets.binding import bound
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import inert
from xgb_core.tree import Tree
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.steps import Selection, Stage, Step, searched
from xgb_viz.trees.diagram import DiagramOptions, tree_svg

LEVELS = 4  # deeper ones are left to Step through
MOST_ABREAST = 6  # more leaves than this fit the panel only one above the other


def tree_and_fit() -> None:
    trace = current_trace()
    tree_panel(250)
    st.caption(words()("data.fit", rounds=len(trace.records)))
    chart(fit_chart(trace, len(trace.records), words()), "data_fit", 230)


def tree_panel(height: int = 290) -> None:
    """Any one tree of the run. A click on a node opens it in Step through."""
    say, trace = words(), current_trace()
    trees = [tree for each in trace.rounds for tree in each.trees]
    if not trees:
        return
    number = min(desk().tree, len(trees))
    tree = trees[number - 1]
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        title = say("data.tree", round=tree.round.index + 1, rounds=len(trace.rounds))
        if trace.classes and len(tree.round.trees) > 1:
            title += say("data.tree_class", name=inert(trace.classes[tree.class_index]))
        st.markdown(title, width="content")
        if len(trees) > 1:
            keywords = bound("data_tree", number, lambda new: setattr(desk(), "tree", new))
            st.number_input(
                say("data.which_tree"), 1, len(trees), label_visibility="collapsed", width=130, **keywords
            )

    direction = "right" if len(tree.leaves) > MOST_ABREAST else "down"
    look = DiagramOptions(
        ("gain", "rows"), direction, max_depth=LEVELS, language=say.language, convention=place().convention
    )
    picture(tree_svg(tree, look), "data_tree_picture", height, lambda action: open_node(tree, action["node"]))
    if tree.root.split is None:
        st.caption(say("data.no_split"))


def open_node(tree: Tree, node: int) -> None:
    index, k = tree.round.index, tree.class_index
    stage, at = (Stage.SPLIT, node) if node in searched(tree.trace, index, k) else (Stage.LEAVES, 0)
    open_step(Step(index, k, stage, at), Selection(node=node))
