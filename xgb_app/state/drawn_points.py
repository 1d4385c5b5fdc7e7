"""Points clicked onto a plane: the table that they make, and their picture."""

from dataclasses import dataclass
from functools import cached_property
from math import dist
from typing import NamedTuple

import pandas as pd

from xgb_app.runs.source import Source
from xgb_core import Trace
from xgb_core.inputs.params import SQUARED
from xgb_core.io.tables.examples import REGRESSION
from xgb_viz.charts.figure import Json, axis, figure
from xgb_viz.charts.fit_chart import curve, surface
from xgb_viz.charts.palette import CLASSES, MUTED, SYMBOLS, faded

SIDE, STEP = 10, 0.1
REACH = 0.15  # about the radius of a drawn point
EXTENT = [-0.05, SIDE + 0.05]
CLASS_NAMES = ("A", "B", "C")
MOST_POINTS, MOST_UNDONE = 300, 50


class Point(NamedTuple):
    x: float
    y: float
    label: str = ""  # its class


@dataclass(frozen=True, eq=False)
class Plane:
    task: str
    points: tuple[Point, ...] = ()
    history: tuple[tuple[Point, ...], ...] = ()

    @property
    def axes(self) -> list[str]:
        return ["x", "y"] if self.task == REGRESSION else ["x1", "x2"]

    def holding(self, points: tuple[Point, ...]) -> "Plane":
        return Plane(self.task, points, (*self.history, self.points)[-MOST_UNDONE:])

    def with_point(self, x: float, y: float, label: str) -> "Plane":
        point = Point(round(x, 1), round(y, 1), "" if self.task == REGRESSION else label)
        return self.holding((*self.points, point)) if len(self.points) < MOST_POINTS else self

    def clicked(self, x: float, y: float, label: str) -> "Plane":
        """A click on a point removes it, and a click anywhere else adds one."""
        nearest = min(self.points, key=lambda point: dist(point[:2], (x, y)), default=None)
        if nearest and dist(nearest[:2], (x, y)) <= REACH:
            return self.holding(tuple(point for point in self.points if point is not nearest))
        return self.with_point(min(max(x, 0), SIDE), min(max(y, 0), SIDE), label)

    def undone(self) -> "Plane":
        return Plane(self.task, self.history[-1], self.history[:-1]) if self.history else self

    @cached_property
    def source(self) -> Source | None:
        """None until there is something to learn."""
        table = pd.DataFrame(self.points, columns=[*self.axes, "class"]).astype(
            dict.fromkeys(self.axes, float)
        )
        if self.task == REGRESSION:
            return Source(table[["x"]], table["y"], objective=SQUARED) if len(table) > 1 else None
        return Source(table[self.axes], table["class"]) if table["class"].nunique() > 1 else None


def plane_chart(plane: Plane, trace: Trace | None) -> Json:
    groups = [dots(plane, label) for label in sorted({point.label for point in plane.points})]
    x, y = (axis(name, EXTENT, dtick=1, zeroline=False, fixedrange=True) for name in plane.axes)
    return figure([*([model(trace)] if trace else []), *groups], x, y)


def dots(plane: Plane, label: str) -> Json:
    points = [point for point in plane.points if point.label == label]
    code = CLASS_NAMES.index(label) if label else 0
    marker = {"size": 12, "color": CLASSES[code] if label else MUTED, "symbol": SYMBOLS[code]}
    marker["line"] = {"color": "white", "width": 1}
    places = {"x": [point.x for point in points], "y": [point.y for point in points]}
    look = {"type": "scatter", "mode": "markers", "marker": marker, "cliponaxis": False}
    return look | places


def model(trace: Trace) -> Json:
    rounds = len(trace.records)
    if not trace.classes:
        return curve(trace, rounds, 0, EXTENT, 0)
    drawn = surface(trace, rounds, (0, 1), [EXTENT, EXTENT])
    if len(trace.classes) == 2:  # each keeps its own colour, whichever two they are
        low, high = (CLASSES[CLASS_NAMES.index(name)] for name in trace.classes)
        stops = ((0, low, 0.55), (0.5, low, 0), (0.5, high, 0), (1, high, 0.55))
        drawn["colorscale"] = [[at, faded(colour, opacity)] for at, colour, opacity in stops]
    return drawn
