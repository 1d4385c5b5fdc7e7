"""The boxes of a worksheet. Each has a rule, which gives its answer from the answers before it.

From the right answers the rules give the key. From a student's own, they give what follows from them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from math import isfinite, nan

import numpy as np

from xgb_course.marking import Slip
from xgb_course.worksheets.exercise import ROUNDS, Cut, Exercise, Point, cuts_of
from xgb_course.worksheets.working import FEATURES

NEW_ROW = ROUNDS + 1  # the parts of a sheet are the start (0), each round, and the new row
VOTES = {"+1": 1.0, "−1": -1.0}
SIDES = ("L", "R")

Place = tuple[int, str, int]  # a part, a column of it, and a line from 0: a row, a cut or a side
Values = Mapping[Place, float]
Rule = Callable[[Values], float]
Merit = Callable[[Values, float], float]
START: Place = (0, "m", 0)


@dataclass(frozen=True)
class Box:
    place: Place
    step: str  # each step of a part is worth one mark, which its boxes share
    rule: Rule
    slips: Mapping[Slip, Rule] = field(default_factory=dict)
    choices: Mapping[str, float] = field(default_factory=dict)  # empty if the answer is typed
    merit: Merit | None = None  # of each choice, where two may tie

    @property
    def name(self) -> str:
        """The box's name in answer files, so it must not change."""
        part, column, line = self.place
        return f"{part}.{column}.{line + 1}"

    def slip_values(self, values: Values) -> dict[Slip, float]:
        found = {slip: worked(rule, values) for slip, rule in self.slips.items()}
        return {slip: value for slip, value in found.items() if isfinite(value)}


def worked(rule: Rule, values: Values) -> float:
    """NaN where a student's numbers allow no answer, as when they make H + λ zero."""
    try:
        with np.errstate(all="ignore"):
            return float(rule(values))
    except (ArithmeticError, ValueError, LookupError):
        return nan


def cut_name(cut: Cut) -> str:
    return f"{FEATURES[cut.column]} < {cut.below + 0.5}"


def best_of(place: Place, step: str, choices: Mapping[str, float], merit: Merit) -> Box:
    return Box(place, step, lambda v: max(choices.values(), key=partial(merit, v)), {}, choices, merit)


class Boxes:
    """What the algorithms share. In every method t is a round, i a row, c a cut and v the answers so far."""

    def __init__(self, table: Exercise) -> None:
        self.table, self.cuts, self.rows = table, cuts_of(table.X), range(len(table.y))

    def rows_on(self, c: int, side: int) -> list[int]:
        return [i for i in self.rows if self.cuts[c].goes_left(self.table.X[i]) != side]

    def chosen(self, v: Values, t: int) -> int:
        return int(v[t, "cut", 0])

    def side(self, v: Values, t: int, point: Point) -> int:
        return int(not self.cuts[self.chosen(v, t)].goes_left(point))

    def leaf(self, v: Values, t: int, point: Point) -> float:
        return v[t, "leaf", self.side(v, t, point)]

    def margin_before(self, v: Values, t: int, i: int) -> float:
        return v[START] if t == 1 else v[t - 1, "m", i]

    def best_cut(self, t: int, column: str, sign: int) -> Box:
        choices = {cut_name(cut): float(c) for c, cut in enumerate(self.cuts)}

        def merit(v: Values, c: float) -> float:
            return sign * v[t, column, int(c)]

        slips: dict[Slip, Rule] = {Slip.WORST_CUT: lambda v: min(choices.values(), key=partial(merit, v))}
        return replace(best_of((t, "cut", 0), "cut", choices, merit), slips=slips)

    def update(self, t: int, i: int) -> Box:
        point, before = self.table.X[i], partial(self.margin_before, t=t, i=i)
        slips: dict[Slip, Rule] = {
            Slip.UNCHANGED: before,
            Slip.NO_BASE: lambda v: self.leaf(v, t, point),
            Slip.WRONG_LEAF: lambda v: before(v) + v[t, "leaf", 1 - self.side(v, t, point)],
        }
        return Box((t, "m", i), "update", lambda v: before(v) + self.leaf(v, t, point), slips)

    def added(self, v: Values, column: str = "leaf") -> float:
        """What the trees add for the new row."""
        return sum(v[t, column, self.side(v, t, self.table.new)] for t in range(1, NEW_ROW))
