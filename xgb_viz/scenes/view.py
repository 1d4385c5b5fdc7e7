"""What a scene holds, and the functions that a stage supplies to make one."""

from collections.abc import Callable
from typing import NamedTuple

from xgb_viz.charts.panels import Panel
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes.focus import Focus
from xgb_viz.text.rich import Text

Line = Equation | Text  # a formula with its numbers, or a note on it


class Explanation(NamedTuple):
    sentence: Text
    lines: list[Line]


class Panels(NamedTuple):
    main: Panel  # the tree or, until there is one, the table
    upper: Panel
    lower: Panel | None
    fit: Panel
    loss: Panel


class Scene(NamedTuple):
    sentence: Text
    lines: list[Line]
    panels: Panels
    opened: bool  # whether the lines are those of an opened number, and not of the stage
    marked: list[int] | None  # the rows that stand out in the fit


class View(NamedTuple):
    sentence: Callable[[Focus], Text]
    lines: Callable[[Focus], list[Line]]
    panels: Callable[[Focus], list[Panel]]  # the upper one, and perhaps a lower one
    main: Callable[[Focus], Panel] | None = None  # for steps without a tree
