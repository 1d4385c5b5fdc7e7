"""A tree of boxes with text, in the styles "numbers" and "plain", as DOT for Graphviz to lay out and draw."""

import html

import graphviz

from xgb_core.trace import Node, Tree
from xgb_viz.charts.palette import GAIN, INK, MUTED, SOFT_INK, signed_colour
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.steps import Answer, Step, TreeStyle
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import DIRECTIONS, FIGURES, DiagramOptions, branches, drawn_nodes  # noqa: F401
from xgb_viz.trees.node_states import State, Told, states_at
from xgb_viz.trees.node_text import Line, node_lines, printable, shows, width_of, wrapped  # noqa: F401

FONT = "Helvetica,Arial,Noto Sans CJK SC,PingFang SC,Microsoft YaHei,sans-serif"
CLEAR = "#ffffff00"
LONGEST_LINE = 13  # in ems
STRONG = ("test", "value")


def box_lines(tree: Tree, options: DiagramOptions, told: Told | None = None) -> dict[int, list[Line]]:
    """Long names are wrapped."""
    return {
        node: [
            Line(kind, part)
            for kind, text in lines
            for part in (wrapped(text, LONGEST_LINE) if kind == "test" else [text])
        ]
        for node, lines in node_lines(tree, options, told).items()
    }


def line_size(line: Line) -> tuple[int, int]:
    """The room that is kept for it, in points."""
    size, widening = (13, 1.06) if line.kind in STRONG else (12, 1)
    return round(width_of(line.text) * size * widening), size + 2


def tree_dot(tree: Tree, options: DiagramOptions, step: Step | None = None, told: Told | None = None) -> str:
    """With a `step`, what has not grown by then is invisible, but keeps its place."""
    states, lines = told.states if told else states_at(tree, step), box_lines(tree, options, told)
    coloured = not told or Answer.WEIGHT not in told.hidden  # a leaf's colour tells its value
    largest, plain = max(abs(leaf.value) for leaf in tree.leaves) or 1, options.style == TreeStyle.PLAIN
    margin, ranksep = ("0.08,0.05", "0.14") if plain else ("0.07,0.04", "0.06")
    graph = graphviz.Digraph(
        graph_attr={"rankdir": DIRECTIONS[options.direction], "ordering": "out", "pad": "0.06"}
        | {
            "nodesep": "0.12" if plain else "0.07",
            "ranksep": ranksep if options.direction == "down" else "0.2",
        },
        node_attr={"shape": "box", "fontname": FONT, "margin": margin, "width": "0", "height": "0"},
        edge_attr={"fontname": FONT, "fontsize": "11", "color": INK if plain else MUTED, "fontcolor": INK}
        | {"arrowsize": "0.5"},
    )
    for node_id, own in lines.items():
        node, state = Node(tree, node_id), states[node_id]
        look = plain_box(state) if plain else box(node, state, largest, coloured)
        graph.node(f"n{node_id}", label(own, state, plain), id=f"n{node_id}", **look)
        for child, answer in branches(node, Words(options.language)):
            if child.id in lines:
                style = {State.ABSENT: "invis", State.REMOVED: "dashed"}.get(states[child.id], "solid")
                graph.edge(f"n{node_id}", f"n{child.id}", f" {answer} ", id=f"e{child.id}", style=style)
    return str(graph.source)


def inert(text: str) -> str:
    """A user's text, for a label that is written as HTML."""
    return html.escape(text).replace("\\", "\\\\")


def label(lines: list[Line], state: State, plain: bool) -> str:
    cells = []
    for line in lines:
        undone = line.kind in ("test", "gain") and state in (State.PRUNED, State.LEAF)
        ghost = SOFT_INK if plain else MUTED
        colour = CLEAR if not shows(state, line.kind) else ghost if state is State.REMOVED else INK
        (width, height), text = line_size(line), inert(line.text)
        text = f"<s>{text}</s>" if undone else text
        text = f"<b>{text}</b>" if line.kind in STRONG else text
        inner = f'<font color="{colour}" point-size="{height - 2}">{text}</font>'
        cells.append(f'<tr><td width="{width}" height="{height}">{inner}</td></tr>')
    rows = "".join(cells) or "<tr><td> </td></tr>"
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def box(node: Node, state: State, largest: float, coloured: bool) -> dict[str, str]:
    match state:
        case State.ABSENT:
            return {"style": "invis"}
        case State.REMOVED:
            return {"style": "rounded,dashed", "color": MUTED}
        case State.LEAF if coloured:
            _, value = textbook_of(node.tree.trace).held(node)
            colour, strength = signed_colour(value), 30 + round(90 * abs(value) / largest)
            return {"style": "rounded,filled", "color": colour, "fillcolor": f"{colour}{strength:02x}"}
        case State.SPLIT:
            return {"style": "rounded,filled", "color": GAIN, "fillcolor": f"{GAIN}14"}
    return {"style": "rounded", "color": MUTED}


def plain_box(state: State) -> dict[str, str]:
    """With no colour: a split is square, and a leaf is rounded and grey."""
    match state:
        case State.ABSENT:
            return {"style": "invis"}
        case State.REMOVED:
            return {"style": "rounded,dashed", "color": SOFT_INK}
        case State.LEAF:
            return {"style": "rounded,filled", "color": INK, "fillcolor": "#80808026"}
    return {"color": INK} if state is State.SPLIT else {"style": "rounded", "color": INK}
