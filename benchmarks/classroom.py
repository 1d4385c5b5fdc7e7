"""A whole class on one server, beside a lone visitor.

Run `python benchmarks/classroom.py`. It prints two Markdown tables, and fails if a target is missed.

Each line has a cold server of its own, and simulated visitors, which are websocket clients. They all open
breast cancer at depth 4 at the same moment, go to steps spread evenly over the run, and then step every 2
seconds, give or take a random half second. Every fifth also sets λ every 10 seconds, to a value that nobody
has used, so no fit of theirs is shared. A step is timed from when it was due until the server has answered
it. That is longer than a student waits, since the browser already holds the next scene. The lone visitor
only steps, and every scene is new to the server, whereas a class shares most of its scenes. After 40 the
class grows by 20 until the 95th percentile is more than 5 times the lone visitor's.

In the second table one visitor steps and sets λ in the same way, while another trains the most that the
sidebar allows, over and over: on the largest bundled set, and on a table at the limit of rows and cells.
Nobody is frozen if every step is answered before the next is due.
"""

import asyncio
import random
import sys
from argparse import ArgumentParser
from collections.abc import Awaitable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import numpy as np
from websockets import ConnectionClosed

import xgb_core
from benchmarks.fitting import against, markdown
from benchmarks.simulated_visitor import Fault, SimulatedVisitor, visiting
from tests.server import serving
from xgb_core.support.limits import MAX_CELLS, MAX_ROWS

LINK = "data=breast_cancer&max_depth=4"
STEP_SECONDS, STEPS_PER_CHANGE = 2, 5
CLASS_SIZE, TARGET = 40, 5


@dataclass
class Timings:
    """In seconds."""

    opening: float = 0
    steps: list[float] = field(default_factory=list)
    changes: list[float] = field(default_factory=list)
    faults: int = 0  # errors and lost steps

    @property
    def p95(self) -> float:
        return float(np.percentile(self.steps, 95))

    @property
    def fault_count(self) -> str:
        return f"{self.faults} (MISSED 0)" if self.faults else "0"

    async def add(self, times: list[float], due: float, action: Awaitable[None]) -> None:
        await asyncio.sleep(due - monotonic())
        try:
            await action
        except (Fault, ConnectionClosed, TimeoutError) as fault:
            print(repr(fault), file=sys.stderr)
            self.faults += 1
        times.append(monotonic() - due)


async def attend(visitor: SimulatedVisitor, seat: int, seconds: int, timings: Timings) -> None:
    chance = random.Random(seat)
    start = monotonic() + 0.5 + chance.uniform(0, STEP_SECONDS)
    for turn in range(seconds // STEP_SECONDS):
        due = start + turn * STEP_SECONDS + chance.uniform(-0.5, 0.5)
        await timings.add(timings.steps, due, visitor.step())
        if seat % 5 == 4 and (turn + seat // 5) % STEPS_PER_CHANGE == 0:
            await timings.add(timings.changes, due + 0.5, visitor.change(reg_lambda=chance.uniform(0, 3)))


async def lesson(url: str, size: int, seconds: int) -> Timings:
    async with AsyncExitStack() as room:
        start = monotonic()
        visitors = await asyncio.gather(*(room.enter_async_context(visiting(url, LINK)) for _ in range(size)))
        timings = Timings(monotonic() - start)
        await asyncio.gather(*(each.go(seat * each.last // size) for seat, each in enumerate(visitors)))
        await asyncio.gather(*(attend(each, seat, seconds, timings) for seat, each in enumerate(visitors)))
    return timings


def class_of(size: int, seconds: int) -> Timings:
    with serving() as server:
        return asyncio.run(lesson(server.url, size, seconds))


def milliseconds(times: list[float], *percentiles: int) -> list[str]:
    return [f"{np.percentile(times, share) * 1000:,.0f}" if times else "–" for share in percentiles]


def class_line(size: int, timings: Timings, alone: Timings) -> list[str]:
    ratio, steps = timings.p95 / alone.p95, timings.steps
    verdicts = [against(ratio, TARGET), timings.fault_count]
    if size != CLASS_SIZE:
        verdicts = [f"{ratio:.2f}", str(timings.faults)]
    times = [*milliseconds(steps, 50, 95), *verdicts, *milliseconds(timings.changes, 50)]
    return [str(size), f"{len(steps):,}", *times, f"{timings.opening:.1f}"]


def class_table(alone: Timings, seconds: int, most: int) -> str:
    lines, verdict = [class_line(1, alone, alone)], ""
    for size in range(CLASS_SIZE, most + 1, 20):
        timings = class_of(size, seconds)
        lines.append(class_line(size, timings, alone))
        if timings.faults or timings.p95 > TARGET * alone.p95:
            verdict = f"The target stops holding at {size} visitors."
            break
        verdict = f"The target still holds at {size} visitors."
    header = ["Visitors", "Steps", "Median, ms", "95th percentile, ms", "÷ lone visitor"]
    header += ["Errors and lost steps", "New parameter, ms", "All pages open, s"]
    return f"{markdown(header, lines)}\n{verdict}\n"


async def keep_training(trainer: SimulatedVisitor, rounds: int) -> None:
    for penalty in count(2):
        await trainer.change(n_estimators=rounds, max_depth=12, reg_lambda=penalty)


async def beside_a_fit(url: str, data: str, rounds: int, seconds: int) -> Timings:
    timings = Timings()
    async with visiting(url, LINK) as student, visiting(url, f"data={data}") as trainer:
        fit = asyncio.create_task(keep_training(trainer, rounds))
        await attend(student, 4, seconds, timings)
        if fit.done():
            fit.result()  # raises what ended it
        fit.cancel()
    return timings


def save_largest_table(path: Path) -> None:
    """Its values have two digits, so that the file is within its own limit."""
    chance = np.random.default_rng(0)
    X = chance.integers(100, size=(MAX_ROWS, MAX_CELLS // MAX_ROWS), dtype=np.int8)
    xgb_core.fit(X, X[:, :10].sum(axis=1) + chance.normal(size=MAX_ROWS), n_estimators=1, max_depth=1).save(
        path
    )


def fit_line(name: str, timings: Timings, alone: Timings) -> list[str]:
    longest = against(max(timings.steps), STEP_SECONDS)
    times = [*milliseconds(timings.steps, 50, 95), f"{timings.p95 / alone.p95:.2f}", longest]
    return [name, *times, timings.fault_count, *milliseconds(timings.changes, 50)]


def fit_table(alone: Timings, seconds: int) -> str:
    with serving() as server:
        bundled = asyncio.run(beside_a_fit(server.url, "bike_sharing", 150, seconds))
    with TemporaryDirectory() as folder:
        save_largest_table(path := Path(folder, "largest.boostlab"))
        with serving(BOOSTLAB_RUN=str(path)) as server:
            largest = asyncio.run(beside_a_fit(server.url, "saved", 75, seconds))
    header = ["Another visitor trains", "Median, ms", "95th percentile, ms", "÷ lone visitor", "Longest, s"]
    lines = [
        fit_line("Bike sharing, depth 12, 150 rounds", bundled, alone),
        fit_line(f"{MAX_ROWS:,} × {MAX_CELLS // MAX_ROWS}, depth 12, 75 rounds", largest, alone),
    ]
    return markdown([*header, "Errors and lost steps", "New parameter, ms"], lines)


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=120, help="how long each class steps")
    parser.add_argument("--most", type=int, default=200, help="the largest class to try")
    parser.add_argument("--only", choices=("class", "fit"), help="make one of the two tables")
    given = parser.parse_args()
    alone, missed = class_of(1, given.seconds), False
    for name in [given.only] if given.only else ["class", "fit"]:
        table = (
            class_table(alone, given.seconds, given.most)
            if name == "class"
            else fit_table(alone, given.seconds)
        )
        print(table, flush=True)
        missed |= "MISSED" in table
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
