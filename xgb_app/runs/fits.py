"""Fits that many visitors can wait for at once, within bounds of memory and of processor time.

A fit has no thread of its own. Whoever waits for it runs its next round, so one that nobody waits for
costs nothing, and a class that asks for the same fit gets it once.
"""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock, Semaphore
from typing import Any

from xgb_app.runs.right_of_way import STEPS
from xgb_app.runs.settings import Settings
from xgb_app.runs.source import Source
from xgb_core import InputError
from xgb_core.inputs.problem import Problem, prepare
from xgb_core.support.limits import MAX_DEPTH, MAX_FIT_BYTES
from xgb_core.trace import Trace
from xgb_core.trace.training import Training

CACHE_BYTES = 400 * 2**20
PRIVATE_CACHE_BYTES = 100 * 2**20  # for each visitor
BYTES_PER_NODE = 450
BYTES_PER_CELL = 32  # the table, its encoding and its sorted columns
SMALL_WORK = 20_000_000  # cell visits; about a second

# Fits take turns round by round, and each size queues apart, so that none waits for a far larger one.
SMALL_TURNS, LONG_TURNS, HUGE_TURNS = Semaphore(2), Semaphore(1), Semaphore(1)
PATIENCE = 0.1  # seconds that a visitor waits for a turn before the page is updated


def nodes_per_round(problem: Problem) -> int:
    """The most nodes that the trees of one round can have."""
    params = problem.params
    if params.linear:
        return problem.outputs * (len(problem.features) + 1)
    leaves = min(len(problem.train.X), 2 ** (params.max_depth or MAX_DEPTH), params.max_leaves or 2**64)
    return problem.outputs * (2 * leaves - 1)


def bytes_per_round(problem: Problem) -> int:
    """The margins of every row, the nodes, and the bins that approx makes anew for each tree."""
    params, (rows, features) = problem.params, problem.train.X.shape
    margins = sum(rows.y.size for rows in problem.row_sets) * 8
    edges = problem.outputs * features * (100 + 4 * min(rows, params.max_bin))
    return margins + nodes_per_round(problem) * BYTES_PER_NODE + edges * (params.tree_method == "approx")


def work_of(problem: Problem) -> int:
    """Each level of each tree visits every cell, and each node has an overhead of its own."""
    nodes = nodes_per_round(problem)
    levels = min(problem.params.max_depth or MAX_DEPTH, nodes)
    return problem.params.n_estimators * (problem.train.X.size * problem.outputs * levels + 2000 * nodes)


def turns_for(work: int, rounds: int) -> Semaphore:
    """A small fit takes a moment in all, a long one a moment for each round, and a huge one more."""
    return SMALL_TURNS if work <= SMALL_WORK else LONG_TURNS if work <= rounds * SMALL_WORK else HUGE_TURNS


class Fit:
    def __init__(self, problem: Problem) -> None:
        self.rounds = problem.params.n_estimators
        most = max(MAX_FIT_BYTES // bytes_per_round(problem), 1)
        if self.rounds > most:
            raise InputError("fit_too_large", rounds=self.rounds, most=most)
        cells = sum(rows.X.size for rows in problem.row_sets)
        self.bytes = self.rounds * bytes_per_round(problem) + cells * BYTES_PER_CELL
        self.work = work_of(problem)
        self.turns = turns_for(self.work, self.rounds)
        self.training = Training(problem)
        self.remaining = iter(self.training)
        self.running = Lock()
        self.trace: Trace | None = None  # once it is finished
        self.failure: Exception | None = None

    @staticmethod
    def of(source: Source, settings: Settings) -> "Fit":
        X, y, weights, eval_set = source.parts
        return Fit(prepare(X, y, settings, weights, eval_set))

    @property
    def rounds_done(self) -> int:
        return len(self.training.rounds)

    def advance(self) -> None:
        """Run one round, or give up after a moment if it is another visitor's turn."""
        STEPS.give_way()
        if not self.running.acquire(timeout=PATIENCE):
            return
        try:
            if self.failure:
                raise self.failure.with_traceback(None)
            if self.trace is None and self.turns.acquire(timeout=PATIENCE):
                self.run_round()
        finally:
            self.running.release()

    def run_round(self) -> None:
        try:
            if next(self.remaining, None) is None:
                self.trace = self.training.trace()
                self.training.loop = iter(())  # it held a sorted copy of the table
        except Exception as failure:
            self.failure = failure  # or the next visitor would take the rounds so far for the whole fit
            raise
        finally:
            self.turns.release()


class Fits:
    """The fits that were asked for most recently, up to a count and a size. The newest always stays."""

    def __init__(self, most: int, most_bytes: int) -> None:
        self.most, self.most_bytes = most, most_bytes
        self.kept: OrderedDict[Hashable, Fit] = OrderedDict()
        self.lock = Lock()

    def get(self, source: Source, settings: Settings) -> Fit:
        key: Any = source.key, frozenset(settings.items())
        with self.lock:
            fit = self.kept.get(key)
        fit = fit or Fit.of(source, settings)  # outside the lock, so that nobody waits for another's table
        with self.lock:
            fit = self.kept.setdefault(key, fit)
            self.kept.move_to_end(key)
            while len(self.kept) > 1 and self.overfull():
                self.kept.popitem(last=False)
        return fit

    def overfull(self) -> bool:
        return len(self.kept) > self.most or sum(fit.bytes for fit in self.kept.values()) > self.most_bytes


BUNDLED_FITS = Fits(64, CACHE_BYTES)  # shared by everyone; a visitor's own tables never enter it


def private_fits() -> Fits:
    return Fits(12, PRIVATE_CACHE_BYTES)
