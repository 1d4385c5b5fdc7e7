"""The pictures and formulas of one step, arranged below its title. A slide shows fewer than the stage."""

from collections.abc import Sequence

from xgb_core.trace import Node
from xgb_viz.charts.palette import MUTED, SOFT_INK
from xgb_viz.charts.panels import ChartPanel, MessagePanel, Panel, TablePanel, TreePanel
from xgb_viz.exports.slides.canvas import Canvas
from xgb_viz.exports.slides.drawing_ml import Run
from xgb_viz.exports.slides.formula_card import draw_formulas, formula_card
from xgb_viz.exports.slides.native_chart import draw_chart
from xgb_viz.exports.slides.native_table import draw_heatmap, draw_table, heatmap_height, table_height
from xgb_viz.exports.slides.template import BODY
from xgb_viz.exports.slides.text_runs import plain, text_width
from xgb_viz.exports.slides.tree_shapes import Growth, draw_tree
from xgb_viz.exports.slides.tree_window import window
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, Scene
from xgb_viz.steps import Stage
from xgb_viz.text.markup import shortened
from xgb_viz.text.rich import Text, joined
from xgb_viz.trees.diagram_options import DiagramOptions, branches
from xgb_viz.trees.tree_layout import Frame

GAP, HEADING = 14.0, 19.0
HEADING_STYLE = Run("", 13, SOFT_INK, bold=True)
TREE_WIDTHS = {Stage.SPLIT: 520.0, Stage.PRUNE: 520.0}  # these stages have more to show beside it
GROWN_TREE_WIDTH, TABLE_WIDTH = 570.0, 420.0
LEAST_CHART, LEAST_TABLE, LEAST_MAIN, LEAST_HEATMAP = 160.0, 125.0, 200.0, 70.0
USUAL_CARD, TALLEST_CARD = 150.0, 230.0
SIGN_WIDTH = 30.0


def draw_body(canvas: Canvas, focus: Focus, scene: Scene, look: DiagramOptions) -> None:
    panels = scene.panels
    order = [panels.lower, panels.upper, panels.fit]  # by how much they deserve the room
    if focus.step.stage in (Stage.BASE, Stage.GRADIENTS):
        order = [panels.fit, panels.lower, panels.upper]
    elif focus.step.stage is Stage.UPDATE:
        order = [panels.lower, panels.fit, panels.loss, panels.upper]
    main, others = panels.main, [panel for panel in order if panel]
    said = set(map(plain, scene.lines))
    messages = [
        each for each in (main, *others) if isinstance(each, MessagePanel) and plain(each.text) not in said
    ]
    lines = [*scene.lines, *map(as_note, messages)]
    others = [panel for panel in others if not isinstance(panel, MessagePanel)]
    if panels.before and panels.correction and panels.fit:
        draw_sum(
            canvas, focus, [panels.before, panels.correction, panels.fit], panels.lower or panels.loss, lines
        )
        return
    if main is None or isinstance(main, MessagePanel):
        main = others.pop(0) if others else None
    tree_width = TREE_WIDTHS.get(focus.step.stage, GROWN_TREE_WIDTH)
    width = tree_width if isinstance(main, TreePanel) else TABLE_WIDTH
    left = BODY._replace(width=width)
    right = BODY._replace(x=left.right + 2 * GAP, width=BODY.width - width - 2 * GAP) if main else BODY
    card = formula_card(lines, right.width, USUAL_CARD, TALLEST_CARD if others else right.height - HEADING)
    above = right._replace(height=right.height - card.height - GAP * bool(card.lines))

    columns: list[tuple[Frame, list[Panel]]] = [(above, []), (left, [main] if main else [])]
    for panel in others:
        for frame, held in sorted(columns, key=lambda column: len(column[1])):
            if (
                sum(wanted_height(each, each is main) + GAP for each in held) + wanted_height(panel)
                <= frame.height
            ):
                held.append(panel)
                break
    for frame, held in columns:
        draw_column(
            canvas,
            focus,
            look,
            sorted(held, key=lambda panel: (panel is not main, panel is not panels.upper)),
            frame,
        )
    top = above.bottom + GAP if columns[0][1] else right.y + HEADING
    draw_formulas(canvas, card, right._replace(y=top, height=card.height), focus.words("control.formula"))


def as_note(panel: MessagePanel) -> Text:
    return joined(*filter(None, (panel.title, panel.text)), by=" · ")


def is_heatmap(panel: Panel) -> bool:
    """Whether the panel is the heatmap of gains, and not a fitted surface."""
    return (
        isinstance(panel, ChartPanel)
        and [mark["type"] for mark in panel.figure["data"]] == ["heatmap"]
        and "text" in panel.figure["data"][0]
    )


def natural_height(panel: Panel) -> float:
    """A chart or a tree takes all the room that there is."""
    if isinstance(panel, TablePanel):
        return HEADING + table_height(panel)
    return (
        HEADING + heatmap_height(panel.figure)
        if isinstance(panel, ChartPanel) and is_heatmap(panel)
        else BODY.height
    )


def wanted_height(panel: Panel, is_main: bool = False) -> float:
    """The least height at which the panel is worth showing."""
    least = (
        LEAST_TABLE if isinstance(panel, TablePanel) else LEAST_HEATMAP if is_heatmap(panel) else LEAST_CHART
    )
    if is_main:
        least = BODY.height if isinstance(panel, TreePanel) else LEAST_MAIN
    return min(natural_height(panel), least)


def draw_column(
    canvas: Canvas, focus: Focus, look: DiagramOptions, panels: list[Panel], frame: Frame
) -> None:
    """Each panel gets what it needs, and they share the rest as far as they can use it."""
    heights = [min(wanted_height(panel), frame.height) for panel in panels]
    hungriest_last = sorted(range(len(panels)), key=lambda i: natural_height(panels[i]))
    for done, i in enumerate(hungriest_last):
        spare = frame.height - sum(heights) - GAP * (len(panels) - 1)
        share = spare / (len(panels) - done)
        heights[i] = min(natural_height(panels[i]), heights[i] + share)
    y = frame.y
    for panel, height in zip(panels, heights, strict=True):
        draw_panel(canvas, focus, look, panel, frame._replace(y=y, height=height))
        y += height + GAP


def draw_sum(
    canvas: Canvas, focus: Focus, terms: Sequence[Panel], last: Panel | None, lines: list[Line]
) -> None:
    """The old fit + the correction = the new fit, above the formula and one more chart."""
    width, look = (BODY.width - 2 * SIGN_WIDTH) / 3, DiagramOptions()
    top = BODY._replace(width=width, height=BODY.height - LEAST_CHART - GAP / 2)
    for i, (panel, sign) in enumerate(zip(terms, ("+", "=", ""), strict=True)):
        frame = top._replace(x=BODY.x + i * (width + SIGN_WIDTH))
        if isinstance(panel, ChartPanel):  # with no legends, the three plots are level
            panel = panel._replace(
                figure=panel.figure | {"layout": panel.figure["layout"] | {"showlegend": False}}
            )
        draw_panel(canvas, focus, look, panel, frame)
        if sign:
            canvas.label(
                (frame.right + SIGN_WIDTH / 2 - 4, frame.y + frame.height / 2 - 8), Run(sign, 34, MUTED)
            )
    below = Frame(BODY.x, BODY.bottom - LEAST_CHART, 2 * width + SIGN_WIDTH, LEAST_CHART)
    card = formula_card(lines, below.width, below.height, below.height)
    draw_formulas(canvas, card, below._replace(height=card.height), focus.words("control.formula"))
    if last:
        draw_panel(canvas, focus, look, last, below._replace(x=BODY.right - width, width=width))


def draw_panel(canvas: Canvas, focus: Focus, look: DiagramOptions, panel: Panel, frame: Frame) -> None:
    title, inside = plain(panel.title), frame._replace(y=frame.y + HEADING, height=frame.height - HEADING)
    remark = ""
    match panel:
        case TreePanel():
            title, remark = draw_growing_tree(canvas, focus, look, panel, inside)
        case TablePanel():
            draw_table(canvas, panel, inside, title)
        case ChartPanel() if is_heatmap(panel):
            draw_heatmap(canvas, panel.figure, inside, title)
            remark = plain(panel.legend)
        case ChartPanel():
            draw_chart(canvas, panel.figure, inside, title, panel.scrolling.focus if panel.scrolling else 0)
            remark = plain(panel.legend) or sample_note(panel)
    room = frame.width - text_width(title, HEADING_STYLE.size) - 12
    while text_width(remark, 11) > room and len(remark) > 8:
        remark = shortened(remark, len(remark) - 4)
    runs = [HEADING_STYLE._replace(text=title), Run(remark and f"   {remark}", 11, SOFT_INK)]
    canvas.text(frame._replace(height=HEADING), runs, anchor="t")


def sample_note(panel: ChartPanel) -> str:
    return "".join(
        note["text"] for note in panel.figure["layout"].get("annotations", ()) if note.get("name") == "sample"
    )


def draw_growing_tree(
    canvas: Canvas, focus: Focus, look: DiagramOptions, panel: TreePanel, frame: Frame
) -> tuple[str, str]:
    """It gives the tree's title and, if only a part is drawn, which."""
    tree, words = focus.tree, focus.words
    shown = window(tree, look, focus.states, Node(tree, panel.focus), frame)
    draw_tree(canvas, tree, shown, Growth(focus.states, panel.lit, panel.badges), frame)
    title = plain(focus.of_class(focus.say("panel.tree", round=focus.step.round + 1)))
    if shown.options.max_depth is None:
        return title, ""
    *above, top = Node(tree, shown.options.root).lineage
    if not (above and above[-1].best):
        return title, words("slides.top_levels", count=len(tree.grown))
    answer = next(answer for child, answer in branches(above[-1], words) if child.id == top.id)
    return title, words("slides.branch", depth=top.depth, test=focus.test(above[-1].best), answer=answer)
