"""The first step: the constant that every prediction starts from."""

import numpy as np
from markupsafe import Markup

from xgb_core import loss, objectives
from xgb_viz.charts.figure import Json, axis, compact, figure, label, shown_rows, span
from xgb_viz.charts.fit_chart import class_colour
from xgb_viz.charts.palette import MODEL, TRAIN
from xgb_viz.scenes import metric
from xgb_viz.scenes.parts import Line, chart_panel, dots, equation, message_panel, stroke, strong
from xgb_viz.scenes.rows import given_columns, prediction_column, rows_panel
from xgb_viz.scenes.spot import Spot
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import class_name


def origin(spot: Spot) -> str:
    """Where the base score comes from."""
    if spot.dialect == "adaboost":
        return "adaboost"
    if spot.settings.base_score is not None or not spot.trace.replayed:
        return "given"
    match spot.trace.problem.loss:
        case objectives.AbsoluteError() | objectives.Huber():
            return "median"
        case objectives.Quantile():
            return "quantile"
        case loss.Logistic():
            return "share" if spot.settings.scale_pos_weight == 1 else "newton"
        case objectives.Softmax():
            return "shares"
        case objectives.OwnLoss():
            return "own"
    return "mean"


def sentence(spot: Spot) -> Markup:
    trace = spot.trace
    name = class_name(trace, 0) if trace.classes else trace.problem.target.name
    score = strong(", ".join(numeral(score) for score in trace.base_score))
    values = {"score": score, "name": name, "count": len(spot.before), "level": spot.settings.quantile_alpha}
    text = spot.words.html(f"base.{origin(spot)}", **values)
    return text if trace.rounds else text + " " + spot.words.html(f"ending.{trace.ending}")


def lines(spot: Spot) -> list[Line]:
    trace, symbol, words = spot.trace, spot.margin_symbol, spot.words
    y, weights = trace.problem.train.y, spot.row_weights
    score, margin, count = trace.base_score[0], trace.base_margin[0], weights.sum()
    mean = r"\frac{Σ y_i}{n}" if trace.algorithm.weights is None else r"\frac{Σ s_i y_i}{Σ s_i}"
    start = "p_0" if isinstance(trace.problem.loss, loss.Logistic) else f"{symbol}_0"
    values: Json = {
        "total": numeral(float(weights @ y[:, 0]), 6),
        "n": count,
        "score": score,
        "margin": margin,
    }
    found: list[Line]
    match origin(spot):
        case "adaboost":
            rule = r"w_i = \frac{1}{n}" if trace.algorithm.weights is None else r"w_i = \frac{s_i}{Σ s_j}"
            share = equation(
                rule, r"\frac{#s}{#n}", "#w", s=weights[spot.row], n=count, w=weights[spot.row] / count
            )
            found = [equation("F_0 = 0"), share]
        case "mean" | "share":
            found = [equation(f"{start} = {mean}", r"\frac{#total}{#n}", "#score", **values)]
        case "median" | "quantile":
            found = [equation(rf"{start} = argmin_c \, Σ L(y_i, c)", "#score", **values)]
        case "newton":
            G, H = weights @ (0.5 - y[:, 0]), count / 4
            found = [equation(r"m_0 = -\frac{G}{H}", r"-\frac{#G}{#H}", "#margin", G=G, H=H, **values)]
            found.append(equation(r"p_0 = \frac{1}{1 + e^{-m_0}}", "#score", **values))
        case "shares":
            rule = r"m_k = ln \frac{n_k}{n} - \frac{1}{K} Σ_j ln \frac{n_j}{n}"
            own = np.log((weights @ y)[0] / count + 1e-6)  # the library adds this, lest a class be empty
            (own, centre), values["margin"] = addends([own, margin - own], margin)
            links = (r"ln \frac{#total}{#n} + #centre", "#own + #centre", "#margin")
            worked = equation(rule, *links, own=own, centre=centre, **values)
            found = [worked, words.html("base.worked_class", name=class_name(trace, 0))]
        case _:
            found = [equation(rf"{start} = \text{{base_score}}", "#score", **values)]
    if start == "p_0" and origin(spot) != "newton":
        odds = r"ln \frac{#score}{1 - #score}"
        found.append(equation(rf"{symbol}_0 = ln \frac{{p_0}}{{1 - p_0}}", odds, "#margin", **values))
    return [*found, metric.summary(spot)]


def main_panel(spot: Spot) -> Json:
    columns = given_columns(spot) | prediction_column(spot, spot.before)
    return rows_panel(spot, spot.words("panel.rows"), np.arange(len(spot.before)), columns)


def panels(spot: Spot) -> list[Json]:
    trace, words = spot.trace, spot.words
    if isinstance(trace.problem.loss, objectives.OwnLoss):
        return [message_panel(words("panel.constant"), words("scene.own_loss"))]
    if trace.problem.outputs > 1 or spot.dialect == "adaboost":
        return [chart_panel(words("panel.classes"), classes_chart(spot))]
    return [chart_panel(words("panel.constant"), constant_chart(spot))]


def classes_chart(spot: Spot) -> Json:
    classes, y = spot.trace.classes or [], spot.trace.problem.train.y
    counts = y.sum(axis=0) if y.shape[1] > 1 else np.array([len(y) - y.sum(), y.sum()])
    colours = [class_colour(spot.trace, code) for code in range(len(classes))]
    bars = {
        "type": "bar",
        "y": compact(counts),
        "marker": {"color": colours},
        "texttemplate": "%{y}",
        "hoverinfo": "y",
    }
    names: Json = {"tickvals": list(range(len(classes))), "ticktext": [label(name, 14) for name in classes]}
    return figure([bars], axis(spot.trace.problem.target.name, **names), axis(spot.words("axis.count")))


def constant_chart(spot: Spot) -> Json:
    """The mean loss of every constant that could have been chosen."""
    trace, words = spot.trace, spot.words
    rows, start = shown_rows(len(spot.before), 20_000), float(trace.base_margin[0])
    y, shape = trace.problem.train.y[rows], trace.algorithm.loss_at(spot.before)
    extent = [start - 3, start + 3] if trace.classes else span(y, [start])

    def mean_loss(margin: float) -> float:
        return float(
            spot.row_weights[rows]
            @ shape.value(y, np.full(y.shape, margin))[:, 0]
            / spot.row_weights[rows].sum()
        )

    x = np.linspace(extent[0], extent[1], 81)
    bowl = stroke(compact(x), compact([mean_loss(margin) for margin in x]), TRAIN)
    here = dots([start], [mean_loss(start)], MODEL, 13, mode="markers+text", textposition="top center")
    x_axis = axis(words("axis.margin" if trace.classes else "axis.prediction"), extent)
    return figure(
        [bowl, here | {"text": [numeral(start)]}], x_axis, axis(words("axis.mean_loss"), rangemode="tozero")
    )
