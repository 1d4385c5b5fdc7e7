"""Which tree is exported, and how it is drawn."""

from collections import Counter
from functools import partial
from itertools import accumulate
from typing import Any

import streamlit as st

from xgb_app.state.visitor import place, words
from xgb_app.widgets.binding import one_of
from xgb_app.widgets.notices import show_notices
from xgb_core import Notice, Trace
from xgb_core.support.catalogues import LANGUAGES
from xgb_core.tree import Node, Tree
from xgb_viz.exports.bundles import trees_of
from xgb_viz.text.phrases import class_name, test_text
from xgb_viz.text.words import Words
from xgb_viz.trees.dot import DIRECTIONS, FIGURES, DiagramOptions, drawn_nodes

MOST_NODES = 1023  # in one picture
MOST_ROOTS = 255  # offered in the list; a deeper one is reached by starting from one of these
KEPT: dict[str, Any] = {"persist_state": "session"}


def choose_language() -> str:
    say = words()
    language = st.segmented_control(
        say("export.page.language"),
        LANGUAGES,
        default=say.language,
        format_func=lambda language: Words(language)("export.page.language_name"),
        required=True,
        key=f"export_language_{say.language}",
        **KEPT,
    )
    return language or say.language


def choose_tree(trace: Trace) -> Tree:
    """It starts as the tree that Step through is on."""
    say, step, last, outputs = words(), place().step, len(trace.records), trace.problem.outputs
    with st.container(horizontal=True):
        first = min(step.round + 1, last)
        number = st.number_input(
            say("export.page.round"), 1, last, first, key=f"export_round_{first}_{last}", **KEPT
        )
        k = min(step.class_index, outputs - 1)
        if outputs > 1:
            names = [class_name(trace, each) for each in range(outputs)]
            key = f"export_class_{k}_{outputs}"
            k = st.selectbox(say("export.page.class"), range(outputs), k, names.__getitem__, key, **KEPT)
    return trees_of(trace, [number - 1])[k]


def choose_look(tree: Tree) -> DiagramOptions:
    say = words()
    figures = st.pills(
        say("export.page.figures"),
        FIGURES,
        selection_mode="multi",
        default=FIGURES,
        format_func=lambda name: say(f"export.figure.{name}"),
        key="export_figures",
        **KEPT,
    )
    with st.container(horizontal=True):
        direction = st.segmented_control(
            say("export.page.direction"),
            list(DIRECTIONS),
            default="down",
            format_func=lambda name: say(f"export.direction.{name}"),
            required=True,
            key="export_direction",
            **KEPT,
        )
        language = choose_language()
    part = st.container(horizontal=True)
    prunes = tree.trace.params.prunes
    pruned = not prunes or st.toggle(say("export.page.pruned"), True, key="export_pruned", **KEPT)
    with part:
        root = choose_root(tree)
        depth = choose_depth()
    depth = drawable_depth(tree, DiagramOptions(max_depth=depth, root=root, pruned=pruned))
    return DiagramOptions(
        tuple(figures), direction or "down", depth, root, pruned, language, place().convention
    )


def choose_root(tree: Tree) -> int:
    """The choice belongs to one tree, since an id means nothing in another."""
    say, root = words(), chosen_root(tree)
    below = [node for node in drawn_nodes(tree, DiagramOptions(root=root)) if node.split][:MOST_ROOTS]
    above = [node for node in tree.nodes if node.split][:MOST_ROOTS]
    ids = sorted({0, *(node.id for node in (*above, *below))})

    def name(node: int) -> str:
        split = Node(tree, node).split
        if node == 0 or split is None:
            return say("export.page.whole_tree")
        return say("export.page.node", node=node, test=test_text(tree.trace, split, say))

    keywords = one_of("export_root", {node: name(node) for node in ids}, root, partial(start_from, tree))
    st.selectbox(say("export.page.root"), help=say("export.page.root_help"), **keywords)
    return root


def mark_of(tree: Tree) -> tuple[int, int, int]:
    return id(tree.record), tree.round.index, tree.class_index


def chosen_root(tree: Tree) -> int:
    mark, node = st.session_state.get("export_subtree", (None, 0))
    is_split = mark == mark_of(tree) and node in range(len(tree.record.nodes)) and Node(tree, node).split
    return node if is_split else 0


def start_from(tree: Tree, node: int) -> None:
    st.session_state["export_subtree"] = mark_of(tree), node


def choose_depth() -> int | None:
    say = words()
    return st.number_input(
        say("export.page.levels"),
        0,
        value=None,
        placeholder=say("export.page.all_levels"),
        key="export_depth",
        width=90,
        **KEPT,
    )


def drawable_depth(tree: Tree, look: DiagramOptions) -> int | None:
    """The wanted depth, or less if the picture would be too large."""
    widths = Counter(node.depth for node in drawn_nodes(tree, look)).values()
    if sum(widths) <= MOST_NODES:
        return look.max_depth
    show_notices([Notice("export_large_tree")])
    return sum(total <= MOST_NODES for total in accumulate(widths)) - 1
