"""The gain of each cut along one feature, over the bins if there are any."""

import json

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Floats, Indices
from xgb_viz.charts.figure import Json, axis, compact, figure, label, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, MUTED, faded
from xgb_viz.scenes.parts import chart_panel, dots, opening, stroke
from xgb_viz.scenes.search import Search
from xgb_viz.scenes.spot import Spot
from xgb_viz.text.phrases import column_values

MOST_ON_CURVE = 160
MOST_BINS = 256
MOST_VALUES = 12


def curve_panel(spot: Spot, search: Search, index: int) -> Json:
    column, edges = int(search.column[index]), spot.tree.edges
    if spot.trace.problem.encoding.features[column].value is not None and not search.blanks(column):
        return values_panel(spot, search, index)
    extent = span(column_values(spot.trace, column)[0], pad=0.02)
    data = [*allowed_cuts(spot, search, column), *marked_cuts(spot, search, index)]
    if edges is not None:
        data.insert(0, exact_curve(spot, search, index))
    if spot.settings.gamma:
        level = float(spot.shown(search, spot.trace.params.gamma))
        data.append(stroke(extent, [level, level], MODEL, "dot", name="γ"))
    for line in data:  # the cut that parts blanks from values lies beyond every value
        line["x"] = [min(max(x, extent[0]), extent[1]) for x in line["x"]]
    x = axis(spot.trace.problem.features[column], extent, zeroline=False)
    y = axis(spot.measure, span([0], *(line["y"] for line in data), pad=0.12))
    chart = figure(data, x, y, showlegend=True)
    if edges is not None:
        data.insert(0, bins(spot, column, edges[column], extent))
        chart["layout"]["yaxis2"] = {"overlaying": "y", "visible": False, "rangemode": "tozero"}
    return chart_panel(feature_menu(spot, search, column), chart)


def values_panel(spot: Spot, search: Search, index: int) -> Json:
    """A text value has but one cut, so it is set beside the other values of its column."""
    features = spot.trace.problem.encoding.features
    source = features[search.column[index]].source
    best = [at for column, at in search.ranking if at >= 0 and features[column].source.name == source.name]
    best = best[:MOST_VALUES] + [index] * (index in best[MOST_VALUES:])
    colours = [MODEL if at == search.winner else GAIN if search.allowed[at] else MUTED for at in best]
    outline = {"color": HELD_OUT, "width": [3 * (at == index != search.winner) for at in best]}
    gains = compact(spot.shown(search, search.gain[best]))
    bars: Json = {"type": "bar", "y": gains, "width": 0.6, "marker": {"color": colours, "line": outline}}
    bars |= {"text": ["★" if at == search.winner else "×" * (not search.allowed[at]) for at in best]}
    bars |= {"textposition": "outside", "cliponaxis": False, "hoverinfo": "y", **opening("candidate", best)}
    names = [label(features[search.column[at]].value, 12) for at in best]
    x = axis(source.name, tickvals=list(range(len(best))), ticktext=names, automargin=True)
    chart = figure([bars], x, axis(spot.measure, span([0], gains, pad=0.2)))
    return chart_panel(feature_menu(spot, search, int(search.column[index])), chart)


def thinned(search: Search, among: Indices) -> Indices:
    """In order of threshold. Of a long run, only the best of each stretch."""
    among = among[np.argsort(search.threshold[among], kind="stable")]
    if len(among) <= MOST_ON_CURVE:
        return among
    return np.array([part[search.gain[part].argmax()] for part in np.array_split(among, MOST_ON_CURVE)])


def points(spot: Spot, search: Search, among: Indices) -> tuple[list[float], list[float]]:
    return compact(search.threshold[among], 6), compact(spot.shown(search, search.gain[among]))


def cuts(spot: Spot, search: Search, among: Indices, colour: str, size: int, symbol: str) -> Json:
    return dots(*points(spot, search, among), colour, size, symbol, **opening("candidate", among))


def allowed_cuts(spot: Spot, search: Search, column: int) -> list[Json]:
    """One curve or, where the feature has blanks, one for each way that they can go."""
    own, curves = (search.column == column) & search.allowed, []
    ways = {"left": own & search.missing_left, "right": own & ~search.missing_left}
    for way, among in ways.items() if search.blanks(column) else [("", own)]:
        kept = thinned(search, np.flatnonzero(among))
        few = len(kept) <= 40
        colour, symbol = (HELD_OUT, "diamond") if way == "right" else (GAIN, "circle")
        curve = cuts(spot, search, kept, colour, 7 if few else 3, symbol)
        curve |= {"name": way and spot.words(f"legend.blanks_{way}"), "hoverinfo": "x+y"}
        if spot.tree.edges is None:
            curve |= {
                "mode": "lines+markers" if few else "lines",
                "line": {"color": colour, "width": 2, "dash": "dot" if way == "right" else "solid"},
            }
        curves.append(curve)
    return curves


def marked_cuts(spot: Spot, search: Search, index: int) -> list[Json]:
    """The refused cuts, the winner and the one that is chosen."""
    own, marks = search.column == search.column[index], []
    if len(refused := thinned(search, np.flatnonzero(own & ~search.allowed))):
        marks.append(cuts(spot, search, refused, MUTED, 6, "x") | {"name": spot.words("legend.refused")})
    for at in {index, search.leader}:
        if at is not None and own[at]:
            mark = (MODEL, 15, "star") if at == search.winner else (HELD_OUT, 14, "circle-open")
            marks.append(cuts(spot, search, np.array([at]), *mark) | {"cliponaxis": False})
    return marks


def exact_curve(spot: Spot, search: Search, index: int) -> Json:
    exact, column = search.exact, search.column[index]
    same_way = (exact.missing_left == search.missing_left[index]) | (not search.blanks(column))
    finer = thinned(exact, np.flatnonzero((exact.column == column) & exact.allowed & same_way))
    return stroke(*points(spot, exact, finer), MUTED, name=spot.words("legend.exact"))


def bins(spot: Spot, column: int, edges: Floats, extent: list[float]) -> Json:
    """The bins of the whole tree, each as tall as the weight that it holds."""
    count, method = len(edges) - 1, spot.settings.tree_method
    if count > MOST_BINS:
        return stroke([], [], HELD_OUT, name=spot.words("legend.many_bins", count=count), yaxis="y2")
    values = spot.trace.problem.train.X[:, column]
    weights, present = spot.gradients[1] if method == "approx" else spot.row_weights, ~np.isnan(values)
    heights = np.bincount(edges[1:-1].searchsorted(values[present], "right"), weights[present], count)
    ends = edges.astype(float).clip(extent[0], extent[1])
    return {
        "type": "bar",
        "x": compact((ends[1:] + ends[:-1]) / 2, 6),
        "width": compact(np.diff(ends)),
        "y": compact(heights, 3),
        "marker": {
            "color": faded(HELD_OUT, 0.1),
            "line": {"color": faded(HELD_OUT, 0.5), "width": int(count < 66)},
        },
        "yaxis": "y2",
        "hoverinfo": "skip",
        "name": spot.words(f"legend.bins_{method}"),
    }


def feature_menu(spot: Spot, search: Search, column: int) -> Markup:
    """The panel's title, with a choice of feature if there is one."""
    features, option = spot.trace.problem.features, Markup('<option value="{}"{}>{}</option>')
    options = [
        option.format(json.dumps({"candidate": best}), " selected" * (each == column), features[each])
        for each, best in search.ranking
        if best >= 0
    ]
    if len(options) < 2:
        return spot.words.html("panel.curve")
    menu = Markup('{}<select aria-label="{}">{}</select>')
    return menu.format(spot.words("panel.curve_along"), spot.words("axis.feature"), Markup().join(options))
