"""The boxes of an XGBoost worksheet, with their rules and their usual slips.

In every method t is a round, i a row, c a cut and v the answers so far.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from xgb_core import gain
from xgb_core.link import sigmoid
from xgb_core.params import Params
from xgb_course.homework.boxes import NEW_ROW, SIDES, START, Box, Boxes, Rule, Values
from xgb_course.marking import Slip
from xgb_course.worksheets.exercise import Exercise


def probability(margin: float) -> float:
    return float(sigmoid(np.array(margin)))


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
