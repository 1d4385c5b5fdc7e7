"""The linear booster's stage: one coordinate takes its step."""

import numpy as np
from markupsafe import Markup

from xgb_core.extensions.linear import LEAST_CURVATURE, Move, after_moves, penalties
from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, compact, figure, label, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, TRAIN, signed_colour
from xgb_viz.scenes import rows
from xgb_viz.scenes.parts import Line, chart_panel, dots, equation, message_panel, stroke, strong
from xgb_viz.scenes.spot import Spot
from xgb_viz.steps import Stage
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import rounding_noise
from xgb_viz.trace_cache import remembered


def moves_so_far(spot: Spot) -> list[Move]:
    """This class's moves in this round, up to and including this step's."""
    moves = [move for move in spot.trace.rounds[spot.step.round].moves if move.class_index == spot.k]
    moves[0] = without_noise(moves[0], rounding_noise(spot.trace))
    return moves[: spot.step.node + 1] if spot.step.stage is Stage.COORDINATE else moves


def without_noise(bias: Move, noise: float) -> Move:
    """A bias that starts at its best is moved by rounding alone, which is shown as 0."""
    sizes = {"G": noise * bias.H, "before": noise, "target": noise, "after": noise}
    noisy: Json = {name: 0.0 for name, size in sizes.items() if abs(getattr(bias, name)) < size}
    return bias._replace(**noisy)


def name_of(spot: Spot, column: int | None) -> str:
    return spot.words("linear.bias") if column is None else spot.trace.problem.features[column]


def penalties_on(spot: Spot, move: Move) -> tuple[float, float]:
    return (
        (0.0, 0.0)
        if move.column is None
        else penalties(spot.trace.problem.params, spot.trace.problem.train.total_weight)
    )


def sentence(spot: Spot) -> Markup:
    move = moves_so_far(spot)[-1]
    figures = {name: numeral(getattr(move, name)) for name in ("before", "target", "after")}
    figures["after"] = strong(figures["after"])
    key = "linear.sentence_bias" if move.column is None else "linear.sentence"
    return spot.words.html(
        key, name=strong(name_of(spot, move.column)), eta=numeral(spot.settings.eta), **figures
    )


def lines(spot: Spot) -> list[Line]:
    move = moves_so_far(spot)[-1]
    sums = spot.words.html("linear.sums", G=numeral(move.G), H=numeral(move.H))
    if move.H < LEAST_CURVATURE:
        return [sums, spot.words.html("linear.flat")]
    reg_lambda, reg_alpha = penalties_on(spot, move)
    values = {"G": bracketed(move.G), "H": move.H, "w": bracketed(move.before), "lambda": reg_lambda}
    values |= {"target": move.target, "eta": spot.settings.eta, "after": move.after}
    top, filled = ("T(H w - G)", "T(#H * #w - #G)") if reg_alpha else ("H w - G", "#H * #w - #G")
    best = equation(
        rf"w^{{∗}} = \frac{{{top}}}{{H + n λ}}", rf"\frac{{{filled}}}{{#H + #lambda}}", "#target", **values
    )
    step = equation("w + η (w^{∗} - w)", "#w + #eta * (#target - #w)", "#after", **values)
    return [
        sums,
        best,
        step,
        *([spot.words.html("linear.l1", alpha=numeral(reg_alpha))] if reg_alpha else []),
    ]


@remembered(8)
def weights_span(trace: Trace) -> list[float]:
    return span([0], [move.after for record in trace.rounds for move in record.moves], pad=0.3)


def main_panel(spot: Spot, veiled: bool = False) -> Json:
    moves, features = moves_so_far(spot), len(spot.trace.problem.features)
    done = tuple(moves[:-1] if veiled and spot.step.stage is Stage.COORDINATE else moves)
    weights = np.roll(
        after_moves(spot.trace.coefficients(spot.step.round), done)[:, spot.k], 1
    )  # the bias first
    current = spot.step.node if spot.step.stage is Stage.COORDINATE else None
    marker = {
        "color": [signed_colour(w) for w in weights],
        "line": {"color": MODEL, "width": [3 * (i == current) for i in range(len(weights))]},
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": weights.tolist(),
        "marker": marker,
        "hoverinfo": "x",
        "width": 0.6,
    }
    bars |= {"text": [numeral(w) for w in weights], "textposition": "outside", "cliponaxis": False}
    names = [label(name_of(spot, column), 24) for column in (None, *range(features))]
    names = [f"<b>{name}</b>" if i == current else name for i, name in enumerate(names)]
    y = axis(
        "",
        [features + 0.5, -0.5],
        tickvals=list(range(len(names))),
        ticktext=names,
        automargin=True,
        zeroline=False,
    )
    chart = figure([bars], axis("w", weights_span(spot.trace)), y)
    return chart_panel(spot.words("panel.coefficients"), chart, lines=len(names), line=current or 0)


def feature_values(spot: Spot, column: int | None) -> Floats:
    X = spot.trace.problem.train.X
    return np.ones(len(X)) if column is None else np.nan_to_num(X[:, column]).astype(np.float64)


def table_panel(spot: Spot) -> Json:
    """The rows behind G and H. The earlier moves of the round have already shifted each g."""
    *earlier, move = moves_so_far(spot)
    g, h = spot.gradients
    g = g + h * sum(feature_values(spot, each.column) * (each.after - each.before) for each in earlier)
    x = feature_values(spot, move.column)
    columns = {"x": rows.numbers(x), "g": rows.numbers(g), "h": rows.numbers(h)}
    return rows.rows_panel(
        spot, spot.words("panel.rows"), np.arange(len(x)), columns, {"g·x": g * x, "h·x²": h * x**2}
    )


def panels(spot: Spot) -> list[Json]:
    move, words = moves_so_far(spot)[-1], spot.words
    reg_lambda, reg_alpha = penalties_on(spot, move)
    title = words("panel.coordinate", name=name_of(spot, move.column))
    if move.target == move.before:
        return [
            table_panel(spot),
            message_panel(title, words("linear.flat" if move.H < LEAST_CURVATURE else "linear.settled")),
        ]
    reach = 1.5 * max(abs(move.target - move.before), abs(move.target - move.after))
    w = np.append(
        np.linspace(move.target - reach, move.target + reach, 61), [move.before, move.target, move.after]
    )
    change = move.G * (w - move.before) + move.H * (w - move.before) ** 2 / 2
    change += reg_lambda * (w**2 - move.before**2) / 2 + reg_alpha * (np.abs(w) - abs(move.before))
    marks = (
        (MUTED, "circle-open", words("table.before")),
        (GAIN, "diamond", words("legend.full_step")),
        (MODEL, "circle", words("table.after")),
    )
    data = [stroke(compact(w[:-3]), compact(change[:-3]), TRAIN, showlegend=False)]
    data += [
        dots([w[i - 3]], [change[i - 3]], colour, 11, symbol, name=name)
        for i, (colour, symbol, name) in enumerate(marks)
    ]
    return [
        table_panel(spot),
        chart_panel(title, figure(data, axis("w"), axis(words("axis.change")), showlegend=True)),
    ]
