"""Small trees in outline. They are charts, so their text keeps its size on a phone and can hide an answer."""

from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import NamedTuple

from xgb_core.trace import Node
from xgb_course.lessons.column_words import column_name
from xgb_course.lessons.kiosk import YES_OR_NO
from xgb_viz.charts.figure import Json, figure
from xgb_viz.charts.marks import beside, dots, line, note
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, faded, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.text.numerals import clean_numeral, without_noise
from xgb_viz.text.words import Words

LEVEL_HEIGHT, LINE_HEIGHT = 34, 17  # in pixels


class Outline(NamedTuple):
    """A node with all that is below it. The first child is the answer yes."""

    label: str
    children: tuple["Outline", ...] = ()
    colour: str = GAIN
    lit: bool = False
    gone: bool = False  # pruned, or never grown

    @property
    def depth(self) -> int:
        return max((1 + child.depth for child in self.children), default=0)

    @property
    def lines(self) -> int:
        return max([1 + self.label.count("<br>"), *(child.lines for child in self.children)])


def asks_yes_or_no(node: Node) -> bool:
    return bool(node.best and node.best.feature in YES_OR_NO)


def question_of(node: Node, words: Words, named: bool = True) -> str:
    """Leave out the name where a tree is crowded and has only one feature."""
    assert node.best
    name = column_name(node.best.feature, words)
    if asks_yes_or_no(node):
        return words("picture.whether", name=name)
    return f"{name * named} &lt; {clean_numeral(node.best.threshold)}".strip()


def added_by(leaf: Node) -> str:
    return clean_numeral(round(leaf.value, 3), 3, signed=True)


def outline_of(
    node: Node,
    words: Words,
    leaf_label: Callable[[Node], str] = added_by,
    path: Collection[Node] = (),
    named: bool = True,
) -> Outline:
    if not node.split:
        return Outline(leaf_label(node), (), signed_colour(without_noise(node.value)), node in path)
    children = tuple(outline_of(child, words, leaf_label, path, named) for child in node.children)
    return Outline(
        question_of(node, words, named),
        children[::-1] if asks_yes_or_no(node) else children,
        GAIN,
        node in path,
    )


def outline_panel(
    trees: Sequence[Outline], words: Words, titles: Sequence[str] = (), depth: int = 0, slots: int = 0
) -> ChartPanel:
    """Trees side by side. `depth` and `slots` keep room for deeper trees and for more of them."""
    depth = max(depth, *(tree.depth for tree in trees))
    data: list[Json] = [line([], [], MUTED)]
    notes: list[Json] = []
    for slot, tree in enumerate(trees):
        draw(tree, slot, words, data, notes)
    for slot, title in enumerate(titles):
        notes.append(note(slot + 0.5, 1, f"<b>{title}</b>", size=12, yref="paper", yanchor="bottom"))
    level = LEVEL_HEIGHT + LINE_HEIGHT * max(tree.lines for tree in trees)
    top = 20 if titles else 2
    across = {"visible": False, "range": [0, max(slots, len(trees))]}
    down = {"visible": False, "range": [depth + 0.42, -0.42]}
    chart = figure(data, across, down, notes, margin={"l": 2, "r": 2, "t": top, "b": 0})
    return ChartPanel(chart, height=top + level * (depth + 0.84), top=top)


def leaves_of(tree: Outline) -> int:
    return sum(map(leaves_of, tree.children)) or 1


def draw(tree: Outline, slot: int, words: Words, data: list[Json], notes: list[Json]) -> None:
    """Leaves are evenly spaced, and a split stands midway between its children."""
    leaves, places = leaves_of(tree), count()

    def place(node: Outline, depth: int) -> float:
        below = [place(child, depth + 1) for child in node.children]
        x = sum(below) / 2 if below else slot + 0.04 + 0.92 * (next(places) + 0.5) / leaves
        for child, end, answer in zip(node.children, below, ("yes", "no"), strict=False):
            colour, width = (MODEL, 3.0) if child.lit else (MUTED, 1.5)
            dash = "dot" if child.gone else "solid"
            data.append(line([x, end], [depth, depth + 1], colour, width=width, dash=dash))
            if depth == 0 and not child.gone:
                side = beside("left" if end < x else "right", 7)
                notes.append(note((x + end) / 2, 0.47, words(f"choice.{answer}"), size=11, yshift=2, **side))
        if node.gone:
            data.append(dots([x], [depth], MUTED, size=11, symbol="circle-open", hoverinfo="skip"))
        else:
            notes.append(box(node, x, depth))
        return x

    place(tree, 0)


def box(node: Outline, x: float, depth: int) -> Json:
    """The fill is solid, so that it covers the ends of the branches in either theme."""
    ink = "#1b1b1b" if node.colour == signed_colour(1) else "#ffffff"
    border = {"bordercolor": MODEL, "borderwidth": 3} if node.lit and not node.children else {}
    return note(x, depth, node.label, ink, 12, bgcolor=faded(node.colour, 1), borderpad=3, **border)
