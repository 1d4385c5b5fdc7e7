"""What the charts that run over the rounds share."""

from typing import Any

from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis
from xgb_viz.charts.palette import MODEL
from xgb_viz.text.words import Words

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def dash(place: int) -> str:
    return DASHES[place % len(DASHES)]


def round_axis(words: Words, last: int, **more: Any) -> Json:
    whole = {"dtick": 1} if last < 12 else {}
    return axis(words("results.round"), [-0.02 * last, last * 1.02], zeroline=False) | whole | more


def round_line(values: list[Any], colour: str, name: str, width: float = 2, **more: Any) -> Json:
    """A line with a point for each round, from 0. A click on a point opens that round."""
    rounds = list(range(len(values)))
    line = marks.line(rounds, values, colour, name, width, hoverinfo="all", **more)
    return marks.clickable(line if len(values) > 1 else line | {"mode": "markers"}, "rounds", rounds)


def round_mark(rounds: int | None, last: int) -> list[Json]:
    """A line at the chosen round, unless that is the end."""
    return [] if rounds is None or rounds == last else [marks.vertical_rule(rounds, MODEL, "solid", 1.5)]
