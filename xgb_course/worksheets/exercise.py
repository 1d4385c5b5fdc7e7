"""From a seed to a small table that is pleasant to boost by hand.

A seed must give the same table for ever. So the draws come from SHA-256, whose stream cannot change, and
tables are judged here with arithmetic that every machine does alike, not by the core.
Changing any rule below would change old sheets.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from itertools import count
from math import exp, fsum
from typing import NamedTuple

KINDS = ("regression", "classification", "adaboost")
ROUNDS = 2
CUTS = 5
LARGEST_SEED = 2**32 - 1
GRID = tuple((a, b) for a in range(1, 5) for b in range(1, 4))
LABELS = {"regression": range(1, 21), "classification": (0, 1), "adaboost": (-1, 1)}
RATES = {  # η and λ
    "regression": ((0.5, 1.0), (0.5, 2.0)),
    "classification": ((0.5, 0.25), (0.6, 0.25), (0.6, 0.5)),
    "adaboost": ((1.0, 0.0),),
}

Draw = Callable[[int], int]
Point = tuple[int, int]


class Exercise(NamedTuple):
    kind: str
    seed: int
    X: tuple[Point, ...]
    y: tuple[int, ...]
    eta: float
    reg_lambda: float
    new: Point  # a row to predict at the end

    @property
    def code(self) -> str:
        """Matches a sheet with its key. It is made from what the sheet shows, so it gives nothing away."""
        shown = json.dumps([self.kind, self.X, self.y, self.eta, self.reg_lambda, self.new])
        return sha256(shown.encode()).hexdigest()[:6].upper()


class Cut(NamedTuple):
    column: int
    below: int  # the last value that goes left

    def goes_left(self, point: Point) -> bool:
        return point[self.column] <= self.below


def draws(kind: str, seed: int) -> Draw:
    """A function that gives a whole number below its argument."""
    blocks = (hashlib.sha256(f"{kind} {seed} {i}".encode()).digest() for i in count())
    stream = (int.from_bytes(block[i : i + 4], "big") for block in blocks for i in range(0, 32, 4))
    return lambda below: next(stream) % below


def exercise(kind: str, seed: int) -> Exercise:
    """The first table drawn whose rounds are both friendly, and cut in different places."""
    draw = draws(kind, seed)
    while True:
        grid = list(GRID)
        X = tuple(sorted(grid.pop(draw(len(grid))) for _ in range(6 + draw(3))))
        y = labels(kind, len(X), draw)
        eta, reg_lambda = RATES[kind][draw(len(RATES[kind]))]
        table = Exercise(kind, seed, X, y, eta, reg_lambda, grid[draw(len(grid))])
        if is_friendly(table):
            return table


def is_friendly(table: Exercise) -> bool:
    rounds = adaboost_rounds if table.kind == "adaboost" else xgboost_rounds
    return len(cuts_of(table.X)) == CUTS and len(set(rounds(table))) == ROUNDS


def class_tables(kind: str, seed: int, students: int) -> list[Exercise]:
    """Numbered variants, from the seeds that follow `seed`."""
    return [exercise(kind, (seed + student) % (LARGEST_SEED + 1)) for student in range(students)]


def labels(kind: str, rows: int, draw: Draw) -> tuple[int, ...]:
    """For regression, the last one is chosen to make the mean a whole number."""
    pool = LABELS[kind]
    first = [pool[draw(len(pool))] for _ in range(rows - 1)]
    last = [label for label in pool if kind != "regression" or (sum(first) + label) % rows == 0]
    return (*first, last[draw(len(last))])


def cuts_of(X: Sequence[Point]) -> list[Cut]:
    return [Cut(column, value) for column in (0, 1) for value in sorted({point[column] for point in X})[:-1]]


def sums(terms: Sequence[float], X: Sequence[Point], cut: Cut) -> tuple[float, float]:
    """The total on the left of a cut, and on its right."""
    left = fsum(term for term, point in zip(terms, X, strict=True) if cut.goes_left(point))
    return left, fsum(terms) - left


def clear_winner(merits: dict[Cut, float]) -> Cut | None:
    """The best cut, if it leads by more than rounding by hand could take away."""
    first, second = sorted(merits, key=merits.__getitem__, reverse=True)[:2]
    lead = merits[first] - max(merits[second], 0)
    return first if lead >= max(merits[first] / 20, 0.04) else None


def xgboost_rounds(table: Exercise) -> Iterator[Cut]:
    """Each round's cut, for as long as the numbers are friendly."""
    X, y, lam, regression = table.X, table.y, table.reg_lambda, table.kind == "regression"
    margins = [sum(y) / len(y) if regression else 0.0] * len(y)
    # What a leaf must be a multiple of, in each round. After a sigmoid, nothing is round.
    for unit in (0.25, 0.005) if regression else (0.01, None):
        p = margins if regression else [round(1 / (1 + exp(-margin)), 6) for margin in margins]
        g = [value - label for value, label in zip(p, y, strict=True)]
        h = [1.0 if regression else value * (1 - value) for value in p]
        sides = {cut: list(zip(sums(g, X, cut), sums(h, X, cut), strict=True)) for cut in cuts_of(X)}
        parent = fsum(g) * fsum(g) / (fsum(h) + lam)
        best = clear_winner({cut: fsum(G * G / (H + lam) for G, H in sides[cut]) - parent for cut in sides})
        if best is None:
            return
        left, right = (-table.eta * G / (H + lam) for G, H in sides[best])
        if any(abs(leaf) < 0.05 or (unit and round(leaf / unit, 6) % 1) for leaf in (left, right)):
            return
        margins = [m + (left if best.goes_left(x) else right) for m, x in zip(margins, X, strict=True)]
        yield best


def adaboost_rounds(table: Exercise) -> Iterator[Cut]:
    """Each round's cut, for as long as one stump is clearly best, errs a little, and has its own α."""
    X, y = table.X, table.y
    weights, errors = [1 / len(y)] * len(y), [0.0]
    for _ in range(ROUNDS):
        signed = [weight * label for weight, label in zip(weights, y, strict=True)]
        leads = {cut: sums(signed, X, cut) for cut in cuts_of(X)}
        error = {cut: (1 - abs(left) - abs(right)) / 2 for cut, (left, right) in leads.items()}
        without_cut = (1 - abs(fsum(signed))) / 2
        best = clear_winner({cut: without_cut - e for cut, e in error.items()})
        if best is None or round(e := error[best], 9) in errors:
            return
        errors.append(round(e, 9))
        missed = [leads[best][not best.goes_left(x)] * label < 0 for x, label in zip(X, y, strict=True)]
        weights = [w / (2 * (e if miss else 1 - e)) for w, miss in zip(weights, missed, strict=True)]
        yield best
