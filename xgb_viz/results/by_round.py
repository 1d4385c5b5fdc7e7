"""Small pieces that these views share."""

from typing import Any

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis
from xgb_viz.charts.palette import MODEL, MUTED
from xgb_viz.text.words import Words

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def dash(place: int) -> str:
    return DASHES[place % len(DASHES)]


def predictions(trace: Trace, rounds: int, part: int) -> Floats:
    """Rows × outputs: values or probabilities."""
    return trace.problem.loss.prediction(trace.margins(rounds, part)).astype(np.float64)


def round_axis(words: Words, last: int, **more: Any) -> Json:
    whole = {"dtick": 1} if last < 12 else {}
    return axis(words("results.round"), [-0.02 * last, last * 1.02], zeroline=False) | whole | more


def by_round(values: list[Any], name: str, first: int = 0, **more: Any) -> Json:
    """A line with a point for each round. A click on a point opens that round."""
    rounds = list(range(first, first + len(values)))
    return {
        "x": rounds,
        "y": values,
        "name": name,
        "mode": "lines" if len(values) > 1 else "markers",
        "customdata": rounds,
        "meta": {"opens": "rounds"},
        **more,
    }


def upright(x: float, colour: str = MUTED, dashes: str = "solid") -> Json:
    """A line across the whole height of a chart."""
    line = {"color": colour, "width": 1.5, "dash": dashes}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def round_mark(rounds: int | None, last: int) -> list[Json]:
    """A line at the chosen round, unless that is the end."""
    return [] if rounds is None or rounds == last else [upright(rounds, MODEL)]


def part_name(part: int, words: Words) -> str:
    name = words("chart.held_out" if part else "chart.train")
    return name if part < 2 else f"{name} {part}"
