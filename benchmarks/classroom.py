"""A whole class on one server, beside a lone visitor.

Run `python benchmarks/classroom.py`. It prints two Markdown tables, and fails if a target is missed.

Each line has a cold server of its own, and simulated visitors, which make a browser's requests. They all open
breast cancer at depth 4 at the same moment, go to steps spread evenly over the run, and then step every 2
seconds, give or take a random half second. Every fifth also sets λ every 10 seconds, to a value that nobody
has used, so no fit of theirs is shared. Every tenth goes to Results once, downloads the curves and returns.
A step is timed from when it was due until the server has answered it. That is longer than a student waits,
since the browser already holds the next scene. The lone visitor only steps, once a second, and every scene is
new to the server, whereas a class shares most of its scenes.

In the second table one visitor steps once a second and sets λ at every fifth step, while another trains the
most that the sidebar allows, over and over: on the largest bundled set, and on a table at the limit of rows
and cells. Nobody is frozen if every step is answered within 2 seconds.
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
STEP_SECONDS, LONE_STEP_SECONDS, STEPS_PER_CHANGE = 2, 1, 5
CLASS_SIZE, TARGET = 150, 5


@dataclass
class Timings:
    """In seconds."""

    opening: float = 0
    steps: list[float] = field(default_factory=list)
    changes: list[float] = field(default_factory=list)
    downloads: list[float] = field(default_factory=list)
    faults: int = 0  # errors, lost steps and lost downloads

    @property
    def p95(self) -> float:
        return float(np.percentile(self.steps, 95))

    @property
    def fault_count(self) -> str:
        return f"{self.faults} (MISSED 0)" if self.faults else "0"

    async def add(self, times: list[float], due: float, action: Awaitable[object]) -> None:
        await asyncio.sleep(due - monotonic())
        try:
            await action
        except (Fault, ConnectionClosed, EOFError, OSError) as fault:
            print(repr(fault), file=sys.stderr)
            self.faults += 1
        times.append(monotonic() - due)


async def attend(visitor: SimulatedVisitor, seat: int, seconds: int, pace: int, timings: Timings) -> None:
    """`pace` is the seconds between steps."""
    chance, turns = random.Random(seat), seconds // pace
    start, download_turn = monotonic() + 0.5 + chance.uniform(0, pace), chance.randrange(turns)
    for turn in range(turns):
        due = start + pace * (turn + chance.uniform(-0.25, 0.25))
        await timings.add(timings.steps, due, visitor.step())
        if seat % 5 == 4 and (turn + seat // 5) % STEPS_PER_CHANGE == 0:
            await timings.add(
                timings.changes, due + pace / 4, visitor.change(reg_lambda=chance.uniform(0, 3))
            )
        if seat % 10 == 1 and turn == download_turn:
            await timings.add(timings.downloads, due + pace / 4, visitor.download_curves())


async def lesson(url: str, size: int, seconds: int) -> Timings:
    async with AsyncExitStack() as room:
        start = monotonic()
        visitors = await asyncio.gather(*(room.enter_async_context(visiting(url, LINK)) for _ in range(size)))
        timings = Timings(monotonic() - start)
        await asyncio.gather(*(each.go(seat * each.last // size) for seat, each in enumerate(visitors)))
        pace = STEP_SECONDS if size > 1 else LONE_STEP_SECONDS
        await asyncio.gather(
            *(attend(each, seat, seconds, pace, timings) for seat, each in enumerate(visitors))
        )
    return timings


def class_of(size: int, seconds: int) -> Timings:
    with serving() as server:
        return asyncio.run(lesson(server.url, size, seconds))


def milliseconds(times: list[float], *percentiles: int) -> list[str]:
    return [f"{np.percentile(times, share) * 1000:,.0f}" if times else "–" for share in percentiles]


def class_line(size: int, timings: Timings, alone: Timings) -> list[str]:
    """A class past the target's size is reported, and not judged."""
    ratio, steps = timings.p95 / alone.p95, timings.steps
    verdicts = [against(ratio, TARGET), timings.fault_count]
    if not 1 < size <= CLASS_SIZE:
        verdicts = [f"{ratio:.2f}", str(timings.faults)]
    times = [*milliseconds(steps, 50, 95), *verdicts, *milliseconds(timings.changes, 50)]
    return [str(size), f"{len(steps):,}", str(len(timings.downloads)), *times, f"{timings.opening:.1f}"]


def class_table(alone: Timings, seconds: int, sizes: list[int]) -> str:
    lines = [
        class_line(1, alone, alone),
        *(class_line(size, class_of(size, seconds), alone) for size in sizes),
    ]
    header = ["Visitors", "Steps", "Downloads", "Median, ms", "95th percentile, ms", "÷ lone visitor"]
    return markdown([*header, "Errors and losses", "New parameter, ms", "All pages open, s"], lines)


async def keep_training(trainer: SimulatedVisitor, rounds: int) -> None:
    for penalty in count(2):
        await trainer.change(n_estimators=rounds, max_depth=12, reg_lambda=penalty)


async def beside_a_fit(url: str, data: str, rounds: int, seconds: int) -> Timings:
    timings = Timings()
    async with visiting(url, LINK) as student, visiting(url, f"data={data}") as trainer:
        fit = asyncio.create_task(keep_training(trainer, rounds))
        await attend(student, 4, seconds, LONE_STEP_SECONDS, timings)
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
    return markdown([*header, "Errors and losses", "New parameter, ms"], lines)


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=60, help="how long each class steps")
    parser.add_argument("--sizes", type=int, nargs="+", default=[CLASS_SIZE], help="the classes to try")
    parser.add_argument("--only", choices=("class", "fit"), help="make one of the two tables")
    given = parser.parse_args()
    alone, missed = class_of(1, given.seconds), False
    for name in [given.only] if given.only else ["class", "fit"]:
        table = (
            class_table(alone, given.seconds, given.sizes)
            if name == "class"
            else fit_table(alone, given.seconds)
        )
        print(table, end="\n\n", flush=True)
        missed |= "MISSED" in table
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
