"""The linear booster's stage: one coordinate takes its step."""

import numpy as np

from xgb_core.extensions.linear import LEAST_CURVATURE, Move, after_moves, penalties
from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, figure, label, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, TRAIN, signed_colour
from xgb_viz.charts.panels import ChartPanel, MessagePanel, Panel, Scrolling
from xgb_viz.formulas.linear_step import MOVE, best_weight
from xgb_viz.formulas.objective import parabola, weight_penalty
from xgb_viz.scenes import row_tables
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Stage
from xgb_viz.text.markup import shortened
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import Strong, Text
from xgb_viz.trace_cache import kept_with_trace


def moves_so_far(focus: Focus) -> list[Move]:
    """This class's moves in this round, up to and including this step's."""
    moves = [move for move in focus.trace.rounds[focus.step.round].moves if move.class_index == focus.k]
    moves[0] = settled(focus, moves[0])
    return moves[: focus.step.node + 1] if focus.step.stage is Stage.COORDINATE else moves


def settled(focus: Focus, bias: Move) -> Move:
    """A bias that starts at its best is moved by rounding alone, which is shown as 0."""
    before, target, after = map(focus.textbook.without_noise, (bias.before, bias.target, bias.after))
    return bias._replace(
        G=focus.textbook.without_noise(bias.G, bias.H), before=before, target=target, after=after
    )


def name_of(focus: Focus, column: int | None) -> str:
    return focus.words("linear.bias") if column is None else shortened(focus.trace.problem.features[column])


def penalties_on(focus: Focus, move: Move) -> tuple[float, float]:
    return (
        (0.0, 0.0)
        if move.column is None
        else penalties(focus.trace.params, focus.trace.algorithm.total_weight)
    )


def sentence(focus: Focus) -> Text:
    move = moves_so_far(focus)[-1]
    figures = {
        "before": numeral(move.before),
        "target": numeral(move.target),
        "after": Strong(numeral(move.after)),
    }
    key = "linear.sentence_bias" if move.column is None else "linear.sentence"
    return focus.say(
        key, name=Strong(name_of(focus, move.column)), eta=numeral(focus.settings.eta), **figures
    )


def lines(focus: Focus) -> list[Line]:
    move = moves_so_far(focus)[-1]
    sums = focus.say("linear.sums", G=numeral(move.G), H=numeral(move.H))
    if move.H < LEAST_CURVATURE:
        return [sums, focus.say("linear.flat")]
    reg_lambda, reg_alpha = penalties_on(focus, move)
    values = {"G": bracketed(move.G), "H": move.H, "w": bracketed(move.before), "lam": reg_lambda}
    best = best_weight(l1=reg_alpha > 0).filled(move.target, **values)
    step = MOVE.filled(move.after, eta=focus.settings.eta, target=move.target, **values)
    return [sums, best, step, *([focus.say("linear.l1", alpha=numeral(reg_alpha))] if reg_alpha else [])]


@kept_with_trace
def weights_span(trace: Trace) -> list[float]:
    return span([0], [move.after for each in trace.rounds for move in each.moves], pad=0.3)


def main_panel(focus: Focus) -> Panel:
    moves = moves_so_far(focus)
    current = focus.step.node if focus.step.stage is Stage.COORDINATE else None
    done = tuple(moves[:-1] if focus.display.hidden and current is not None else moves)
    coefficients = after_moves(focus.trace.coefficients(focus.step.round), done)[:, focus.k]
    weights = np.roll(coefficients, 1).tolist()  # the bias comes first
    lanes, colours = list(range(len(weights))), [signed_colour(w) for w in weights]
    outline = {"color": MODEL, "width": [3 * (i == current) for i in lanes]}
    bars = marks.bars(
        weights, lanes, colours, marker={"line": outline}, orientation="h", hoverinfo="x", width=0.6
    )
    bars |= {"text": [numeral(w) for w in weights], "textposition": "outside", "cliponaxis": False}
    names = [label(name_of(focus, column), 24) for column in (None, *lanes[:-1])]
    names = [f"<b>{name}</b>" if i == current else name for i, name in enumerate(names)]
    y = axis("", [len(lanes) - 0.5, -0.5], tickvals=lanes, ticktext=names, automargin=True, zeroline=False)
    extent = weights_span(focus.trace) if focus.display.looks_ahead else span([0], weights, pad=0.3)
    chart = figure([bars], axis("w", extent), y)
    return ChartPanel(chart, focus.words("panel.coefficients"), scrolling=Scrolling(len(lanes), current or 0))


def feature_values(focus: Focus, column: int | None) -> Floats:
    X = focus.trace.problem.train.X
    return np.ones(len(X)) if column is None else np.nan_to_num(X[:, column]).astype(np.float64)


def table_panel(focus: Focus) -> Panel:
    """The rows behind G and H. The earlier moves of the round have already shifted each g."""
    *earlier, move = moves_so_far(focus)
    g, h = focus.gradients
    g = g + h * sum(feature_values(focus, each.column) * (each.after - each.before) for each in earlier)
    x = feature_values(focus, move.column)
    columns = {"x": row_tables.numbers(x), "g": row_tables.numbers(g), "h": row_tables.numbers(h)}
    return row_tables.rows_panel(focus, "panel.rows", columns, {"g·x": g * x, "h·x²": h * x**2})


def panels(focus: Focus) -> list[Panel]:
    move, words = moves_so_far(focus)[-1], focus.words
    reg_lambda, reg_alpha = penalties_on(focus, move)
    title = words("panel.coordinate", name=name_of(focus, move.column))
    if move.target == move.before:
        why = words("linear.flat" if move.H < LEAST_CURVATURE else "linear.settled")
        return [table_panel(focus), MessagePanel(why, title)]
    reach = 1.5 * max(abs(move.target - move.before), abs(move.target - move.after))
    w = np.append(
        np.linspace(move.target - reach, move.target + reach, 61), [move.before, move.target, move.after]
    )
    change = parabola(move.G, move.H, w - move.before)
    change += weight_penalty(w, reg_lambda, reg_alpha) - weight_penalty(move.before, reg_lambda, reg_alpha)
    data = [
        marks.line(w[:-3], change[:-3], TRAIN),
        marks.dots([w[-3]], [change[-3]], MUTED, words("table.before"), 11, "circle-open"),
        marks.dots([w[-2]], [change[-2]], GAIN, words("legend.full_step"), 11, "diamond"),
        marks.dots([w[-1]], [change[-1]], MODEL, words("table.after"), 11),
    ]
    chart = figure(data, axis("w"), axis(words("axis.change")), showlegend=True)
    return [table_panel(focus), ChartPanel(chart, title)]


VIEW = View(sentence, lines, panels, main_panel)
