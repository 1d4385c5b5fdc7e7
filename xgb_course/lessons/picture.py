"""What a picture is: the controls that move it, and the charts and figures for each position."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from xgb_course.lessons.example import Example
from xgb_course.marking import Slip
from xgb_viz.charts.panels import ChartPanel, MessagePanel, TablePanel
from xgb_viz.steps import FIRST_SPLIT, Selection, Step
from xgb_viz.text.numerals import without_noise
from xgb_viz.text.words import Words

Position = Mapping[str, Any]  # each control's value, by name


class Kind(Enum):
    SLIDER = auto()
    SEQUENCE = auto()  # a slider whose earlier positions are worked examples for the prediction
    ONE_OF = auto()
    ANY_OF = auto()  # its value is a tuple


class Control(NamedTuple):
    name: str  # its label is the message `picture.control.<name>`
    options: tuple[Any, ...]
    start: Any
    kind: Kind = Kind.SLIDER


class Number(NamedTuple):
    """An answer that is typed."""

    value: float
    slips: Mapping[Slip, float] = {}


class Pick(NamedTuple):
    """An answer that is chosen. Each choice is worded by the message `choice.<name>`."""

    value: str
    among: tuple[str, ...]


class ControlValue(NamedTuple):
    """An answer that is given by moving a control."""

    value: int
    control: str
    accepted: frozenset[int]


Answer = Number | Pick | ControlValue
Figure = float | str | tuple[float, ...]


class DrawingPanel(NamedTuple):
    """An SVG, such as a tree from `tree_svg`. It is scaled to fit."""

    svg: str
    title: object = ""
    height: float = 300  # the most that it asks for, in pixels
    width: float = 1  # relative to the other panels in its row


class ListingPanel(NamedTuple):
    """Pseudocode or code. A line is text or `Markup`, and its leading spaces are kept."""

    lines: Sequence[object]
    lit: Collection[int] = ()  # counted from 0
    title: object = ""
    width: float = 1
    code: bool = False  # whether it is set in a typewriter face


LessonPanel = ChartPanel | TablePanel | MessagePanel | DrawingPanel | ListingPanel


@dataclass(frozen=True)
class View:
    panels: Sequence[Sequence[LessonPanel]]  # row by row
    run: Example
    figures: Mapping[str, Any]  # each a `Figure`
    answers: Mapping[str, Any] = field(
        default_factory=dict
    )  # each an `Answer`, which is hidden until the student has answered
    caption: str = "caption"  # the message `picture.<name>.<caption>`
    step: Step = FIRST_SPLIT
    selection: Selection = field(default_factory=Selection)


@dataclass(frozen=True)
class Picture:
    example: Example
    controls: Callable[[Example], list[Control]]
    show: Callable[[Example, Position, Words, bool], View]  # the flag hides the answers
    adjustable: tuple[str, ...] = ()  # what a lesson's [example] may set
    parts: tuple[str, ...] = ()  # a step may choose among these; its choice comes as `at["show"]`
    course_example: Example | None = None  # what lessons of format 2 start from, if not `example`


def whole_numbers(low: int, high: int) -> tuple[int, ...]:
    return tuple(range(low, high + 1))


def evenly_spaced(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(
        float(without_noise(low + i * step, dtype=float)) for i in range(round((high - low) / step) + 1)
    )
