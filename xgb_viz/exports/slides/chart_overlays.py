"""What a chart has beyond its series, as shapes that are grouped with it: surfaces, bins, rules and notes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgb_viz.charts.figure import Json
from xgb_viz.charts.palette import INK, SOFT_INK
from xgb_viz.exports.slides.canvas import Canvas, around
from xgb_viz.exports.slides.chart_series import POINTS_IN_A_PIXEL, TEXT
from xgb_viz.exports.slides.colour_scales import surface_image
from xgb_viz.exports.slides.drawing_ml import fill, outline
from xgb_viz.exports.slides.text_runs import plotly_run
from xgb_viz.trees.shapes import Point
from xgb_viz.trees.tree_layout import Frame

ALIGNMENTS = {"left": "l", "right": "r"}
LIFTS = {"bottom": -8, "top": 8}


class Plot(NamedTuple):
    """The area between the axes, with the values at its left and right, and at its bottom and top."""

    frame: Frame
    x: tuple[float, float]
    y: tuple[float, float]
    names_across: Sequence[tuple[float, str]] = ()  # ticks that are laid over the chart
    names_up: Sequence[tuple[float, str]] = ()
    title_across: str = ""

    def at(self, x: float, y: float, item: Json | None = None) -> Point:
        """Plotly's `item` may measure in shares of the area. No point lies outside it."""
        across, up = (
            value if (item or {}).get(f"{name}ref") == "paper" else (value - start) / (end - start)
            for name, value, (start, end) in (("x", x, self.x), ("y", y, self.y))
        )
        across, up = min(max(across, 0), 1), min(max(up, 0), 1)
        return self.frame.x + across * self.frame.width, self.frame.bottom - up * self.frame.height


def draw_behind(canvas: Canvas, figure: Json, plot: Plot, name: str) -> None:
    for mark in figure["data"]:
        if mark["type"] == "heatmap":
            (left, right), (bottom, top) = map(outer_edges, (mark["x"], mark["y"]))
            canvas.picture(name, around([plot.at(left, bottom), plot.at(right, top)]), surface_image(mark))
        elif mark["type"] == "bar" and "yaxis" in mark:
            draw_bins(canvas, mark, plot)
    for shape in figure["layout"].get("shapes", ()):
        if shape["type"] == "rect":
            canvas.box(name, around(corners(shape, plot)), fill(shape.get("fillcolor")) + stroke(shape))


def outer_edges(middles: list[float]) -> tuple[float, float]:
    half = (middles[-1] - middles[0]) / max(len(middles) - 1, 1) / 2
    return middles[0] - half, middles[-1] + half


def draw_bins(canvas: Canvas, bins: Json, plot: Plot) -> None:
    """Bins are drawn as shapes, since they differ in width and have a scale of their own."""
    heights, boxes = 0.9 * np.array(bins["y"]) / (max(bins["y"]) or 1), []
    for middle, width, height in zip(bins["x"], bins["width"], heights, strict=True):
        left, right = middle - width / 2, middle + width / 2
        outlined = (left, 0), (left, height), (right, height), (right, 0)
        boxes.append([plot.at(x, y, {"yref": "paper"}) for x, y in outlined])
    name = plotly_run(bins["name"], TEXT._replace(size=10, colour=SOFT_INK))
    canvas.lines(name.text, boxes, fill(bins["marker"]["color"]) + stroke(bins["marker"], 0.5), closed=True)
    canvas.label((plot.frame.right, plot.frame.bottom + 30), name._replace(text=f"▯ {name.text}"), "r")


def corners(shape: Json, plot: Plot) -> list[Point]:
    return [plot.at(shape["x0"], shape["y0"], shape), plot.at(shape["x1"], shape["y1"], shape)]


def stroke(shape: Json, scale: float = POINTS_IN_A_PIXEL) -> str:
    line = shape.get("line", {})
    return outline(line.get("color"), scale * line.get("width", 2), line.get("dash", "solid"))


def draw_over(canvas: Canvas, layout: Json, plot: Plot) -> None:
    for shape in layout.get("shapes", ()):
        if shape["type"] == "line":
            canvas.lines(shape.get("name", ""), [corners(shape, plot)], fill(None) + stroke(shape))
    for note in layout.get("annotations", ()):
        x, y = plot.at(note["x"], note["y"], note)
        run = plotly_run(note["text"], TEXT._replace(colour=note.get("font", {}).get("color", INK)))
        if run.text and note.get("name") != "sample":  # that one is in the panel's heading
            place = x + note.get("xshift", 0), y - note.get("yshift", 0) + LIFTS.get(note.get("yanchor"), 0)
            canvas.label(place, run, ALIGNMENTS.get(note.get("xanchor"), "ctr"))
    soft = TEXT._replace(colour=SOFT_INK)
    for value, text in plot.names_across:
        canvas.label((plot.at(value, 0)[0], plot.frame.bottom + 13), soft._replace(text=text))
    if plot.title_across:
        canvas.label((plot.frame.middle, plot.frame.bottom + 31), soft._replace(text=plot.title_across))
    for value, text in plot.names_up:
        canvas.label((plot.frame.x - 6, plot.at(0, value)[1]), soft._replace(text=text), "r")


def named_ticks(axis: Json, most: int = 12) -> list[tuple[float, str]]:
    names = (plotly_run(text, TEXT).text for text in axis.get("ticktext", ()))
    ticks = list(zip(axis.get("tickvals", ()), names, strict=False))
    return ticks[:: 1 + len(ticks) // (most + 1)]
