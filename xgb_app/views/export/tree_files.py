"""Pictures: one tree, the frames of its round, and all trees."""

from dataclasses import replace
from functools import partial

import streamlit as st

from xgb_app.state.visitor import words
from xgb_app.views.export.tree_options import KEPT, start_from
from xgb_app.widgets.components import picture
from xgb_app.widgets.downloads import card_heading, download
from xgb_app.widgets.notices import inert, show_notices
from xgb_core import InputError, Notice, Trace
from xgb_core.tree import Node, Tree
from xgb_viz.charts.figure import Json
from xgb_viz.exports import bundles
from xgb_viz.trees.diagram import FORMATS, font_notice, tree_bytes, tree_svg
from xgb_viz.trees.dot import DiagramOptions, tree_dot

MOST_EFFORT = 10_000  # about a minute, during which the server is slow for everyone


def preview(tree: Tree, look: DiagramOptions) -> None:
    def opened(clicked: Json) -> None:
        node = clicked.get("node", -1)
        if node in range(len(tree.record.nodes)) and Node(tree, node).split:
            start_from(tree, node)

    picture(tree_svg(tree, look), "export_preview", 300, opened)


def one_tree(tree: Tree, look: DiagramOptions) -> None:
    with st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center"):
        st.markdown(f"**{words()('export.page.this_tree')}**", width="content")
        for ending in FORMATS:
            name = f"-{bundles.tree_name(tree)}.{ending}"
            download(ending.upper(), partial(tree_bytes, tree, ending, look), name, ending)
    if notice := font_notice(tree_dot(tree, look)):
        show_notices([notice])


def round_frames(tree: Tree, look: DiagramOptions) -> None:
    pictures = bundles.frames([tree] if look.root else tree.round.trees, look)
    card_heading("frames", count=len(pictures))
    bundle_buttons(pictures, look, f"-round-{tree.round.index + 1}-frames", "frames")


def all_trees(trace: Trace, look: DiagramOptions) -> None:
    heading, first, last = st.container(), 1, len(trace.records)
    if last > 1:
        label, key = words()("export.page.rounds"), f"export_rounds_{last}"
        first, last = st.slider(label, 1, last, (1, last), key=key, label_visibility="collapsed", **KEPT)
    whole = replace(look, root=0)
    pictures = bundles.finished_trees(bundles.trees_of(trace, range(first - 1, last)), whole)
    with heading:
        card_heading("all", count=len(pictures), first=first, last=last)
    bundle_buttons(pictures, whole, "-trees", "trees")


def bundle_buttons(pictures: list[bundles.Picture], look: DiagramOptions, name: str, key: str) -> None:
    quick = {kind: bundles.effort(pictures, kind, look) <= MOST_EFFORT for kind in ("pdf", "png", "svg")}
    with st.container(horizontal=True):
        download(
            "PDF", partial(bundles.bundle, pictures, None, look), f"{name}.pdf", f"{key}_pdf", quick["pdf"]
        )
        for images in ("png", "svg"):
            label, make = words()("export.page.zip", images=images.upper()), partial(bundles.bundle, pictures)
            download(
                label, partial(make, images, look), f"{name}-{images}.zip", f"{key}_{images}", quick[images]
            )
    if not all(quick.values()):
        show_notices([Notice("export_too_many_nodes")])


def has_trees(trace: Trace) -> bool:
    """If it has none, the page says why."""
    try:
        return bool(bundles.trees_of(trace, range(min(1, len(trace.records)))))
    except InputError as error:
        st.info(inert(error.worded(words().language)), icon=":material/info:")
        return False
