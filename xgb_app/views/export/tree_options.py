"""Which tree is exported, and how it is drawn."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import accumulate

import streamlit as st

from xgb_app.state.visitor import message, place, visitor, words
from xgb_app.widgets.binding import bound_entry, bound_field, one_of, titled, widget_value
from xgb_app.widgets.choosers import segments, titles_from
from xgb_app.widgets.components import diagram_options
from xgb_app.widgets.notices import show_notices
from xgb_core import Notice
from xgb_core.support.catalogues import LANGUAGES
from xgb_core.trace import Trace, Tree
from xgb_viz.exports.bundles import trees_of
from xgb_viz.steps import TreeStyle
from xgb_viz.text.phrases import class_name, test_text
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import DIRECTIONS, FIGURES, USUAL_FIGURES, DiagramOptions, drawn_nodes

MOST_NODES = 1023  # in one picture
MOST_ROOTS = 255  # offered in the list; a deeper one is reached by starting from one of these


def choose_language() -> str:
    names = {language: Words(language)("export.page.language_name") for language in LANGUAGES}
    default = visitor().language
    keywords = bound_entry("export_language", visitor().export.language, default, default)
    return segments(message("export.page.language"), names, label_visibility="visible", **keywords)


def choose_tree(trace: Trace) -> Tree:
    """It starts as the tree that Step through is on."""
    export, step, last, outputs = visitor().export, place().step, len(trace.rounds), trace.problem.outputs
    number, k = min(step.round + 1, last), min(step.class_index, outputs - 1)
    with st.container(horizontal=True):
        keywords = bound_entry("export_round", export.round, (number, last), number)
        number = st.number_input(message("export.page.round"), 1, last, **keywords)
        if outputs > 1:
            names = {each: class_name(trace, each) for each in range(outputs)}
            keywords = bound_entry("export_class", export.class_index, (k, outputs), k)
            st.selectbox(message("export.page.class"), **titled(names), **keywords)
            k = widget_value("export_class")
    return trees_of(trace, [number - 1])[k]


def choose_look(tree: Tree) -> DiagramOptions:
    export = visitor().export
    figures, directions = titles_from("export.figure", FIGURES), titles_from("export.direction", DIRECTIONS)
    style, styles = place().tree_style, {each: message(f"control.style_{each}") for each in TreeStyle}
    segments(
        message("control.tree_style"), styles, label_visibility="visible", **bound_field("place.tree_style")
    )
    usual = list(USUAL_FIGURES[style])
    keywords = titled(figures) | bound_entry("export.figures", export.figures, str(style), usual)
    st.pills(message("export.page.figures"), selection_mode="multi", **keywords)
    with st.container(horizontal=True):
        label = message("export.page.direction")
        segments(label, directions, label_visibility="visible", **bound_field("export.direction"))
        language = choose_language()
    part = st.container(horizontal=True)
    pruned = not tree.trace.params.prunes or st.toggle(
        message("export.page.pruned"), **bound_field("export.pruned")
    )
    with part:
        root = choose_root(tree)
        label, blank = message("export.page.levels"), message("export.page.all_levels")
        st.number_input(label, 0, value=None, placeholder=blank, width=90, **bound_field("export.depth"))
    look = diagram_options(
        tuple(export.figures.get(style, usual)), direction=export.direction, root=root, pruned=pruned
    )
    return replace(
        look, language=language, max_depth=drawable_depth(tree, replace(look, max_depth=export.depth))
    )


def choose_root(tree: Tree) -> int:
    """The choice belongs to one tree, since an id means nothing in another."""
    index, k, node = visitor().export.roots.get(tree.trace, (0, 0, 0))
    root = node if (index, k) == (tree.round.index, tree.class_index) else 0
    below = [node for node in drawn_nodes(tree, DiagramOptions(root=root)) if node.split][:MOST_ROOTS]
    above = [node for node in tree.nodes if node.split][:MOST_ROOTS]
    titles = {
        node.id: message("export.page.node", node=node.id, test=test_text(tree.trace, node.split, words()))
        for node in sorted((*above, *below), key=lambda node: node.id)
        if node.id and node.split
    }
    keywords = one_of(
        "export_root", {0: message("export.page.whole_tree")} | titles, root, partial(start_from, tree)
    )
    st.selectbox(message("export.page.root"), help=message("export.page.root_help"), **keywords)
    return root


def start_from(tree: Tree, node: int) -> None:
    if node < len(tree.grown) and tree.grown[node].split:
        visitor().export.roots[tree.trace] = tree.round.index, tree.class_index, node


def drawable_depth(tree: Tree, look: DiagramOptions) -> int | None:
    """The wanted depth, or less if the picture would be too large."""
    widths = Counter(node.depth for node in drawn_nodes(tree, look)).values()
    if sum(widths) <= MOST_NODES:
        return look.max_depth
    show_notices([Notice("export_large_tree")])
    return sum(total <= MOST_NODES for total in accumulate(widths)) - 1
