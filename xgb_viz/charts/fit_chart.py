"""The fit so far: a curve over one feature, a surface over two, or predicted against true values."""

from collections.abc import Sequence

import numpy as np

from xgb_core.support.arrays import Floats, Indices
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, label, shown_rows, span
from xgb_viz.charts.palette import CLASSES, MODEL, MUTED, NEGATIVE, POSITIVE, SYMBOLS, faded, signed_scale
from xgb_viz.text.phrases import class_name, column_values
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import kept_with_trace, remembered

CELLS = 56  # along each side of a surface
MOST_DOTS = 300
MOST_NAMES = 16  # of categories, along an axis


def fit_chart(
    trace: Trace,
    rounds: int,
    words: Words,
    columns: tuple[int, ...] | None = None,
    class_index: int = 0,
    marked: Indices | None = None,
    looks_ahead: bool = True,
) -> Json:
    """The model after so many rounds, with the `marked` training rows ringed. A click gives `{"row": n}`.

    `columns` are one or two features to draw over, with the others held at their medians. Unset, they are
    the table's own if it has no more than two. If it `looks_ahead`, its scale fits the later rounds too.
    """
    trace.require_labels()
    if columns is None:
        columns = tuple(range(count)) if (count := len(trace.problem.features)) <= 2 else ()
    chart = chart_without_rings(trace, rounds, words, columns, class_index, looks_ahead)
    if marked is None:
        return chart
    rings = marks.rings(
        *row_coordinates(trace, rounds, columns, class_index, marked), MODEL, "marked", dot_size(trace) + 7, 2
    )
    return {**chart, "data": [*chart["data"], rings | {"showlegend": False}]}


@remembered(128)
def chart_without_rings(
    trace: Trace, rounds: int, words: Words, columns: tuple[int, ...], k: int, looks_ahead: bool
) -> Json:
    axes = [feature_axis(trace, column) for column in columns]
    spans = [each["range"] for each in axes]
    scale = outcome_span(trace, None if looks_ahead else rounds)
    outcome = axis(outcome_name(trace, k, words), scale)
    if len(columns) == 2:
        model = [surface(trace, rounds, columns, spans, scale)]
        axes = [each | {"showgrid": False} for each in axes]
    elif columns:
        model, axes = [curve(trace, rounds, columns[0], spans[0], k)], [*axes, outcome]
    elif trace.classes:
        names = [label(name, 10) for name in trace.classes]
        ticks: Json = {"tickvals": list(range(len(names))), "ticktext": names}
        truth = axis(words("chart.true_class"), [-0.5, len(trace.classes) - 0.5], zeroline=False, **ticks)
        model, axes = [], [truth, outcome]
    else:
        model = [marks.line(scale, scale, MUTED, width=1, dash="dot")]
        axes = [
            axis(words("chart.true", name=trace.problem.target.name), scale),
            axis(words("chart.predicted"), scale),
        ]
    data = model + row_dots(
        trace, rounds, columns, k, shown_rows(len(trace.problem.train.X), MOST_DOTS), scale
    )
    has_legend = len(columns) == 2 and len(trace.classes or ()) in range(2, 9)
    return figure(data, axes[0], axes[1], showlegend=has_legend, annotations=sample_note(trace, words))


def feature_axis(trace: Trace, column: int) -> Json:
    """A categorical feature has a stretch of the axis for each category, around its code."""
    name, source, _ = trace.problem.encoding.features[column]
    if source.kind != "category":
        return axis(name, span(column_values(trace, column)[0]), zeroline=False)
    codes = list(range(0, len(source.values), len(source.values) // MOST_NAMES + 1))
    ticks: Json = {"tickvals": codes, "ticktext": [label(source.values[code], 10) for code in codes]}
    return axis(name, [-0.5, max(len(source.values), 1) - 0.5], zeroline=False, automargin=True, **ticks)


def sample_note(trace: Trace, words: Words, most: int = MOST_DOTS) -> list[Json]:
    count = len(trace.problem.train.X)
    text = words("chart.sample", shown=most, count=count)
    return [marks.corner_note(text, size=11, name="sample")] if count > most else []


def outcome_name(trace: Trace, k: int, words: Words) -> str:
    return (
        words("chart.probability", name=class_name(trace, k)) if trace.classes else trace.problem.target.name
    )


@remembered(32)
def outcome_span(trace: Trace, after: int | None = None) -> list[float]:
    """It holds the labels and every round's predictions, or only the first ones and those `after` a round."""
    if trace.classes:
        return [-0.1, 1.1]
    rounds = range(len(trace.rounds) + 1) if after is None else (0, after)
    ends = np.array([(each.min(), each.max()) for each in map(trace.margins, rounds)])
    return span(trace.problem.train.y, trace.problem.loss.prediction(ends), pad=0.1)


def class_codes(trace: Trace, row_set: int = 0) -> Indices:
    y = trace.problem.row_sets[row_set].y
    return (y[:, 0] if y.shape[1] == 1 else y.argmax(axis=1)).astype(np.intp)


def class_colour(trace: Trace, code: int) -> str:
    return (NEGATIVE, POSITIVE)[code] if len(trace.classes or ()) == 2 else CLASSES[code % len(CLASSES)]


def dot_size(trace: Trace) -> int:
    return 11 if len(trace.problem.train.X) <= 20 else 6


def row_coordinates(
    trace: Trace, rounds: int, columns: tuple[int, ...], k: int, rows: Indices
) -> tuple[Floats, Floats]:
    """Where these training rows are drawn."""
    X, y = trace.problem.train.X, trace.problem.train.y
    if columns:
        return X[rows, columns[0]], X[rows, columns[1]] if len(columns) == 2 else y[rows, k]
    predicted = trace.problem.loss.prediction(trace.margins(rounds)[rows])[:, k]
    spread = (rows * 0.618034 % 1 - 0.5) * 0.7  # the same for a row in every round
    return class_codes(trace)[rows] + spread if trace.classes else y[rows, 0], predicted


def row_dots(
    trace: Trace, rounds: int, columns: tuple[int, ...], k: int, shown: Indices, scale: list[float]
) -> list[Json]:
    codes = class_codes(trace)[shown] if trace.classes else np.zeros(len(shown), dtype=int)
    groups = []
    for code in np.unique(codes):
        rows = shown[codes == code]
        x, y = row_coordinates(trace, rounds, columns, k, rows)
        colour, style, name = MUTED, Json(), ""
        if trace.classes:
            colour, name = class_colour(trace, code), label(trace.classes[code], 12)
        elif len(columns) == 2:
            low, high = scale
            style = {"color": compact(trace.problem.train.y[rows, 0]), "colorscale": signed_scale()}
            style |= {"cmin": low, "cmax": high, "line": {"color": MUTED, "width": 1}}
        dots = marks.dots(x, y, colour, name, dot_size(trace), SYMBOLS[code % len(SYMBOLS)], style)
        groups.append(marks.clickable(dots, "row", rows))
    return groups


@kept_with_trace
def typical_row(trace: Trace) -> Floats:
    X = trace.problem.train.X[shown_rows(len(trace.problem.train.X), 5000)]
    ordered, present = np.sort(X, axis=0), (~np.isnan(X)).sum(axis=0)
    return ordered[np.maximum(present - 1, 0) // 2, np.arange(X.shape[1])]


def predicted_at(trace: Trace, rounds: int, columns: tuple[int, ...], points: Floats) -> Floats:
    X = np.tile(typical_row(trace), (len(points), 1))
    X[:, list(columns)] = points
    categorical = list(trace.problem.encoding.categorical)
    X[:, categorical] = np.floor(X[:, categorical] + 0.5)
    return trace.problem.loss.prediction(trace.model.margins(X, rounds))


def curve_places(trace: Trace, rounds: int, column: int, extent: list[float]) -> Floats:
    """Trees make a staircase, which is drawn exactly: it can step only at their thresholds."""
    if trace.params.linear:
        return np.linspace(extent[0], extent[1], 60)
    if column in trace.problem.encoding.categorical:
        return np.append(np.arange(*extent), extent[1])
    trees = (tree for index in range(rounds) for tree in trace.model.trees_of_round(index))
    splits = (node.split for tree in trees for node in tree.nodes)
    thresholds = {split.threshold for split in splits if split and split.column == column}
    return np.array([extent[0], *sorted(t for t in thresholds if extent[0] < t < extent[1]), extent[1]])


def curve(trace: Trace, rounds: int, column: int, extent: list[float], k: int) -> Json:
    x = curve_places(trace, rounds, column, extent)
    y = predicted_at(trace, rounds, (column,), x[:, None])[:, k]
    if column in trace.problem.encoding.categorical:
        y[-1] = y[-2]  # no category begins at the end of the axis
    return marks.line(x, y, MODEL, shape="linear" if trace.params.linear else "hv")


def cell_centres(spans: Sequence[Sequence[float]]) -> list[Floats]:
    return [low + (np.arange(CELLS) + 0.5) * (high - low) / CELLS for low, high in spans]


@remembered(16)
def on_surface(trace: Trace, rounds: int, columns: tuple[int, ...], *spans: tuple[float, ...]) -> Floats:
    """The predictions in the cells of a surface, line by line."""
    points = np.stack(np.meshgrid(*cell_centres(spans)), axis=-1).reshape(-1, 2)
    return predicted_at(trace, rounds, columns, points)


def surface(
    trace: Trace,
    rounds: int,
    columns: tuple[int, ...],
    spans: list[list[float]],
    outcomes: Sequence[float] = (0, 1),
) -> Json:
    predicted = on_surface(trace, rounds, columns, *map(tuple, spans))
    classes = predicted.shape[1]
    if classes == 1:
        low, high = [0, 1] if trace.classes else outcomes
        z, scale = predicted[:, 0], signed_scale(0.55)
    else:  # each class has its own band of the scale, which deepens with its probability
        low, high = 0, classes
        z = predicted.argmax(axis=1) + np.clip(
            (predicted.max(axis=1) * classes - 1) / (classes - 1), 0.02, 0.98
        )
        scale = [
            [(code + end) / classes, faded(class_colour(trace, code), 0.55 * end)]
            for code in range(classes)
            for end in (0, 1)
        ]
    across, up = cell_centres(spans)
    grid = marks.mark("heatmap", x=across, y=up, z=compact(z.reshape(CELLS, CELLS), 3 + (classes > 1)))
    # The legend names the colours of classes. Those of numbers need a scale.
    key = {
        "showscale": not trace.classes,
        "colorbar": {"thickness": 8, "outlinewidth": 0, "xpad": 4, "ypad": 0},
    }
    return grid | key | {"zmin": low, "zmax": high, "colorscale": scale}
