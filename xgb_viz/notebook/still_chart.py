"""Curves over the rounds as a picture, which needs no script. Its colours read on a light or a dark page."""

import base64
from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Floats
from xgb_viz.charts.figure import round_step, span
from xgb_viz.charts.palette import MUTED, TRAIN
from xgb_viz.text.numerals import numeral
from xgb_viz.trees.dot import FONT
from xgb_viz.trees.node_text import width_of
from xgb_viz.trees.shapes import Dots, Label, Shape, Stroke, as_svg, element

WIDTH, HEIGHT, TEXT_SIZE = 400, 200, 12.0
RIGHT, TOP, BOTTOM = WIDTH - 16.0, 8.0, HEIGHT - 38.0
MOST_DOTS = 30


class Curve(NamedTuple):
    values: Floats  # after 0, 1, 2, … rounds, with NaN where there is none
    colour: str
    dashed: bool = False


def ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    step = round_step(max((high - low) / 6, least_step))
    return [count * step for count in range(ceil(low / step), floor(high / step) + 1)]


def curves_picture(
    curves: Sequence[Curve], across: str, about: str, marked: int | None = None, from_zero: bool = False
) -> Markup:
    """`across` names the axis of rounds, and `about` is for those who cannot see the picture.

    A line stands at the `marked` round, on the last curve.
    """
    rounds = max(len(curves[0].values) - 1, 1)
    low, high = span([0] * from_zero, *(curve.values for curve in curves))
    levels = {level: numeral(level, 8) for level in ticks(low, high)}
    left = 10 + TEXT_SIZE * max(map(width_of, levels.values()))

    def x(count: float) -> float:
        return left + (RIGHT - left) * count / rounds

    def y(value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (float(value) - low) / (high - low)

    shapes: list[Shape] = [Label("axis", ((left + RIGHT) / 2, HEIGHT - 9.0), across, TEXT_SIZE, TRAIN)]
    for level, text in levels.items():
        shapes.append(Stroke("grid", [(left, y(level)), (RIGHT, y(level))], MUTED, opacity=0.25))
        shapes.append(Label("level", (left - 6, y(level)), text, TEXT_SIZE, TRAIN, "end"))
    for count in ticks(0, rounds, 1):
        shapes.append(Label("round", (x(count), BOTTOM + 11), numeral(count), TEXT_SIZE, TRAIN))
    for values, colour, dashed in curves:
        if points := [(x(count), y(value)) for count, value in enumerate(values) if np.isfinite(value)]:
            shapes.append(Stroke("curve", points, colour, 2, dashed=dashed))
            shapes.append(Dots("dots", points if rounds <= MOST_DOTS else points[-1:], 2.5, colour))
    if marked is not None:
        values, colour, _ = curves[-1]
        shapes.append(Stroke("marked", [(x(marked), TOP), (x(marked), BOTTOM)], colour, opacity=0.7))
        shapes.append(Dots("marked", [(x(marked), y(values[marked]))], 5, colour))
    size = {"width": WIDTH, "height": HEIGHT, "viewBox": f"0 0 {WIDTH} {HEIGHT}"}
    drawing = "".join(map(as_svg, shapes))
    svg = element("svg", drawing, xmlns="http://www.w3.org/2000/svg", font_family=FONT, **size)
    # As an image it outlasts the cleaning that a viewer gives to a notebook that it does not trust.
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return Markup('<img src="{}" alt="{}" style="max-width:100%">').format(source, about)
