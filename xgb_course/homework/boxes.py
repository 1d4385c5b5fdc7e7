"""The boxes of a worksheet. Each has a rule, which gives its answer from the answers before it.

From the right answers the rules give the key. From a student's own, they give what follows from them.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from math import exp, isfinite, log, log10, nan

import numpy as np

from xgb_core import gain
from xgb_core.link import sigmoid
from xgb_core.params import Params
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
        """As answer files have it, so it must not change."""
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


@lru_cache(maxsize=8)
def boxes_of(table: Exercise) -> tuple[Box, ...]:
    """In the order of working."""
    return tuple((AdaBoostBoxes if table.kind == "adaboost" else XGBoostBoxes)(table).all())


def right_answers(table: Exercise, decimals: int | None = None) -> Values:
    """With `decimals`, those of a student who rounds each answer and works on from that."""
    values: dict[Place, float] = {}
    for box in boxes_of(table):
        value = worked(box.rule, values)
        values[box.place] = value if decimals is None else round(value, decimals)
    return values


def cut_name(cut: Cut) -> str:
    return f"{FEATURES[cut.column]} < {cut.below + 0.5}"


def probability(margin: float) -> float:
    return float(sigmoid(np.array(margin)))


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
        return best_of((t, "cut", 0), "cut", choices, lambda v, c: sign * v[t, column, int(c)])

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


class XGBoostBoxes(Boxes):
    def __init__(self, table: Exercise) -> None:
        super().__init__(table)
        self.logistic = table.kind == "classification"
        self.params, self.no_lambda = Params(reg_lambda=table.reg_lambda), Params(reg_lambda=0.0)

    def all(self) -> Iterator[Box]:
        yield self.start()
        for t in range(1, NEW_ROW):
            yield from (self.g(t, i) for i in self.rows)
            yield from (self.h(t, i) for i in self.rows)
            for c in range(len(self.cuts)):
                yield from (self.total(t, c, side, term) for side in (0, 1) for term in "gh")
                yield self.gain(t, c)
            yield self.best_cut(t, "gain", +1)
            for side in (0, 1):
                yield from (self.weight(t, side), self.shrunk(t, side))
            yield from (self.update(t, i) for i in self.rows)
            yield from (self.predicted(t, i) for i in self.rows if self.logistic)
        yield from self.new_row()

    def start(self) -> Box:
        if self.logistic:
            return Box(START, "start", lambda _: 0.0, {Slip.PROBABILITY_FOR_MARGIN: lambda _: 0.5})
        return Box(START, "start", lambda _: sum(self.table.y) / len(self.rows))

    def prediction_before(self, v: Values, t: int, i: int) -> float:
        if not self.logistic:
            return self.margin_before(v, t, i)
        if t > 1:
            return v[t - 1, "p", i]
        return 0.5 if v[START] == 0.5 else probability(v[START])  # a start of 0.5 is already the probability

    def g(self, t: int, i: int) -> Box:
        def rule(v: Values) -> float:
            return self.prediction_before(v, t, i) - self.table.y[i]

        slips: dict[Slip, Rule] = {Slip.LOSS_DOUBLED: lambda v: 2 * rule(v)}
        if self.logistic:
            slips = {Slip.MARGIN_FOR_PROBABILITY: lambda v: self.margin_before(v, t, i) - self.table.y[i]}
        return Box((t, "g", i), "g", rule, slips)

    def h(self, t: int, i: int) -> Box:
        if not self.logistic:
            return Box((t, "h", i), "h", lambda _: 1.0, {Slip.LOSS_DOUBLED: lambda _: 2.0})
        p, m = partial(self.prediction_before, t=t, i=i), partial(self.margin_before, t=t, i=i)
        slips: dict[Slip, Rule] = {
            Slip.MARGIN_FOR_PROBABILITY: lambda v: m(v) * (1 - m(v)),
            Slip.H_OF_ONE: lambda _: 1.0,
        }
        return Box((t, "h", i), "h", lambda v: p(v) * (1 - p(v)), slips)

    def total(self, t: int, c: int, side: int, term: str) -> Box:
        rows = self.rows_on(c, side)
        slips: dict[Slip, Rule] = {Slip.ROWS_FOR_H: lambda _: len(rows)} if term == "h" else {}
        place = (t, term.upper() + SIDES[side], c)
        return Box(place, "sums", lambda v: sum(v[t, term, i] for i in rows), slips)

    def sums(self, v: Values, t: int, c: int, side: int) -> tuple[float, float]:
        return v[t, f"G{SIDES[side]}", c], v[t, f"H{SIDES[side]}", c]

    def gain(self, t: int, c: int) -> Box:
        def rule(v: Values, params: Params = self.params, with_parent: bool = True) -> float:
            (GL, HL), (GR, HR) = self.sums(v, t, c, 0), self.sums(v, t, c, 1)
            parent = gain.score(GL + GR, HL + HR, params) if with_parent else 0.0
            return float(gain.split_gain(gain.score(GL, HL, params), gain.score(GR, HR, params), parent))

        slips: dict[Slip, Rule] = {
            Slip.HALF: lambda v: rule(v) / 2,
            Slip.NO_LAMBDA: partial(rule, params=self.no_lambda),
            Slip.NO_PARENT: partial(rule, with_parent=False),
        }
        return Box((t, "gain", c), "gain", rule, slips)

    def weight(self, t: int, side: int) -> Box:
        def rule(v: Values, params: Params = self.params, count_rows: bool = False) -> float:
            G, H = self.sums(v, t, self.chosen(v, t), side)
            return float(gain.leaf_weight(G, len(rows(v)) if count_rows else H, params))

        def rows(v: Values) -> list[int]:
            return self.rows_on(self.chosen(v, t), side)

        slips: dict[Slip, Rule] = {
            Slip.NO_LAMBDA: partial(rule, params=self.no_lambda),
            Slip.ETA_IN_WEIGHT: lambda v: self.table.eta * rule(v),
            Slip.ROWS_FOR_H: partial(rule, count_rows=True),
        }
        if not self.logistic:
            slips[Slip.MEAN_OF_Y] = lambda v: sum(self.table.y[i] for i in rows(v)) / len(rows(v))
        return Box((t, "w", side), "weight", rule, slips)

    def shrunk(self, t: int, side: int) -> Box:
        eta, w = self.table.eta, (t, "w", side)
        slips: dict[Slip, Rule] = {Slip.NO_ETA: lambda v: v[w], Slip.ETA_TWICE: lambda v: eta * eta * v[w]}
        return Box((t, "leaf", side), "shrunk", lambda v: eta * v[w], slips)

    def update(self, t: int, i: int) -> Box:
        box, point = super().update(t, i), self.table.X[i]
        before, leaf = partial(self.margin_before, t=t, i=i), partial(self.leaf, t=t, point=point)
        slips: dict[Slip, Rule] = {
            Slip.NO_ETA: lambda v: before(v) + v[t, "w", self.side(v, t, point)],
            Slip.ETA_TWICE: lambda v: before(v) + self.table.eta * leaf(v),
        }
        if self.logistic:
            slips[Slip.ADDED_TO_PROBABILITY] = lambda v: self.prediction_before(v, t, i) + leaf(v)
            slips[Slip.PROBABILITY_FOR_MARGIN] = lambda v: probability(box.rule(v))
        return replace(box, slips={**box.slips, **slips})

    def predicted(self, t: int, i: int) -> Box:
        slips: dict[Slip, Rule] = {
            Slip.MARGIN_FOR_PROBABILITY: lambda v: v[t, "m", i],
            Slip.ADDED_TO_PROBABILITY: lambda v: (
                self.prediction_before(v, t, i) + self.leaf(v, t, self.table.X[i])
            ),
        }
        return Box((t, "p", i), "probability", lambda v: probability(v[t, "m", i]), slips)

    def new_row(self) -> Iterator[Box]:
        margin = (NEW_ROW, "m", 0)
        slips: dict[Slip, Rule] = {
            Slip.NO_BASE: self.added,
            Slip.NO_ETA: lambda v: v[START] + self.added(v, "w"),
        }
        yield Box(margin, "predict", lambda v: v[START] + self.added(v), slips)
        if self.logistic:
            slips = {Slip.MARGIN_FOR_PROBABILITY: lambda v: v[margin]}
            yield Box((NEW_ROW, "p", 0), "predict", lambda v: probability(v[margin]), slips)


class AdaBoostBoxes(Boxes):
    def all(self) -> Iterator[Box]:
        yield Box(START, "start", lambda _: 0.0)
        for t in range(1, NEW_ROW):
            yield from (self.row_weight(t, i) for i in self.rows)
            for c in range(len(self.cuts)):
                yield from (self.total(t, c, side, sign) for side in (0, 1) for sign in "+-")
                yield self.error(t, c)
            yield self.best_cut(t, "e", -1)
            for side in (0, 1):
                yield from (self.leaf_vote(t, side), self.weighted_vote(t, side))
            yield from (self.row_vote(t, i) for i in self.rows)
            yield from (self.update(t, i) for i in self.rows)
        total = (NEW_ROW, "m", 0)
        yield Box(total, "predict", lambda v: v[START] + self.added(v))
        yield best_of((NEW_ROW, "sign", 0), "predict", VOTES, lambda v, vote: vote * v[total])

    def row_weight(self, t: int, i: int) -> Box:
        if t == 1:
            return Box((t, "weight", i), "row_weights", lambda _: 1 / len(self.rows))

        def moved(v: Values, row: int, way: int = 1) -> float:
            alpha = abs(self.leaf(v, t - 1, self.table.X[row]))
            return v[t - 1, "weight", row] * exp(-way * self.table.y[row] * alpha * v[t - 1, "G", row])

        def rule(v: Values, way: int = 1) -> float:
            return moved(v, i, way) / sum(moved(v, row, way) for row in self.rows)

        slips: dict[Slip, Rule] = {
            Slip.NOT_NORMALISED: partial(moved, row=i),
            Slip.WEIGHT_REVERSED: partial(rule, way=-1),
            Slip.UNCHANGED: lambda v: v[t - 1, "weight", i],
        }
        return Box((t, "weight", i), "row_weights", rule, slips)

    def total(self, t: int, c: int, side: int, sign: str) -> Box:
        rows = [i for i in self.rows_on(c, side) if self.table.y[i] == int(f"{sign}1")]
        slips: dict[Slip, Rule] = {Slip.ROWS_FOR_WEIGHTS: lambda _: len(rows)}
        place = (t, f"W{SIDES[side]}{sign}", c)
        return Box(place, "class_sums", lambda v: sum(v[t, "weight", i] for i in rows), slips)

    def sums(self, v: Values, t: int, c: int, side: int) -> tuple[float, float]:
        return v[t, f"W{SIDES[side]}+", c], v[t, f"W{SIDES[side]}-", c]

    def error(self, t: int, c: int) -> Box:
        def rule(v: Values, pick: Callable[..., float] = min) -> float:
            return sum(pick(self.sums(v, t, c, side)) for side in (0, 1))

        return Box((t, "e", c), "error", rule, {Slip.ACCURACY_FOR_ERROR: partial(rule, pick=max)})

    def leaf_vote(self, t: int, side: int) -> Box:
        def weight_behind(v: Values, vote: float) -> float:
            plus, minus = self.sums(v, t, self.chosen(v, t), side)
            return plus if vote > 0 else minus

        return best_of((t, "vote", side), "votes", VOTES, weight_behind)

    def weighted_vote(self, t: int, side: int) -> Box:
        def rule(v: Values, logarithm: Callable[[float], float] = log) -> float:
            e = v[t, "e", self.chosen(v, t)]
            return v[t, "vote", side] * logarithm((1 - e) / e) / 2

        slips: dict[Slip, Rule] = {
            Slip.ALPHA_DOUBLED: lambda v: 2 * rule(v),
            Slip.LOG_BASE: partial(rule, logarithm=log10),
        }
        return Box((t, "leaf", side), "alpha", rule, slips)

    def row_vote(self, t: int, i: int) -> Box:
        point = self.table.X[i]
        return Box((t, "G", i), "row_votes", lambda v: v[t, "vote", self.side(v, t, point)], choices=VOTES)
