"""How one column's contribution depends on its value, with a dot for each row."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xgb_core.inputs.encoding import Column
from xgb_core.support.arrays import Features, Floats
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, figure, label, span
from xgb_viz.results.attribution import ExplainedRows, sample_text, scale_name, value_text
from xgb_viz.results.beeswarm import colour_key, sample_notes, shaded_dots, shades
from xgb_viz.results.single_trees import strongest_columns
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

MOST_CATEGORIES = 20
MOST_COLOURS = 30  # features that are offered to colour the dots
WINDOW = 12  # rows with neighbouring values, among which another feature may explain the spread


class TableColumn(NamedTuple):
    """A column of the table, which is several features if it holds text."""

    source: Column
    features: list[int]

    @classmethod
    def named(cls, trace: Trace, name: str) -> "TableColumn":
        features = trace.problem.encoding.features
        own = [column for column, feature in enumerate(features) if feature.source.name == name]
        return cls(features[own[0]].source, own)

    def is_used(self, trace: Trace, rounds: int) -> bool:
        """Whether it can change a prediction after so many rounds."""
        trees = (tree for index in range(rounds) for tree in trace.model.trees_of_round(index))
        splits = (node.split for tree in trees for node in tree.nodes)
        return trace.params.linear or any(split and split.column in self.features for split in splits)

    def values(self, X: Features) -> Floats:
        """Numbers as they are, and categories by their codes, with −1 for one that training never saw."""
        block = X[:, self.features].astype(np.float64)
        return block @ np.arange(1, len(self.features) + 1) - 1 if self.source.kind == "text" else block[:, 0]

    def commonest(self, X: Features) -> list[int]:
        """The codes of the categories that a chart has room for."""
        counts = pd.Series(self.values(X)).value_counts()
        return sorted(int(code) for code in counts.index[counts.index >= 0][:MOST_CATEGORIES])

    def category_axis(self, codes: list[int], words: Words, *more: str) -> Json:
        boolean = self.source.kind == "boolean"
        names = [words(f"why.boolean.{code}") if boolean else self.source.values[code] for code in codes]
        ticks = {"tickvals": list(range(len(names) + len(more))), "automargin": True}
        ticks["ticktext"] = [label(name, 14) for name in (*names, *more)]
        return axis(self.source.name, [-0.5, len(names) + len(more) - 0.5], zeroline=False, **ticks)


def strongest_name(trace: Trace) -> str:
    return trace.problem.encoding.features[strongest_columns(trace)[0]].source.name


def colour_columns(explained: ExplainedRows, column: TableColumn) -> list[int]:
    """Other features in use, first the one that best tells apart rows of about the same value of `column`."""
    sizes = explained.mean_sizes
    used = [int(j) for j in np.argsort(-sizes, kind="stable") if sizes[j] and j not in column.features]
    shaded = pd.DataFrame({j: shades(explained, j) for j in used[:MOST_COLOURS]}).dropna(axis=1, how="all")
    if shaded.empty:
        return []
    windows = pd.Series(column.values(explained.X)).rank(method="min").fillna(-1) // WINDOW
    spread = pd.Series(explained.values[:, column.features].sum(axis=1))
    spread -= spread.groupby(windows).transform("mean")
    together = (shaded / shaded.std()).mul(spread, axis=0).groupby(windows).sum().abs().sum()
    return together.sort_values(ascending=False, kind="stable").index.tolist()


def places_across(explained: ExplainedRows, column: TableColumn, words: Words) -> tuple[Floats, Json]:
    """Where each row stands, and the axis. Rare categories share a place, and missing values have none."""
    values = column.values(explained.X)
    if column.source.kind == "number":
        return values, axis(column.source.name, span(values), zeroline=False)
    codes = column.commonest(explained.trace.problem.row_sets[explained.row_set].X)
    places = np.where(np.isnan(values), np.nan, pd.Index(codes, dtype=float).get_indexer(values))
    more = [words("why.other_categories")] * bool((places < 0).any())
    places[places < 0] = len(codes)
    return places + scatter(explained), column.category_axis(codes, words, *more)


def scatter(explained: ExplainedRows) -> Floats:
    """Sideways offsets that keep the rows of one category from hiding each other."""
    return (explained.rows * 0.618034 % 1 - 0.5) * 0.6


def dependence_chart(explained: ExplainedRows, column: TableColumn, colour: int | None, words: Words) -> Json:
    """`colour` is the feature that shades the dots. A click gives `{"row": [its position, a feature]}`."""
    trace, parts = explained.trace, explained.values[:, column.features]
    (x, across), y = places_across(explained, column, words), parts.sum(axis=1)
    # Of a text column's indicators, a dot stands for the one that is on.
    own = np.array(column.features)[np.nan_to_num(explained.X[:, column.features]).argmax(axis=1)]
    hover = [
        f"{words('results.row_number', row=number)}<br>"
        f"{label(value_text(trace, j, cells[j], words, 22))}: {numeral(value, signed=True)}"
        + ("" if colour is None else f"<br>{label(value_text(trace, colour, cells[colour], words, 22))}")
        for number, j, cells, value in zip(explained.numbers, own, explained.X, y, strict=True)
    ]
    shade, key = np.full(len(y), np.nan), Json()
    if colour is not None:
        ends = (
            ("low", "high")
            if trace.problem.encoding.features[colour].source.kind == "number"
            else ("no", "yes")
        )
        shade = shades(explained, colour)
        key = colour_key(trace.problem.features[colour], *(words(f"why.{end}") for end in ends))
    opens, missing = np.column_stack([explained.rows, own]), np.isnan(x)
    data = shaded_dots(x, y, shade, hover, opens, key)
    layout = {}
    if missing.any():  # they stand in a narrow strip beside the axis
        strip = shaded_dots(np.where(missing, scatter(explained), np.nan), y, shade, hover, opens, key)
        data += [dots | {"xaxis": "x2", "marker": dots["marker"] | {"showscale": False}} for dots in strip]
        ticks: Json = {
            "tickvals": [0],
            "ticktext": [words("why.missing")],
            "showgrid": False,
            "zeroline": False,
        }
        across["domain"], layout["xaxis2"] = [0, 0.85], axis("", [-0.5, 0.5], domain=[0.89, 1], **ticks)
    title = words("why.contribution_to", scale=scale_name(trace, explained.k, words))
    up = axis(title, span(y, explained.final[:, column.features].sum(axis=1), [0]))
    notes = sample_notes(sample_text(trace, explained.row_set, len(y), words))
    return figure(data, across, up, notes, **layout)
