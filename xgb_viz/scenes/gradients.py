"""The Gradients stage: what each row asks of the next tree, and one row's g and h worked out."""

import numpy as np
from markupsafe import Markup

from xgb_core import link as link_functions
from xgb_core import loss, objectives
from xgb_core.support.arrays import Mask
from xgb_viz.charts.figure import Json, axis, compact, figure, shown_rows, span
from xgb_viz.charts.fit_chart import MOST_DOTS, sample_note
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, NEGATIVE, POSITIVE, TRAIN, faded
from xgb_viz.scenes import rows
from xgb_viz.scenes.parts import (
    Line,
    chart_panel,
    dots,
    equation,
    link,
    message_panel,
    opening,
    stroke,
    strong,
)
from xgb_viz.scenes.spot import Spot
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import addends, apart, numeral, read
from xgb_viz.text.phrases import class_name


def sentence(spot: Spot) -> Markup:
    trace, row = spot.trace, spot.row
    g, h = (values[row] for values in spot.gradients)
    if spot.dialect == "adaboost":
        key = "adaboost" if spot.step.round else "adaboost_first"
    elif spot.dialect == "gbdt":
        key = "residual" if isinstance(trace.problem.loss, loss.SquaredError) else "gbdt"
        g = -g / (spot.row_weights[row] or 1)
    else:
        key = "own" if isinstance(trace.problem.loss, objectives.OwnLoss) else "xgboost"
        key = "softmax" if trace.problem.outputs > 1 else key
    name = class_name(trace, spot.k) if trace.classes else ""
    figures = {"g": link(strong(numeral(g)), row=row), "h": link(strong(numeral(h)), row=row)}
    return spot.words.html(f"gradients.{key}", row=row + 1, name=name, **figures)


def lines(spot: Spot) -> list[Line]:
    row, weight = spot.row, spot.row_weights[spot.row]
    heading = spot.words.html("gradients.heading", row=row + 1, label=rows.label_text(spot, row))
    if spot.dialect == "adaboost":
        return [heading, *adaboost_weight(spot)]
    found = [heading, *(residual(spot) if spot.dialect == "gbdt" else derivatives(spot))]
    if weight != 1:
        g, h = (numeral(values[row]) for values in spot.gradients)
        r = numeral(-spot.gradients[0][row])
        found.append(spot.words.html(f"gradients.weighted_{spot.dialect}", s=numeral(weight), g=g, h=h, r=r))
    return found


def difference(first: float, second: float) -> dict[str, str]:
    (a, minus_b), result = addends([first, -second])
    b = minus_b[1:] if minus_b.startswith("−") else minus_b if minus_b == "0" else f"−{minus_b}"
    if a == b and first != second:  # the sign of the difference can decide g
        a, b = apart(first, second)
        result = numeral(read(a) - read(b))
    return {"a": a, "b": bracketed(b), "result": result}


def probability(spot: Spot) -> tuple[Line, float]:
    margins, symbol = spot.before[spot.row : spot.row + 1], spot.margin_symbol
    p, margin = float(spot.trace.problem.loss.prediction(margins)[0, spot.k]), margins[0, spot.k]
    if margins.shape[1] > 1:
        rule, worked = r"p = \frac{e^{m_k}}{Σ_j e^{m_j}}", r"\frac{e^{#m}}{#total}"
        return equation(
            rule, worked, "#p", m=margin, total=link_functions.exp(margins.astype(float)).sum(), p=p
        ), p
    return equation(
        rf"p = \frac{{1}}{{1 + e^{{-{symbol}}}}}", r"\frac{1}{1 + e^{#m}}", "#p", m=-margin, p=p
    ), p


def derivatives(spot: Spot) -> list[Line]:
    y, margin = float(spot.trace.problem.train.y[spot.row, spot.k]), float(spot.before[spot.row, spot.k])
    values = difference(margin, y)
    match shape := spot.trace.problem.loss:
        case loss.SquaredError():
            slope = equation(r"g = \hat{y} - y", "#a - #b", "#result", **values)
            return [equation(r"L = ½ (\hat{y} - y)^2"), slope, equation("h", "1")]
        case objectives.AbsoluteError():
            slope = equation(r"g = sign(\hat{y} - y)", "sign(#a - #b)", "#g", g=np.sign(margin - y), **values)
            return [slope, equation("h", "1"), spot.words.html("gradients.no_curvature")]
        case objectives.Quantile():
            level = spot.settings.quantile_alpha
            values |= {"level": numeral(level), "g": numeral((margin >= y) - level)}
            slope = equation(r"g = [\hat{y} ≥ y] - τ", "[#a ≥ #b] - #level", "#g", **values)
            return [slope, equation("h", "1"), spot.words.html("gradients.no_curvature")]
        case objectives.OwnLoss():
            g, h = (each[spot.row] / (spot.row_weights[spot.row] or 1) for each in spot.gradients)
            call = (r"(g, h) = f(y, \hat{y})", "f(#y, #m)", "(#g, #h)")
            return [equation(*call, y=y, m=margin, g=g, h=h), spot.words.html("scene.own_loss")]
    line, p = probability(spot)
    twice = isinstance(shape, objectives.Softmax)
    rule, worked = ("h = 2 p (1 - p)", "2 * #p * #q") if twice else ("h = p (1 - p)", "#p * #q")
    return [
        line,
        equation("g = p - y", "#a - #b", "#result", **difference(p, y)),
        equation(rule, worked, "#h", p=p, q=1 - p, h=max((1 + twice) * p * (1 - p), loss.LEAST_H)),
    ]


def residual(spot: Spot) -> list[Line]:
    y, margin = spot.trace.problem.train.y[spot.row : spot.row + 1], spot.before[spot.row : spot.row + 1]
    shape = spot.trace.algorithm.loss_at(spot.before)
    values = difference(y.item(), margin.item()) | {"r": numeral(-shape.gradients(y, margin)[0].item())}
    slope = r"r = -\frac{∂L}{∂F}"
    match shape:
        case objectives.AbsoluteError():
            return [equation(f"{slope} = sign(y - F)", "sign(#a - #b)", "#r", **values)]
        case objectives.Quantile(level):
            return [equation(f"{slope} = τ - [F ≥ y]", "#level - [#b ≥ #a]", "#r", level=level, **values)]
        case objectives.Huber(delta):
            clipped = equation(f"{slope} = clip(y - F, ±δ)", "clip(#a - #b, ±#d)", "#r", d=delta, **values)
            return [clipped, spot.words.html("gradients.huber", level=spot.settings.quantile_alpha)]
        case loss.Logistic():
            line, p = probability(spot)
            return [line, equation(f"{slope} = y - p", "#a - #b", "#result", **difference(y.item(), p))]
    return [equation("r = y - F", "#a - #b", "#result", **values)]


def adaboost_weight(spot: Spot) -> list[Line]:
    exponents = -(2 * spot.trace.problem.train.y[:, 0] - 1) * spot.before[:, 0]
    scale = "" if spot.trace.algorithm.weights is None else "s "
    values = {
        "power": exponents[spot.row],
        "Z": spot.row_weights @ link_functions.exp(exponents),
        "s": spot.row_weights[spot.row],
    }
    worked = rf"\frac{{{'#s * ' if scale else ''}e^{{#power}}}}{{#Z}}"
    weight = equation(
        rf"w = \frac{{{scale}e^{{-y F}}}}{{Σ {scale}e^{{-y F}}}}",
        worked,
        "#w",
        w=spot.gradients[1][spot.row],
        **values,
    )
    return [weight, spot.words.html("gradients.normaliser")]


def main_panel(spot: Spot, drawn: Mask | None = None) -> Json:
    columns = rows.given_columns(spot) | rows.prediction_column(spot, spot.before)
    everyone, terms = np.arange(len(spot.before)), rows.terms_of(spot)
    if drawn is not None:
        columns, terms = columns | {name: rows.numbers(values) for name, values in terms.items()}, {}
    return rows.rows_panel(spot, spot.words("panel.rows"), everyone, columns, terms, drawn)


def panels(spot: Spot) -> list[Json]:
    return [terms_panel(spot), loss_panel(spot)]


def opened_panels(spot: Spot) -> list[Json]:
    return [rows.node_rows_panel(spot) if spot.has_tree else terms_panel(spot), loss_panel(spot)]


def terms_panel(spot: Spot, drawn: Mask | None = None) -> Json:
    """A bar for each row: its g, its residual or its weight."""
    trace, words, shown = spot.trace, spot.words, shown_rows(len(spot.before), MOST_DOTS)
    name, values = next(iter(rows.terms_of(spot).items()))
    if spot.dialect == "adaboost":
        positive, extent = (
            trace.problem.train.y[shown, 0] == 1,
            [0, max(values.max(), 3 / len(values)) * 1.08],
        )
    else:
        reach = max(np.abs(values).max(), np.abs(trace.rounds[0].gradients[0]).max()) * 1.08 or 1
        positive, extent = values[shown] > 0, [-float(reach), float(reach)]
    colours = np.where(positive, POSITIVE, NEGATIVE)
    colours = colours if drawn is None else np.where(drawn[shown], colours, faded(MUTED, 0.3))
    bars = {"type": "bar", "x": (shown + 1).tolist(), "y": compact(values[shown], 4), "hoverinfo": "x+y"}
    bars |= {"marker": {"color": colours.tolist(), "line": {"width": 0}}, **opening("row", shown)}
    bars |= {"width": max(0.7, 0.9 * len(values) / len(shown))}
    ring = dots([spot.row + 1], compact([values[spot.row]]), MODEL, 13, "circle-open", cliponaxis=False)
    x = axis(
        words("table.row"),
        [0.3, len(values) + 0.7],
        showgrid=False,
        **({"dtick": 1} if len(values) <= 16 else {}),
    )
    chart = figure([bars, ring], x, axis(name, extent), annotations=sample_note(trace, words))
    return chart_panel(words(f"panel.terms_{spot.dialect}"), chart)


def loss_panel(spot: Spot) -> Json:
    """One row's true loss, with the parabola (for the ancestors, the tangent) that stands in for it."""
    trace, words, k = spot.trace, spot.words, spot.k
    title = words("panel.row_loss", row=spot.row + 1)
    shape = trace.algorithm.loss_at(spot.before)
    y, margins = trace.problem.train.y[[spot.row]], spot.before[[spot.row]].astype(np.float64)
    if isinstance(shape, objectives.OwnLoss):
        g, h = (each[spot.row] for each in spot.gradients)
    else:
        g, h = (each[0, k] for each in shape.gradients(y, margins))
    now, step = margins[0, k], -g / h if h else 0.0
    reach = (
        3.0 if trace.classes else 1.4 * max(abs(y[0, 0] - trace.base_margin[0]), abs(y[0, 0] - now)) or 1.0
    )
    middle = np.clip(0, now - 2, now + 2) if trace.classes else y[0, 0]
    x = np.linspace(middle - reach, middle + reach, 61)
    moved = np.tile(margins, (len(x), 1))
    moved[:, k] = x
    own = isinstance(shape, objectives.OwnLoss)
    height = 0.0 if own else shape.value(y, margins).item()
    curved = spot.dialect == "xgboost" and not shape.line_search
    stand_in = height + g * (x - now) + curved * h * (x - now) ** 2 / 2
    true = stand_in if own else shape.value(np.tile(y, (len(x), 1)), moved)[:, 0]
    data = [] if own else [stroke(compact(x), compact(true), TRAIN, name=words("legend.true_loss"))]
    if spot.dialect != "adaboost":
        data.append(
            stroke(
                compact(x),
                compact(stand_in),
                GAIN,
                "dash",
                name=words("legend.parabola" if curved else "legend.tangent"),
            )
        )
    if curved and x[0] < now + step < x[-1]:
        data.append(
            dots([now + step], [height + g * step / 2], GAIN, 9, "diamond", name=words("legend.full_step"))
        )
    data.append(dots([now], [height], MODEL, 11, name=words("legend.now")))
    x_axis = axis(words("axis.margin" if trace.classes else "axis.prediction"), [x[0], x[-1]])
    if not np.isfinite(true).all():
        return message_panel(title, words("scene.too_large"))
    return chart_panel(
        title, figure(data, x_axis, axis(words("axis.loss"), span(true, pad=0.2)), showlegend=True)
    )
