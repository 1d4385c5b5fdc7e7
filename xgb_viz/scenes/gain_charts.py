"""The pictures of a search: the feature × threshold heatmap, and one feature's gain curve."""

import json

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Floats, Indices, Sums
from xgb_viz.dot import INK, width_of
from xgb_viz.figures import Json, axis, figure, label, plain, span
from xgb_viz.numerals import numeral
from xgb_viz.palette import GAIN, GAIN_SCALE, HELD_OUT, MODEL, MUTED, faded
from xgb_viz.phrases import column_values, shown_gain
from xgb_viz.scenes import rows
from xgb_viz.scenes.parts import chart_panel, dots, message_panel, opening, stroke
from xgb_viz.scenes.search import Search
from xgb_viz.scenes.spot import Spot

MOST_ON_CURVE = 160
REFUSED = faded(MUTED, 0.35)


def shown_figures(spot: Spot, search: Search, gains: Sums) -> Sums:
    """Gains as they are displayed. AdaBoost's textbooks quote the error that is left instead."""
    if spot.dialect == "adaboost":
        return np.round((search.node.H - abs(search.node.G)) / 2 - gains, 12)
    return shown_gain(gains, spot.trace.params, spot.display.convention)


def measure_name(spot: Spot) -> str:
    return spot.words("axis.error" if spot.dialect == "adaboost" else "formula.gain")


def panels(spot: Spot) -> list[Json]:
    words = spot.words
    if not spot.trace.replayed:
        return [message_panel(words("panel.heatmap"), words("scene.not_replayed"))]
    search, index = spot.search(spot.node), spot.candidate
    if index is None:
        return [
            message_panel(words("panel.heatmap"), words("scene.no_candidates")),
            rows.node_rows_panel(spot),
        ]
    return [heatmap_panel(spot, search, index), curve_panel(spot, search, index)]


def extent_of(spot: Spot, column: int) -> list[float]:
    return span(column_values(spot.trace, column)[0], pad=0.02)


def cells_of(spot: Spot, search: Search, across: int) -> Indices:
    """Each candidate's cell. Features are ranked downwards, each stretched across from lowest to highest."""
    X = spot.trace.problem.train.X
    low, high = np.fmin.reduce(X).astype(float), np.fmax.reduce(X).astype(float)
    position = (search.threshold - low[search.column]) / np.where(high > low, high - low, 1)[search.column]
    rank = np.argsort([column for column, _ in search.ranking])
    return rank[search.column] * across + np.clip(position * across, 0, across - 1).astype(np.intp)


def heatmap_panel(spot: Spot, search: Search, index: int) -> Json:
    words, features = spot.words, spot.trace.problem.features
    few = len(search.gain) <= 12 * len(features) and len(features) <= 6
    across = 10 if few else 24
    cells = cells_of(spot, search, across)
    best = search.best_in(cells, len(features) * across).reshape(-1, across)
    allowed, top = (best >= 0) & search.allowed[best], max(search.gain[search.allowed].max(initial=0), 1e-12)
    shown = shown_figures(spot, search, search.gain[best])
    grid = {
        "type": "heatmap",
        "xgap": 1,
        "ygap": 1,
        "showscale": False,
        "hoverongaps": False,
        "zmin": 0,
        "zmax": 1,
    }
    grid |= {"meta": {"opens": "candidate"}}
    layers = []
    for among, scale in ((allowed, GAIN_SCALE), ((best >= 0) & ~allowed, [[0, REFUSED], [1, REFUSED]])):
        if among.any():
            prefix = "" if scale is GAIN_SCALE else "× "
            texts = [
                [prefix + numeral(v) if ok else "" for v, ok in zip(*pair, strict=True)]
                for pair in zip(shown, among, strict=True)
            ]
            layer = {
                "z": plain(np.where(among, (search.gain[best] / top).clip(0, 1).round(2), np.nan)),
                "text": texts,
            }
            layer |= {
                "customdata": np.where(among, best, 0).tolist(),
                "colorscale": scale,
                "hovertemplate": "%{text}<extra></extra>",
            }
            layers.append(
                grid
                | layer
                | ({"texttemplate": "%{text}", "textfont": {"size": 11, "color": INK}} if few else {})
            )

    names = [feature_label(spot, search, column, at) for column, at in search.ranking]
    outlines = [
        outline(divmod(int(cells[at]), across), at == search.winner)
        for at in {index, search.winner}
        if at is not None
    ]
    ends = [words("axis.lowest"), words("axis.highest")]
    if len(features) == 1:
        ends = [numeral(value) for value in column_values(spot.trace, 0)[0][[0, -1]]]
    x = axis(
        "", [-0.5, across - 0.5], tickvals=[0, across / 2 - 0.5, across - 1], showgrid=False, zeroline=False
    )
    x["ticktext"] = [ends[0], words("axis.threshold"), ends[1]]
    y = axis(
        "",
        [len(features) - 0.5, -0.5],
        tickvals=list(range(len(names))),
        ticktext=names,
        showgrid=False,
        zeroline=False,
    )
    x["ticks"] = y["ticks"] = ""
    room = 8 + 12.5 * max(width_of(features[column][:22]) + 3.6 for column, _ in search.ranking)
    chart = figure(layers, x, y, shapes=outlines, margin={"l": round(room), "r": 14, "t": 4, "b": 22})
    panel = chart_panel(
        words("panel.heatmap"),
        chart,
        top=2,
        lines=len(features),
        tall=4 + 2.6 * len(features),
        line=int(cells[index]) // across,
    )
    low, high = (numeral(shown_figures(spot, search, gain)) for gain in (0.0, top))
    panel["title"] += Markup(' <span class="bl-scale">{} {}<i></i>{}</span>').format(
        measure_name(spot), low, high
    )
    return panel


def feature_label(spot: Spot, search: Search, column: int, best: int) -> str:
    name = label(spot.trace.problem.features[column], 22)
    if best < 0 or not search.allowed[best]:
        return f'<span style="color:{MUTED}">{name} ×</span>'
    text = f"{name}  {numeral(shown_figures(spot, search, search.gain[best]))}"
    return f"<b>{text}</b>" if best == search.winner else text


def outline(cell: tuple[int, int], winner: bool) -> Json:
    y, x = cell
    line = {"color": MODEL, "width": 3} if winner else {"color": HELD_OUT, "width": 3, "dash": "dot"}
    name = "winner" if winner else "chosen"
    return {
        "type": "rect",
        "name": name,
        "x0": x - 0.5,
        "x1": x + 0.5,
        "y0": y - 0.46,
        "y1": y + 0.46,
        "line": line,
    }


def thinned(search: Search, among: Indices) -> Indices:
    """In order of threshold. Of a long run, only the best of each stretch."""
    among = among[np.argsort(search.threshold[among], kind="stable")]
    if len(among) <= MOST_ON_CURVE:
        return among
    return np.array([part[search.gain[part].argmax()] for part in np.array_split(among, MOST_ON_CURVE)])


def curve_panel(spot: Spot, search: Search, index: int) -> Json:
    words, column = spot.words, int(search.column[index])
    own, blanks, edges = search.column == column, search.blanks(column), spot.tree.record.edges

    def points(of: Search, among: Indices) -> tuple[list[float], list[float]]:
        return plain(of.threshold[among], 6), plain(shown_figures(spot, of, of.gain[among]))

    data = []
    if edges is not None:
        exact = search.exact
        same_way = (exact.missing_left == search.missing_left[index]) | (not blanks)
        finer = thinned(exact, np.flatnonzero((exact.column == column) & exact.allowed & same_way))
        data += [
            bins_trace(spot, column, edges[column]),
            stroke(*points(exact, finer), MUTED, name=words("legend.exact")),
        ]
    ways = (
        [(own & search.missing_left, "left"), (own & ~search.missing_left, "right")]
        if blanks
        else [(own, "")]
    )
    for among, way in ways:
        kept = thinned(search, np.flatnonzero(among & search.allowed))
        colour, symbol = (HELD_OUT, "diamond") if way == "right" else (GAIN, "circle")
        line = dots(
            *points(search, kept), colour, 7 if len(kept) <= 40 else 3, symbol, **opening("candidate", kept)
        )
        line |= {
            "name": words(f"legend.blanks_{way}") if way else "",
            "showlegend": bool(way),
            "hoverinfo": "x+y",
        }
        data.append(
            line
            | {
                "mode": "markers" if edges is not None else "lines+markers",
                "line": {"color": colour, "width": 1.5},
            }
        )
    if len(refused := thinned(search, np.flatnonzero(own & ~search.allowed))):
        data.append(
            dots(
                *points(search, refused),
                MUTED,
                6,
                "x",
                name=words("legend.refused"),
                **opening("candidate", refused),
            )
        )
    for at in {index, search.leader}:
        if at is not None and own[at]:
            mark = (MODEL, 15, "star") if at == search.winner else (HELD_OUT, 14, "circle-open")
            data.append(
                dots(
                    *points(search, np.array([at])),
                    *mark,
                    showlegend=False,
                    cliponaxis=False,
                    **opening("candidate", [at]),
                )
            )
    extent = extent_of(spot, column)
    if spot.settings.gamma:
        data.append(
            stroke(
                extent,
                [float(shown_figures(spot, search, spot.trace.params.gamma))] * 2,
                MODEL,
                "dot",
                name="γ",
            )
        )
    for line in data:  # the cut that parts blanks from values lies beyond every value
        line["x"] = [min(max(x, extent[0]), extent[1]) for x in line["x"]]
    y = axis(measure_name(spot), span([0], *(line["y"] for line in data if "yaxis" not in line), pad=0.12))
    chart = figure(
        data, axis(spot.trace.problem.features[column], extent, zeroline=False), y, showlegend=True
    )
    if edges is not None:
        chart["layout"]["yaxis2"] = {"overlaying": "y", "visible": False, "rangemode": "tozero"}
    panel = chart_panel(words("panel.curve"), chart)
    panel["title"] += feature_menu(spot, search, column)
    return panel


def bins_trace(spot: Spot, column: int, edges: Floats) -> Json:
    """The bins of the whole tree, each as tall as the weight that it holds."""
    values, (low, high) = spot.trace.problem.train.X[:, column], extent_of(spot, column)
    method, present = spot.settings.tree_method, ~np.isnan(values)
    weights = spot.gradients[1] if method == "approx" else spot.row_weights
    heights = np.bincount(
        edges[1:-1].searchsorted(values[present], "right"), weights[present], len(edges) - 1
    )
    ends = edges.astype(float).clip(low, high)
    marker = {
        "color": faded(HELD_OUT, 0.1),
        "line": {"color": faded(HELD_OUT, 0.5), "width": 1 if len(edges) <= 66 else 0},
    }
    if len(heights) > 256:
        return stroke([], [], HELD_OUT, name=spot.words("legend.many_bins", count=len(heights)), yaxis="y2")
    bars = {
        "type": "bar",
        "x": plain((ends[1:] + ends[:-1]) / 2, 6),
        "width": plain(np.diff(ends)),
        "y": plain(heights, 3),
    }
    return bars | {
        "marker": marker,
        "yaxis": "y2",
        "hoverinfo": "skip",
        "name": spot.words(f"legend.bins_{method}"),
    }


def feature_menu(spot: Spot, search: Search, column: int) -> Markup:
    features, option = spot.trace.problem.features, Markup('<option value="{}"{}>{}</option>')
    options = [
        option.format(json.dumps({"candidate": best}), " selected" * (each == column), features[each])
        for each, best in search.ranking
        if best >= 0
    ]
    menu = Markup(' <select aria-label="{}">{}</select>').format(
        spot.words("axis.feature"), Markup().join(options)
    )
    return menu if len(options) > 1 else Markup()
