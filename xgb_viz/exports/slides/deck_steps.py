"""Which steps of a run get a slide."""

from collections import Counter
from typing import NamedTuple

from xgb_core.support.errors import InputError, Notice
from xgb_core.trace import Trace
from xgb_viz.steps import Stage, Step, places_in

MOST_SLIDES = 100  # the cover among them
REPEATED = (Stage.SPLIT, Stage.COORDINATE)


class DeckSteps(NamedTuple):
    steps: list[Step]
    every_step: list[Step]  # with those that there is no room for

    @property
    def slide_count(self) -> int:
        return 1 + len(self.steps)

    @property
    def notice(self) -> Notice | None:
        left_out = len(self.every_step) - len(self.steps)
        return Notice("slides_left_out", limit=MOST_SLIDES, count=left_out) if left_out else None


def deck_steps(trace: Trace, rounds: range, class_index: int | None = None) -> DeckSteps:
    """The steps of these rounds, or of one class. If there are too many, each tree loses its last splits."""
    if not len(trace.rounds):
        raise InputError("export_no_rounds")
    if len(rounds) * (trace.problem.outputs if class_index is None else 1) >= MOST_SLIDES:
        raise InputError("too_many_slides", limit=MOST_SLIDES)
    last = trace.problem.outputs - 1
    steps = [Step()] * (rounds[0] == 0) + [
        Step(index, k, stage, node)
        for index in rounds
        for k in (range(last + 1) if class_index is None else sorted({class_index, last}))
        for stage, node in places_in(trace, index, k)
        if class_index in (None, k) or stage is Stage.UPDATE
    ]
    seen: Counter[tuple[int, int]] = Counter()
    turns = []  # of each step among its tree's splits, from 1; any other step has 0
    for step in steps:
        seen[step.round, step.class_index] += step.stage in REPEATED
        turns.append(seen[step.round, step.class_index] * (step.stage in REPEATED))
    most = sorted(turns)[MOST_SLIDES - 1] - 1 if len(steps) >= MOST_SLIDES else len(steps)
    if most < 1:
        raise InputError("too_many_slides", limit=MOST_SLIDES)
    return DeckSteps([step for step, turn in zip(steps, turns, strict=True) if turn <= most], steps)
