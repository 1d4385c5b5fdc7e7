"""A summary of the current run, so that a change to the data is seen at once."""

import streamlit as st

from xgb_app.state.current_run import current_source, current_trace, source_title
from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.choosers import whole_number
from xgb_app.widgets.click_through import open_node
from xgb_app.widgets.components import chart, diagram_options, picture
from xgb_app.widgets.notices import escaped
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.steps import TreeStyle
from xgb_viz.text.markup import shortened
from xgb_viz.trees.diagram import tree_svg

LEVELS = 4  # deeper ones are left to Step through
MOST_ABREAST = 6  # leaves; a tree with more is drawn sideways


def current_run_line() -> None:
    trace = current_trace()
    if not trace.has_labels:
        name = f"**{escaped(source_title(current_source()))}**"
        key = "opened.now_unlabelled" if trace.has_rows else "opened.now_no_rows"
        st.markdown(message(key, title=name, rows=len(trace.problem.train.X)))
        return
    train, *held = (len(rows.X) for rows in trace.problem.row_sets)
    target, classes = escaped(shortened(trace.problem.target.name)), trace.classes or []
    if len(classes) == 2:
        goal = message("data.now.binary", target=target, positive=escaped(shortened(classes[-1])))
    else:
        kind = "multiclass" if classes else "regression"
        goal = message(f"data.now.{kind}", target=target, count=len(classes))
    rows = message("data.now.rows_and_held" if held else "data.now.rows", train=train, held=sum(held))
    rows = rows if trace.replayed else message("opened.now_rows", rows=train + sum(held))
    name = escaped(source_title(current_source()))
    st.markdown(message("data.now.line", title=f"**{name}**", goal=goal, rows=rows))


def tree_and_fit() -> None:
    trace = current_trace()
    tree_panel(250)
    st.caption(message("data.fit", rounds=len(trace.rounds)))
    chart(fit_chart(trace, len(trace.rounds), words()), "data_fit", 230)


def tree_panel(height: int = 290) -> None:
    """Any one tree of the run. A click on a node opens it in Step through."""
    trace = current_trace()
    trees = [tree for each in trace.rounds for tree in each.trees]
    if not trees:
        return
    number = min(visitor().data.tree_number, len(trees))
    tree = trees[number - 1]
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        title = message("data.tree", round=tree.round.index + 1, rounds=len(trace.rounds))
        if trace.classes and len(tree.round.trees) > 1:
            title += message("data.tree_class", name=escaped(shortened(trace.classes[tree.class_index])))
        st.markdown(title, width="content")
        if len(trees) > 1:
            label = message("data.which_tree")
            whole_number("data.tree_number", label, len(trees), 130, label_visibility="collapsed")

    direction = "right" if len(tree.leaves) > MOST_ABREAST else "down"
    look = diagram_options(("gain", "rows"), direction=direction, max_depth=LEVELS, style=TreeStyle.NUMBERS)
    picture(tree_svg(tree, look), "data_tree_picture", height, lambda action: open_node(tree, action["node"]))
    if tree.root.split is None:
        st.caption(message("data.no_split"))
