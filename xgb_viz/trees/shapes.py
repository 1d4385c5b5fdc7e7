"""The few shapes that a tree with its data is made of, written as SVG or for Graphviz to paint.

Lengths are in points, and y grows downwards. A shape's `part` says when it shows, and is its class in SVG.
"""

import html
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from xgb_viz.charts.palette import INK, MUTED
from xgb_viz.trees.dot import FONT, inert
from xgb_viz.trees.node_text import width_of
from xgb_viz.trees.tree_layout import Frame

FADED = 0.45  # the opacity of what was pruned away
Point = tuple[float, float]
ALIGNMENTS = {"start": ("left", 0.5), "middle": ("center", 0), "end": ("right", -0.5)}


class Box(NamedTuple):
    part: str
    frame: Frame
    fill: str | None
    opacity: float = 1
    outline: str | None = None
    radius: float = 6
    dashed: bool = False


class Bars(NamedTuple):
    part: str
    frames: Sequence[Frame]
    colour: str
    opacity: float = 1


class Dots(NamedTuple):
    part: str
    points: Sequence[Point]
    radius: float
    colour: str
    opacity: float = 1


class Stroke(NamedTuple):
    part: str
    points: Sequence[Point]
    colour: str
    width: float = 1
    opacity: float = 1
    dashed: bool = False


class Area(NamedTuple):
    part: str
    points: Sequence[Point]
    colour: str
    opacity: float = 1


class Label(NamedTuple):
    part: str
    at: Point  # its height is that of the middle of the letters
    text: str
    size: float
    colour: str = INK
    anchor: str = "middle"
    bold: bool = False
    struck: bool = False


Shape = Box | Bars | Dots | Stroke | Area | Label


class Group(NamedTuple):
    """A node, an edge or an entry of the legend. Its shapes are measured from its corner."""

    kind: str
    node: int
    frame: Frame
    shapes: list[Shape]
    faded: bool = False  # it was pruned away


def short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")


def joined(points: Iterable[Point]) -> str:
    return " ".join(f"{short(x)} {short(y)}" for x, y in points)


def element(name: str, content: str = "", /, **attributes: object) -> str:
    """An attribute that is None is left out."""
    texts = {
        key.rstrip("_").replace("_", "-"): short(value) if isinstance(value, float) else str(value)
        for key, value in attributes.items()
        if value is not None
    }
    written = "".join(f' {key}="{html.escape(text)}"' for key, text in texts.items())
    return f"<{name}{written}>{content}</{name}>"


def as_svg(shape: Shape, **more: object) -> str:
    more["class"] = shape.part
    opacity = None if isinstance(shape, Label) or shape.opacity == 1 else f"{shape.opacity:.2g}"
    match shape:
        case Box(_, frame, fill, _, outline, radius, dashed):
            more |= frame._asdict() | {"stroke_dasharray": "4 3" if dashed else None}
            return element(
                "rect", rx=radius, fill=fill or "none", fill_opacity=opacity, stroke=outline, **more
            )
        case Bars(_, frames, colour):
            d = "".join(f"M{joined([(x, y)])}h{short(w)}v{short(h)}h{short(-w)}z" for x, y, w, h in frames)
            return element("path", d=d, fill=colour, fill_opacity=opacity, **more)
        case Dots(_, points, radius, colour):
            d = "".join(f"M{joined([point])}h0" for point in points)
            more |= {"stroke_width": 2 * radius, "stroke_linecap": "round"}
            return element("path", d=d, stroke=colour, stroke_opacity=opacity, **more)
        case Stroke(_, points, colour, width, _, dashed):
            more |= {"stroke_width": width, "stroke_dasharray": "3 2" if dashed else None}
            return element(
                "path", d=f"M{joined(points)}", fill="none", stroke=colour, stroke_opacity=opacity, **more
            )
        case Area(_, points, colour):
            return element("path", d=f"M{joined(points)}z", fill=colour, fill_opacity=opacity, **more)
        case Label(_, (x, y), text, size, colour, anchor, bold, struck):
            more |= {
                "font_weight": "bold" if bold else None,
                "text_decoration": "line-through" if struck else None,
            }
            place = {"x": x, "y": y + 0.35 * size, "text_anchor": anchor}
            return element("text", html.escape(text), font_size=size, fill=colour, **place | more)


def as_dot(groups: Sequence[Group], width: float, height: float) -> str:
    """Graphviz paints the `_background` as it is. Texts are nodes, so that it sets them in its own fonts."""
    operations: list[str] = []
    texts: list[str] = []
    for group in groups:
        corner = group.frame.x, height - group.frame.y
        for shape in group.shapes:
            if isinstance(shape, Label):
                label = shape._replace(colour=MUTED) if group.faded else shape
                texts.append(f"\tt{len(texts)} [{text_node(label, corner)}]\n")
            else:
                operations += painted(shape, corner, shape.opacity * (FADED if group.faded else 1))
    background = " \\\n".join(operations)
    return (
        f'digraph {{\n\tgraph [layout=nop2 notranslate=true pad=0 bb="0,0,{width:.0f},{height:.0f}"]\n'
        f'\tgraph [_background="{background}"]\n\tnode [shape=plain fontname="{FONT}"]\n'
        f'\tfirst [pos="0,0" label=""]\n\tlast [pos="{width:.0f},{height:.0f}" label=""]\n'
        f"{''.join(texts)}}}\n"
    )


def text_node(label: Label, corner: Point) -> str:
    align, shift = ALIGNMENTS[label.anchor]
    room, text = round(width_of(label.text) * label.size) + 2, inert(label.text)
    text = f"<b>{text}</b>" if label.bold else text
    text = f"<s>{text}</s>" if label.struck else text
    # Set from the top of a cell, since the height of a line differs from font to font.
    height = round(2 * label.size)
    cell = f'<td width="{room}" height="{height}" align="{align}" valign="top">'
    font = f'<font color="{label.colour}" point-size="{label.size}">{text}</font>'
    table = f'<table border="0" cellspacing="0" cellpadding="0"><tr>{cell}{font}</td></tr></table>'
    x, top = corner[0] + label.at[0] + shift * room, corner[1] - label.at[1] + 0.68 * label.size
    return f'pos="{x:.1f},{top - height / 2:.1f}" label=<{table}>'


def painted(shape: Box | Bars | Dots | Stroke | Area, corner: Point, opacity: float) -> Iterator[str]:
    """A shape, written in the operations of Graphviz's xdot format."""

    def counted(operation: str, text: str) -> str:
        return f"{operation} {len(text)} -{text}"

    def through(operation: str, points: Sequence[Point]) -> str:
        return f"{operation} {len(points)} " + " ".join(
            f"{corner[0] + x:.2f} {corner[1] - y:.2f}" for x, y in points
        )

    def pen(outline: str | None, fill: str | None = None, width: float = 1, dashed: bool = False) -> str:
        settings = counted("S", f"setlinewidth({width})"), counted("S", "dashed" if dashed else "solid")
        return " ".join(
            [*settings, counted("c", outline or "transparent"), counted("C", fill or "transparent")]
        )

    alpha = f"{round(255 * opacity):02x}"
    match shape:
        case Box(_, frame, fill, _, outline, radius, dashed):
            yield pen(outline, fill and fill + alpha, dashed=dashed)
            yield through("b" if fill else "B", rounded(frame, radius))
        case Bars(_, frames, colour):
            yield pen(None, colour + alpha)
            for x, y, width, height in frames:
                yield through("P", [(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
        case Dots(_, points, radius, colour):
            yield pen(None, colour + alpha)
            yield from (
                f"E {corner[0] + x:.2f} {corner[1] - y:.2f} {radius:.2f} {radius:.2f}" for x, y in points
            )
        case Stroke(_, points, colour, width, _, dashed):
            yield from (pen(colour + alpha, None, width, dashed), through("L", points))
        case Area(_, points, colour):
            yield from (pen(None, colour + alpha), through("P", points))


def rounded(frame: Frame, radius: float) -> list[Point]:
    """The outline as a chain of Bézier curves: a side, then a corner, four times."""
    x, y, right, bottom = frame.x, frame.y, frame.right, frame.bottom
    corners = [(x, y), (right, y), (right, bottom), (x, bottom), (x, y), (right, y)]
    points = [(x + radius, y)]

    def towards(start: Point, end: Point, length: float) -> Point:
        share = length / (abs(end[0] - start[0]) + abs(end[1] - start[1]))
        return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])

    for (before, corner), (_, after) in pairwise(pairwise(corners)):
        turn = towards(corner, before, radius)
        points += [points[-1], turn, turn]
        points += [
            towards(corner, *end)
            for end in ((before, 0.45 * radius), (after, 0.45 * radius), (after, radius))
        ]
    return points
