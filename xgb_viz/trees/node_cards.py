"""One node of a tree with its data: its test or its value, a chart of its rows, and a few figures."""

from typing import NamedTuple

from xgb_core.trace import Node, Tree
from xgb_viz.charts.palette import INK, MUTED, SOFT_INK, signed_colour
from xgb_viz.text.numerals import UNKNOWN
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import FIGURES
from xgb_viz.trees.feature_axis import TICK_SIZE, feature_axis
from xgb_viz.trees.node_charts import Chart, along_chart, gathered_chart, mean_line, residual_ticks
from xgb_viz.trees.node_states import State
from xgb_viz.trees.node_text import Line, shows, width_of, wrapped
from xgb_viz.trees.shapes import Box, Label, Shape
from xgb_viz.trees.tree_layout import Frame
from xgb_viz.trees.tree_rows import TreeRows

TITLE_SIZE, FIGURE_SIZE = 12.0, 10.5
TITLE_LINE, FIGURE_LINE, AXIS_LINE = 14.0, 12.5, 13.0
BOLD = 1.07  # how much wider bold letters are
PAD = 6.0
SPLIT_WIDTHS, LEAF_WIDTH, WIDEST = (196.0, 160.0, 130.0), 63.0, 200.0  # the upper levels have more room
# By whether a card is compact. Up to the second width it widens, so that its test takes one line.
CHART_HEIGHTS, ONE_LINE_WIDTHS = {False: 60.0, True: 44.0}, {False: 150.0, True: 200.0}
SCALE_WIDTH = 26.0


class CardPlan(NamedTuple):
    """Where a card's texts and its chart go."""

    size: tuple[float, float]
    labels: list[Label]
    chart: Frame | None
    has_cut: bool


class Card(NamedTuple):
    shapes: list[Shape]
    along: Chart | None
    gathered: Chart | None

    @property
    def is_sample(self) -> bool:
        return any(chart.is_sample for chart in (self.along, self.gathered) if chart)


def card_plans(
    tree: Tree, nodes: list[Node], lines: dict[int, list[Line]], compact: bool
) -> dict[int, CardPlan]:
    """They need no rows and no fonts. A `compact` chart is lower, so that more levels fit on a screen."""
    trace, top = tree.trace, nodes[0]
    chart_height = CHART_HEIGHTS[compact] * trace.has_rows
    has_scale = trace.has_rows and trace.has_labels and trace.classes is None
    scales = {node.id: SCALE_WIDTH * (has_scale and node.id == top.id) for node in nodes}
    headings, tallest = {}, dict[int, int]()
    for node in nodes:
        least = (
            SPLIT_WIDTHS[min(node.depth - top.depth, 2)] if has_cut(lines[node.id]) and chart_height else 0
        )
        headings[node.id] = heading(lines[node.id], max(least, LEAF_WIDTH + scales[node.id]), compact)
        tallest[node.depth] = max(tallest.get(node.depth, 1), len(headings[node.id][1]))
    return {
        node.id: card_plan(
            lines[node.id], *headings[node.id], tallest[node.depth], chart_height, scales[node.id], compact
        )
        for node in nodes
    }


def has_cut(lines: list[Line]) -> bool:
    return any(kind == "test" and text != UNKNOWN for kind, text in lines)


def figure_rows(lines: list[Line], compact: bool) -> list[list[Line]]:
    """A split is wide enough to have its rows and its gain side by side, and its sums between them."""
    figures = [line for line in lines if line.kind in FIGURES]
    kinds = ("rows", "sums", "gain") if compact else ("rows", "gain")
    firsts = (next((line for line in figures if line.kind == kind), None) for kind in kinds)
    abreast = [line for line in firsts if line and has_cut(lines)]
    return [abreast] * bool(abreast) + [[line] for line in figures if line not in abreast]


def heading(lines: list[Line], least: float, compact: bool) -> tuple[float, list[Line]]:
    """A card's width, and the lines above its chart."""
    test = [text for kind, text in lines if kind == "test"]
    others = [line for line in lines if line.kind not in (*FIGURES, "test")]
    needed = [
        width_of(text) * (TITLE_SIZE * BOLD if kind == "value" else FIGURE_SIZE) + 8 for kind, text in others
    ]
    needed += [
        sum(width_of(text) * FIGURE_SIZE + 9 for _, text in row) + 3 for row in figure_rows(lines, compact)
    ]
    needed += [min(width_of(text) * TITLE_SIZE * BOLD * 0.7 + 24, WIDEST) for text in test]
    needed += [width_of(text) * TITLE_SIZE * BOLD + 8 for text in test if width_of(text) < 10]
    needed.append(min(width_of(" ".join(test)) * TITLE_SIZE * BOLD + 8, ONE_LINE_WIDTHS[compact]))
    width = max([least, *needed])
    ems = (width - 6) / TITLE_SIZE / BOLD
    if test:  # the condition joins the last line of the name if it fits there whole
        *name, last = wrapped(test[0], ems)
        joined = " ".join([last, *test[1:]])
        rest = [joined] if width_of(joined) <= ems else [last, *wrapped(" ".join(test[1:]), ems)]
        test = [text for text in (*name, *rest) if text]
    return width, [*others, *(Line("test", text) for text in test)]


def card_plan(
    lines: list[Line],
    width: float,
    titles: list[Line],
    title_lines: int,
    chart_height: float,
    scale_width: float,
    compact: bool,
) -> CardPlan:
    """The splits of a level all have room for as many `title_lines`, so that their charts line up."""
    cut = has_cut(lines)
    room = title_lines if cut and chart_height else max(len(titles), 1)
    labels, y = [], 3 + TITLE_LINE * (room - len(titles)) / 2 * (not titles or titles[0].kind != "value")
    for kind, text in titles:
        strong = kind in ("test", "value")
        part, size = (kind, TITLE_SIZE) if strong else (f"{kind} title", FIGURE_SIZE)
        labels.append(Label(part, (width / 2, y + TITLE_LINE / 2), text, size, bold=strong))
        y += TITLE_LINE + 2 * (kind == "value")
    y = 6 + TITLE_LINE * room
    chart = (
        Frame(PAD + scale_width, y + 1, width - scale_width - 2 * PAD, chart_height) if chart_height else None
    )
    y += (chart_height + 3 + AXIS_LINE * cut) * bool(chart)
    for row in figure_rows(lines, compact):
        between = (width + (width_of(row[0].text) - width_of(row[-1].text)) * FIGURE_SIZE) / 2
        places = [(PAD, "start"), *[(between, "middle")] * (len(row) - 2), (width - PAD, "end")]
        for (kind, text), (x, anchor) in zip(
            row, places if row[1:] else [(width / 2, "middle")], strict=True
        ):
            labels.append(Label(kind, (x, y + FIGURE_LINE / 2), text, FIGURE_SIZE, anchor=anchor))
        y += FIGURE_LINE
    return CardPlan((width, y + 3 * bool(chart or figure_rows(lines, compact))), labels, chart, cut)


def card(
    node: Node, plan: CardPlan, state: State, data: TreeRows, most_dots: int, strength: float | None,
    words: Words, growing: bool,
) -> Card:  # fmt: skip
    """`strength`, from −1 to 1, is that of a leaf's colour, and None keeps its value secret.

    A `growing` card also holds what it shows in its earlier states, for the browser to choose from.
    """
    rows, (width, height), frame = data.by_node[node.id], plan.size, plan.chart
    largest = len(next(iter(data.by_node.values())))
    coloured = state is State.LEAF and strength is not None
    outline = signed_colour(strength or 0) if coloured else MUTED
    whole = Frame(0.0, 0.0, width, height)
    shapes: list[Shape] = [Box("card", whole, "#ffffff", outline=outline, dashed=state is State.REMOVED)]
    if coloured:
        band = Frame(2.0, 2.0, width - 4, TITLE_LINE + 2)
        shapes.append(Box("value band", band, outline, 0.16 + 0.36 * abs(strength or 0), radius=4.5))

    along = gathered = None
    if frame and plan.has_cut and (growing or shows(state, "along")):
        axis = feature_axis(node, rows, data.scatter[rows], frame.width, words)
        along = along_chart(data, rows, axis, frame, most_dots)
        shapes += along.shapes
    if frame and (growing or not along):
        room = frame._replace(height=frame.height + AXIS_LINE * (plan.has_cut and data.by_class))
        gathered = gathered_chart(data, rows, room, most_dots * (1 + plan.has_cut) // 2, largest)
        # A leaf shows its rows like this in every state.
        shapes += [
            s if along else s._replace(part=s.part.replace("gathered", "held")) for s in gathered.shapes
        ]
        if coloured and not along and data.labelled and not data.by_class and len(rows):
            shapes.append(mean_line(data, rows, frame, frame.x, frame.right, "value"))
    if frame and frame.x > PAD:
        shapes += [fitted(tick, frame.x - 4) for tick in residual_ticks(data, frame)]

    undone = state in (State.PRUNED, State.LEAF)
    for label in plan.labels:
        if growing or shows(state, label.part.split()[0]):
            colour = INK if label.bold else SOFT_INK
            shapes.append(label._replace(colour=colour, struck=undone and label.part in ("test", "gain")))
    return Card(shapes, along, gathered)


def fitted(tick: Label, room: float) -> Label:
    return tick._replace(size=min(TICK_SIZE, round(room / width_of(tick.text), 1)))
