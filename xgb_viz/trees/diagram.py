"""Tree diagrams in their three styles, for a page or for a file."""

import io
import unicodedata
import warnings
from collections.abc import Collection, Iterable
from functools import lru_cache
from os import PathLike
from pathlib import Path

from xgb_core.api.drawable_trees import DrawableTree
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.user_files import write_whole
from xgb_core.trace import Trace, Tree
from xgb_viz.steps import Convention, Step, TreeStyle
from xgb_viz.trace_cache import remembered
from xgb_viz.trees.data_tree import data_tree
from xgb_viz.trees.diagram_options import DIRECTIONS, FIGURES, DiagramOptions
from xgb_viz.trees.dot import FONT, tree_dot
from xgb_viz.trees.node_states import Told, states_at
from xgb_viz.trees.shapes import as_dot
from xgb_viz.trees.tree_layout import render
from xgb_viz.trees.tree_markup import boxes_file, data_file, page_svg
from xgb_viz.trees.tree_pages import picture_size

__all__ = [
    "DIRECTIONS",
    "FIGURES",
    "FORMATS",
    "DiagramOptions",
    "diagram_dot",
    "font_notice",
    "save_tree",
    "tree_bytes",
    "tree_svg",
]

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf", "dot": "text/vnd.graphviz"}
DEFAULT_OPTIONS = DiagramOptions()
PNG_OPTIONS = (
    "-Gdpi=200 -Gsize=60,60"  # sharp on a slide, yet a huge tree is scaled down before it takes gigabytes
)
LONGEST_READABLE_PNG = 14_000  # points, at which letters are 10 pixels high


def save_tree(
    tree: Tree | DrawableTree,
    path: str | PathLike[str],
    *,
    style: str = "numbers",
    figures: Iterable[str] | None = None,
    direction: str = "down",
    max_depth: int | None = None,
    root: int = 0,
    pruned: bool = True,
    language: str = "en",
    convention: str = "library",
) -> None:
    """Save a tree's diagram as .svg, .png, .pdf or .dot.

    The `style` "data" draws each node's rows, "numbers" writes its figures, and "plain" needs no colour.
    `figures` are any of "gain", "weight", "sums" and "rows". `direction` is "down" or "right". `root` is the
    id of the node to start from, and `max_depth` counts levels below it. `convention` shows gains as the
    "library" does, as the "paper" does, or with "similarity" scores.
    """
    tree = tree.view if isinstance(tree, DrawableTree) else tree
    if not isinstance(tree, Tree):
        raise InputError("not_a_tree")
    shown = None if figures is None else (figures,) if isinstance(figures, str) else tuple(figures)
    options = DiagramOptions(
        shown, direction, max_depth, root, pruned, language, Convention.named(convention), style
    )
    write_whole(path, tree_bytes(tree, Path(path).suffix[1:].lower(), options))


def tree_bytes(
    tree: Tree, file_format: str, options: DiagramOptions = DEFAULT_OPTIONS, step: Step | None = None
) -> bytes:
    """A file's content. With a `step` the tree is drawn as far as it has grown, in its final layout."""
    if file_format not in FORMATS:
        raise InputError("tree_format", ending=file_format, choices=", ".join(f".{name}" for name in FORMATS))
    if file_format == "svg" and options.style == TreeStyle.DATA:
        return data_file(data_tree(tree, options, states_at(tree, step)))
    dot = diagram_dot(tree, options, step)
    if file_format in ("dot", "svg"):
        return dot.encode() if file_format == "dot" else boxes_file(dot)
    if notice := font_notice(dot):
        warnings.warn(notice, stacklevel=3)
    if file_format == "pdf":
        return render(dot, file_format)
    if max(picture_size(tree, options)) > LONGEST_READABLE_PNG:
        warnings.warn(Notice("png_too_small"), stacklevel=3)
    return render(dot, file_format, PNG_OPTIONS)


def diagram_dot(tree: Tree, options: DiagramOptions, step: Step | None = None) -> str:
    if options.style != TreeStyle.DATA:
        return tree_dot(tree, options, step)
    picture = data_tree(tree, options, states_at(tree, step))
    return as_dot(picture.groups, picture.width, picture.height)


def font_notice(text: str) -> Notice | None:
    """PNG and PDF take their fonts from this machine, and Graphviz draws boxes for what those lack."""
    wide = next(
        (letter for letter in set(text) if unicodedata.name(letter, "").startswith("CJK UNIFIED")), None
    )
    return None if wide is None or draws_chinese() else Notice("font_missing")


@lru_cache(1)
def draws_chinese() -> bool:
    from pypdf import PdfReader  # slow to import, and seldom needed

    sample = render(f'digraph {{ a [label="叶", fontname="{FONT}"] }}', "pdf")
    return "叶" in PdfReader(io.BytesIO(sample)).pages[0].extract_text()


def tree_svg(
    tree: Tree,
    options: DiagramOptions = DEFAULT_OPTIONS,
    lit: Collection[int] = (),
    told: Told | None = None,
    growing: bool = False,
) -> str:
    """For a page, the finished tree or what is `told` of it. Its numbers open, and `lit` nodes stand out.

    A `growing` tree also holds what its nodes showed before they were finished, for Step through.
    """
    svg = drawing(tree.trace, tree.round.index, tree.class_index, options, told, growing)
    for node in lit:
        svg = svg.replace(f'<g data-node="{node}"', f'<g data-lit="" data-node="{node}"')
    return svg


@remembered(96)
def drawing(
    trace: Trace, index: int, k: int, options: DiagramOptions, told: Told | None, growing: bool
) -> str:
    return page_svg(trace.rounds[index].trees[k], options, told, growing)
