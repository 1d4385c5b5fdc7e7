"""A point on the loss curve, opened to its formula and its rows."""

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Floats
from xgb_core.trace.metrics import row_terms
from xgb_viz.charts.figure import Json
from xgb_viz.scenes.parts import Line, equation, link
from xgb_viz.scenes.rows import given_columns, prediction_column, rows_panel
from xgb_viz.scenes.spot import Spot
from xgb_viz.steps import Opened
from xgb_viz.text.numerals import apart, numeral

TERMS = {
    "rmse": r"(\hat{y}_i - y_i)^2",
    "mae": r"|\hat{y}_i - y_i|",
    "quantile": r"max(τ (y_i - \hat{y}_i), (1 - τ)(\hat{y}_i - y_i))",
    "logloss": "-y_i ln p_i - (1 - y_i) ln(1 - p_i)",
    "exploss": "e^{-y_i F_i}",
    "error": r"[\hat{y}_i ≠ y_i]",
    "mlogloss": "-ln p_{i, y_i}",
    "merror": r"[\hat{y}_i ≠ y_i]",
}


def name_of(spot: Spot) -> str:
    return spot.settings.eval_metric[-1]


def figures(spot: Spot, part: int = 0) -> tuple[str, str]:
    """The metric before and after this step's round."""
    curve = spot.trace.curve(name_of(spot), part)
    return apart(curve[max(spot.rounds - 1, 0)], curve[spot.rounds])


def summary(spot: Spot) -> Markup:
    parts = [
        spot.words.html(
            "metric.held_out" if part else "metric.train",
            metric=name_of(spot),
            value=figures(spot, part)[1] if part else link(figures(spot)[1], opened=Opened.LOSS),
        )
        for part in range(min(len(spot.trace.problem.parts), 2))
    ]
    return Markup(" · ").join(parts)


def weighted_terms(spot: Spot) -> Floats:
    problem = spot.trace.problem
    terms = row_terms(name_of(spot), problem, problem.train.y, spot.trace.margins(spot.rounds)).ravel()
    return terms * (1.0 if problem.train.weights is None else problem.train.weights)


def lines(spot: Spot) -> list[Line]:
    metric, train = name_of(spot), spot.trace.problem.train
    heading, value = spot.words.html("metric.heading", rounds=spot.rounds), figures(spot)[1]
    if metric == "auc":
        return [heading, spot.words.html("metric.auc", value=value)]
    weighted = train.weights is not None
    mean = (r"\frac{Σ l_i}{Σ s_i}" if weighted else r"\frac{Σ l_i}{n}", r"\frac{#total}{#n}")
    rule, worked = (rf"\sqrt{{{part}}}" if metric == "rmse" else part for part in mean)
    count = len(train.y) if train.weights is None else train.weights.sum()
    return [
        heading,
        equation(f"l_i = s_i · ({TERMS[metric]})" if weighted else f"l_i = {TERMS[metric]}"),
        equation(
            rf"\text{{{metric}}} = {rule}",
            worked,
            "#value",
            total=numeral(weighted_terms(spot).sum(), 5),
            n=count,
            value=value,
        ),
    ]


def panels(spot: Spot) -> list[Json]:
    columns = given_columns(spot) | prediction_column(spot, spot.trace.margins(spot.rounds))
    terms = None if name_of(spot) == "auc" else {"l": weighted_terms(spot)}
    return [rows_panel(spot, spot.words("panel.row_losses"), np.arange(len(spot.before)), columns, terms)]
