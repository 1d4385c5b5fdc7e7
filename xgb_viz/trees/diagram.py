"""Tree diagrams, laid out by the Graphviz that comes inside pygraphviz."""

import io
import json
import re
import threading
import unicodedata
import warnings
from collections.abc import Collection, Iterable
from functools import lru_cache
from os import PathLike
from pathlib import Path
from xml.etree import ElementTree

import pygraphviz

from xgb_core.support.errors import InputError, Notice
from xgb_core.support.user_files import write_whole
from xgb_core.trace import Trace, Tree
from xgb_viz.steps import Convention, Opened, Step
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered
from xgb_viz.trees.dot import DIRECTIONS, FIGURES, FONT, DiagramOptions, Line, node_lines, tree_dot
from xgb_viz.trees.node_states import Told

__all__ = [
    "DIRECTIONS",
    "FIGURES",
    "FORMATS",
    "DiagramOptions",
    "font_notice",
    "save_tree",
    "tree_bytes",
    "tree_svg",
]

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf", "dot": "text/vnd.graphviz"}
OPENS = {"test": Opened.GAIN, "gain": Opened.GAIN, "value": Opened.LEAF, "weight": Opened.LEAF}
DEFAULT_OPTIONS = DiagramOptions()
GRAPHVIZ = threading.Lock()  # the C library has global state


def render(dot: str, file_format: str) -> bytes:
    # Sharp on a slide, yet a huge tree is scaled down before it takes gigabytes.
    options = "-Gdpi=200 -Gsize=60,60" if file_format == "png" else ""
    with GRAPHVIZ:
        return bytes(pygraphviz.AGraph(string=dot).draw(format=file_format, prog="dot", args=options))


def save_tree(
    tree: Tree,
    path: str | PathLike[str],
    *,
    figures: Iterable[str] = FIGURES,
    direction: str = "down",
    max_depth: int | None = None,
    root: int = 0,
    pruned: bool = True,
    language: str = "en",
    convention: str = "library",
) -> None:
    """Save a tree's diagram as .svg, .png, .pdf or .dot.

    `figures` are any of "gain", "weight", "sums" and "rows". `direction` is "down" or "right". `root` is the
    id of the node to start from, and `max_depth` counts levels below it. `convention` shows gains as the
    "library" does, as the "paper" does, or with "similarity" scores.
    """
    if not isinstance(tree, Tree):
        raise InputError("not_a_tree")
    shown = (figures,) if isinstance(figures, str) else tuple(figures)
    options = DiagramOptions(
        shown, direction, max_depth, root, pruned, language, Convention.named(convention)
    )
    write_whole(path, tree_bytes(tree, Path(path).suffix[1:].lower(), options))


def tree_bytes(
    tree: Tree, file_format: str, options: DiagramOptions = DEFAULT_OPTIONS, step: Step | None = None
) -> bytes:
    """A file's content. With a `step` the tree is drawn as far as it has grown, in its final layout."""
    if file_format not in FORMATS:
        raise InputError("tree_format", ending=file_format, choices=", ".join(f".{name}" for name in FORMATS))
    dot = tree_dot(tree, options, step)
    if file_format == "dot":
        return dot.encode()
    if file_format == "svg":
        svg = centred(dot)
        svg.set("xmlns", "http://www.w3.org/2000/svg")
        return bytes(ElementTree.tostring(svg, encoding="utf-8", xml_declaration=True))
    if notice := font_notice(dot):
        warnings.warn(notice, stacklevel=3)
    return render(dot, file_format)


def font_notice(text: str) -> Notice | None:
    """PNG and PDF take their fonts from this machine, and Graphviz draws boxes for what those lack."""
    wide = next((letter for letter in text if unicodedata.name(letter, "").startswith("CJK UNIFIED")), None)
    return None if wide is None or draws_chinese() else Notice("font_missing")


@lru_cache(1)
def draws_chinese() -> bool:
    from pypdf import PdfReader  # slow to import, and seldom needed

    sample = render(f'digraph {{ a [label="叶", fontname="{FONT}"] }}', "pdf")
    return "叶" in PdfReader(io.BytesIO(sample)).pages[0].extract_text()


def centred(dot: str) -> ElementTree.Element:
    """The SVG, with each line of a node anchored at its middle, so that it stays centred in any font."""
    svg = ElementTree.fromstring(render(dot, "svg").replace(b' xmlns="http://www.w3.org/2000/svg"', b"", 1))
    for group in svg.iter("g"):
        for title in group.findall("title"):
            group.remove(title)
        if group.get("class") == "node":
            xs = [float(x) for x in re.findall(r"(-?[\d.]+),", group[0].get("d", ""))]
            for text in group.findall("text"):
                text.attrib |= {"x": f"{(min(xs) + max(xs)) / 2:.1f}", "text-anchor": "middle"}
    return svg


def tree_svg(
    tree: Tree, options: DiagramOptions = DEFAULT_OPTIONS, lit: Collection[int] = (), told: Told | None = None
) -> str:
    """For a page, the finished tree or what is `told` of it. Its numbers open, and `lit` nodes stand out."""
    svg = drawing(tree.trace, tree.round.index, tree.class_index, options, told)
    for node in lit:
        svg = svg.replace(f'<g data-node="{node}"', f'<g data-lit="" data-node="{node}"')
    return svg


@remembered(96)
def drawing(trace: Trace, index: int, k: int, options: DiagramOptions, told: Told | None) -> str:
    tree = trace.rounds[index].trees[k]
    svg, lines = centred(tree_dot(tree, options, told=told)), node_lines(tree, options, told)
    graph = svg[0]
    graph.remove(graph[0])  # the white background
    graph.attrib.pop("id")
    svg.attrib |= {"class": "bl-tree", "font-family": FONT, "role": "group"}
    svg.set(
        "data-zoom",
        json.dumps([Words(options.language)(f"control.zoom_{way}") for way in ("in", "out", "fit")]),
    )
    for group in graph:
        node = int(group.attrib.pop("id")[1:])
        group.attrib = {"data-node": str(node), **group.attrib}
        for text in group.findall("text"):
            text.attrib.pop("font-family", None)
        if group.get("class") == "node":
            make_clickable(group, node, lines[node])
    return re.sub(r">\n+", ">", ElementTree.tostring(svg, encoding="unicode"))


def make_clickable(group: ElementTree.Element, node: int, lines: list[Line]) -> None:
    group.attrib |= {"data-open": json.dumps({"node": node}), "tabindex": "0", "role": "button"}
    for text, line in zip(group.findall("text"), lines, strict=True):
        action = {"node": node, "opened": OPENS.get(line.kind, Opened.ROWS)}
        text.attrib |= {"class": line.kind, "data-open": json.dumps(action)}
