"""The metrics, each as one row's term l and the way that the terms are put together."""

from typing import NamedTuple

from xgb_viz.formulas.formula import Formula
from xgb_viz.formulas.loss_formulas import LOSSES


class MetricFormulas(NamedTuple):
    term: str  # empty if the metric is no mean over rows; `metric.<name>` in the catalogue then explains it
    of_mean: str = "{}"  # what is done to the mean of the terms
    in_label_units: bool = False

    def row(self, weighted: bool) -> Formula:
        return Formula("l_i", f"s_i · ({self.term})" if weighted else self.term)

    def total(self, name: str, weighted: bool) -> Formula:
        mean = (r"\frac{Σ l_i}{Σ s_i}" if weighted else r"\frac{Σ l_i}{n}", r"\frac{#total}{#n}")
        return Formula(rf"\text{{{name}}}", *map(self.of_mean.format, mean))


METRICS = {
    "rmse": MetricFormulas(r"(\hat{y}_i - y_i)^2", r"\sqrt{{{}}}", in_label_units=True),
    "mae": MetricFormulas(r"|\hat{y}_i - y_i|", in_label_units=True),
    "quantile": MetricFormulas(r"max(τ (y_i - \hat{y}_i), (1 - τ)(\hat{y}_i - y_i))", in_label_units=True),
    "logloss": MetricFormulas("-y_i ln p_i - (1 - y_i) ln(1 - p_i)"),
    "exploss": MetricFormulas("e^{-y_i F_i}"),
    "error": MetricFormulas(r"[\hat{y}_i ≠ y_i]"),
    "auc": MetricFormulas(""),
    "mlogloss": MetricFormulas("-ln p_{i, y_i}"),
    "merror": MetricFormulas(r"[\hat{y}_i ≠ y_i]"),
} | {loss.metric[0]: MetricFormulas(loss.metric[1]) for loss in LOSSES.values() if loss.metric}
