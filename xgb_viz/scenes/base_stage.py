"""The first step: the constant that every prediction starts from."""

import numpy as np

from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, label, shown_rows, span
from xgb_viz.charts.fit_chart import class_colour
from xgb_viz.charts.palette import MODEL, TRAIN
from xgb_viz.charts.panels import ChartPanel, MessagePanel, Panel
from xgb_viz.formulas.base_scores import (
    BASE_SCORES,
    MEAN,
    MEDIAN,
    PADDED_SHARES,
    QUANTILE,
    SHARE_ADDED,
    WEIGHTED_MEAN,
    sums_at_zero,
)
from xgb_viz.scenes import opened_metric
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.row_tables import example_columns, prediction_column, rows_panel
from xgb_viz.scenes.view import Line, View
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import class_name
from xgb_viz.text.rich import Strong, Text, joined

RARE = 0.001  # below this share, what the library adds to it shows in the figures


def sentence(focus: Focus) -> Text:
    trace = focus.trace
    name = class_name(trace, 0) if trace.classes else shortened(trace.problem.target.name)
    score = Strong(", ".join(numeral(score) for score in trace.base_score))
    values = {
        "score": score,
        "name": name,
        "count": len(focus.before),
        "level": focus.settings.quantile_alpha,
    }
    key = focus.textbook.base_score
    if key == "shares" and trace.params.linear and not np.ptp(trace.base_score):
        key = "first_share"
    text = focus.say(f"base.{key}", **values)
    return text if trace.rounds else joined(text, focus.say(f"ending.{trace.ending}"))


def lines(focus: Focus) -> list[Line]:
    return [*base_score_lines(focus), opened_metric.summary(focus)]


def base_score_lines(focus: Focus) -> list[Line]:
    trace = focus.trace
    textbook = focus.textbook
    weights = focus.row_weights
    y = focus.trace.problem.train.y[:, 0]
    score, margin, formula = trace.base_score[0], trace.base_margin[0], BASE_SCORES[textbook.base_score]
    total, count = float(weights @ y), weights.sum()
    sums = {"total": numeral(total, 6), "n": count}
    if textbook.base_score == "newton":
        assert textbook.link.forward
        probability = textbook.link.forward._replace(symbol="p_0", worked="").with_margin("m_0")
        return [formula.filled(margin, G=count / 2 - total, H=count / 4), probability.filled(score)]
    if textbook.base_score == "newton_step":
        return [formula._replace(symbol=f"{textbook.margin_symbol}_0").filled(score, **sums_at_zero(trace))]
    if textbook.base_score == "shares":
        own, rare = np.log(total / count + SHARE_ADDED), trace.problem.train.y.T @ weights < RARE * count
        (share, centre), result, sign = addends([own, margin - own], margin)
        formula = PADDED_SHARES if rare.any() else formula
        worked = formula.filled(result, "#share + #centre", share=share, centre=centre, **sums)
        notes = ["base.padded_shares"] * bool(rare.any()) + ["base.worked_class"]
        return [worked.ending_in(sign), *(focus.say(note, name=class_name(trace, 0)) for note in notes)]
    # The median is lowest only for absolute loss.
    if textbook.base_score == "median" and textbook.loss.curved:
        return [
            MEDIAN._replace(symbol=f"{textbook.margin_symbol}_0").filled(score),
            focus.say("base.near_lowest"),
        ]
    if textbook.base_score == "quantile":  # one that lies between two labels only comes near the lowest loss
        return [QUANTILE._replace(symbol=f"{textbook.margin_symbol}_0").filled(score)]
    if formula is MEAN and trace.algorithm.weights is not None:
        formula = WEIGHTED_MEAN
    if not (textbook.link.forward and textbook.link.inverse):
        return [formula._replace(symbol=f"{textbook.margin_symbol}_0").filled(score, **sums)]
    return [
        formula._replace(symbol=f"{textbook.link.forward.symbol}_0").filled(score, **sums),
        textbook.link.inverse.with_margin(textbook.margin_symbol).filled(margin, p=score),
    ]


def main_panel(focus: Focus) -> Panel:
    return rows_panel(focus, "panel.rows", example_columns(focus) | prediction_column(focus, focus.before))


def panels(focus: Focus) -> list[Panel]:
    title = focus.words("panel.constant")
    if not focus.textbook.loss.known:
        return [MessagePanel(focus.words("scene.own_loss"), title)]
    return (
        classes_panels(focus)
        if focus.trace.problem.outputs > 1
        else [ChartPanel(constant_chart(focus), title)]
    )


def classes_panels(focus: Focus) -> list[Panel]:
    classes, y = focus.trace.classes or [], focus.trace.problem.train.y
    counts = y.sum(axis=0) if y.shape[1] > 1 else np.array([len(y) - y.sum(), y.sum()])
    codes = list(range(len(classes)))
    colours = [class_colour(focus.trace, code) for code in codes]
    bars = marks.bars(codes, counts, colours, texttemplate="%{y}", hoverinfo="y")
    x = axis(focus.trace.problem.target.name, tickvals=codes, ticktext=[label(name, 14) for name in classes])
    return [ChartPanel(figure([bars], x, axis(focus.words("axis.count"))), focus.words("panel.classes"))]


def constant_chart(focus: Focus) -> Json:
    """The mean loss of every constant that could have been chosen."""
    rows = shown_rows(len(focus.before), 20_000)
    start = float(focus.trace.base_margin[0])
    link = focus.textbook.link
    y, weights, loss = focus.trace.problem.train.y[rows], focus.row_weights[rows], focus.loss
    extent = [start - link.reach, start + link.reach] if link.forward else span(y, [start])

    def mean_loss(margin: float) -> float:
        return float(weights @ loss.value(y, np.full(y.shape, margin))[:, 0] / weights.sum())

    x = np.linspace(extent[0], extent[1], 81)
    bowl = marks.line(x, np.array([mean_loss(margin) for margin in x]), TRAIN)
    here = marks.dots([start], [mean_loss(start)], MODEL, size=13, text=[numeral(start)])
    here |= {"mode": "markers+text", "textposition": "top center"}
    y_axis = axis(focus.words("axis.mean_loss"), rangemode="tozero")
    return figure([bowl, here], axis(focus.margin_name, extent), y_axis)


VIEW = View(sentence, lines, panels, main_panel)
