"""A tree as shapes. Its edges are connectors, so they follow a node that is moved."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from xgb_core.trace import Node, Tree
from xgb_viz.charts.palette import INK, MODEL, MUTED, SOFT_INK
from xgb_viz.exports.slides.canvas import BOTTOM, LEFT, RIGHT, TOP, Canvas, site
from xgb_viz.exports.slides.drawing_ml import WHITE, Run, fill, outline, paragraph, text_body
from xgb_viz.exports.slides.tree_window import ANSWER_SIZE, LEGEND_HEIGHT, Window
from xgb_viz.steps import TreeStyle
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import branches
from xgb_viz.trees.dot import STRONG, box, box_lines, plain_box
from xgb_viz.trees.node_states import State
from xgb_viz.trees.node_text import Line, shows
from xgb_viz.trees.shapes import FADED, Area, Bars, Box, Dots, Group, Label, Point, Shape, Stroke
from xgb_viz.trees.tree_layout import Frame

ALIGNMENTS = {"start": "l", "middle": "ctr", "end": "r"}
TYPE_SCALE = 1.08  # Calibri is smaller than the font that nodes leave room for
THICKEST_EDGE, KEY_GAP = 11.0, 12.0


class Growth(NamedTuple):
    """What a step shows of a tree, by node id."""

    states: Sequence[State]
    lit: Collection[int]
    badges: Mapping[int, str]


class Placement(NamedTuple):
    """From the points of a picture to those of the slide."""

    x: float
    y: float
    scale: float

    def point(self, point: Point) -> Point:
        return self.x + self.scale * point[0], self.y + self.scale * point[1]

    def frame(self, frame: Frame) -> Frame:
        return Frame(*self.point((frame.x, frame.y)), self.scale * frame.width, self.scale * frame.height)

    def type_size(self, size: float) -> float:
        return round(2 * TYPE_SCALE * self.scale * size) / 2


def draw_tree(canvas: Canvas, tree: Tree, window: Window, growth: Growth, room: Frame) -> None:
    scale, extent, words = window.scale_in(room), window.extent, Words(window.options.language)
    spare = room.height - LEGEND_HEIGHT * bool(window.legend) - scale * extent.height
    whole = Placement(room.middle - scale * extent.middle, room.y + spare / 2 - scale * extent.y, scale)
    frames = {group.node: whole.frame(group.frame) for group in window.nodes}
    ids = {node: next(canvas.ids) for node in frames}
    draw_edges(canvas, tree, window, growth, frames, ids, whole)
    lines, below = box_lines(tree, window.options), room.bottom - LEGEND_HEIGHT + 8
    draw_legend(
        canvas, window.legend, Frame(room.x, below, room.width, room.bottom - below), words("slides.legend")
    )
    for group in window.nodes:
        node, frame = Node(tree, group.node), frames[group.node]
        name, own = words("slides.node", node=node.id), Placement(frame.x, frame.y, scale)
        is_plain = window.options.style == TreeStyle.PLAIN
        ring = outline(INK if is_plain else MODEL, 2.25) if node.id in growth.lit else None
        if group.shapes:
            with canvas.group(name, frame):
                draw_card(canvas, name, group.shapes, own, ids[node.id], ring)
                if group.faded:
                    canvas.box(name, frame, fill(WHITE, 1 - FADED) + outline(None), 6 * scale)
                if badge := growth.badges.get(node.id):
                    canvas.label(
                        (frame.middle, frame.y + 10 * scale), Run(badge, own.type_size(11), SOFT_INK)
                    )
        else:
            style, radius = box_style(node, growth.states[node.id], is_plain, ring)
            text = box_text(lines[node.id], growth.states[node.id], growth.badges.get(node.id), own)
            canvas.box(name, frame, style, radius * scale, text, ids[node.id])


def draw_legend(canvas: Canvas, keys: list[Group], frame: Frame, name: str) -> None:
    """In two lines, at a size of its own, whatever that of the tree."""
    lines = keys[: len(keys) // 2], keys[len(keys) // 2 :]
    widths = [sum(key.frame.width + KEY_GAP for key in line) for line in lines]
    scale = min(1, frame.width / max(*widths, 1))
    with canvas.group(name, frame):
        for i, (line, width) in enumerate(zip(lines, widths, strict=True)):
            x = frame.middle - scale * (width - KEY_GAP) / 2
            for key in line:
                for shape in key.shapes:
                    draw_shape(canvas, shape, Placement(x, frame.y + i * frame.height / 2, scale))
                x += scale * (key.frame.width + KEY_GAP)


def draw_edges(
    canvas: Canvas,
    tree: Tree,
    window: Window,
    growth: Growth,
    frames: dict[int, Frame],
    ids: dict[int, int],
    whole: Placement,
) -> None:
    """In a tree with its data, an edge is as thick as its share of the rows."""
    style, top = window.options.style, Node(tree, window.options.root)
    for parent, frame in frames.items():
        for way, (child, answer) in zip(
            (-1, 1), branches(Node(tree, parent), Words(window.options.language)), strict=False
        ):
            if child.id not in frames:
                continue
            below, width = frames[child.id], 1.25
            if style == TreeStyle.DATA:
                share = child.count / top.count if top.count else child.H / top.H if top.H > 0 else 0
                width = max(width, THICKEST_EDGE * whole.scale * share)
            on_path = parent in growth.lit and child.id in growth.lit
            colour = INK if style == TreeStyle.PLAIN else MODEL if on_path else MUTED
            dash = "dash" if growth.states[child.id] is State.REMOVED else "solid"
            line = outline(colour, 1.25 if dash == "dash" else width, dash, 0.6 if width > 2 else 1)
            side = leaving_side(frame, below, frames.values())
            canvas.connector(answer, site(ids[parent], frame, side), site(ids[child.id], below, TOP), line)
            run = Run(answer, whole.type_size(ANSWER_SIZE), INK)
            canvas.label(
                (below.middle + way * (width / 2 + 5), below.y - 0.75 * run.size),
                run,
                "r" if way < 0 else "l",
            )


def leaving_side(parent: Frame, child: Frame, others: Collection[Frame]) -> int:
    """An edge leaves by the side if the child lies well beyond it and no neighbour is in the way."""
    side, (near, far) = (
        (LEFT, (child.middle, parent.x))
        if child.middle < parent.middle
        else (RIGHT, (parent.right, child.middle))
    )
    blocked = any(
        other != parent and other.y == parent.y and other.x < far + 6 and near - 6 < other.right
        for other in others
    )
    return side if far - near > 14 and not blocked else BOTTOM


def draw_card(
    canvas: Canvas, name: str, shapes: list[Shape], at: Placement, shape: int, ring: Markup | None
) -> None:
    """Draw a node with its data. Connectors are attached to the card's first shape."""
    card, *others = shapes
    assert isinstance(card, Box)
    edge = ring or outline(card.outline, 1, "dash" if card.dashed else "solid")
    canvas.box(
        name, at.frame(card.frame), fill(card.fill, card.opacity) + edge, card.radius * at.scale, shape=shape
    )
    for other in others:
        draw_shape(canvas, other, at)


def draw_shape(canvas: Canvas, shape: Shape, at: Placement) -> None:
    match shape:
        case Box():
            look = fill(shape.fill, shape.opacity) + outline(
                shape.outline, 1, "dash" if shape.dashed else "solid"
            )
            canvas.box(shape.part, at.frame(shape.frame), look, shape.radius * at.scale)
        case Bars() if len(shape.frames):
            bars = [
                [(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in map(at.frame, shape.frames)
            ]
            canvas.lines(shape.part, bars, fill(shape.colour, shape.opacity) + outline(None), closed=True)
        case Dots() if len(shape.points):
            look = fill(shape.colour, shape.opacity) + outline(None)
            canvas.dots(shape.part, [*map(at.point, shape.points)], shape.radius * at.scale, look)
        case Stroke():
            line = outline(
                shape.colour, shape.width * at.scale, "dash" if shape.dashed else "solid", shape.opacity
            )
            canvas.lines(shape.part, [[*map(at.point, shape.points)]], fill(None) + line)
        case Area():
            look = fill(shape.colour, shape.opacity) + outline(None)
            canvas.lines(shape.part, [[*map(at.point, shape.points)]], look, closed=True)
        case Label():
            run = Run(shape.text, at.type_size(shape.size), shape.colour, shape.bold, shape.struck)
            canvas.label(at.point(shape.at), run, ALIGNMENTS[shape.anchor])


def box_style(node: Node, state: State, is_plain: bool, ring: Markup | None) -> tuple[Markup, float]:
    """The look that Graphviz is given for the same node, and the radius of its corners."""
    largest = max(abs(leaf.value) for leaf in node.tree.leaves) or 1
    look = plain_box(state) if is_plain else box(node, state, largest, coloured=True)
    manner = look.get("style", "")
    edge = ring or outline(look["color"], 1, "dash" if "dashed" in manner else "solid")
    return fill(look.get("fillcolor")) + edge, 7 * ("rounded" in manner)


def box_text(lines: list[Line], state: State, badge: str | None, at: Placement) -> Markup:
    colour, is_undone = MUTED if state is State.REMOVED else INK, state in (State.PRUNED, State.LEAF)
    runs = [Run(badge, at.type_size(11), SOFT_INK)] if badge else []
    runs += [
        Run(
            text,
            at.type_size(12 if kind in STRONG else 10.5),
            colour,
            kind in STRONG,
            is_undone and kind in ("test", "gain"),
        )
        for kind, text in lines
        if shows(state, kind)
    ]
    return text_body(paragraph([run], "ctr") for run in runs)
