"""Pictures: one tree, the frames of its round, and all trees."""

from dataclasses import replace
from functools import partial

import streamlit as st

from xgb_app.state.visitor import message, visitor
from xgb_app.views.export.cards import card_heading
from xgb_app.views.export.tree_options import start_from
from xgb_app.widgets.binding import bound_entry, widget_value
from xgb_app.widgets.buttons import run_download
from xgb_app.widgets.components import picture
from xgb_app.widgets.notices import or_show_reason, show_notices
from xgb_core import Notice
from xgb_core.trace import Trace, Tree
from xgb_viz.exports import bundles
from xgb_viz.trees.diagram import FORMATS, font_notice, tree_bytes, tree_svg
from xgb_viz.trees.diagram_options import DiagramOptions
from xgb_viz.trees.tree_pages import fits

MOST_COST = 10_000  # about a minute, during which the server is slow for everyone


def preview(tree: Tree, look: DiagramOptions) -> None:
    picture(tree_svg(tree, look), "export_preview", 440, lambda action: start_from(tree, action["node"]))


def one_tree(tree: Tree, look: DiagramOptions) -> None:
    with st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center"):
        st.markdown(f"**{message('export.page.this_tree')}**", width="content")
        for ending in FORMATS:
            name = f"-{bundles.file_stem(tree)}.{ending}"
            run_download(ending.upper(), partial(tree_bytes, tree, ending, look), name, ending)
    if notice := font_notice(tree_svg(tree, look)):
        show_notices([notice])
    if not fits(tree, look, bundles.room_on(bundles.A4)):
        st.caption(message("export.wider_than_a_page"))


def round_frames(tree: Tree, look: DiagramOptions) -> None:
    pictures = bundles.frames([tree] if look.root else tree.round.trees, look)
    card_heading("frames", count=len(pictures))
    bundle_buttons(pictures, look, f"-round-{tree.round.index + 1}-frames", "frames")
    if notice := bundles.frames_notice({picture.tree for picture in pictures}, look):
        show_notices([notice])


def all_trees(trace: Trace, look: DiagramOptions) -> None:
    heading, first, last = st.container(), 1, len(trace.rounds)
    if last > 1:
        label = message("export.page.rounds")
        keywords = bound_entry("export_rounds", visitor().export.round_range, last, (1, last))
        st.slider(label, 1, last, label_visibility="collapsed", **keywords)
        first, last = widget_value("export_rounds")
    whole = replace(look, root=0)
    pictures = bundles.finished_trees(bundles.trees_of(trace, range(first - 1, last)), whole)
    with heading:
        card_heading("all", count=len(pictures), first=first, last=last)
    bundle_buttons(pictures, whole, "-trees", "trees")


def bundle_buttons(pictures: list[bundles.TreeImage], look: DiagramOptions, name: str, key: str) -> None:
    slow = {kind: bundles.drawing_cost(pictures, kind, look) > MOST_COST for kind in ("pdf", "png", "svg")}
    with st.container(horizontal=True):
        make = partial(bundles.bundle, pictures, None, look)
        run_download("PDF", make, f"{name}.pdf", f"{key}_pdf", disabled=slow["pdf"])
        for kind in ("png", "svg"):
            label = message("export.page.zip", images=kind.upper())
            make = partial(bundles.bundle, pictures, kind, look)
            run_download(label, make, f"{name}-{kind}.zip", f"{key}_{kind}", disabled=slow[kind])
    if any(slow.values()):
        show_notices([Notice("export_too_many_nodes")])


def has_trees(trace: Trace) -> bool:
    """If it has none, the page says why."""
    with or_show_reason(icon=":material/info:"):
        return bool(bundles.trees_of(trace, range(min(1, len(trace.rounds)))))
    return False
