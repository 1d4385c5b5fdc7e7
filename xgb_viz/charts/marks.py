"""What charts are made of: marks that show data, and the notes and shapes that are laid over them.

A mark with a name appears in the legend. Further keywords go to plotly as they are.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_viz.charts.figure import Json, compact
from xgb_viz.charts.palette import MUTED, faded, signed_colour
from xgb_viz.text.numerals import UNKNOWN

Colours = str | Sequence[Any]  # one for the whole mark, or one for each point


def mark(kind: str, x: Any, y: Any, name: str = "", **more: Any) -> Json:
    """A list of coordinates keeps all its digits. Any other array is shortened by `compact`."""
    x, y = (np.asarray(each).tolist() if isinstance(each, list) else compact(each) for each in (x, y))
    return {"type": kind, "x": x, "y": y, "name": name, "showlegend": bool(name), "hoverinfo": "skip", **more}


def line(
    x: Any,
    y: Any,
    colour: str,
    name: str = "",
    width: float = 2.5,
    dash: str = "solid",
    shape: str = "linear",
    **more: Any,
) -> Json:
    """The shape "hv" makes a staircase. A missing coordinate leaves a gap."""
    style = {"color": colour, "width": width, "dash": dash, "shape": shape}
    return mark("scatter", x, y, name, mode="lines", line=style) | more


def dots(
    x: Any,
    y: Any,
    colour: Colours,
    name: str = "",
    size: float | Sequence[float] = 10,
    symbol: str = "circle",
    marker: Json | None = None,
    **more: Any,
) -> Json:
    """`marker` adds to the style of the dots."""
    style = {"color": colour, "size": size, "symbol": symbol, "opacity": 1, "line": {"width": 0}}
    style |= marker or {}
    return mark("scatter", x, y, name, mode="markers", marker=style, hoverinfo="x+y", cliponaxis=False) | more


def rings(
    x: Any, y: Any, colour: str, name: str = "", size: float | Sequence[float] = 18, width: float = 2.5
) -> Json:
    """Open circles that single out some of another mark's points."""
    return dots(x, y, colour, name, size, "circle-open", {"line": {"width": width}}, hoverinfo="skip")


def bars(x: Any, y: Any, colour: Colours, name: str = "", marker: Json | None = None, **more: Any) -> Json:
    return mark("bar", x, y, name, marker={"color": colour, **(marker or {})}, **more)


def sticks(x: Floats, start: Floats, end: Floats) -> list[Json]:
    """Vertical lines, coloured by whether they rise or fall."""
    ends = np.column_stack([start, end, np.full(len(x), np.nan)])
    sides = ((end > start, 1), (end < start, -1))
    return [line(x[side].repeat(3), ends[side].ravel(), signed_colour(way), width=4) for side, way in sides]


def clickable(points: Json, opens: str, values: Iterable[Any]) -> Json:
    """The same mark, where a click on a point sends `{opens: that point's value}`."""
    # Plotly reports no click on a mark that skips hovering.
    hover = {"hoverinfo": "x+y"} if points.get("hoverinfo") == "skip" else {}
    return points | hover | {"customdata": as_list(values), "meta": {"opens": opens}}


def moving(whole: Json, **start: list[Any]) -> Json:
    """The same mark, which on the stage moves into place from these values of its x, y or z."""
    return whole | {"meta": whole.get("meta", {}) | {"from": start}} if start else whole


def as_list(values: Iterable[Any]) -> list[Any]:
    """With Python's own numbers in place of numpy's, which JSON does not take."""
    return [
        as_list(each)
        if isinstance(each, list | tuple)
        else each.item()
        if isinstance(each, np.generic)
        else each
        for each in values
    ]


def note(x: float, y: float, text: str, colour: str | None = None, size: int = 13, **more: Any) -> Json:
    """Text at a point. Users' text must first pass through `figure.label`."""
    font = {"size": size} | ({"color": colour} if colour else {})
    return {"x": float(x), "y": float(y), "text": text, "showarrow": False, "font": font, **more}


def beside(side: str, gap: float = 9) -> Json:
    """Keywords that put a note to the left or the right of its point."""
    return {"xanchor": "left", "xshift": gap} if side == "right" else {"xanchor": "right", "xshift": -gap}


def corner_note(text: str, **more: Any) -> Json:
    """Text just above the chart's top left corner."""
    return note(0, 1, text, xref="paper", yref="paper", xanchor="left", yanchor="bottom", **more)


def heading(text: str) -> Json:
    return corner_note(f"<b>{text}</b>")


def question_mark(x: float = 0.5, y: float = 0.5) -> Json:
    """It stands where a hidden answer will be. Its place is given as shares of the chart."""
    return note(x, y, UNKNOWN, MUTED, 40, xref="paper", yref="paper", xanchor="center", yanchor="middle")


def arrow(start: tuple[float, float], end: tuple[float, float], colour: str) -> Json:
    tail: Json = {"ax": float(start[0]), "ay": float(start[1]), "axref": "x", "ayref": "y"}
    return note(*end, "", showarrow=True, arrowcolor=colour, arrowwidth=2, arrowhead=2, standoff=4, **tail)


def band(x0: float, x1: float, colour: str, opacity: float, y: tuple[float, float] | None = None) -> Json:
    """A tinted stretch of the x axis. It is as tall as the chart, unless `y` gives its bottom and top."""
    y0, y1 = y or (0, 1)
    place = {"x0": float(x0), "x1": float(x1), "y0": y0, "y1": y1, "yref": "y" if y else "paper"}
    style = {"fillcolor": faded(colour, opacity), "line": {"width": 0}, "layer": "below"}
    return {"type": "rect", **style, **place}


def vertical_rule(x: float, colour: str, dash: str = "dash", width: float = 2, **more: Any) -> Json:
    place = {"x0": float(x), "x1": float(x), "y0": 0, "y1": 1, "yref": "paper"}
    return {"type": "line", "line": {"color": colour, "width": width, "dash": dash}, **place, **more}


def horizontal_rule(y: float, colour: str, dash: str = "dash", width: float = 2, **more: Any) -> Json:
    place = {"y0": float(y), "y1": float(y), "x0": 0, "x1": 1, "xref": "paper"}
    return {"type": "line", "line": {"color": colour, "width": width, "dash": dash}, **place, **more}
