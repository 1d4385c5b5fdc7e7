"""The marks that the lessons' pictures are made of, as plotly's JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, compact, figure
from xgb_viz.charts.palette import MUTED, faded, signed_colour
from xgb_viz.text.numerals import numeral

UNKNOWN = "?"


def chart(data: list[Json], x: Json, y: Json, notes: Sequence[Json] = (), **layout: Any) -> Json:
    """It has a legend if any of its marks has a name."""
    legend = any(mark.get("showlegend") for mark in data)
    return figure(data, x, y, annotations=list(notes), showlegend=legend, barmode="overlay", **layout)


def bare_axis(title: str, span: list[float], **more: Any) -> Json:
    return axis(title, span, showgrid=False, zeroline=False, **more)


def lanes(names: Sequence[str], count: int | None = None) -> Json:
    """An axis whose positions 0, 1, 2, … are named lines, from the top down."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "automargin": True}
    return bare_axis("", [(count or len(names)) - 0.5, -0.5], ticklabelstandoff=6, **ticks)


def mark(kind: str, x: ArrayLike, y: ArrayLike, name: str, **more: Any) -> Json:
    shared = {"name": name, "showlegend": bool(name), "hoverinfo": "skip"}
    return {"type": kind, "x": compact(x), "y": compact(y), **shared, **more}


def line(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", width: float = 2.5, **style: Any) -> Json:
    return mark("scatter", x, y, name, mode="lines", line={"color": colour, "width": width, **style})


def dots(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", size: Any = 10, **style: Any) -> Json:
    marker = {"color": colour, "size": size, "opacity": 1, "line": {"width": 0}, **style}
    return mark("scatter", x, y, name, mode="markers", marker=marker, hoverinfo="x+y", cliponaxis=False)


def rings(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", size: Any = 18) -> Json:
    return dots(x, y, colour, name, size, symbol="circle-open", line={"width": 2.5}) | {"hoverinfo": "skip"}


def bars(x: ArrayLike, y: ArrayLike, colour: Any, name: str = "", **more: Any) -> Json:
    return mark("bar", x, y, name, **{"marker": {"color": colour}, **more})


def sticks(x: Floats, start: Floats, end: Floats) -> list[Json]:
    """Upright lines, coloured by whether they rise or fall."""
    ends = np.column_stack([start, end, np.full(len(x), np.nan)])
    sides = ((end > start, 1), (end < start, -1))
    return [line(x[side].repeat(3), ends[side].ravel(), signed_colour(way), width=4) for side, way in sides]


def moves(marks: Json, control: str, values: Sequence[Any]) -> Json:
    """A click on one of these points sets a control."""
    return marks | {"meta": {"opens": control}, "customdata": list(values), "hoverinfo": "x+y"}


def note(x: float, y: float, text: str, colour: str | None = None, size: int = 13, **more: Any) -> Json:
    font = {"size": size} | ({"color": colour} if colour else {})
    return {"x": float(x), "y": float(y), "text": text, "showarrow": False, "font": font, **more}


def beside(side: str, gap: float = 9) -> Json:
    """Keywords that put a note to the left or the right of its point."""
    return {"xanchor": "left", "xshift": gap} if side == "right" else {"xanchor": "right", "xshift": -gap}


def heading(text: str) -> Json:
    return note(0, 1, f"<b>{text}</b>", xref="paper", yref="paper", xanchor="left", yanchor="bottom")


def unknown(x: float = 0.5, y: float = 0.5) -> Json:
    """What stands in a chart where the answer will be. Its place is a share of the chart."""
    return note(x, y, UNKNOWN, MUTED, 40, xref="paper", yref="paper", xanchor="center", yanchor="middle")


def arrow(start: tuple[float, float], end: tuple[float, float], colour: str) -> Json:
    tail: Json = {"ax": float(start[0]), "ay": float(start[1]), "axref": "x", "ayref": "y"}
    return note(*end, "", showarrow=True, arrowcolor=colour, arrowwidth=2, arrowhead=2, standoff=4, **tail)


def box(x0: float, x1: float, colour: str, opacity: float, rise: tuple[float, float] | None = None) -> Json:
    """A tinted stretch of the x axis: as tall as the chart, unless `rise` gives its bottom and top."""
    y0, y1 = rise or (0, 1)
    place = {"x0": float(x0), "x1": float(x1), "y0": y0, "y1": y1, "yref": "y" if rise else "paper"}
    return {
        "type": "rect",
        "fillcolor": faded(colour, opacity),
        "line": {"width": 0},
        "layer": "below",
    } | place


def upright(x: float, colour: str, dash: str = "dash") -> Json:
    place = {"x0": float(x), "x1": float(x), "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": {"color": colour, "width": 2, "dash": dash}, **place}


def level(y: float, colour: str) -> Json:
    place = {"x0": 0, "x1": 1, "xref": "paper", "y0": float(y), "y1": float(y)}
    return {"type": "line", "line": {"color": colour, "width": 2, "dash": "dash"}, **place}


def along(reach: Sequence[float]) -> Floats:
    """Points enough for a smooth curve, one of them in the very middle."""
    return np.linspace(reach[0], reach[1], 241)


def fit_along(trace: Trace, rounds: int, reach: Sequence[float]) -> tuple[Floats, Floats]:
    """A one-feature model's margin along the x axis."""
    grid = along(reach)
    return grid, trace.margins_of(grid[:, None].astype(np.float32), rounds)[:, 0]


def tidy(value: float, digits: int = 4, signed: bool = False) -> str:
    """A numeral without what float32 leaves of a true 0."""
    return numeral(round(float(value), 6), digits, signed)
