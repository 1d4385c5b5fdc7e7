"""A row's leaves adding up to a margin, which runs into the sigmoid or, with several classes, the softmax."""

import numpy as np

from xgb_core.link import sigmoid, softmax
from xgb_core.objectives import Logistic, Softmax, SquaredError
from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_course.lessons.column_words import category_name
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.example_charts import extent_of, fit_line, x_axis
from xgb_course.lessons.kiosk import QUEUE, eight_days
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Picture,
    Position,
    View,
    whole_numbers,
)
from xgb_course.lessons.pictures.residuals_picture import trees_panel
from xgb_course.lessons.waterfall import waterfall
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure
from xgb_viz.charts.palette import MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel, TablePanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.markup import Cell, TableRow
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS, SOFTMAX_ROUNDS = 10, 5
ALIGNED = {"l": 84, "r": 10, "t": 8, "b": 38}  # the sum stands right below its place on the sigmoid
# "squared" treats the labels as amounts.
PARTS = ("table", "gradients", "squared", "fit", "curve", "sum", "trees")


def controls(example: Example) -> list[Control]:
    rows = len(example.x)
    return [
        Control("row", whole_numbers(1, rows), rows),
        Control("trees", whole_numbers(0, ROUNDS), 1, Kind.SEQUENCE),
    ]


def running_margins(trace: Trace, row: int, rounds: int) -> Floats:
    return np.array([trace.margins(count)[row] for count in range(rounds + 1)], dtype=np.float64)


def lane_names(rounds: int, words: Words) -> list[str]:
    return [
        words("picture.base"),
        *(words("picture.round", round=count) for count in whole_numbers(1, rounds)),
    ]


def sigmoid_chart(margin: float, extent: list[float], words: Words, hidden: bool) -> Json:
    p = float(sigmoid(np.array(margin)))
    data, notes = [marks.line([margin] * 2, [0, 1 if hidden else p], MODEL, width=2, dash="dot")], []
    if hidden:
        notes.append(marks.note(margin, 0.5, UNKNOWN, MUTED, 40, xshift=24))
    else:
        grid = np.linspace(extent[0], extent[1], 81)
        data += [
            marks.line(grid, sigmoid(grid), TRAIN, width=3),
            marks.line([extent[0], margin], [p, p], MODEL, width=2, dash="dot"),
            marks.dots([margin], [p], MODEL, size=13),
        ]
        place = (
            {"yshift": -14, **marks.beside("right")}
            if margin >= 0
            else {"yshift": 14, **marks.beside("left")}
        )
        notes.append(marks.note(margin, p, f"<b>p = {clean_numeral(p, 3)}</b>", MODEL, 14, **place))
    up = axis(words("picture.probability"), [0, 1.02], tickvals=[0, 0.5, 1])
    return figure(data, axis(words("picture.margin"), extent), up, notes, margin=ALIGNED)


def fit_chart(run: Example, rounds: int, words: Words) -> Json:
    """What lies outside 0 to 1 is shaded."""
    extent = extent_of(run)
    data = [fit_line(run.trace, rounds, extent, words("picture.prediction")), marks.dots(run.x, run.y, TRAIN)]
    shapes = [marks.band(extent[0], extent[1], MUTED, 0.25, ends) for ends in ((-0.2, 0), (1, 1.2))]
    up = axis(words("picture.probability"), [-0.2, 1.2], tickvals=[0, 0.5, 1])
    return figure(data, x_axis(run, words), up, shapes=shapes)


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, row, count = at.get("show", ("curve", "sum")), at["row"] - 1, at["trees"]
    trace, squared = example.trace, example.with_params(objective=SquaredError.name, eta=1.0)
    totals = running_margins(trace, row, count)[:, 0]
    margin, (start, p) = totals[-1], sigmoid(totals[[0, -1]])
    most = max(3.0, 1.3 * float(abs(trace.margins(ROUNDS)).max()))

    panels: list[list[LessonPanel]] = []
    if "squared" in parts:
        predicted = Line(words("picture.prediction"), squared.trace.margins(count)[:, 0])
        panels += [
            [day_table(example, words, predicted)],
            [ChartPanel(fit_chart(squared, count, words), height=260)],
        ]
    if "table" in parts:
        margins = trace.margins(count)[:, 0]
        lines = [Line(words("picture.margin"), margins, 1), Line("p", sigmoid(margins))]
        fitted = [Line("−g", -tree.g, 1) for tree in trace.trees[:count][-1:] if "gradients" in parts]
        panels.append([day_table(example, words, *fitted, *lines * (not hidden), lit=[row])])
    if "trees" in parts and count:
        panels.append([trees_panel(trace.trees[:count], row, None, words)])
    if "fit" in parts:
        panels.append([ChartPanel(fit_chart(example, count, words), height=250)])
    if "curve" in parts:
        panels.append([ChartPanel(sigmoid_chart(margin, [-most, most], words, hidden), height=200)])
    if "sum" in parts:
        fall = waterfall(
            totals, lane_names(count, words), max(count + 1, 5), [-most, most], words("picture.margin")
        )
        fall["layout"]["margin"] = ALIGNED
        panels.append([ChartPanel(fall, height=220)])

    figures = {
        "row": row + 1,
        "y": example.y[row],
        "trees": count,
        "start": start,
        "base": totals[0],
        "leaves": margin - totals[0],
        "margin": margin,
        "naive": start + margin - totals[0],
    }
    slips = {Slip.ADDED_TO_PROBABILITY: start + margin - totals[0], Slip.MARGIN_FOR_PROBABILITY: margin}
    answers = {
        "p": Number(p, slips | {Slip.PROBABILITY_FOR_MARGIN: sigmoid(np.array(figures["naive"])).item()})
    }
    step = Step(count - 1, stage=Stage.UPDATE) if count else Step()
    return View(panels, example, figures, answers, step=step, selection=Selection(row=row))


def softmax_controls(example: Example) -> list[Control]:
    rows = len(example.x)
    return [
        Control("row", whole_numbers(1, rows), rows),
        Control("round", whole_numbers(1, SOFTMAX_ROUNDS), 3),
    ]


def sums_table(totals: Floats, titles: list[str], words: Words) -> TablePanel:
    """Down each class's column: its base score, its leaf in each round, and their sum."""

    def cells(values: Floats, tinted: bool = False) -> list[Cell]:
        return [
            Cell(clean_numeral(round(v, 3), signed=tinted), ("up" if v > 0 else "down") * tinted)
            for v in values
        ]

    lines = [
        cells(totals[0]),
        *(cells(leaves, True) for leaves in np.diff(totals, axis=0)),
        cells(totals[-1]),
    ]
    names = [*lane_names(len(totals) - 1, words), words("picture.margin")]
    return TablePanel(
        ["", *titles], [TableRow([Cell(n, heads="row"), *line]) for n, line in zip(names, lines, strict=True)]
    )


def show_softmax(example: Example, at: Position, words: Words, hidden: bool) -> View:
    trace, row, count = example.trace, at["row"] - 1, at["round"]
    classes, totals = trace.classes or [], running_margins(trace, row, count)
    p = softmax(totals[-1:])[0]
    titles = [category_name(name, words) for name in classes]
    places = np.arange(len(classes))
    data = [marks.bars(places, 0 * p if hidden else p, MODEL, width=0.45)]
    notes = (
        [marks.question_mark()]
        if hidden
        else [marks.note(k, share, clean_numeral(share, 3), yshift=10) for k, share in enumerate(p)]
    )
    across = bare_axis("", [-0.5, len(classes) - 0.5], tickvals=places.tolist(), ticktext=titles)
    shares = figure(
        data,
        across,
        axis(words("picture.probability"), [0, 1.1]),
        notes,
        margin={"l": 76, "r": 4, "t": 8, "b": 24},
    )
    figures = {
        "row": row + 1,
        "y": category_name(example.y[row], words),
        "round": count,
        "trees": count * len(classes),
    }
    own = classes.index(example.y[row])
    answers = {"p": Number(p[own], {Slip.MARGIN_FOR_PROBABILITY: totals[-1, own]})}
    step = Step(count - 1, len(classes) - 1, Stage.UPDATE)
    return View(
        [
            [day_table(example, words, lit=[row])],
            [sums_table(totals, titles, words)],
            [ChartPanel(shares, height=150)],
        ],
        example,
        figures,
        answers,
        step=step,
        selection=Selection(row=row),
    )


SIGMOID = Picture(
    Example.of(
        range(1, 9),
        (0, 0, 0, 1, 0, 1, 1, 1),
        objective=Logistic.name,
        n_estimators=ROUNDS,
        **BY_HAND | {"eta": 0.1},
    ),
    controls,
    show,
    ("x", "y", "eta", "reg_lambda"),
    PARTS,
    QUEUE.with_params(algorithm="gbdt", eta=0.5, n_estimators=ROUNDS),
)
CLASS_TREES = {
    "objective": Softmax.name,
    "n_estimators": SOFTMAX_ROUNDS,
    "max_depth": 2,
    "min_child_weight": 0.0,
}
SOFTMAX = Picture(
    Example.of(range(1, 9), "AAAABBCC", **CLASS_TREES),
    softmax_controls,
    show_softmax,
    course_example=eight_days("temperature", "flavour", **CLASS_TREES),
)
