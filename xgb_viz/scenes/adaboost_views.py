"""Where AdaBoost's steps differ from the others': it weighs rows and counts votes, and shows no gradient."""

from functools import partial

import numpy as np

from xgb_core.link import exp
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, figure, shown_rows
from xgb_viz.charts.palette import MODEL, MUTED, TRAIN, faded
from xgb_viz.charts.panels import ChartPanel, Panel
from xgb_viz.formulas.base_scores import BASE_SCORES
from xgb_viz.formulas.formula import equation
from xgb_viz.formulas.textbooks import AdaBoost
from xgb_viz.scenes import (
    base_stage,
    gradients_stage,
    leaves_stage,
    opened_metric,
    row_tables,
    split_stage,
    update_stage,
)
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.node_search import Search
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened, Stage
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.rich import Strong, Text, opens


def weighted(focus: Focus) -> bool:
    return focus.trace.algorithm.weights is not None


def base_lines(focus: Focus) -> list[Line]:
    own, total = focus.row_weights[focus.row], focus.row_weights.sum()
    weight = AdaBoost.first_weight(weighted(focus)).filled(own / total, own=own, total=total)
    return [equation(BASE_SCORES["adaboost"].statement), weight, opened_metric.summary(focus)]


def weights_sentence(focus: Focus) -> Text:
    weight = opens(Strong(numeral(focus.gradients[1][focus.row])), row=focus.row)
    return focus.say(
        "gradients.adaboost" if focus.step.round else "gradients.adaboost_first",
        row=focus.trace.row_number(focus.row),
        h=weight,
    )


def weights_lines(focus: Focus) -> list[Line]:
    row, powers = focus.row, -focus.textbook.label(focus.y) * focus.before[:, 0]
    figures = {"power": powers[row], "Z": focus.row_weights @ exp(powers), "s": focus.row_weights[row]}
    weight = AdaBoost.row_weight(weighted(focus)).filled(focus.gradients[1][row], **figures)
    return [row_tables.row_heading(focus), weight, focus.say("gradients.normaliser")]


def weights_panels(focus: Focus) -> list[Panel]:
    """Each weight's bar has the colour of the row's label."""
    weights = focus.gradients[1]
    if focus.has_tree:
        upper = row_tables.node_rows_panel(focus)
    else:
        upper = gradients_stage.bars_panel(
            focus, focus.y == 1, [0, max(weights.max(), 3 / len(weights)) * 1.08]
        )
    return [upper, gradients_stage.loss_panel(focus, approximated=False)]


def cut_error_lines(focus: Focus, search: Search, index: int) -> list[Line]:
    sides = [list(focus.textbook.sums(G, H).values()) for G, H in search.sums(index)[:2]]
    figures = {
        name: split_stage.openable(focus, search, index, side, numeral(weight))
        for side, names in enumerate(("ab", "cd"))
        for name, weight in zip(names, sides[side], strict=True)
    }
    (left, right), total, sign = addends([min(side) for side in sides])
    error = AdaBoost.CUT_ERROR.filled(total, "#left + #right", left=left, right=right, **figures)
    return [error.ending_in(sign), focus.say("split.majority")]


def errors(focus: Focus) -> list[float]:
    """The weight that each leaf gets wrong."""
    return [min(focus.textbook.sums(leaf.G, leaf.H).values()) for leaf in focus.leaves]


def vote_sentence(focus: Focus) -> Text:
    e, alpha = (Strong(numeral(each)) for each in (sum(errors(focus)), focus.tree.coefficient))
    return focus.say("leaves.adaboost", e=e, alpha=alpha)


def vote_lines(focus: Focus) -> list[Line]:
    terms, e, sign = addends(errors(focus))
    figures = {f"t{i}": leaves_stage.rows_link(leaf, terms[i]) for i, leaf in enumerate(focus.leaves)}
    written = [" + ".join(f"#{name}" for name in figures)] if 1 < len(terms) <= 6 else []
    perfect = [focus.say("leaves.perfect")] if e == "0" else []
    alpha = AdaBoost.alpha(focus.settings.eta != 1).filled(
        focus.tree.coefficient, e="1e−12" if perfect else e, eta=focus.settings.eta
    )
    return [
        AdaBoost.TREE_ERROR.filled(e, *written, **figures).ending_in(sign if written else "="),
        alpha,
        *perfect,
        leaves_stage.why_a_leaf(focus),
    ]


def vote_panels(focus: Focus) -> list[Panel]:
    e = np.linspace(0.005, 0.5, 100)
    curve = marks.line(e, focus.settings.eta * np.log((1 - e) / e) / 2, TRAIN)
    here = marks.dots([sum(errors(focus))], [focus.tree.coefficient], MODEL, size=11)
    chart = figure([curve, here], axis(focus.merit_name, [0, 0.5]), axis("α", rangemode="tozero"))
    return [leaves_stage.table_panel(focus), ChartPanel(chart, focus.words("panel.alpha"))]


def update_lines(focus: Focus) -> list[Line]:
    row, weights = focus.row, focus.gradients[1]
    powers = -focus.textbook.label(focus.y) * (focus.after - focus.before)[:, 0]
    Z = weights @ np.exp(powers)
    weight = AdaBoost.NEXT_WEIGHT.filled(
        weights[row] * np.exp(powers[row]) / Z, w=weights[row], power=powers[row], Z=Z
    )
    return [
        row_tables.row_heading(focus),
        update_stage.new_margin(focus),
        weight,
        opened_metric.summary(focus),
    ]


def update_panels(focus: Focus) -> list[Panel]:
    words, shown = focus.words, shown_rows(len(focus.before), update_stage.MOST_ROWS)
    before, after = focus.gradients[1], focus.trace.algorithm.gradients(focus.after)[1][:, 0]
    x = list(range(len(shown)))
    bars = [
        marks.clickable(marks.bars(x, weights[shown], colour, words(name), hoverinfo="y"), "row", shown)
        for weights, name, colour in (
            (before, "table.before", faded(MUTED, 0.5)),
            (after, "table.after", MODEL),
        )
    ]
    bars[1] = marks.moving(bars[1], y=bars[0]["y"])
    chart = figure(bars, update_stage.rows_axis(focus, shown), axis("w"), showlegend=True)
    return [update_stage.table_panel(focus), ChartPanel(chart, words("panel.terms_adaboost"))]


VIEWS: dict[Stage | Opened, View] = {
    Stage.BASE: base_stage.VIEW._replace(lines=base_lines, panels=base_stage.classes_panels),
    Stage.GRADIENTS: View(weights_sentence, weights_lines, weights_panels, gradients_stage.main_panel),
    Stage.SPLIT: split_stage.VIEW._replace(lines=partial(split_stage.lines, worth=cut_error_lines)),
    Stage.LEAVES: View(vote_sentence, vote_lines, vote_panels),
    Stage.UPDATE: update_stage.VIEW._replace(lines=update_lines, panels=update_panels),
}
