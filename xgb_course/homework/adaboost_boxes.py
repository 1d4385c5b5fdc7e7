"""The boxes of an AdaBoost worksheet, with their rules and their usual slips.

In every method t is a round, i a row, c a cut and v the answers so far.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import exp, log, log10

from xgb_course.homework.boxes import NEW_ROW, SIDES, START, VOTES, Box, Boxes, Rule, Values, best_of
from xgb_course.marking import Slip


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
