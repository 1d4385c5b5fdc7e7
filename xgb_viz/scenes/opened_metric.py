"""A point on the loss curve, opened to its formula and its rows."""

from xgb_core.support.arrays import Floats
from xgb_core.trace.metrics import row_terms
from xgb_viz.charts.panels import Panel
from xgb_viz.formulas.formula import equation
from xgb_viz.formulas.metric_formulas import METRICS
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.row_tables import given_columns, prediction_column, rows_panel
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened
from xgb_viz.text.numerals import distinct_numerals, numeral
from xgb_viz.text.rich import Text, joined, opens


def figures(focus: Focus, part: int = 0) -> tuple[str, str]:
    """The metric before and after this step's round."""
    curve = focus.textbook.curve(focus.metric, part)
    return distinct_numerals(curve[max(focus.rounds - 1, 0)], curve[focus.rounds])


def summary(focus: Focus) -> Text:
    train = focus.say("metric.train", metric=focus.metric, value=opens(figures(focus)[1], opened=Opened.LOSS))
    if len(focus.trace.problem.row_sets) < 2:
        return train
    return joined(
        train, focus.say("metric.held_out", metric=focus.metric, value=figures(focus, 1)[1]), by=" · "
    )


def weighted_terms(focus: Focus) -> Floats:
    problem = focus.trace.problem
    terms = row_terms(focus.metric, problem, problem.train.y, focus.after).ravel()
    if not focus.textbook.curve(focus.metric)[focus.rounds]:
        return terms * 0
    return terms * (1.0 if problem.train.weights is None else problem.train.weights)


def heading(focus: Focus) -> Text:
    return focus.say("metric.heading", rounds=focus.rounds)


def lines(focus: Focus) -> list[Line]:
    formulas, weights, value = METRICS[focus.metric], focus.trace.problem.train.weights, figures(focus)[1]
    if not formulas.term:
        return [heading(focus), focus.say(f"metric.{focus.metric}", value=value)]
    weighted, total = weights is not None, numeral(weighted_terms(focus).sum(), 5)
    count = len(focus.before) if weights is None else weights.sum()
    mean = formulas.total(focus.metric, weighted).filled(value, total=total, n=count)
    return [heading(focus), equation(formulas.row(weighted).statement), mean]


def panels(focus: Focus) -> list[Panel]:
    terms = {"l": weighted_terms(focus)} if METRICS[focus.metric].term else {}
    return [
        rows_panel(
            focus, "panel.row_losses", given_columns(focus) | prediction_column(focus, focus.after), terms
        )
    ]


VIEW = View(heading, lines, panels)
