"""Time and memory of a traced fit, beside xgboost and scikit-learn on one thread.

Run `python benchmarks/fitting.py`. It prints two Markdown tables, and fails if a target is missed.
"""

import gc
import sys
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from timeit import timeit
from typing import Any, NamedTuple

import xgboost
from sklearn.datasets import load_breast_cancer, make_friedman1
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from threadpoolctl import threadpool_limits

import xgb_core

METHODS = ("exact", "hist")


class Case(NamedTuple):
    X: Any
    y: Any
    depth: int
    rounds: int
    objective: str = "reg:squarederror"

    def __str__(self) -> str:
        return f"{len(self.X):,} × {self.X.shape[1]}, depth {self.depth}, {self.rounds} rounds"


def friedman(rows: int, columns: int, depth: int, rounds: int) -> Case:
    X, y = make_friedman1(rows, columns, noise=1.0, random_state=0)
    return Case(X, y, depth, rounds)


def settings(case: Case, method: str) -> dict[str, Any]:
    return {"objective": case.objective, "max_depth": case.depth, "tree_method": method}


def ours(case: Case, method: str) -> xgb_core.Trace:
    return xgb_core.fit(case.X, case.y, n_estimators=case.rounds, **settings(case, method))


def library(case: Case, method: str) -> None:
    matrix = xgboost.DMatrix(case.X, case.y, nthread=1)
    xgboost.train({"nthread": 1, **settings(case, method)}, matrix, case.rounds)


def scikit_learn(case: Case) -> None:
    kind = GradientBoostingRegressor if case.objective.startswith("reg") else GradientBoostingClassifier
    kind(n_estimators=case.rounds, max_depth=case.depth, learning_rate=0.3).fit(case.X, case.y)


def median_times(fits: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """The median CPU time of each. They take turns, so that a busy spell slows them all alike."""
    turns = [
        [timeit(fit, "gc.enable()", time.process_time, 1, {"gc": gc}) for fit in fits] for _ in range(repeats)
    ]
    return [median(seconds) for seconds in zip(*turns, strict=True)]


def megabytes(case: Case, method: str) -> tuple[float, float]:
    """What the trace holds, and the peak while it was fitted."""
    tracemalloc.start()
    trace = ours(case, method)
    gc.collect()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del trace
    return held / 1e6, peak / 1e6


def against(value: float, target: float) -> str:
    return f"{value:.2f} ({'≤' if value <= target else 'MISSED'} {target:g})"


def speed_lines(case: Case, hist_target: float, repeats: int) -> list[list[str]]:
    fits = [partial(fit, case, method) for method in METHODS for fit in (ours, library)]
    *pairs, scikit = median_times([*fits, partial(scikit_learn, case)], repeats)
    lines = []
    for method, target, own, theirs in zip(METHODS, (2.5, hist_target), pairs[::2], pairs[1::2], strict=True):
        times = [f"{seconds * 1000:,.0f}" for seconds in (own, theirs, scikit)]
        lines.append([str(case), method, *times, against(own / theirs, target), against(own / scikit, 1)])
    return lines


def growth_line(large: Case, method: str) -> list[str]:
    small = large._replace(X=large.X[: len(large.X) // 10], y=large.y[: len(large.y) // 10])
    short, long = median_times([partial(ours, case, method) for case in (small, large)], 1)
    (small_held, small_peak), (held, peak) = megabytes(small, method), megabytes(large, method)
    ratios = [against(long / short, 13), against(held / small_held, 10), against(peak / small_peak, 10)]
    return [method, against(held, 50), *ratios]


def markdown(header: list[str], lines: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *lines))


def main() -> int:
    X, y = load_breast_cancer(return_X_y=True)
    large = friedman(20_000, 8, 6, 100)
    speed = markdown(
        ["Size", "Method", "Ours, ms", "xgboost, ms", "scikit-learn, ms", "÷ xgboost", "÷ scikit-learn"],
        speed_lines(friedman(500, 10, 3, 50), hist_target=3, repeats=15)
        + speed_lines(Case(X, y, 6, 50, "binary:logistic"), hist_target=3, repeats=7)
        + speed_lines(large, hist_target=5, repeats=2),
    )
    print(speed, flush=True)
    growth = markdown(
        ["Method", "Largest trace, MB", "10 × rows: time", "10 × rows: trace", "10 × rows: peak memory"],
        [growth_line(large, method) for method in METHODS],
    )
    print(growth)
    return int("MISSED" in speed + growth)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
