"""A tree as SVG: for a file, or for a page, where its numbers open and tree_viewer.js shows it."""

import json
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from xgb_core.trace import Node, Tree
from xgb_viz.steps import Opened, TreeStyle
from xgb_viz.text.markup import button_attributes
from xgb_viz.text.words import Words
from xgb_viz.trees.data_tree import DataTree, data_tree
from xgb_viz.trees.diagram_options import DiagramOptions
from xgb_viz.trees.dot import FONT, box_lines, tree_dot
from xgb_viz.trees.node_states import Told, states_at
from xgb_viz.trees.node_text import Line
from xgb_viz.trees.shapes import FADED, Group, Label, as_svg, element, joined, short
from xgb_viz.trees.tree_layout import render

NAMESPACE = "http://www.w3.org/2000/svg"
OPENS = {"test": Opened.GAIN, "gain": Opened.GAIN, "value": Opened.LEAF, "weight": Opened.LEAF}
OPENS |= dict.fromkeys(("sums", "rows", "more"), Opened.ROWS)
VIEWER_WORDS = ("zoom_in", "zoom_out", "zoom_fit", "tree_style", *(f"style_{style}" for style in TreeStyle))


def page_svg(tree: Tree, options: DiagramOptions, told: Told | None, growing: bool) -> str:
    words = Words(options.language)
    attributes = {"class": "bl-tree", "font-family": FONT, "role": "group", "data-style": str(options.style)}
    attributes["data-tree"] = f"{tree.round.index}/{tree.class_index}"
    attributes["data-words"] = json.dumps(
        {key: words(f"control.{key}") for key in VIEWER_WORDS}, ensure_ascii=False
    )
    if options.style != TreeStyle.DATA:
        return boxes_on_page(tree, options, told, attributes)
    states = told.states if told else states_at(tree, None)
    picture = data_tree(tree, options, states, told, growing)
    groups = "".join(group_on_page(tree, picture, group, states[group.node]) for group in picture.groups)
    return element("svg", groups, **size_of(picture), **attributes)


def size_of(picture: DataTree) -> dict[str, str]:
    width, height = picture.width, picture.height
    return {"width": f"{width}pt", "height": f"{height}pt", "viewBox": f"0 0 {width} {height}"}


def shifted(group: Group) -> str:
    return f"translate({joined([(group.frame.x, group.frame.y)])})"


def clickable(node: int) -> dict[str, str]:
    return {key.replace("_", "-"): str(value) for key, value in button_attributes({"node": node}).items()}


def opening(node: int, kind: str) -> dict[str, str]:
    return {"data-open": json.dumps({"node": node, "opened": OPENS[kind]})} if kind in OPENS else {}


def group_on_page(tree: Tree, picture: DataTree, group: Group, state: str) -> str:
    node = group.node
    shapes = "".join(
        as_svg(shape, **opening(node, shape.part) if isinstance(shape, Label) else {})
        for shape in group.shapes
    )
    if group.kind == "key":
        return element("g", shapes, class_="key", transform=shifted(group))
    named = {"data-node": node, "class": group.kind, "data-state": state}
    if group.kind == "node":
        box = " ".join(map(short, group.frame))
        return element("g", shapes, **named, transform=shifted(group), data_box=box, **clickable(node))
    # The line is in the picture's own coordinates, as the rows that travel along it are.
    line, width = f"M{joined(picture.courses[node])}", picture.widths[node] + 3.6
    course = element("path", class_="course", d=line, fill="none", stroke_width=width)
    rows = ",".join(" ".join(f"{number:.0f}" for number in row) for row in picture.journeys.get(node, ()))
    content = course + element("g", shapes, transform=shifted(group))
    return element("g", content, **named, data_parent=parent_of(tree, node), data_rows=rows or None)


def parent_of(tree: Tree, node: int) -> str:
    return str(Node(tree, node).lineage[-2].id)


def data_file(picture: DataTree) -> bytes:
    def groups() -> Iterator[str]:
        yield element("rect", width="100%", height="100%", fill="#ffffff")
        for group in picture.groups:
            name = None if group.kind == "key" else f"{group.kind[0]}{group.node}"
            yield element(
                "g",
                "".join(map(as_svg, group.shapes)),
                id=name,
                class_=group.kind,
                opacity=str(FADED) if group.faded else None,
                transform=shifted(group),
            )

    svg = element(
        "svg", element("g", "\n".join(groups())), xmlns=NAMESPACE, font_family=FONT, **size_of(picture)
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n{svg}\n'.encode()


def boxes_file(dot: str) -> bytes:
    svg = centred(dot)
    svg.set("xmlns", NAMESPACE)
    return bytes(ElementTree.tostring(svg, encoding="utf-8", xml_declaration=True))


def outline_of(group: ElementTree.Element) -> tuple[list[float], list[float]]:
    points = re.findall(r"(-?[\d.]+),(-?[\d.]+)", group[0].get("d") or group[0].get("points", ""))
    return [float(x) for x, _ in points], [float(y) for _, y in points]


def centred(dot: str) -> ElementTree.Element:
    """Graphviz's SVG, with each line of a node anchored at its middle, to stay centred in any font."""
    svg = ElementTree.fromstring(render(dot, "svg").replace(f' xmlns="{NAMESPACE}"'.encode(), b"", 1))
    for group in svg.iter("g"):
        for title in group.findall("title"):
            group.remove(title)
        if group.get("class") == "node":
            xs, _ = outline_of(group)
            for text in group.findall("text"):
                text.attrib |= {"x": f"{(min(xs) + max(xs)) / 2:.1f}", "text-anchor": "middle"}
    return svg


def boxes_on_page(tree: Tree, options: DiagramOptions, told: Told | None, attributes: dict[str, str]) -> str:
    svg, lines = centred(tree_dot(tree, options, told=told)), box_lines(tree, options, told)
    graph = svg[0]
    graph.remove(graph[0])  # the white background
    graph.attrib.pop("id")
    svg.attrib |= attributes
    across, down = map(float, graph.attrib["transform"].split("translate(")[1].rstrip(")").split())
    for group in graph:
        node = int(group.attrib.pop("id")[1:])
        group.attrib = {"data-node": str(node), **group.attrib}
        for text in group.findall("text"):
            text.attrib.pop("font-family", None)
        if group.get("class") == "edge":
            group.set("data-parent", parent_of(tree, node))
            group[0].set("class", "course")
            continue
        xs, ys = outline_of(group)
        box = min(xs) + across, min(ys) + down, max(xs) - min(xs), max(ys) - min(ys)
        group.attrib |= {"data-box": " ".join(map(short, box)), **clickable(node)}
        group[0].set("class", "card")
        name_lines(group, node, lines[node])
    return re.sub(r">\n+", ">", ElementTree.tostring(svg, encoding="unicode"))


def name_lines(group: ElementTree.Element, node: int, lines: list[Line]) -> None:
    for text, line in zip(group.findall("text"), lines, strict=False):  # a box with no lines holds a space
        text.attrib |= {"class": line.kind, **opening(node, line.kind)}
