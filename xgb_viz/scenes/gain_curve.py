"""The gain of each cut along one feature, over the bins if there are any."""

from collections.abc import Mapping

import numpy as np

from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.reasons import Refusal
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, label, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, MUTED, faded
from xgb_viz.charts.panels import ChartPanel, Panel
from xgb_viz.scenes.category_line import line_chart
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.node_search import Search
from xgb_viz.text.markup import shortened
from xgb_viz.text.phrases import column_values
from xgb_viz.text.rich import Menu, Text, joined

MOST_ON_CURVE = 160
MOST_BINS = 256
MOST_VALUES = 12


def curve_panel(focus: Focus, search: Search, index: int) -> Panel:
    column, edges = int(search.column[index]), focus.tree.edges
    if search.is_set[index] and search.by_category(index).one_against_rest:
        return single_categories_panel(focus, search, index)
    if search.is_set[index]:
        return ChartPanel(line_chart(focus, search, index), feature_menu(focus, search, column))
    if focus.trace.problem.encoding.features[column].value is not None and not search.blanks(column):
        return values_panel(focus, search, index)
    extent = span(column_values(focus.trace, column)[0], pad=0.02)
    data = [*allowed_cuts(focus, search, column), *marked_cuts(focus, search, index)]
    if edges is not None:
        data.insert(0, exact_curve(focus, search, index))
    if focus.settings.gamma:
        level = float(focus.merit(search, focus.trace.params.gamma))
        data.append(marks.line(extent, [level, level], MODEL, "γ", dash="dot"))
    for line in data:  # the cut that parts blanks from values lies beyond every value
        line["x"] = [min(max(x, extent[0]), extent[1]) for x in line["x"]]
    x = axis(focus.trace.problem.features[column], extent, zeroline=False)
    y = axis(focus.merit_name, span([0], *(line["y"] for line in data), pad=0.12))
    chart = figure(data, x, y, showlegend=True)
    if edges is not None:
        data.insert(0, bins(focus, column, edges[column], extent))
        chart["layout"]["yaxis2"] = {"overlaying": "y", "visible": False, "rangemode": "tozero"}
    return ChartPanel(chart, feature_menu(focus, search, column))


def values_panel(focus: Focus, search: Search, index: int) -> Panel:
    """A text value has only one cut, so it is set beside the other values of its column."""
    features = focus.trace.problem.encoding.features
    source = features[search.column[index]].source
    best = [at for column, at in search.ranking if at >= 0 and features[column].source.name == source.name]
    best = best[:MOST_VALUES] + [index] * (index in best[MOST_VALUES:])
    return bars_panel(focus, search, index, {at: features[search.column[at]].value for at in best})


def single_categories_panel(focus: Focus, search: Search, index: int) -> Panel:
    """Each category against the rest, with the missing values on the chosen candidate's side."""
    names = focus.trace.problem.encoding.features[search.column[index]].source.values
    own = [at for at in search.along(index).tolist() if search.missing_left[at] == search.missing_left[index]]
    best = sorted(own, key=lambda at: (at != index, -search.gain[at]))[:MOST_VALUES]
    return bars_panel(
        focus, search, index, {at: names[int(search.threshold[at])] for at in own if at in best}
    )


def bars_panel(focus: Focus, search: Search, index: int, values: Mapping[int, object]) -> Panel:
    """A bar for each of these candidates, named by the value that it sets apart."""
    best, source = list(values), focus.trace.problem.encoding.features[search.column[index]].source
    colours = [MODEL if at == search.winner else GAIN if search.allowed[at] else MUTED for at in best]
    outline = {"color": HELD_OUT, "width": [3 * (at == index != search.winner) for at in best]}
    gains = compact(focus.merit(search, search.gain[best]))
    places = list(range(len(best)))
    bars = marks.clickable(marks.bars(places, gains, colours, marker={"line": outline}), "candidate", best)
    bars |= {"text": ["★" if at == search.winner else "×" * (not search.allowed[at]) for at in best]}
    bars |= {"textposition": "outside", "cliponaxis": False, "hoverinfo": "y", "width": 0.6}
    names = [label(value, 12) for value in values.values()]
    x = axis(source.name, tickvals=places, ticktext=names, automargin=True)
    chart = figure([bars], x, axis(focus.merit_name, span([0], gains, pad=0.2)))
    return ChartPanel(chart, feature_menu(focus, search, int(search.column[index])))


def thinned(search: Search, among: Indices) -> Indices:
    """In order of threshold. Of a long run, only the best of each stretch."""
    among = among[np.argsort(search.threshold[among], kind="stable")]
    if len(among) <= MOST_ON_CURVE:
        return among
    return np.array([part[search.gain[part].argmax()] for part in np.array_split(among, MOST_ON_CURVE)])


def points(focus: Focus, search: Search, among: Indices) -> tuple[list[float], list[float]]:
    return compact(search.threshold[among], 6), compact(focus.merit(search, search.gain[among]))


def cuts(
    focus: Focus, search: Search, among: Indices, colour: str, size: int, symbol: str, name: str = ""
) -> Json:
    dots = marks.dots(*points(focus, search, among), colour, name, size, symbol)
    return marks.clickable(dots, "candidate", among)


def allowed_cuts(focus: Focus, search: Search, column: int) -> list[Json]:
    """One curve or, where the feature has blanks, one for each way that they can go."""
    own, curves = (search.column == column) & search.allowed, []
    ways = {"left": own & search.missing_left, "right": own & ~search.missing_left}
    for way, among in ways.items() if search.blanks(column) else [("", own)]:
        kept = thinned(search, np.flatnonzero(among))
        few = len(kept) <= 40
        colour, symbol = (HELD_OUT, "diamond") if way == "right" else (GAIN, "circle")
        curve = cuts(
            focus, search, kept, colour, 7 if few else 3, symbol, way and focus.words(f"legend.blanks_{way}")
        )
        # A line would run on through a stretch of cuts that go the wrong way.
        if (
            focus.tree.edges is None
            and not search.refused_for(Refusal.MONOTONE)[search.column == column].any()
        ):
            curve |= {
                "mode": "lines+markers" if few else "lines",
                "line": {"color": colour, "width": 2, "dash": "dot" if way == "right" else "solid"},
            }
        curves.append(curve)
    return curves


def marked_cuts(focus: Focus, search: Search, index: int) -> list[Json]:
    """The refused cuts, the winner and the one that is chosen."""
    own, found = search.column == search.column[index], []
    wrong_way = search.refused_for(Refusal.MONOTONE)
    kinds = (("legend.refused", ~search.allowed & ~wrong_way, MUTED), ("legend.wrong_way", wrong_way, MODEL))
    for name, among, colour in kinds:
        if len(refused := thinned(search, np.flatnonzero(own & among))):
            found.append(cuts(focus, search, refused, colour, 6, "x", focus.words(name)))
    for at in {index, search.leader}:
        if at is not None and own[at]:
            mark = (MODEL, 15, "star") if at == search.winner else (HELD_OUT, 14, "circle-open")
            found.append(cuts(focus, search, np.array([at]), *mark))
    return found


def exact_curve(focus: Focus, search: Search, index: int) -> Json:
    exact, column = search.exact, search.column[index]
    same_way = (exact.missing_left == search.missing_left[index]) | (not search.blanks(column))
    finer = thinned(exact, np.flatnonzero((exact.column == column) & exact.allowed & same_way))
    return marks.line(*points(focus, exact, finer), MUTED, focus.words("legend.exact"))


def bins(focus: Focus, column: int, edges: Floats, extent: list[float]) -> Json:
    """The bins of the whole tree, each as tall as the weight that it holds."""
    count, method = len(edges) - 1, focus.settings.tree_method
    if count > MOST_BINS:
        return marks.line([], [], HELD_OUT, focus.words("legend.many_bins", count=count), yaxis="y2")
    values = focus.trace.problem.train.X[:, column]
    weights, present = focus.gradients[1] if method == "approx" else focus.row_weights, ~np.isnan(values)
    heights = np.bincount(edges[1:-1].searchsorted(values[present], "right"), weights[present], count)
    ends = edges.astype(float).clip(extent[0], extent[1])
    outline = {"line": {"color": faded(HELD_OUT, 0.5), "width": int(count < 66)}}
    x, name = compact((ends[1:] + ends[:-1]) / 2, 6), focus.words(f"legend.bins_{method}")
    bars = marks.bars(x, compact(heights, 3), faded(HELD_OUT, 0.1), name, outline)
    return bars | {"width": compact(np.diff(ends)), "yaxis": "y2"}


def feature_menu(focus: Focus, search: Search, column: int) -> Text:
    """The panel's title, with a choice of feature if there is one."""
    best = {each: at for each, at in search.ranking if at >= 0}
    if len(best) < 2:
        return focus.say("panel.curve")
    options = [
        (shortened(focus.trace.problem.features[each]), {"candidate": at}) for each, at in best.items()
    ]
    menu = Menu(focus.words("axis.feature"), options, list(best).index(column))
    return joined(focus.say("panel.curve_along"), menu, by="")
