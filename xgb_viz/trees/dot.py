"""A tree as DOT, the language that Graphviz lays out."""

import html
import re
import unicodedata
from dataclasses import dataclass
from math import isnan
from typing import NamedTuple

import graphviz

from xgb_core.support.errors import InputError
from xgb_core.trace import Node, Tree
from xgb_viz.charts.palette import GAIN, MUTED, signed_colour
from xgb_viz.formulas.textbooks import textbook
from xgb_viz.steps import Answer, Convention, Step
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import UNKNOWN, numeral
from xgb_viz.text.phrases import as_test
from xgb_viz.text.words import Words
from xgb_viz.trees.node_states import State, Told, states_at

FIGURES = ("gain", "weight", "sums", "rows")
DIRECTIONS = {"down": "TB", "right": "LR"}
FONT = "Helvetica,Arial,Noto Sans CJK SC,PingFang SC,Microsoft YaHei,sans-serif"
LONGEST = 40  # characters of a name or a category
INK, CLEAR = "#1f2430", "#ffffff00"
# The kinds of line that a node shows in each state, beside its sums and rows.
SHOWN = {
    State.ABSENT: (),
    State.UNDECIDED: (),
    State.WEIGHED: ("test", "gain"),
    State.SPLIT: ("test", "gain", "more"),
    State.PRUNED: ("test", "gain"),
    State.REMOVED: ("test", "gain"),
    State.LEAF: ("test", "gain", "value", "weight"),
}


@dataclass(frozen=True)
class DiagramOptions:
    figures: tuple[str, ...] = FIGURES  # shown beside each node's test or value
    direction: str = "down"
    max_depth: int | None = None  # levels below `root`
    root: int = 0  # the id of the node to start from
    pruned: bool = True
    language: str = "en"
    convention: Convention = Convention.LIBRARY

    def __post_init__(self) -> None:
        Words(self.language)
        given = [
            ("direction", self.direction, DIRECTIONS),
            ("convention", self.convention, tuple(Convention)),
        ]
        for name, value, choices in (*given, *(("figures", figure, FIGURES) for figure in self.figures)):
            if value not in choices:
                raise InputError("not_a_choice", name=name, value=value, choices=", ".join(choices))
        if self.max_depth is not None and self.max_depth < 0:
            raise InputError("too_low", name="max_depth", value=self.max_depth, low=0)


class Line(NamedTuple):
    kind: str
    text: str


def drawn_nodes(tree: Tree, options: DiagramOptions, told: Told | None = None) -> list[Node]:
    nodes = tree.grown if options.pruned else tree.nodes
    known = {node.id: node for node in nodes if not told or told.states[node.id] is not State.ABSENT}
    if options.root not in known:
        raise InputError("node_unknown", node=options.root, last=max(known))
    nodes = [known[options.root]]
    for node in nodes:
        if node.depth - nodes[0].depth != options.max_depth:
            nodes += [child for child in node.children if child.id in known]
    return nodes


def lines_of(
    node: Node, options: DiagramOptions, narrow: bool, cut_off: bool, told: Told | None
) -> list[Line]:
    """What has been told or, without that, all that a node ever shows, so that it keeps its size."""
    state = told.states[node.id] if told else None
    hidden = told.hidden if told and state in (State.WEIGHED, State.LEAF) else frozenset()
    trace, words = node.tree.trace, Words(options.language)
    book, lines = textbook(trace, options.convention), []
    if node.stop and not node.removed:
        w, added = book.held(node)
        figures = numeral(added), numeral(w, signed=book.signed)
        value, weight = (UNKNOWN, UNKNOWN) if Answer.WEIGHT in hidden else figures
        value = words(f"tree.{book.name}.value", value=value)
        weight = words(f"tree.{book.name}.weight", weight=weight)
        lines += [Line("value", value), Line("weight", weight)]
    if state is State.WEIGHED and Answer.SPLIT in hidden:
        lines.append(Line("test", UNKNOWN))
    elif node.best and (state is State.WEIGHED or (node.children and (options.pruned or not node.stop))):
        subject, condition = (shortened(part, LONGEST) for part in as_test(trace, node.best, words)[:2])
        parts = [f"{subject} {condition}"] if width_of(subject + condition) < 10 else [subject, condition]
        gain = UNKNOWN if Answer.GAIN in hidden else numeral(book.gain(node.best.gain))
        lines += [Line("test", part) for part in parts]
        lines.append(Line("gain", words(f"tree.{book.name}.gain", gain=gain)))
    # A model file holds H, as the cover, but not G.
    sums = [f"{name}={numeral(sum_)}" for name, sum_ in book.sums(node.G, node.H).items() if not isnan(sum_)]
    if book.convention is Convention.SIMILARITY and not isnan(node.G):
        sums.append(words("tree.similarity", score=numeral(book.score_of(node.G, node.H) if node.H else 0)))
    lines += [Line("sums", text) for text in (sums if narrow else [", ".join(sums[:2]), *sums[2:]])]
    lines.append(Line("rows", words("tree.row" if node.count == 1 else "tree.rows", count=node.count)))
    if cut_off and (state is State.SPLIT if told else node.split):
        lines.append(Line("more", words("tree.more")))
    return [
        line._replace(text=printable(line.text))
        for line in lines
        if (line.kind in options.figures or line.kind not in FIGURES)
        and (not state or shows(state, line.kind))
    ]


def node_lines(tree: Tree, options: DiagramOptions, told: Told | None = None) -> dict[int, list[Line]]:
    nodes = drawn_nodes(tree, options, told)
    ids = {node.id for node in nodes}
    ends = {node.id for node in nodes if not node.children or node.children[0].id not in ids}
    crowded = options.direction == "down" and len(ends) > 4
    return {
        node.id: lines_of(node, options, crowded and node.id in ends, node.id in ends, told) for node in nodes
    }


def printable(text: str) -> str:
    """Control characters are not allowed in SVG."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


def width_of(text: str) -> float:
    """In ems, roughly. The reader's fonts are not ours, so boxes leave this much room whatever we measure."""
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.53 for letter in text)


def shows(state: State, kind: str) -> bool:
    return kind in SHOWN[state] or (kind in ("sums", "rows") and state is not State.ABSENT)


def tree_dot(
    tree: Tree, options: DiagramOptions = DiagramOptions(), step: Step | None = None, told: Told | None = None
) -> str:
    """With a `step`, what has not grown by then is invisible, but keeps its place."""
    states, lines = told.states if told else states_at(tree, step), node_lines(tree, options, told)
    coloured = not told or Answer.WEIGHT not in told.hidden  # a leaf's colour tells its value
    largest = max(abs(leaf.value) for leaf in tree.leaves) or 1
    graph = graphviz.Digraph(
        graph_attr={"rankdir": DIRECTIONS[options.direction], "ordering": "out"}
        | {"nodesep": "0.07", "ranksep": "0.06" if options.direction == "down" else "0.2", "pad": "0.06"},
        node_attr={"shape": "box", "fontname": FONT, "margin": "0.04,0.04", "width": "0", "height": "0"},
        edge_attr={"fontname": FONT, "fontsize": "11", "color": MUTED, "fontcolor": INK, "arrowsize": "0.5"},
    )
    for node_id, own in lines.items():
        node, state = Node(tree, node_id), states[node_id]
        graph.node(f"n{node_id}", label(own, state), id=f"n{node_id}", **box(node, state, largest, coloured))
        if node.best and node.children and node.children[0].id in lines:
            test = as_test(tree.trace, node.best, Words(options.language))
            for child, answer in zip(node.children, (test.left, test.right), strict=True):
                style = {State.ABSENT: "invis", State.REMOVED: "dashed"}.get(states[child.id], "solid")
                graph.edge(f"n{node_id}", f"n{child.id}", f" {answer} ", id=f"e{child.id}", style=style)
    return str(graph.source)


def label(lines: list[Line], state: State) -> str:
    cells = []
    for kind, text in lines:
        undone = kind in ("test", "gain") and state in (State.PRUNED, State.LEAF)
        colour = CLEAR if not shows(state, kind) else MUTED if state is State.REMOVED else INK
        strong = kind in ("test", "value")
        size = 13 if strong else 12
        inert = html.escape(text).replace("\\", "\\\\")
        inert = f"<s>{inert}</s>" if undone else inert
        inner = f'<font color="{colour}" point-size="{size}">{f"<b>{inert}</b>" if strong else inert}</font>'
        room = round(width_of(text) * size * (1.06 if strong else 1))
        cells.append(f'<tr><td width="{room}" height="{size + 2}">{inner}</td></tr>')
    rows = "".join(cells) or "<tr><td> </td></tr>"
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def box(node: Node, state: State, largest: float, coloured: bool) -> dict[str, str]:
    match state:
        case State.ABSENT:
            return {"style": "invis"}
        case State.REMOVED:
            return {"style": "rounded,dashed", "color": MUTED}
        case State.LEAF if coloured:
            colour, strength = signed_colour(node.value), 30 + round(90 * abs(node.value) / largest)
            return {"style": "rounded,filled", "color": colour, "fillcolor": f"{colour}{strength:02x}"}
        case State.SPLIT:
            return {"style": "rounded,filled", "color": GAIN, "fillcolor": f"{GAIN}14"}
    return {"style": "rounded", "color": MUTED}
