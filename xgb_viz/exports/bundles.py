"""Many pictures in one file: a PDF with a page for each, or a ZIP of images."""

import io
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import graphviz
from pypdf import PageObject, PdfReader, PdfWriter, Transformation

from xgb_core.support.errors import InputError, Notice
from xgb_core.support.user_files import zip_bytes
from xgb_core.trace import Node, Trace, Tree
from xgb_viz.charts.palette import INK
from xgb_viz.steps import Stage, Step, places_in
from xgb_viz.text.phrases import test_text
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram import diagram_dot, font_notice, tree_bytes
from xgb_viz.trees.diagram_options import DiagramOptions, branches, drawn_nodes
from xgb_viz.trees.dot import FONT
from xgb_viz.trees.node_text import printable
from xgb_viz.trees.titles import tree_title
from xgb_viz.trees.tree_layout import Size, render
from xgb_viz.trees.tree_pages import divided, fits

A4, SLIDE = (842, 595), (960, 540)  # in points, both lying on their side
MARGIN, CAPTION_HEIGHT = 28, 30
LARGEST_SCALE = 2.2
TESTS_NAMED = 2  # in a caption, of those that lead to a subtree


class TreeImage(NamedTuple):
    name: str  # of its file, without the ending
    caption: str
    tree: Tree
    step: Step | None = None


def trees_of(trace: Trace, rounds: Iterable[int]) -> list[Tree]:
    trees = [tree for index in rounds for tree in trace.rounds[index].trees]
    if not trees:
        raise InputError("export_linear" if trace.params.linear else "export_no_rounds")
    return trees


def file_stem(tree: Tree) -> str:
    """Such as round-03-class-2. Names sort in order, and hold none of the user's text."""
    trace = tree.trace
    name = f"round-{padded_number(tree.round.index, len(trace.rounds))}"
    outputs = trace.problem.outputs
    return name if outputs == 1 else f"{name}-class-{padded_number(tree.class_index, outputs)}"


def padded_number(position: int, total: int) -> str:
    return str(position + 1).zfill(len(str(total)))


def finished_trees(trees: Iterable[Tree], options: DiagramOptions) -> list[TreeImage]:
    return [TreeImage(file_stem(tree), tree_title(tree, Words(options.language)), tree) for tree in trees]


def frames(trees: Iterable[Tree], options: DiagramOptions) -> list[TreeImage]:
    """One picture for each step that changes what is drawn. All have the layout of the finished tree."""
    words, pictures = Words(options.language), []
    for tree in trees:
        steps = growth_steps(tree, options)
        for position, step in enumerate(steps):
            name = f"{file_stem(tree)}-frame-{padded_number(position, len(steps))}"
            event = frame_caption(Node(tree, step.node), step.stage, words)
            if options.root and not position:
                event = words("export.subtree_start", path=path_to(Node(tree, options.root), words))
            caption = f"{tree_title(tree, words)} · {event}"
            pictures.append(TreeImage(name, caption, tree, step))
    return pictures


def growth_steps(tree: Tree, options: DiagramOptions) -> list[Step]:
    index, k = tree.round.index, tree.class_index
    drawn = {node.id for node in drawn_nodes(tree, options)}
    shown = {
        (Stage.SPLIT, node.id) for node in tree.grown if node.children and node.children[0].id in drawn
    } | {(Stage.LEAVES, 0)}
    if any(node.removed for node in tree.grown if node.id in drawn):
        shown.add((Stage.PRUNE, 0))
    places = [place for place in places_in(tree.trace, index, k) if place in shown]
    # A subtree is first seen when its parent splits.
    parent = Node(tree, options.root).parent
    first = (Stage.SPLIT, parent.id) if parent else (Stage.GRADIENTS, 0)
    return [Step(index, k, *place) for place in [first, *places]]


def frame_caption(node: Node, stage: Stage, words: Words) -> str:
    test = test_text(node.tree.trace, node.best, words) if node.best else ""
    return words(f"export.frame.{stage}", test=test)


def path_to(node: Node, words: Words) -> str:
    """The last few tests on the way to a node, each with its answer."""
    steps = [
        words("export.answered", test=test_text(node.tree.trace, parent.best, words), answer=answer)
        for parent, child in pairwise(node.lineage)
        for branch, answer in branches(parent, words)
        if branch == child and parent.best
    ]
    return " → ".join(["…"] * (len(steps) > TESTS_NAMED) + steps[-TESTS_NAMED:])


def room_on(page: Size) -> Size:
    return page[0] - 2 * MARGIN, page[1] - 2 * MARGIN - CAPTION_HEIGHT - 8


def frames_notice(trees: Iterable[Tree], options: DiagramOptions) -> Notice | None:
    """A tree grows in place on its slides, so it cannot be divided."""
    return None if all(fits(tree, options, room_on(SLIDE)) for tree in trees) else Notice("frames_too_small")


def drawing_cost(pictures: Iterable[TreeImage], file_format: str, options: DiagramOptions) -> int:
    """About how many nodes are drawn. A picture itself counts as five, and pixels take thrice as long."""
    trees = Counter(picture.tree for picture in pictures)
    nodes = 0
    for tree, times in trees.items():
        levels = inf if options.max_depth is None else options.max_depth
        deepest = Node(tree, options.root).depth + levels
        nodes += times * (5 + sum(node.depth <= deepest for node in tree.grown))
    return nodes * (3 if file_format == "png" else 1)


def bundle(pictures: Sequence[TreeImage], images: str | None, options: DiagramOptions) -> bytes:
    """A ZIP of images of the given format or, with none, one PDF."""
    return as_zip(pictures, images, options) if images else as_pdf(pictures, options)


def as_zip(pictures: Iterable[TreeImage], file_format: str, options: DiagramOptions) -> bytes:
    return zip_bytes(
        (f"{name}.{file_format}", tree_bytes(tree, file_format, options, step))
        for name, _, tree, step in pictures
    )


def as_pdf(pictures: Sequence[TreeImage], options: DiagramOptions) -> bytes:
    """Frames go on slides. Finished trees go on paper, and a large one is divided over several pages."""
    are_frames, words = pictures[0].step is not None, Words(options.language)
    (width, height), document = SLIDE if are_frames else A4, PdfWriter()
    room = room_on((width, height))
    if are_frames and (notice := frames_notice({picture.tree for picture in pictures}, options)):
        warnings.warn(notice, stacklevel=3)
    for _, title, tree, step in pictures:
        parts = [options] if are_frames else divided(tree, options, room, len(document.pages) + 1)
        for part in parts:
            page, caption = document.add_blank_page(width, height), title
            if part.root != options.root:
                caption += f" · {path_to(Node(tree, part.root), words)}"
            if len(parts) > 1:
                caption += f" · {words('export.page_number', page=len(document.pages))}"
            paste(page, diagram_dot(tree, part, step), (MARGIN, MARGIN, *room))
            paste(
                page,
                caption_dot(caption),
                (MARGIN, height - MARGIN - CAPTION_HEIGHT, room[0], CAPTION_HEIGHT),
            )
            page.compress_content_streams()
            document.add_outline_item(title=printable(caption), page_number=len(document.pages) - 1)
    content = io.BytesIO()
    document.write(content)
    return content.getvalue()


def caption_dot(caption: str) -> str:
    """Graphviz sets this too, so that it has the tree's fonts."""
    graph = graphviz.Digraph(graph_attr={"pad": "0"})
    text = graphviz.escape(printable(caption[:200]).replace("&", "&amp;"))
    graph.node("caption", text, shape="none", fontname=FONT, fontcolor=INK, height="0.32", margin="0")
    return str(graph.source)


def paste(page: PageObject, dot: str, box: tuple[float, float, float, float]) -> None:
    """Scale a drawing into a box, given as left, bottom, width and height, and centre it there."""
    if notice := font_notice(dot):
        warnings.warn(notice, stacklevel=3)
    drawing = render(dot.replace("{", "{ margin=0", 1), "pdf")
    source = PdfReader(io.BytesIO(drawing)).pages[0]
    left, bottom, width, height = box
    own_width, own_height = float(source.mediabox.width), float(source.mediabox.height)
    scale = min(width / own_width, height / own_height, LARGEST_SCALE)
    corner = left + (width - scale * own_width) / 2, bottom + (height - scale * own_height) / 2
    page.merge_transformed_page(source, Transformation().scale(scale).translate(*corner))
