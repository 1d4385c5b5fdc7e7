"""What a scene holds, and the functions that a stage supplies to make one."""

from collections.abc import Callable
from enum import StrEnum, auto
from typing import NamedTuple

from xgb_viz.charts.panels import Panel
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes.ensemble import Ensemble
from xgb_viz.scenes.focus import Focus
from xgb_viz.text.rich import Text

Line = Equation | Text  # a formula with its numbers, or a note on it


class Explanation(NamedTuple):
    sentence: Text
    lines: list[Line]


class Panels(NamedTuple):
    """Those that a step does not show are None."""

    main: Panel | None  # the tree or, until there is one, the table
    upper: Panel | None = None
    lower: Panel | None = None
    fit: Panel | None = None
    loss: Panel | None = None
    before: Panel | None = None  # these two add up to the fit
    correction: Panel | None = None


class Layout(StrEnum):
    """Where the panels go. assets/browser/stage.css has a grid for each."""

    SINGLE = auto()  # the main panel over the formula, and beside them the upper panel
    PAIR = auto()  # beside them the upper and the lower
    STACK = auto()  # beside them those two and the fit
    FIT = auto()  # beside them a large fit, over one more panel
    FIT_AND_PAIR = auto()
    UPDATE = auto()  # the main panel and the fit, over the formula, the table and the loss
    SUM = auto()  # old fit + correction = new fit, over the same


class Scene(NamedTuple):
    sentence: Text
    lines: list[Line]
    panels: Panels
    opened: bool  # whether the lines are those of an opened number, and not of the stage
    why: Text  # what the stage is for; it holds no answer
    layout: Layout
    ensemble: Ensemble


class View(NamedTuple):
    sentence: Callable[[Focus], Text]
    lines: Callable[[Focus], list[Line]]
    panels: Callable[[Focus], list[Panel]]  # the upper one, and perhaps a lower one
    main: Callable[[Focus], Panel] | None = None  # for steps without a tree
