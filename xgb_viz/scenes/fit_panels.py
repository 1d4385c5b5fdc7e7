"""The fit as the stage shows it: with residuals, with a node's rows, or as old + correction = new."""

from functools import partial

import numpy as np

from xgb_core.support.arrays import Floats, Indices
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, shown_rows, span
from xgb_viz.charts.fit_chart import (
    CELLS,
    MOST_DOTS,
    curve_places,
    dot_size,
    fit_chart,
    on_surface,
    outcome_name,
    outcome_span,
    predicted_at,
    row_coordinates,
    row_dots,
)
from xgb_viz.charts.loss_curves import loss_chart
from xgb_viz.charts.palette import MODEL, MUTED, NEGATIVE, POSITIVE, faded, signed_colour, signed_scale
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.scenes.focus import Focus
from xgb_viz.steps import Answer, Stage

GREYED = faded(MUTED, 0.25)


def drawn_over(focus: Focus) -> tuple[int, ...]:
    """The features along the fit's axes. With more than two, it sets predictions against labels."""
    count = len(focus.trace.problem.features)
    return tuple(range(count)) if count <= 2 else ()


def drawn_rows(focus: Focus) -> Indices:
    return shown_rows(len(focus.before), MOST_DOTS)


def fit_panel(focus: Focus) -> ChartPanel:
    """The fit so far. At a split only the node's rows stand out, and at an update it moves."""
    stage, words = focus.step.stage, focus.words
    if stage is Stage.UPDATE:
        return ChartPanel(moving_fit(focus), words("fit.new"))
    if stage is Stage.SPLIT:
        return ChartPanel(node_fit(focus), words("fit.node", node=focus.node.id))
    chart = (with_row if stage is Stage.GRADIENTS else fit_with_residuals)(focus, focus.rounds)
    return ChartPanel(chart, words("panel.fit"))


def plain_fit(focus: Focus, rounds: int) -> Json:
    ahead = focus.display.looks_ahead
    return fit_chart(focus.trace, rounds, focus.words, class_index=focus.k, looks_ahead=ahead)


def fit_with_residuals(focus: Focus, rounds: int, rows: Indices | None = None) -> Json:
    """The model first, then the `rows`, then a stick from each one's prediction to its label."""
    chart, columns = plain_fit(focus, rounds), drawn_over(focus)
    rows = drawn_rows(focus) if rows is None else rows
    model = [mark for mark in chart["data"] if "customdata" not in mark]
    if len(columns) == 1:
        model = [model[0] | {"name": focus.words("table.prediction"), "showlegend": True}]
    scale = outcome_span(focus.trace, None if focus.display.looks_ahead else rounds)
    dots = row_dots(focus.trace, rounds, columns, focus.k, rows, scale)
    if len(columns) == 2 or Answer.GRADIENTS in focus.display.hidden:
        return chart | {"data": [*model, *dots]}
    predicted = focus.predictions(focus.trace.margins(rounds)[rows])
    dots = [in_asked_colours(focus, each, rounds) for each in dots]
    x = row_coordinates(focus.trace, rounds, columns, focus.k, rows)[0]
    sticks = residual_sticks(focus, x, predicted, focus.y[rows])
    return {
        "data": [*model, *(each | {"name": ""} for each in dots), *sticks],
        "layout": chart["layout"] | {"showlegend": True},
    }


def in_asked_colours(focus: Focus, dots: Json, rounds: int) -> Json:
    """Each row takes the colour of the leaf that it asks for, after so many rounds."""
    rows = dots["customdata"]
    residuals = focus.y[rows] - focus.predictions(focus.trace.margins(rounds)[rows])
    return dots | {"marker": dots["marker"] | {"color": [*map(signed_colour, residuals)]}}


def residual_sticks(focus: Focus, x: Floats, predicted: Floats, y: Floats) -> list[Json]:
    """Every row is in both marks, if only with no length, so that a stick can move from round to round."""
    few, sticks = len(x) <= 20, []
    for way, colour, end in (("up", POSITIVE, np.fmax), ("down", NEGATIVE, np.fmin)):
        ends = np.column_stack([predicted, end(predicted, y), np.full(len(x), np.nan)]).ravel()
        name, width = focus.words(f"fit.asks_{way}"), 3 if few else 1.5 if len(x) <= 150 else 0.8
        sticks.append(
            marks.line(x.repeat(3), ends, faded(colour, 0.8 if few else 0.55), name, width, zorder=-1)
        )
    return sticks


def with_row(focus: Focus, rounds: int) -> Json:
    """The fit, with a ring around the row that the formula works out."""
    chart = fit_with_residuals(focus, rounds)
    place = row_coordinates(focus.trace, rounds, drawn_over(focus), focus.k, np.array([focus.row]))
    ring = marks.rings(*place, MODEL, size=dot_size(focus.trace) + 7, width=2)
    return chart | {"data": [*chart["data"], ring]}


def node_fit(focus: Focus) -> Json:
    """The node's rows among the greyed others, with the cut that is on show."""
    shown, columns = drawn_rows(focus), drawn_over(focus)
    chart = fit_with_residuals(focus, focus.rounds, np.intersect1d(focus.node.rows, shown))
    place = row_coordinates(focus.trace, focus.rounds, columns, focus.k, shown)
    others = marks.dots(*place, GREYED, size=dot_size(focus.trace), hoverinfo="skip", zorder=-2)
    return {
        "data": [*chart["data"], others],
        "layout": chart["layout"] | {"shapes": cut_rule(focus, columns)},
    }


def cut_rule(focus: Focus, columns: tuple[int, ...]) -> list[Json]:
    """The threshold on show, if it lies along one of these features: the x axis's, then the y axis's."""
    if focus.candidate is None:
        return []
    split = focus.search(focus.node).split(focus.candidate)
    low, high = span(focus.trace.problem.train.X[:, split.column], pad=0)
    if split.column not in columns or not low <= split.threshold <= high:
        return []
    rule = marks.horizontal_rule if columns.index(split.column) else marks.vertical_rule
    return [rule(split.threshold, MODEL, name="cut")]


def with_sweeping_cut(focus: Focus, panel: ChartPanel) -> ChartPanel:
    """The gain curve, to be traced behind the cut as it sweeps along the feature."""
    layout = panel.figure["layout"]
    if focus.candidate is None or "tickvals" in layout["xaxis"]:  # text values have no order to sweep in
        return panel
    rule = cut_rule(focus, (int(focus.search(focus.node).column[focus.candidate]),))
    sweeping: Json = {"shapes": [*layout.get("shapes", ()), *rule], "meta": {"traced": True}}
    if drawn_over(focus) == (0,):  # the fit lies below it, and the two cuts must line up
        sweeping["xaxis"] = layout["xaxis"] | {
            "range": plain_fit(focus, focus.rounds)["layout"]["xaxis"]["range"]
        }
    return panel._replace(figure=panel.figure | {"layout": layout | sweeping})


def moving_fit(focus: Focus) -> Json:
    """The new fit, each of whose marks moves from where the old one had it."""
    new, old = (with_row(focus, rounds) for rounds in (focus.rounds, focus.rounds - 1))
    if len(drawn_over(focus)) == 1:  # the old staircase, over the steps of the new one
        old["data"][0] = marks.line(*staircases(focus)[:2], MODEL)
        new["data"][0] |= {"showlegend": False}  # the old fit names it, where there is more room
    moves = [
        marks.moving(mark, **{name: start[name] for name in "yz" if mark.get(name) != start.get(name)})
        for mark, start in zip(new["data"], old["data"], strict=True)
    ]
    return new | {"data": new["data"] if focus.trace.problem.outputs > 1 and "z" in moves[0] else moves}


def staircases(focus: Focus) -> tuple[Floats, Floats, Floats]:
    """Places along the only feature, with the predictions there before and after this round."""
    x = curve_places(focus.trace, focus.rounds, 0, plain_fit(focus, focus.rounds)["layout"]["xaxis"]["range"])
    old, new = (
        predicted_at(focus.trace, focus.rounds - back, (0,), x[:, None])[:, focus.k] for back in (1, 0)
    )
    return x, old, new


def old_fit_panel(focus: Focus) -> ChartPanel:
    """It has the new fit's axes, and leaves the rows' legend to it."""
    model, *rows = with_row(focus, focus.rounds - 1)["data"]
    layout = plain_fit(focus, focus.rounds)["layout"] | {"showlegend": True, "annotations": []}
    data = [model, *(each | {"showlegend": False} for each in rows)]
    return ChartPanel({"data": data, "layout": layout}, focus.words("fit.old"))


def correction_panel(focus: Focus) -> ChartPanel:
    """What the round adds to the prediction. Under a link that is not the leaf's value, which is a margin."""
    words, fit = focus.words, plain_fit(focus, focus.rounds)
    name = outcome_name(focus.trace, focus.k, words)
    who = "round" if focus.settings.linear or focus.trace.problem.outputs > 1 else "tree"
    does = "changes" if focus.textbook.link.forward else "adds"
    title, across = words(f"fit.{who}_{does}", round=focus.rounds, name=name), fit["layout"]["xaxis"]
    if len(drawn_over(focus)) == 2:
        return ChartPanel(figure([correction_surface(focus, fit)], across, fit["layout"]["yaxis"]), title)
    x, old, new = staircases(focus)
    # The fit's own scale, counted from its start, so that the three pictures' heights add up.
    start = focus.predictions(focus.trace.margins(0)[:1])[0]
    extent = span(np.array(fit["layout"]["yaxis"]["range"]) - start, 1.05 * (new - old), pad=0)
    data = [*correction_marks(focus, x, new - old), old_residuals(focus)]
    chart = figure(data, across, axis(words("fit.change", name=name), extent))
    return ChartPanel(chart, title, legend=words("fit.residuals"))


def correction_marks(focus: Focus, x: Floats, change: Floats) -> list[Json]:
    """A line over areas in the leaves' colours, which all rise from 0."""
    line = partial(marks.line, x, shape="linear" if focus.settings.linear else "hv")
    areas = [
        line(side(change, 0), colour, width=0, fill="tozeroy", fillcolor=faded(colour, 0.55))
        for side, colour in ((np.fmax, POSITIVE), (np.fmin, NEGATIVE))
    ]
    return [marks.moving(each, y=[0] * len(x)) for each in (*areas, line(change, MODEL))]


def old_residuals(focus: Focus) -> Json:
    rows = drawn_rows(focus)
    x, y = focus.trace.problem.train.X[rows, 0], focus.y[rows] - focus.predictions(focus.before[rows])
    dots = marks.dots(x, y, MUTED, "", dot_size(focus.trace) - 2, "circle-open", cliponaxis=True)
    return in_asked_colours(focus, marks.clickable(dots, "row", rows), focus.rounds - 1)


def correction_surface(focus: Focus, fit: Json) -> Json:
    """Its colours keep the scale of the first round's, so that later corrections are seen to be smaller."""
    spans = [tuple(fit["layout"][name]["range"]) for name in ("xaxis", "yaxis")]

    def change(rounds: int) -> Floats:
        new, old = (
            on_surface(focus.trace, each, (0, 1), *spans)[:, focus.k] for each in (rounds, rounds - 1)
        )
        return (new - old).reshape(CELLS, CELLS)

    z = change(focus.rounds)
    reach = float(np.abs([z, change(1)]).max()) or 1
    colours = {"zmin": -reach, "zmax": reach, "colorscale": signed_scale(0.8), "showscale": True}
    return fit["data"][0] | colours | {"z": compact(z, 3)}


def loss_panel(focus: Focus) -> ChartPanel:
    """The loss curves, whose newest point moves out of the one before."""
    chart = loss_chart(focus.trace, focus.rounds, focus.words, looks_ahead=focus.display.looks_ahead)
    data = [
        marks.moving(line, **{name: [*line[name][:-1], line[name][-2]] for name in "xy"})
        for line in chart["data"]
    ]
    return ChartPanel(chart | {"data": data}, focus.words("panel.loss"))
