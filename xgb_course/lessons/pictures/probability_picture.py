"""A row's leaves adding up to a margin, which runs into the sigmoid or, with several classes, the softmax."""

import numpy as np

from xgb_core.link import sigmoid, softmax
from xgb_core.objectives import Logistic, Softmax
from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.picture import Control, Kind, Number, Picture, Position, View, whole_numbers
from xgb_course.marking import Slip
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, lanes_axis, span
from xgb_viz.charts.palette import CLASSES, MODEL, MUTED, TRAIN, signed_colour
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS, SOFTMAX_ROUNDS = 10, 5


def controls(example: Example) -> list[Control]:
    rows = len(example.x)
    return [
        Control("row", whole_numbers(1, rows), rows),
        Control("trees", whole_numbers(0, ROUNDS), 1, Kind.SEQUENCE),
    ]


def running_margins(trace: Trace, row: int, rounds: int) -> Floats:
    return np.array([trace.margins(count)[row] for count in range(rounds + 1)], dtype=np.float64)


def waterfall(totals: Floats, names: list[str], lanes: int, extent: list[float], title: str) -> Json:
    """The first bar is the base margin, and each later one starts where the last ended."""
    starts, steps = np.append(0, totals[:-1]), np.diff(totals, prepend=0)
    colours = [TRAIN, *map(signed_colour, steps[1:])]
    data = [marks.bars(steps, range(len(steps)), colours, base=starts.tolist(), orientation="h", width=0.75)]
    notes = []
    for lane, (start, step, total) in enumerate(zip(starts, steps, totals, strict=True)):
        low, high = sorted((start, total))
        side, end = ("right", high) if low + high > 2 * totals[-1] else ("left", low)  # clear of the total
        notes.append(
            marks.note(end, lane, clean_numeral(step, 3, signed=True), size=11, **marks.beside(side, 3))
        )
    shapes = [marks.vertical_rule(totals[-1], MODEL, "dot")]
    return figure(data, axis(title, extent), lanes_axis(names, lanes), notes, shapes=shapes)


def lane_names(rounds: int, words: Words) -> list[str]:
    return [
        words("picture.base"),
        *(words("picture.round", round=count) for count in whole_numbers(1, rounds)),
    ]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    trace, row, count = example.trace, at["row"] - 1, at["trees"]
    totals = running_margins(trace, row, count)[:, 0]
    margin, (start, p) = totals[-1], sigmoid(totals[[0, -1]])
    most = max(3.0, 1.3 * float(abs(trace.margins(ROUNDS)).max()))
    extent, margins = [-most, most], {"l": 84, "r": 10, "t": 8}

    data, notes = [marks.line([margin] * 2, [0, 1 if hidden else p], MODEL, width=2, dash="dot")], []
    if hidden:
        notes.append(marks.note(margin, 0.5, UNKNOWN, MUTED, 40, xshift=24))
    else:
        grid = np.linspace(-most, most, 121)
        data += [
            marks.line(grid, sigmoid(grid), TRAIN, width=3),
            marks.line([-most, margin], [p, p], MODEL, width=2, dash="dot"),
            marks.dots([margin], [p], MODEL, size=13),
        ]
        notes.append(
            marks.note(
                margin,
                p,
                f"<b>p = {clean_numeral(p, 3)}</b>",
                MODEL,
                14,
                xanchor="left",
                xshift=10,
                yshift=-12,
            )
        )
    up = axis(words("picture.probability"), [0, 1.02], tickvals=[0, 0.5, 1])
    curve = figure(data, axis("", extent, showticklabels=False), up, notes, margin=margins | {"b": 2})
    fall = waterfall(totals, lane_names(count, words), max(count + 1, 5), extent, words("picture.margin"))
    fall["layout"]["margin"] = margins | {"t": 0, "b": 38}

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
    panels = [[ChartPanel(curve, height=185)], [ChartPanel(fall, height=225)]]
    return View(panels, example, figures, answers, step=step, selection=Selection(row=row))


def softmax_controls(example: Example) -> list[Control]:
    rows = len(example.x)
    return [
        Control("row", whole_numbers(1, rows), rows),
        Control("round", whole_numbers(1, SOFTMAX_ROUNDS), 3),
    ]


def show_softmax(example: Example, at: Position, words: Words, hidden: bool) -> View:
    trace, row, count = example.trace, at["row"] - 1, at["round"]
    classes, totals = trace.classes or [], running_margins(trace, row, count)
    p = softmax(totals[-1:])[0]
    extent = span(trace.margins(SOFTMAX_ROUNDS), pad=0.3)
    falls = []
    for k, name in enumerate(classes):
        names = [] if k else lane_names(count, words)
        title = words("picture.softmax.margin", name=name, margin=clean_numeral(totals[-1, k], 3))
        fall = waterfall(totals[:, k], names, SOFTMAX_ROUNDS + 1, extent, title)
        fall["layout"]["margin"] = {"l": 4 if k else 76, "r": 4, "t": 8, "b": 38}
        falls.append(ChartPanel(fall, height=240, width=1 if k else 1.35))
    places = np.arange(len(classes))
    data = [marks.bars(places, 0 * p if hidden else p, CLASSES[: len(classes)], width=0.45)]
    notes = (
        [marks.question_mark()]
        if hidden
        else [marks.note(k, share, clean_numeral(share, 3), yshift=10) for k, share in enumerate(p)]
    )
    across = bare_axis("", [-0.5, len(classes) - 0.5], tickvals=places.tolist(), ticktext=classes)
    shares = figure(
        data,
        across,
        axis(words("picture.probability"), [0, 1.1]),
        notes,
        margin={"l": 76, "r": 4, "t": 8, "b": 24},
    )
    figures = {"row": row + 1, "y": example.y[row], "round": count, "trees": count * len(classes)}
    own = classes.index(example.y[row])
    answers = {"p": Number(p[own], {Slip.MARGIN_FOR_PROBABILITY: totals[-1, own]})}
    step = Step(count - 1, len(classes) - 1, Stage.UPDATE)
    return View(
        [[ChartPanel(shares, height=170)], falls],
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
)
SOFTMAX = Picture(
    Example.of(
        range(1, 9),
        "AAAABBCC",
        objective=Softmax.name,
        n_estimators=SOFTMAX_ROUNDS,
        max_depth=2,
        min_child_weight=0.0,
    ),
    softmax_controls,
    show_softmax,
)
