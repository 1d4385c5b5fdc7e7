"""Many rows' contributions at once: a lane for each feature, and in it a dot for each row."""

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.errors import InputError
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, label, lanes_axis, span
from xgb_viz.charts.palette import MUTED, NEGATIVE, POSITIVE, VALUE_SCALE
from xgb_viz.results.attribution import ExplainedRows, sample_text, scale_name, value_text
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

MOST_LANES = 10
TAG = "#565e6b"  # behind a category's name, which lies over grey dots
BINS = 90  # across the chart; the dots in one are piled up
SPOTS_ACROSS, SPOTS_IN_A_LANE = 250, 9  # each is about 4 pixels, and so smaller than a dot
MOST_DOTS = 1000  # past this, those that lie under another are left out, since each is slow to draw


def lane_columns(explained: ExplainedRows) -> list[int]:
    """The features that move the rows most, in that order."""
    sizes = explained.mean_sizes
    if not sizes.any():
        raise InputError("view_needs_splits")
    return [int(column) for column in np.argsort(-sizes, kind="stable")[:MOST_LANES] if sizes[column]]


def piled(values: Floats, extent: list[float], room: float = 0.4) -> Floats:
    """Offsets that spread dots of about the same value to either side of their lane's middle."""
    bins = pd.Series(((values - extent[0]) / (extent[1] - extent[0]) * BINS).astype(int))
    offsets = (bins.groupby(bins).cumcount() - (bins.groupby(bins).transform("size") - 1) / 2).to_numpy()
    return offsets * min(room / 4, room / max(offsets.max(), 1))


def dots_in_sight(x: Floats, y: Floats, extent: list[float]) -> Indices:
    if len(x) <= MOST_DOTS:
        return np.arange(len(x))
    spots = pd.DataFrame({"x": x / (extent[1] - extent[0]) * SPOTS_ACROSS, "y": y * SPOTS_IN_A_LANE}).round()
    return np.flatnonzero(~spots.duplicated(keep="last"))


def shades(explained: ExplainedRows, column: int) -> Floats:
    """From 0 for a feature's lowest value to 1 for its highest, by rank, so that no outlier takes the scale.

    Missing values and categories have no order, and so no shade.
    """
    if explained.trace.problem.encoding.features[column].source.kind == "category":
        return np.full(len(explained.X), np.nan)
    ranks = pd.Series(explained.X[:, column]).rank(method="dense") - 1
    return (ranks / ranks.max() if ranks.max() > 0 else ranks + 0.5).to_numpy()


def shaded_dots(
    x: Floats, y: Floats, shade: Floats, hover: list[str], opens: Floats, key: Json
) -> list[Json]:
    """Rows in the colour of a feature's value, or in grey. A click gives `{"row": its line of opens}`."""
    size, groups = 10 if len(np.unique(opens[:, 0])) <= 30 else 6, []
    rings = {} if np.isnan(shade).all() else {"symbol": "circle-open", "line": {"width": 1.2}}
    for grey in (False, True):
        if len(rows := np.flatnonzero(np.isnan(shade) == grey)):
            scale = {"colorscale": VALUE_SCALE, "cmin": 0, "cmax": 1, "showscale": True, "colorbar": key}
            style = {"opacity": 0.85} | (rings if grey else {"color": compact(shade[rows], 2), **scale})
            dots = marks.dots(x[rows], y[rows], MUTED, size=size, marker=style, hoverinfo="text")
            dots["hovertext"] = [hover[row] for row in rows]
            groups.append(marks.clickable(dots, "row", opens[rows].tolist()))
    return groups


def colour_key(title: str, low: str, high: str) -> Json:
    ticks = {"tickvals": [0.03, 0.97], "ticktext": [label(low), label(high)]}
    heading = {"text": label(title, 32), "side": "right", "font": {"size": 12}}
    return {"title": heading, "thickness": 8, "outlinewidth": 0, "xpad": 4, **ticks}


def sample_notes(text: str) -> list[Json]:
    return [marks.corner_note(text, size=11)] if text else []


def category_notes(explained: ExplainedRows, column: int, lane: int, extent: list[float]) -> list[Json]:
    """Categories have no shade, so the two that push furthest each way are named beside their dots."""
    source = explained.trace.problem.encoding.features[column].source
    if source.kind != "category":
        return []
    codes = pd.Series(explained.X[:, column]).where(lambda code: code.between(0, len(source.values) - 1))
    means = pd.Series(explained.values[:, column]).groupby(codes).mean().sort_values()
    if len(means) < 2:
        return []
    notes = []
    for code, outwards in ((means.index[0], "left"), (means.index[-1], "right")):
        place = (means[code] - extent[0]) / (extent[1] - extent[0])
        side = "right" if place < 0.2 else "left" if place > 0.8 else outwards  # so that it stays in view
        tag: Json = {"bgcolor": TAG, "yanchor": "bottom", **marks.beside(side, 4)}
        notes.append(marks.note(means[code], lane, label(source.values[int(code)], 14), "white", 12, **tag))
    return notes


def beeswarm_chart(explained: ExplainedRows, words: Words) -> Json:
    """A click gives `{"row": [its position, the feature's column]}`."""
    trace, columns, count = explained.trace, lane_columns(explained), len(explained.rows)
    extent = span(explained.values[:, :-1], explained.final[:, :-1], [0])
    x = explained.values[:, columns].T
    y = np.concatenate([lane + piled(values, extent) for lane, values in enumerate(x)])
    shade = np.concatenate([shades(explained, column) for column in columns])
    rows = [words("results.row_number", row=number) for number in explained.numbers]
    seen = dots_in_sight(x.ravel(), y, extent)
    of_row, of_column = seen % count, np.array(columns)[seen // count]
    hover = [
        f"{rows[i]}<br>{label(value_text(trace, j, explained.X[i, j], words, 22))}: "
        + numeral(explained.values[i, j], signed=True)
        for i, j in zip(of_row.tolist(), of_column.tolist(), strict=True)
    ]
    opens = np.column_stack([explained.rows[of_row], of_column])
    key = colour_key(words("why.feature_value"), words("why.low"), words("why.high"))
    names = [label(trace.problem.features[column], 22) for column in columns]
    lanes = lanes_axis(names) | {
        "range": [len(names) - 0.35 + len(names) / 25, -0.5]
    }  # with room for the notes
    across = axis(words("why.contribution_to", scale=scale_name(trace, explained.k, words)), extent)
    notes = sample_notes(sample_text(trace, explained.row_set, count, words))
    for lane, column in enumerate(columns):
        notes += category_notes(explained, column, lane, extent)
    for side, colour in (("left", NEGATIVE), ("right", POSITIVE)):
        corner: Json = {"xref": "paper", "yref": "paper", "xanchor": side, "yanchor": "bottom"}
        notes.append(
            marks.note(side == "right", 0, f"<b>{words(f'why.to_the_{side}')}</b>", colour, **corner)
        )
    dots = shaded_dots(x.ravel()[seen], y[seen], shade[seen], hover, opens, key)
    return figure(dots, across, lanes, notes)


def beeswarm_sentence(explained: ExplainedRows, words: Words) -> str:
    """What the first lane says, with a direction only if its values clearly have one."""
    first = lane_columns(explained)[0]
    feature = explained.trace.problem.encoding.features[first]
    known = pd.DataFrame({"shade": shades(explained, first), "value": explained.values[:, first]})
    trend = known.corr(method="spearman").iloc[0, 1]
    way = "up" if trend > 0.7 else "down" if trend < -0.7 else "mixed"
    kind = "number" if feature.source.kind == "number" else "indicator"
    name, scale = shortened(feature.name), scale_name(explained.trace, explained.k, words)
    sentence = words("why.moves_most", name=name, scale=scale, size=numeral(explained.mean_sizes[first], 3))
    return sentence if way == "mixed" else sentence + words(f"why.trend.{kind}_{way}")
