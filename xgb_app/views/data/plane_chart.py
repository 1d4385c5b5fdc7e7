"""The picture of the drawn points, over the model that is fitted to them."""

from xgb_app.state.drawn_points import CLASS_NAMES, SIDE, Plane
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, figure
from xgb_viz.charts.fit_chart import curve, surface
from xgb_viz.charts.marks import dots
from xgb_viz.charts.palette import CLASSES, MUTED, SYMBOLS, faded

EXTENT = [-0.05, SIDE + 0.05]


def plane_chart(plane: Plane, trace: Trace | None) -> Json:
    groups = [class_dots(plane, label) for label in sorted({point.label for point in plane.points})]
    x, y = (axis(name, EXTENT, dtick=1, zeroline=False, fixedrange=True) for name in plane.axes)
    return figure([*([fit_layer(trace)] if trace else []), *groups], x, y)


def class_dots(plane: Plane, label: str) -> Json:
    points = [point for point in plane.points if point.label == label]
    code = CLASS_NAMES.index(label) if label else 0
    x, y = [point.x for point in points], [point.y for point in points]
    edge = {"line": {"color": "white", "width": 1}}
    return dots(x, y, CLASSES[code] if label else MUTED, size=12, symbol=SYMBOLS[code], marker=edge)


def fit_layer(trace: Trace) -> Json:
    rounds = len(trace.rounds)
    if not trace.classes:
        return curve(trace, rounds, 0, EXTENT, 0)
    drawn = surface(trace, rounds, (0, 1), [EXTENT, EXTENT])
    if len(trace.classes) == 2:  # each keeps its own colour, whichever two they are
        low, high = (CLASSES[CLASS_NAMES.index(name)] for name in trace.classes)
        stops = ((0, low, 0.55), (0.5, low, 0), (0.5, high, 0), (1, high, 0.55))
        drawn["colorscale"] = [[at, faded(colour, opacity)] for at, colour, opacity in stops]
    return drawn
