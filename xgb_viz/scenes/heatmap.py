"""The feature × threshold heatmap of a node's gains."""

import numpy as np

from xgb_core.support.arrays import Floats, Indices
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, compact, figure, label
from xgb_viz.charts.palette import GAIN, HELD_OUT, INK, MODEL, MUTED, faded
from xgb_viz.charts.panels import EM, ChartPanel, Panel, Scrolling
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.node_search import Search
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import column_values
from xgb_viz.text.rich import ColourScale
from xgb_viz.trace_cache import kept_with_trace
from xgb_viz.trees.node_text import width_of

ROOMY, FINE = 10, 24  # cells across; roomy ones have their gain written in
LONGEST_NAME = 22
# From −1 to 1: a cell whose candidates were all refused is −1, and any other its share of the best gain.
SCALE = [[0, faded(MUTED, 0.35)], [0.5, faded(GAIN, 0.1)], [1, faded(GAIN, 0.9)]]


def heatmap_panel(focus: Focus, search: Search, index: int) -> Panel:
    count = len(focus.trace.problem.features)
    across = ROOMY if len(search.gain) <= 12 * count and count <= 6 else FINE
    cells = cells_of(focus, search, across)
    best = search.best_in(cells, count * across).reshape(-1, across)
    top = search.gain[search.allowed].max(initial=0)
    marked = [at for at in {index, search.winner} if at is not None]
    outlines = [outline(*divmod(int(cells[at]), across), at == search.winner) for at in marked]
    longest = max(width_of(name[:LONGEST_NAME]) for name in focus.trace.problem.features)
    margin = {"l": round(59 + 12.5 * longest), "r": 14, "t": 4, "b": 22}
    chart = figure(
        [grid(focus, search, best, top or 1)], *axes(focus, search, across), shapes=outlines, margin=margin
    )
    ends = (numeral(focus.merit(search, gain)) for gain in (0.0, top))
    return ChartPanel(
        chart,
        focus.words("panel.heatmap"),
        height=EM * (5.6 + 2.4 * count),
        top=2,
        legend=ColourScale(focus.merit_name, *ends) if top else "",
        scrolling=Scrolling(count, int(cells[index]) // across),
    )


def cells_of(focus: Focus, search: Search, across: int) -> Indices:
    """Each candidate's cell. Features are ranked downwards, each stretched across from lowest to highest."""
    low, high = feature_ends(focus.trace)
    position = (search.threshold - low[search.column]) / np.where(high > low, high - low, 1)[search.column]
    rank = np.argsort([column for column, _ in search.ranking])
    return rank[search.column] * across + np.clip(position * across, 0, across - 1).astype(np.intp)


@kept_with_trace
def feature_ends(trace: Trace) -> tuple[Floats, Floats]:
    X = trace.problem.train.X
    return np.fmin.reduce(X).astype(float), np.fmax.reduce(X).astype(float)


def grid(focus: Focus, search: Search, best: Indices, top: float) -> Json:
    """`best` is the candidate of each cell, or −1."""
    filled, allowed = best >= 0, search.allowed[best]
    gains = np.ravel(focus.merit(search, search.gain[best[filled]]))
    texts = np.full(best.shape, "", dtype=object)
    texts[filled] = ["× " * (not ok) + numeral(gain) for gain, ok in zip(gains, allowed[filled], strict=True)]
    shades = np.where(allowed, (search.gain[best] / top).clip(0, 1).round(2), -1)
    cells: Json = {
        "type": "heatmap",
        "z": compact(np.where(filled, shades, np.nan)),
        "text": texts.tolist(),
        "customdata": best.clip(0).tolist(),
        "meta": {"opens": "candidate"},
        "colorscale": SCALE,
        "hovertemplate": "%{text}<extra></extra>",
    }
    cells |= {"xgap": 1, "ygap": 1, "zmin": -1, "zmax": 1, "showscale": False, "hoverongaps": False}
    if best.shape[1] == ROOMY:
        cells |= {"texttemplate": "%{text}", "textfont": {"size": 11, "color": INK}}
    return cells


def axes(focus: Focus, search: Search, across: int) -> tuple[Json, Json]:
    words, names = focus.words, [feature_label(focus, search, *entry) for entry in search.ranking]
    low, high = words("axis.lowest"), words("axis.highest")
    if len(names) == 1:
        low, high = map(numeral, column_values(focus.trace, 0)[0][[0, -1]])
    bare: Json = {"showgrid": False, "zeroline": False, "ticks": ""}
    x = axis("", [-0.5, across - 0.5], tickvals=[0, across / 2 - 0.5, across - 1], **bare)
    y = axis("", [len(names) - 0.5, -0.5], tickvals=list(range(len(names))), ticktext=names, **bare)
    return x | {"ticktext": [low, words("axis.threshold"), high]}, y


def feature_label(focus: Focus, search: Search, column: int, best: int) -> str:
    name = label(shortened_in_middle(focus.trace.problem.features[column]))
    if best < 0 or not search.allowed[best]:
        return f'<span style="color:{MUTED}">{name} ×</span>'
    text = f"{name} ({numeral(focus.merit(search, search.gain[best]))})"
    return f"<b>{text}</b>" if best == search.winner else text


def shortened_in_middle(name: str) -> str:
    """Names often differ only at the end, as the values of one column do."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def outline(y: int, x: int, winner: bool) -> Json:
    line = {"color": MODEL, "width": 3} if winner else {"color": HELD_OUT, "width": 3, "dash": "dot"}
    corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.46, "y1": y + 0.46}
    return {"type": "rect", "name": "winner" if winner else "chosen", "line": line, **corners}
