"""What all charts share. A chart is plotly's JSON, built as plain data: `go.Figure` is ten times slower.

The browser sets the colour of the text and the paper, so that one chart serves both themes.
"""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xgb_core.support.arrays import Indices
from xgb_viz.charts.palette import MUTED, faded
from xgb_viz.text.markup import shortened

Json = dict[str, Any]
MOST_POINTS = 600
GRID = faded(MUTED, 0.18)


def figure(data: list[Json], x: Json, y: Json, notes: Sequence[Json] = (), /, **layout: Any) -> Json:
    """It has a legend if any of its marks has a name."""
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    common = {"margin": {"l": 52, "r": 10, "t": 22, "b": 38}, "hovermode": "closest", "dragmode": False}
    y = {"ticklabeloverflow": "allow", **y}  # or plotly measures every label, which is slow
    common |= {"showlegend": any(mark.get("showlegend") for mark in data), "legend": legend}
    annotations = {"annotations": list(notes)} if notes else {}
    return {"data": data, "layout": {"xaxis": x, "yaxis": y, **common, **annotations, **layout}}


def axis(title: str, span: list[float] | None = None, **more: Any) -> Json:
    """`title` is plain text. Give a `span` wherever the chart changes while stepping."""
    return {
        "title": {"text": label(title), "standoff": 4},
        "gridcolor": GRID,
        "zerolinecolor": faded(MUTED, 0.55),
        **({} if span is None else {"range": span}),
        **more,
    }


def bare_axis(title: str, span: list[float] | None = None, **more: Any) -> Json:
    """An axis with no grid and no line at zero."""
    return axis(title, span, showgrid=False, zeroline=False, **more)


def lanes_axis(names: Sequence[str], count: int | None = None, **more: Any) -> Json:
    """An axis whose positions 0, 1, 2, … are named lanes, from the top down. `count` leaves room for more."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "automargin": True}
    return bare_axis("", [(count or len(names)) - 0.5, -0.5], **{"ticklabelstandoff": 6, **ticks, **more})


def label(text: object, longest: int = 48) -> str:
    """Users' text, made inert for plotly, which reads tags, `$…$` and `%{…}` in labels."""
    shown = shortened(" ".join(str(text).split()), longest)
    return html.escape(shown, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def compact(values: ArrayLike, digits: int = 5) -> list[Any]:
    """An array as short JSON, to so many digits of its spread. What is not finite becomes null."""
    numbers = np.asarray(values, dtype=np.float64)
    finite = np.isfinite(numbers)
    if finite.any() and (spread := np.ptp(numbers[finite]) or abs(numbers[finite][0])):
        numbers = numbers.round(min(digits - 1 - int(np.floor(np.log10(spread))), 300))
    cells: Any = numbers if finite.all() else np.where(finite, numbers, np.array(None))
    return list(cells.tolist())


def span(*arrays: ArrayLike, pad: float = 0.06) -> list[float]:
    """An axis range that holds every finite value."""
    values = np.concatenate([np.ravel(np.asarray(array, dtype=np.float64)) for array in arrays])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    room = (high - low) * pad if high > low else max(abs(high) * 0.1, 0.5)
    return [low - room, high + room]


def round_step(least: float) -> float:
    """The smallest distance between ticks that is 1, 2 or 5 times a power of ten, and at least this."""
    power = 10.0 ** int(np.floor(np.log10(least)))
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def shown_rows(count: int, most: int = MOST_POINTS) -> Indices:
    """All rows, or always the same sample of them. A chart that draws a sample must say so."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
