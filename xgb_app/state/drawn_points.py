"""Points clicked onto a plane, and the table that they make."""

from dataclasses import dataclass
from functools import cached_property
from math import dist
from typing import NamedTuple

import pandas as pd

from xgb_app.runs.source import Source
from xgb_app.state.homes import InVisit
from xgb_core import InputError
from xgb_core.io.tables.examples import REGRESSION
from xgb_core.objectives import SquaredError

SIDE, STEP = 10, 0.1
REACH = 0.15  # about the radius of a drawn point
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
    history: InVisit[tuple[tuple[Point, ...], ...]] = ()

    @property
    def axes(self) -> list[str]:
        return ["x", "y"] if self.task == REGRESSION else ["x1", "x2"]

    def with_points(self, points: tuple[Point, ...]) -> "Plane":
        return Plane(self.task, points, (*self.history, self.points)[-MOST_UNDONE:])

    def with_point(self, x: float, y: float, label: str) -> "Plane":
        point = Point(round(x, 1), round(y, 1), "" if self.task == REGRESSION else label)
        return self.with_points((*self.points, point)) if len(self.points) < MOST_POINTS else self

    def with_cells(self, cells: pd.DataFrame) -> "Plane":
        """The points of an edited table. A row counts once it has a target."""
        points = []
        for row, (x, y, *label) in enumerate(cells.to_numpy(dtype=object).tolist(), 1):
            if pd.isna(label[0] if label else y):
                continue
            if pd.isna([x, y]).any() or not (0 <= x <= SIDE and 0 <= y <= SIDE):
                raise InputError("point_off_plane", row=row, side=SIDE)
            if label and label[0] not in CLASS_NAMES:
                raise InputError("point_class", row=row, value=label[0], choices=", ".join(CLASS_NAMES))
            points.append(Point(float(x), float(y), *label))
        if len(points) > MOST_POINTS:
            raise InputError("too_many_points", most=MOST_POINTS)
        return self.with_points(tuple(points))

    def clicked(self, x: float, y: float, label: str) -> "Plane":
        """A click on a point removes it, and a click anywhere else adds one."""
        nearest = min(self.points, key=lambda point: dist(point[:2], (x, y)), default=None)
        if nearest and dist(nearest[:2], (x, y)) <= REACH:
            return self.with_points(tuple(point for point in self.points if point is not nearest))
        return self.with_point(min(max(x, 0), SIDE), min(max(y, 0), SIDE), label)

    def undone(self) -> "Plane":
        return Plane(self.task, self.history[-1], self.history[:-1]) if self.history else self

    @cached_property
    def source(self) -> Source | None:
        """None until there is something to learn."""
        table = pd.DataFrame(self.points, columns=[*self.axes, "class"])
        table[self.axes] = table[self.axes].astype(float)
        if self.task == REGRESSION:
            source = Source(table[["x"]], table["y"], objective=SquaredError.name, drawn=True)
            return source if len(table) > 1 else None
        return Source(table[self.axes], table["class"], drawn=True) if table["class"].nunique() > 1 else None
