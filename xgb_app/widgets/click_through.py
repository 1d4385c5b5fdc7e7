"""From a click on a number to the step that produced it, or to the row that it belongs to."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from xgb_app.state.visitor import place, visitor
from xgb_app.widgets.buttons import button
from xgb_app.widgets.components import OnOpen, diagram_options, tree_picture, viewer_height
from xgb_core.support.arrays import Floats
from xgb_core.trace import Node, Trace, Tree
from xgb_viz.charts.figure import Json
from xgb_viz.results.followed_row import leaf_step
from xgb_viz.results.result_tables import split_step
from xgb_viz.steps import Opened, Selection, Stage, Step, TreeStyle, searched
from xgb_viz.text.phrases import known_values
from xgb_viz.trees.diagram import tree_svg

MOST_LEAVES = 8  # of a tree that is drawn whole in half the page


def open_step(step: Step, selection: Selection = Selection()) -> None:  # noqa: B008 (a tuple)
    """Go to Step through, at this step. It works from a page, a fragment or a callback."""
    place().move(step, selection)
    visitor().next_page = "step.py"
    st.rerun()


def open_node(tree: Tree, node: int) -> None:
    index, k = tree.round.index, tree.class_index
    stage, at = (Stage.SPLIT, node) if node in searched(tree.trace, index, k) else (Stage.LEAVES, 0)
    open_step(Step(index, k, stage, at), Selection(node=node))


def step_after(trace: Trace, rounds: int) -> Step:
    return Step(rounds - 1, trace.problem.outputs - 1, Stage.UPDATE) if rounds else Step()


def open_number(trace: Trace, action: Json, row: int | None = None) -> None:
    """`action` names a step or a count of rounds. `row` is a training row to select there."""
    if "step" not in action:
        open_step(step_after(trace, action["rounds"]), Selection(row=row))
    index, k, stage, node = action["step"]
    step = Step(index, k, Stage(stage), node)
    if step.stage is Stage.LEAVES:  # all leaves share one step
        open_step(step._replace(node=0), Selection(node=node or None, row=row))
    opened = Opened.ROW if step.stage is Stage.GRADIENTS and row is not None else None
    open_step(step, Selection(row=row, opened=opened))


def step_opener(trace: Trace, row: int | None = None) -> OnOpen:
    return lambda action: open_number(trace, action, row)


def step_button(trace: Trace, rounds: int) -> None:
    """What a click on a curve does, for those who use the keyboard."""
    button("results.open_round", partial(open_step, step_after(trace, rounds)))


def row_follower(row_set: int) -> OnOpen:
    def follow(action: Json) -> None:
        row = visitor().row
        row.part, row.number, row.tab = row_set, action["row"] + 1, "sum"
        visitor().next_page = "row.py"
        st.rerun()

    return follow


def new_values(path: list[Node], x: Floats) -> tuple[tuple[int, float], ...]:
    """The values that are tested along a path, by node, where the table does not hold them."""
    tested = [(node, node.best.column) for node in path if node.best]
    return tuple(
        (node.id, float(x[column]))
        for node, column in tested
        if not np.isnan(x[column]) and x[column] not in known_values(node.tree.trace, column)
    )


def highlighted_tree(
    tree: Tree, nodes: list[Node], key: str, on_open: OnOpen, x: Floats | None = None
) -> None:
    """A tree with some nodes highlighted. `on_open` gets the step of the node that is clicked.

    Of a wide tree, only the path down to the last of those nodes is drawn, and the levels just below it.
    If they are the path of a row, give its features as `x`, so that each test on the way reads true of it.
    """

    def clicked(action: Json) -> None:
        node = Node(tree, action["node"])
        on_open({"step": split_step(node) if node.children else leaf_step(node)})

    look = diagram_options(pruned=False, typed=() if x is None else new_values(nodes, x))
    if look.style == TreeStyle.NUMBERS:
        look = replace(look, figures=("gain",))
    if len(tree.leaves) > MOST_LEAVES:
        last = nodes[-1] if nodes else tree.root
        look = replace(look, root=last.id, max_depth=2 if last.depth else 3, path_to_root=True)
    svg = tree_svg(tree, look, [node.id for node in nodes])
    tree_picture(svg, key, viewer_height(svg), clicked)
