"""A lesson in one language, with its figures filled in."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from xgb_course.lessons.configured_picture import ConfiguredPicture
from xgb_course.lessons.picture import ControlValue

PARTS = ("idea", "mathematics", "practice", "relatives", "own")


class Heading(NamedTuple):
    """What the list of lessons needs. It is read without drawing anything."""

    title: str
    part: str = "own"
    place: float | None = None
    minutes: float | None = None


class WrongNumber(NamedTuple):
    value: float
    why: Markup


class Option(NamedTuple):
    text: Markup
    right: bool
    why: Markup


class NumberAnswer(NamedTuple):
    right: float
    slips: tuple[WrongNumber, ...]  # the first that fits is named
    allowance: float | None  # the most that rounded working may be off by, if a slip lies close


class ControlAnswer(NamedTuple):
    key: ControlValue
    slips: tuple[WrongNumber, ...]


@dataclass(frozen=True)
class LessonQuestion:
    ask: Markup
    answer: NumberAnswer | ControlAnswer | tuple[Option, ...]
    explanation: Markup
    hint: Markup
    hides: bool  # whether the picture leaves out its answers until this is settled


class Mistake(NamedTuple):
    belief: Markup
    fact: Markup


@dataclass(frozen=True, eq=False)
class LessonStep:
    picture: ConfiguredPicture
    heading: str
    text: Markup
    after: Markup
    formula: str  # these three are filled in at each position of the controls
    numbers: str
    caption: str | None  # None leaves the picture its own
    question: LessonQuestion | None
    mistake: Mistake | None


@dataclass(frozen=True, eq=False)
class Lesson:
    language: str
    topic: Markup
    goal: Markup
    steps: tuple[LessonStep, ...]
    recap: Markup
    explore: Markup
    explore_step: int  # the step whose run the ending opens, counted from 1
    sources: tuple[Markup, ...]
    waits_for_answer: bool  # in format 1, the steps after the question speak of its answer
