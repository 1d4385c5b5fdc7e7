"""How far the predictions of a number are from the labels."""

import numpy as np
import pandas as pd

from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, shown_rows, span
from xgb_viz.charts.palette import NEGATIVE, POSITIVE, signed_colour
from xgb_viz.results.predicted_rows import predictions, residuals
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered

BINS = 31


def residual_table(trace: Trace, rounds: int, row_set: int) -> pd.DataFrame:
    if trace.classes is not None:
        raise InputError("view_needs_numbers")
    y, prediction = trace.problem.row_sets[row_set].y[:, 0], predictions(trace, rounds, row_set)[:, 0]
    rows = trace.problem.row_sets[row_set].numbers
    return pd.DataFrame(
        {"row": rows, "label": y, "prediction": prediction, "residual": residuals(trace, rounds, row_set)}
    )


def regression_scores(trace: Trace, rounds: int, row_set: int) -> dict[str, float]:
    misses = residual_table(trace, rounds, row_set)["residual"].abs()
    weights = trace.problem.row_sets[row_set].weights
    mse = float(np.average(misses**2, weights=weights))
    return {"mse": mse, "rmse": mse**0.5, "mae": float(np.average(misses, weights=weights))}


@remembered(16)
def extents(trace: Trace, row_set: int) -> tuple[list[float], list[float]]:
    """The ranges of prediction and residual over the whole run, so that the axes stay still."""
    y, counts = trace.problem.row_sets[row_set].y, range(len(trace.rounds) + 1)
    staged = [trace.problem.loss.prediction(trace.margins(count, row_set)) for count in counts]
    worst = max(float(np.abs(y - predicted).max()) for predicted in staged)
    return span([(predicted.min(), predicted.max()) for predicted in staged]), span([-worst, worst])


def residual_chart(trace: Trace, rounds: int, row_set: int, words: Words) -> Json:
    """Each row's residual against its prediction, and beside it a histogram of all the residuals."""
    table, (across, up) = residual_table(trace, rounds, row_set), extents(trace, row_set)
    shown = table.iloc[shown_rows(len(table))]
    counts, edges = np.histogram(table["residual"], BINS, (up[0], up[1]))
    middles = (edges[:-1] + edges[1:]) / 2
    style = {"colorscale": [[0, NEGATIVE], [1, POSITIVE]], "cmin": 0, "cmax": 1, "opacity": 0.7}
    above, size = (shown["residual"] > 0).astype(int).tolist(), 9 if len(shown) < 60 else 6
    hover = words("results.row_number", row="%{text}") + "<br>%{y}<extra></extra>"
    points = marks.dots(shown["prediction"], shown["residual"], above, size=size, marker=style)
    points = marks.clickable(points, "row", shown.index) | {
        "text": shown["row"].tolist(),
        "hovertemplate": hover,
    }
    colours = [signed_colour(place - BINS // 2) for place in range(BINS)]
    histogram = marks.bars(counts.tolist(), middles, colours, orientation="h", xaxis="x2", hoverinfo="x")
    title = words("results.prediction")
    if len(shown) < len(table):
        title = words("results.prediction_of_sample", shown=len(shown), rows=len(table))
    x, y = axis(title, across, domain=[0, 0.78], zeroline=False), axis(words("results.residual"), up)
    return figure([points, histogram], x, y, xaxis2=axis(words("results.rows"), domain=[0.81, 1]), bargap=0.1)
