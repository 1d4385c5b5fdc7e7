"""What the model would predict if one column were set to each of its values, and the rest kept as it is."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, shown_rows, span
from xgb_viz.charts.fit_chart import outcome_name
from xgb_viz.charts.palette import MODEL, MUTED, faded
from xgb_viz.results.attribution import MOST_ROWS
from xgb_viz.results.beeswarm import sample_notes
from xgb_viz.results.dependence import TableColumn
from xgb_viz.text.words import Words

MOST_STEPS = 60
MOST_CURVES = 30
MOST_CELLS = 10_000_000  # in all the changed rows together


class WhatIf(NamedTuple):
    trace: Trace
    row_set: int
    k: int
    column: TableColumn
    rows: Indices  # positions in the set
    grid: Floats  # the values that were tried, or the codes of the categories
    curves: Floats  # rows × grid: the predictions
    own: Floats  # each row's prediction as it is

    @classmethod
    def of(cls, trace: Trace, rounds: int, row_set: int, k: int, column: TableColumn) -> "WhatIf":
        trace.require_rows()
        X = trace.problem.row_sets[row_set].X
        grid = values_to_try(trace, rounds, row_set, column)
        rows = shown_rows(len(X), min(MOST_ROWS, max(MOST_CELLS // (len(grid) * X.shape[1]), 1)))
        changed = X[rows].repeat(len(grid), axis=0)
        cells = (
            grid[:, None] == np.arange(len(column.features))
            if column.source.kind == "text"
            else grid[:, None]
        )
        changed[:, column.features] = np.tile(cells, (len(rows), 1))
        predict = trace.problem.loss.prediction
        curves = predict(trace.model.margins(changed, rounds))[:, k].reshape(len(rows), len(grid))
        own = predict(trace.model.margins(X[rows], rounds))[:, k]
        return cls(trace, row_set, k, column, rows, grid, curves.astype(np.float64), own)

    @property
    def mean(self) -> Floats:
        """The partial dependence. Weighted rows count by their weight."""
        weights = self.trace.problem.row_sets[self.row_set].weights
        weights = None if weights is None or not weights[self.rows].any() else weights[self.rows]
        return np.average(self.curves, axis=0, weights=weights)

    def table(self) -> pd.DataFrame:
        source, numbers = self.column.source, self.trace.problem.row_sets[self.row_set].numbers[self.rows]
        values = [source.values[int(code)] for code in self.grid] if source.values else self.grid
        curves = {f"row {number}": curve for number, curve in zip(numbers, self.curves, strict=True)}
        return pd.DataFrame({"value": values, "mean": self.mean, **curves})


def values_to_try(trace: Trace, rounds: int, row_set: int, column: TableColumn) -> Floats:
    """A curve of trees can step only at their thresholds, so those are tried, or an even choice of them."""
    X = trace.problem.row_sets[row_set].X
    values = column.values(X)
    if column.source.kind != "number":
        values = np.array(column.commonest(X), dtype=float)
    if np.isnan(values).all():
        raise InputError("column_has_no_values", name=column.source.name)
    if column.source.kind != "number":
        return values
    low, high = np.nanmin(values), np.nanmax(values)
    if trace.params.linear:
        return np.linspace(low, high, MOST_STEPS).astype(X.dtype)
    trees = (tree for index in range(rounds) for tree in trace.model.trees_of_round(index))
    splits = (node.split for tree in trees for node in tree.nodes)
    cuts = {split.threshold for split in splits if split and split.column == column.features[0]}
    steps = np.unique([low, high, *(cut for cut in cuts if low < cut < high)]).astype(X.dtype)
    return steps[np.unique(np.linspace(0, len(steps) - 1, MOST_STEPS).round().astype(int))]


def partial_dependence_chart(what_if: WhatIf, words: Words) -> Json:
    """Single rows' curves, with their mean in bold. A click on a row's dot gives `{"row": its position}`."""
    trace, column, grid = what_if.trace, what_if.column, what_if.grid
    rows = trace.problem.row_sets[what_if.row_set]
    drawn = shown_rows(len(what_if.rows), MOST_CURVES)
    x, own = grid, column.values(rows.X[what_if.rows[drawn]])
    shape = "linear" if trace.params.linear else "hv"
    across = axis(column.source.name, span(grid), zeroline=False)
    if column.source.kind != "number":
        x, shape = np.arange(len(grid), dtype=float), "linear"
        own = pd.Series(x, grid).reindex(own).to_numpy()
        across = column.category_axis(grid.astype(int).tolist(), words)
    ends = np.column_stack([what_if.curves[drawn], np.full(len(drawn), np.nan)])
    thin = marks.line(
        np.tile(np.r_[x, np.nan], len(drawn)),
        ends.ravel(),
        faded(MUTED, 0.5),
        words("why.one_row"),
        1,
        shape=shape,
    )
    bold = marks.line(x, what_if.mean, MODEL, words("why.mean_curve"), 4, shape=shape, hoverinfo="x+y")
    if column.source.kind != "number":
        bold |= {"mode": "lines+markers", "marker": {"size": 11}}
    dots = marks.dots(own, what_if.own[drawn], MUTED, size=7, hoverinfo="text+y")
    dots["hovertext"] = [words("results.row_number", row=n) for n in rows.numbers[what_if.rows[drawn]]]
    name = outcome_name(trace, what_if.k, words)
    final = trace.problem.loss.prediction(
        trace.margins(len(trace.rounds), what_if.row_set)[what_if.rows[drawn]]
    )
    extent = span([0, 1]) if trace.classes else span(ends, what_if.mean, final[:, what_if.k])
    up = axis(name if trace.classes else words("why.predicted", name=name), extent, zeroline=False)
    counts = {"curves": len(drawn), "shown": len(what_if.rows), "count": len(rows.X)}
    key = "why.curves_and_mean_sampled" if len(what_if.rows) < len(rows.X) else "why.curves_sampled"
    notes = sample_notes(words(key, **counts) if len(drawn) < len(rows.X) else "")
    data = [thin, bold, marks.clickable(dots, "row", what_if.rows[drawn])]
    legend = {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"}
    return figure(data, across, up, notes, legend=legend, margin={"l": 52, "r": 10, "t": 50, "b": 38})
