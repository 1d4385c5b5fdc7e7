"""Marking one sheet, so that a slip costs marks once: what follows rightly from it earns credit."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from math import inf, isfinite

from xgb_course.homework.answer_key import boxes_of, right_answers
from xgb_course.homework.boxes import Box, Place, worked
from xgb_course.marking import Slip, mark_number
from xgb_course.typed import readings
from xgb_course.worksheets.exercise import Exercise

# The sheet asks for three decimals, and a gain has three terms that may each be rounded.
SLACK, GAIN_SLACK = 0.0006, 0.0016
ALWAYS_CHARGED = (Slip.UNCHANGED, Slip.WRONG_LEAF)  # they skip a step, or misread one row
NEVER_ALL_ALIKE = ("g", "sums", "class_sums")

Step = tuple[int, str]  # a part of the sheet, and the name of a step in it


class Outcome(StrEnum):
    RIGHT = auto()
    FOLLOWS = auto()  # from the student's own earlier answers
    SAME_SLIP = auto()  # as in an earlier step, where it was charged
    WRONG = auto()
    UNREADABLE = auto()
    EMPTY = auto()


@dataclass(frozen=True)
class MarkedBox:
    box: Box
    text: str
    outcome: Outcome
    right: float
    slip: Slip | None = None

    @property
    def step(self) -> Step:
        return self.box.place[0], self.box.step

    @property
    def earns(self) -> bool:
        return self.outcome in (Outcome.RIGHT, Outcome.FOLLOWS, Outcome.SAME_SLIP)


@dataclass(frozen=True)
class MarkedSheet:
    boxes: tuple[MarkedBox, ...]

    @cached_property
    def steps(self) -> dict[Step, float]:
        """Each step's mark, from 0 to 1. So a table of 6 rows and one of 8 are worth the same."""
        earned = Counter(each.step for each in self.boxes if each.earns)
        return {step: earned[step] / size for step, size in Counter(each.step for each in self.boxes).items()}

    @property
    def total(self) -> float:
        return sum(self.steps.values())

    @property
    def slips(self) -> list[tuple[Slip, str]]:
        """Each named slip once, with the name of the step where it cost marks."""
        charged = (each for each in self.boxes if not each.earns)
        return list(dict.fromkeys((each.slip, each.box.step) for each in charged if each.slip))


def mark_sheet(table: Exercise, answers: Mapping[str, str]) -> MarkedSheet:
    """`answers` has the text of each box by its name."""
    marker = Marker(table, answers)
    return MarkedSheet(tuple(map(marker.mark, boxes_of(table))))


class Marker:
    """Goes through the boxes in order. A student may work on from a rounded answer or from the calculator's,
    so each answer is kept in both forms: `written` and `unrounded`."""

    def __init__(self, table: Exercise, answers: Mapping[str, str]) -> None:
        self.answers, self.right = answers, right_answers(table)
        self.written: dict[Place, float] = {}
        self.unrounded: dict[Place, float] = {}
        self.charged: dict[tuple[Slip, str], Step] = {}
        self.unworked_from = first_unworked_part(boxes_of(table), answers)

    def mark(self, box: Box) -> MarkedBox:
        text, right = self.answers.get(box.name, "").strip(), self.right[box.place]
        follows = worked(box.rule, self.unrounded)
        follows = follows if isfinite(follows) else right
        typed = [box.choices[text]] if text in box.choices else []
        typed = typed if box.choices else [reading.value for reading in readings(text)]
        if not typed:  # later answers are judged as if this one had been worked in the head
            self.written[box.place] = self.unrounded[box.place] = follows
            return MarkedBox(box, text, Outcome.UNREADABLE if text else Outcome.EMPTY, right)
        value = min(typed, key=lambda each: abs(each - follows))
        outcome, slip, meant = self.choice(box, value) if box.choices else self.number(box, text, follows)
        self.written[box.place], self.unrounded[box.place] = value, value if meant is None else meant
        if slip and self.was_charged(slip, box):
            outcome = Outcome.SAME_SLIP
        if outcome in (Outcome.FOLLOWS, Outcome.SAME_SLIP) and box.place[0] >= self.unworked_from:
            outcome, slip = Outcome.WRONG, None
        return MarkedBox(box, text, outcome, right, slip)

    def choice(self, box: Box, value: float) -> tuple[Outcome, Slip | None, None]:
        if value == self.right[box.place]:
            return Outcome.RIGHT, None, None
        follows = any(
            value == (best := worked(box.rule, v))
            or (box.merit and box.merit(v, best) - box.merit(v, value) < SLACK)
            for v in (self.written, self.unrounded)
        )
        if follows:
            return Outcome.FOLLOWS, None, None
        slips = box.slip_values(self.written)
        return Outcome.WRONG, next((slip for slip in slips if slips[slip] == value), None), None

    def number(self, box: Box, text: str, follows: float) -> tuple[Outcome, Slip | None, float | None]:
        """Also gives the number that the text is a rounding of, if that is known."""
        right, slack = self.right[box.place], GAIN_SLACK if box.step == "gain" else SLACK
        drift = abs(worked(box.rule, self.written) - follows)
        allowance = slack + (drift if isfinite(drift) else 0.0)
        slips = {Slip.SIGN: -follows} | box.slip_values(self.unrounded)
        own = mark_number(text, follows, slips, allowance)
        if own.right and abs(follows - right) <= slack:
            return Outcome.RIGHT, None, right
        if mark_number(text, right, {} if own.right else slips, slack).right:
            return Outcome.RIGHT, None, follows if own.right else right
        if own.right:
            return Outcome.FOLLOWS, None, follows
        # Where two slips give nearly one number, it is likelier to be the one that was made before.
        made = [slip for slip, _ in self.charged]
        fitting = [
            slip
            for slip, value in [*slips.items(), *box.slip_values(self.written).items()]
            if mark_number(text, value, None, allowance).right
        ]
        slip = next((each for each in made if each in fitting), own.slip or next(iter(fitting), None))
        return Outcome.WRONG, slip, slips.get(slip) if slip else None

    def was_charged(self, slip: Slip, box: Box) -> bool:
        """A wrong sign in g and one in w are two slips, but λ left out of the gain and of w is one."""
        step = box.place[0], box.step
        first = self.charged.setdefault((slip, box.step if slip is Slip.SIGN else ""), step)
        return first != step and slip not in ALWAYS_CHARGED


def first_unworked_part(boxes: Sequence[Box], answers: Mapping[str, str]) -> float:
    """Zeros follow from zeros with no work, so a round filled with one number ends credit for following."""
    typed: dict[Step, list[float]] = defaultdict(list)
    for box in boxes:
        if box.step in NEVER_ALL_ALIKE:
            typed[box.place[0], box.step] += [each.value for each in readings(answers.get(box.name, ""))[:1]]
    return min(
        (step[0] for step, values in typed.items() if len(values) > 4 and len(set(values)) == 1), default=inf
    )
