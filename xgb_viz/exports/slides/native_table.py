"""A table panel, or the heatmap of gains, as a table that PowerPoint can edit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from xgb_viz.charts.figure import Json
from xgb_viz.charts.palette import GAIN, INK, MODEL, MUTED, SOFT_INK, faded
from xgb_viz.charts.panels import TablePanel
from xgb_viz.exports.slides.canvas import Canvas
from xgb_viz.exports.slides.colour_scales import colour_on
from xgb_viz.exports.slides.drawing_ml import RULE, WHITE, Run, emu, fill, outline, paragraph
from xgb_viz.exports.slides.text_runs import LINE, plain, plotly_run, text_width
from xgb_viz.text.markup import shortened, tag
from xgb_viz.trees.tree_layout import Frame

SIZE, SMALLEST, ROW_HEIGHT, PAD = 15.0, 11.0, 25.0, 6.0
HEAT_SIZE, HEAT_HEIGHT = 11.0, 17.0
NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


class Cell(NamedTuple):
    run: Run
    colour: str | None = None
    align: str = "r"
    borders: Sequence[Markup] = ()
    pad: float = PAD
    span: int = 1  # in columns; 0 for a cell that another covers


def border(side: str, colour: str | None, width: float = 0.75) -> Markup:
    return outline(colour, width, name=f"a:ln{side}")


def table_height(panel: TablePanel) -> float:
    return ROW_HEIGHT * (1 + len(panel.rows) + bool(panel.footer))


def draw_table(canvas: Canvas, panel: TablePanel, frame: Frame, name: str) -> None:
    """A long table shows the rows around the chosen one, with dots where others are left out."""
    room = max(3, int(frame.height / ROW_HEIGHT + 0.01) - 1 - bool(panel.footer))
    rows = [([plain(cell) for cell in row.cells], row.css_class) for row in panel.rows]
    if len(rows) > room:
        chosen = next((i for i, (_, look) in enumerate(rows) if "chosen" in look), 0)
        dots = ["⋮"] * len(panel.head), "faint"
        rows = (
            [*rows[: room - 1], dots]
            if chosen < room - 1
            else [*rows[: room - 3], dots, rows[chosen], dots][-room:]
        )
    rows = [
        ([*map(plain, panel.head)], "head"),
        *rows,
        *[([*map(plain, panel.footer)], "foot")] * bool(panel.footer),
    ]
    for longest in (60, 24, 16, 10):
        rows = [([shortened(text, longest) for text in texts], look) for texts, look in rows]
        ems = np.array([[1.08 * text_width(text, 1) for text in texts] for texts, _ in rows]).max(axis=0)
        size = min(SIZE, (frame.width - 2 * PAD * len(ems)) / ems.sum())
        if size >= SMALLEST:
            break
    widths = ems * size + (frame.width - size * ems.sum()) / len(ems)
    cells = [[table_cell(text, look, size) for text in texts] for texts, look in rows]
    draw_cells(canvas, cells, widths.tolist(), ROW_HEIGHT, frame, name)


def table_cell(text: str, look: str, size: float) -> Cell:
    is_edge = look in ("head", "foot")
    run = Run(text, size, MUTED if "faint" in look else SOFT_INK if look == "head" else INK, is_edge)
    rule = border("B", INK, 1) if look == "head" else border("B", RULE)
    return Cell(run, faded(MODEL, 0.12) if "chosen" in look else None, borders=[rule])


def heatmap_height(figure: Json) -> float:
    return HEAT_HEIGHT * (len(figure["data"][0]["z"]) + 1)


def draw_heatmap(canvas: Canvas, figure: Json, frame: Frame, name: str) -> None:
    """A line for each feature, the best first, and beneath them the labels of the axis."""
    grid, layout = figure["data"][0], figure["layout"]
    names = [plotly_run(text, Run("", HEAT_SIZE, INK)) for text in layout["yaxis"]["ticktext"]]
    names = names[: max(1, int(frame.height / HEAT_HEIGHT + 0.01) - 1)]
    across = len(grid["z"][0])
    first = min(max(1.08 * text_width(run.text, HEAT_SIZE) for run in names) + 2 * PAD, frame.width / 2)
    width = (frame.width - first) / across
    winners = [
        (round(each["y0"] + 0.5), round(each["x0"] + 0.5))
        for each in layout.get("shapes", ())
        if each.get("name") == "winner"
    ]
    rows = []
    for y, run in enumerate(names):
        cells = [Cell(run)]
        for x, (shade, text) in enumerate(zip(grid["z"][y], grid["text"][y], strict=True)):
            colour = (
                None if shade is None else colour_on(grid["colorscale"], shade, grid["zmin"], grid["zmax"])
            )
            fits = "texttemplate" in grid and text_width(text, 9) < width - 1
            edges = [border(side, WHITE, 1) for side in "LRTB"]
            figures = Run(text * fits, 9, WHITE if (shade or 0) > 0.7 else INK)
            if (y, x) in winners:
                colour, figures = MODEL, Run(text if fits else "★", 9, WHITE)
            cells.append(Cell(figures, colour or faded(GAIN, 0), "ctr", edges, 0))
        rows.append(cells)
    ticks = [Cell(Run("", HEAT_SIZE))]
    spans = across // 3, across - 2 * (across // 3), across // 3
    for text, align, span in zip(layout["xaxis"]["ticktext"], ("l", "ctr", "r"), spans, strict=True):
        cell = Cell(plotly_run(text, Run("", HEAT_SIZE, SOFT_INK)), align=align, pad=0, span=span)
        ticks += [cell, *[Cell(Run("", HEAT_SIZE), pad=0, span=0)] * (span - 1)]
    draw_cells(canvas, [*rows, ticks], [first, *[width] * across], HEAT_HEIGHT, frame, name)


def draw_cells(
    canvas: Canvas, rows: list[list[Cell]], widths: list[float], height: float, frame: Frame, name: str
) -> None:
    style = tag("a:tblPr", tag("a:tableStyleId", NO_TABLE_STYLE))
    grid = tag("a:tblGrid", *(tag("a:gridCol", w=emu(width)) for width in widths))
    lines = (tag("a:tr", *(cell_markup(cell, height) for cell in row), h=emu(height)) for row in rows)
    canvas.graphic(
        name, frame._replace(height=height * len(rows)), "table", tag("a:tbl", style, grid, *lines)
    )


def cell_markup(cell: Cell, height: float) -> Markup:
    text = tag("a:txBody", tag("a:bodyPr"), tag("a:lstStyle"), paragraph([cell.run], cell.align))
    above = emu(min(2, max(0, height - LINE * cell.run.size) / 2))
    margins = {"marL": emu(cell.pad), "marR": emu(cell.pad), "marT": above, "marB": above}
    look = tag("a:tcPr", *cell.borders, fill(cell.colour), anchor="ctr", **margins)
    return tag(
        "a:tc", text, look, gridSpan=cell.span if cell.span > 1 else None, hMerge=None if cell.span else 1
    )
