"""The charts of Results, Follow a row and Compare as plotly figures.

Each takes `language="en"` or `"zh"`. `rounds` is how many rounds to use, and all of them if it is unset.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.results import classification, cross_validation, importance, objective_curves, overlaid_runs
from xgb_viz.results.attribution import ExplainedRows
from xgb_viz.results.beeswarm import beeswarm_chart
from xgb_viz.results.dependence import TableColumn, colour_columns, dependence_chart, strongest_name
from xgb_viz.results.difference import same_rows
from xgb_viz.results.feature_waterfall import ExplainedRow, features_chart
from xgb_viz.results.followed_row import FollowedRow, history_table
from xgb_viz.results.learning_curves import learning_chart
from xgb_viz.results.partial_dependence import WhatIf, partial_dependence_chart
from xgb_viz.results.residuals import residual_chart
from xgb_viz.results.row_history import history_chart
from xgb_viz.results.single_trees import strongest_columns
from xgb_viz.results.waterfall import waterfall_chart
from xgb_viz.text.words import Words

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Row: TypeAlias = int | Mapping[str, Any] | pd.Series


def plot_curves(
    trace: Trace | Mapping[str, Trace], metric: str | None = None, *, language: str = "en"
) -> Figure:
    """A metric on the training and held-out rows. Give a dict of named runs to draw them together."""
    named = {str(name): run for name, run in trace.items()} if isinstance(trace, Mapping) else {"": trace}
    first = checked(next(iter(named.values()), None))
    if not all(same_rows(first, checked(run)) for run in named.values()):
        raise InputError("runs_differ_in_rows")
    metric = chosen_metric(metric, overlaid_runs.common_metrics(named))
    if isinstance(trace, Mapping):
        return as_figure(overlaid_runs.curves_chart(named, metric, Words(language)))
    return as_figure(learning_chart(trace, metric, Words(language)))


def plot_objective(trace: Trace, *, language: str = "en") -> Figure:
    """The objective after each round, split into loss and penalty."""
    return as_figure(
        objective_curves.objective_chart(objective_curves.objective_table(checked(trace)), Words(language))
    )


def plot_cv(trace: Trace, metric: str | None = None, *, nfold: int = 5, language: str = "en") -> Figure:
    """Cross-validate the run's settings on its training rows, and draw mean ± standard deviation."""
    metric, words = chosen_metric(metric, overlaid_runs.common_metrics({"": checked(trace)})), Words(language)
    return as_figure(
        cross_validation.folds_chart(cross_validation.cross_validate(trace, nfold), metric, words)
    )


def plot_fit(
    trace: Trace,
    features: str | Sequence[str] | None = None,
    *,
    rounds: int | None = None,
    class_name: Any = None,
    language: str = "en",
) -> Figure:
    """A curve over one feature or a surface over two, with the other features at their medians."""
    count, known = rounds_of(trace, rounds), trace.problem.features
    names = [features] if isinstance(features, str) else [] if features is None else list(features)
    columns = tuple(dict.fromkeys(position("features", name, known) for name in names))
    if len(columns) > 2:
        raise InputError("too_many_features")
    k = output_of(trace, class_name)
    return as_figure(fit_chart(trace, count, Words(language), columns or strongest_columns(trace), k))


def plot_residuals(
    trace: Trace, *, rounds: int | None = None, held_out: bool = False, language: str = "en"
) -> Figure:
    """Residuals against predictions, with their histogram."""
    return as_figure(
        residual_chart(trace, rounds_of(trace, rounds), row_set_of(trace, held_out), Words(language))
    )


def plot_confusion(
    trace: Trace,
    *,
    threshold: float = 0.5,
    class_name: Any = None,
    rounds: int | None = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """True against predicted class. Of three or more classes, name one to set a threshold for it."""
    classified = classification_of(trace, threshold, class_name, rounds, held_out)
    return as_figure(classification.confusion_chart(classified, Words(language)))


def plot_roc(
    trace: Trace,
    *,
    threshold: float = 0.5,
    class_name: Any = None,
    rounds: int | None = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """The ROC curve with the threshold marked; of three or more classes, each against the others."""
    return as_figure(
        classification.roc_chart(
            classification_of(trace, threshold, class_name, rounds, held_out), Words(language)
        )
    )


def plot_importance(
    trace: Trace, *, rounds: int | None = None, class_name: Any = None, language: str = "en"
) -> Figure:
    """xgboost's five importances side by side, or the linear booster's weights for one class."""
    count, k, words = rounds_of(trace, rounds), output_of(trace, class_name), Words(language)
    if trace.params.linear:
        return as_figure(importance.coefficient_chart(importance.coefficient_table(trace, count), k, words))
    return as_figure(importance.importance_chart(importance.importance_table(trace, count), words))


def plot_gain_by_round(trace: Trace, *, shares: bool = True, language: str = "en") -> Figure:
    """A feature × round heatmap of gain, as shares of each round or as it is."""
    table = importance.gain_by_round_table(checked(trace))
    return as_figure(importance.gain_by_round_chart(table, Words(language), shares))


def plot_waterfall(
    trace: Trace,
    row: Row,
    *,
    rounds: int | None = None,
    class_name: Any = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """From the base score through every leaf to one row's prediction. `row` is a position, or its values."""
    followed, count = followed_row_of(trace, row, held_out), rounds_of(trace, rounds)
    return as_figure(waterfall_chart(followed, count, output_of(trace, class_name), Words(language)))


def plot_row(
    trace: Trace, row: Row, *, class_name: Any = None, held_out: bool = False, language: str = "en"
) -> Figure:
    """One row's prediction over the rounds, with its g and h where it has them."""
    followed, k = followed_row_of(trace, row, held_out), output_of(trace, class_name)
    return as_figure(history_chart(followed, history_table(followed, k), k, Words(language)))


def plot_contributions(
    trace: Trace,
    row: Row,
    *,
    rounds: int | None = None,
    class_name: Any = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """From the model's average through each feature's SHAP value to one row's margin."""
    followed, count = followed_row_of(trace, row, held_out), rounds_of(trace, rounds)
    explained = ExplainedRow(followed, count, output_of(trace, class_name))
    return as_figure(features_chart(explained, Words(language)))


def plot_beeswarm(
    trace: Trace,
    *,
    rounds: int | None = None,
    class_name: Any = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """The SHAP values of the ten strongest features, with a dot for each row, coloured by its value."""
    chosen = rounds_of(trace, rounds), row_set_of(trace, held_out), output_of(trace, class_name)
    return as_figure(beeswarm_chart(ExplainedRows.of(trace, *chosen), Words(language)))


def plot_dependence(
    trace: Trace,
    feature: str | None = None,
    *,
    colour: str | None = None,
    rounds: int | None = None,
    class_name: Any = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """A column's SHAP values against its values. Unless `colour` names a feature, one is chosen."""
    chosen = rounds_of(trace, rounds), row_set_of(trace, held_out), output_of(trace, class_name)
    column, explained = table_column_of(trace, feature), ExplainedRows.of(trace, *chosen)
    if colour is None:
        shading = next(iter(colour_columns(explained, column)), None)
    else:
        shading = position("colour", colour, trace.problem.features)
    return as_figure(dependence_chart(explained, column, shading, Words(language)))


def plot_partial_dependence(
    trace: Trace,
    feature: str | None = None,
    *,
    rounds: int | None = None,
    class_name: Any = None,
    held_out: bool = False,
    language: str = "en",
) -> Figure:
    """The mean prediction as one column is set to each of its values, with single rows' (ICE) curves."""
    chosen = rounds_of(trace, rounds), row_set_of(trace, held_out), output_of(trace, class_name)
    what_if = WhatIf.of(trace, *chosen, table_column_of(trace, feature))
    return as_figure(partial_dependence_chart(what_if, Words(language)))


def as_figure(chart: Json) -> Figure:
    from plotly.graph_objects import Figure  # slow to import, and the pages do without it

    return Figure(chart).update_layout(template="plotly_white", dragmode="zoom")


def checked(trace: Any) -> Trace:
    if not isinstance(trace, Trace):
        raise InputError("not_a_trace")
    return trace


def position(name: str, value: Any, choices: Sequence[Any]) -> int:
    if value not in choices:
        raise InputError("not_a_choice", name=name, value=value, choices=", ".join(map(str, choices)))
    return choices.index(value)


def chosen_metric(metric: str | None, metrics: list[str]) -> str:
    return metrics[0 if metric is None else position("metric", metric, metrics)]


def rounds_of(trace: Trace, rounds: Any) -> int:
    most = len(checked(trace).rounds)
    if rounds is not None and not (isinstance(rounds, Integral) and 0 <= int(rounds) <= most):
        raise InputError("rounds_out_of_range", rounds=rounds, most=most)
    return most if rounds is None else int(rounds)


def row_set_of(trace: Trace, held_out: bool) -> int:
    last = len(checked(trace).problem.row_sets) - 1
    if held_out and not last:
        raise InputError("view_needs_held_out")
    return last if held_out else 0


def output_of(trace: Trace, class_name: Any) -> int:
    """Of two classes only the positive one has a margin."""
    if class_name is None:
        return 0
    if trace.classes is None:
        raise InputError("view_needs_classes")
    return position("class_name", class_name, trace.classes[-trace.problem.outputs :])


def classification_of(
    trace: Trace, threshold: Any, class_name: Any, rounds: int | None, held_out: bool
) -> classification.Classification:
    count, row_set = rounds_of(trace, rounds), row_set_of(trace, held_out)
    if not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise InputError("threshold_out_of_range", value=threshold)
    positive = 1 if trace.problem.outputs == 1 else None
    if class_name is not None and trace.classes:
        positive = position("class_name", class_name, trace.classes)
    if positive is None and threshold != 0.5:
        raise InputError("threshold_needs_class")
    return classification.Classification(trace, count, row_set, positive, float(threshold))


def followed_row_of(trace: Trace, row: Row, held_out: bool) -> FollowedRow:
    if isinstance(row, Mapping | pd.Series):
        return FollowedRow.typed(checked(trace), {str(name): cell for name, cell in row.items()})
    return FollowedRow.of_row(trace, row_set_of(trace, held_out), row)


def table_column_of(trace: Trace, name: str | None) -> TableColumn:
    if name is not None:
        position("feature", name, [column.name for column in trace.problem.encoding.columns])
    return TableColumn.named(trace, strongest_name(trace) if name is None else name)
