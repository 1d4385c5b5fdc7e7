"""Four losses, their gradients and their fits, while one row is dragged away from the rest."""

import numpy as np

from xgb_core.objectives import AbsoluteError, Huber, Quantile, SquaredError
from xgb_course.lessons.day_table import Line, day_table
from xgb_course.lessons.example import Example
from xgb_course.lessons.example_charts import extent_of, x_axis, y_axis
from xgb_course.lessons.kiosk import eight_days
from xgb_course.lessons.picture import (
    Control,
    Kind,
    LessonPanel,
    Number,
    Pick,
    Picture,
    Position,
    View,
    whole_numbers,
)
from xgb_course.lessons.sampled_curves import staircase
from xgb_course.lessons.tree_outline import outline_of, outline_panel
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, span
from xgb_viz.charts.palette import CLASSES, MODEL, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words

ROUNDS, OUTLIER = 20, 4
PARTS = ("table", "gradients", "shapes", "tree", "fit", "all_fits")
LOSSES: dict[str, Json] = {
    "squared": {"objective": SquaredError.name},
    "absolute": {"objective": AbsoluteError.name},
    "huber": {"objective": Huber.name, "quantile_alpha": 0.8},
    "quantile": {"objective": Quantile.name, "quantile_alpha": 0.75},
}
# On eight days, these let Huber's bend be seen, and keep the quantile from stalling on a tie.
KIOSK_LEVELS: dict[str, Json] = {"huber": {"quantile_alpha": 0.5}, "quantile": {"quantile_alpha": 0.7}}
COLOURS = dict(zip(LOSSES, (CLASSES[4], CLASSES[0], CLASSES[2], CLASSES[1]), strict=True))
DASHES = dict(zip(LOSSES, ("solid", "dash", "dot", "dashdot"), strict=True))


def outliers(example: Example) -> tuple[int, ...]:
    """The kiosk's 13 kg ends as 31, with its digits swapped."""
    return whole_numbers(example.y[OUTLIER], 20) if example.is_plain else (13, 19, 25, 31)


def controls(example: Example) -> list[Control]:
    return [
        Control("outlier", outliers(example), outliers(example)[-1]),
        Control("loss", tuple(LOSSES), "huber", Kind.ONE_OF),
    ]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    parts, chosen = at.get("show", ("shapes", "all_fits")), at["loss"]
    y = [at["outlier"] if row == OUTLIER else label for row, label in enumerate(example.y)]
    levels = {} if example.is_plain else KIOSK_LEVELS
    usual = {name: example.with_params(**params | levels.get(name, {})) for name, params in LOSSES.items()}
    runs = {name: run.with_y(y) for name, run in usual.items()}
    pulls = {
        name: run.trace.margins(ROUNDS)[OUTLIER, 0] - usual[name].trace.margins(ROUNDS)[OUTLIER, 0]
        for name, run in runs.items()
    }
    run = runs[chosen]
    tree, base = run.first_split.tree, run.trace.base_margin[0]

    panels: list[list[LessonPanel]] = []
    if "table" in parts:
        lines = [
            Line(words("picture.residual"), np.array(y) - base),
            Line("−g", [UNKNOWN] * len(y) if hidden else -tree.g, 1),
        ]
        panels.append([day_table(run, words, *lines * ("gradients" in parts), lit=[OUTLIER])])
    if "shapes" in parts:
        panels.append(
            [
                ChartPanel(shape, height=190)
                for shape in shapes(run, chosen, words)[: 2 - (hidden and "table" in parts)]
            ]
        )
    if "tree" in parts:
        outline = outline_of(tree.root, words, lambda leaf: clean_numeral(leaf.weight, signed=True))
        panels.append([outline_panel([outline], words, [words("picture.tree", number=1)])])
    if "fit" in parts or "all_fits" in parts:
        drawn = {} if hidden else runs if "all_fits" in parts else {chosen: run}
        panels.append([ChartPanel(fits_chart(run, drawn, chosen, outliers(example)[-1], words), height=250)])

    figures = {
        "loss": words(f"choice.{chosen}"),
        "y": at["outlier"],
        "y_usual": example.y[OUTLIER],
        "level": runs["quantile"].params["quantile_alpha"],
        "base": base,
        "residual": at["outlier"] - base,
    }
    answers = {
        "follower": Pick(max(pulls, key=lambda name: pulls[name]), tuple(LOSSES)),
        "gradient": Number(-tree.g[OUTLIER]),
        "right_weight": Number(tree.leaves[-1].weight),
        "pull": Number(round(pulls[chosen], 2)),
        **{f"pull_{name}": Number(round(pull, 2)) for name, pull in pulls.items()},
    }
    step, selection = Step(stage=Stage.GRADIENTS), Selection(row=OUTLIER)
    return View(panels, run, figures, answers, step=step, selection=selection)


def fits_chart(run: Example, drawn: dict[str, Example], chosen: str, highest: float, words: Words) -> Json:
    fits = [
        marks.line(
            *staircase(each.trace, ROUNDS, extent_of(run)),
            COLOURS[name],
            words(f"choice.{name}"),
            4 if name == chosen else 1.5,
            DASHES[name],
            "hv",
        )
        for name, each in drawn.items()
    ]
    point = run.x[OUTLIER], run.y[OUTLIER]
    data = [*fits, marks.dots(run.x, run.y, TRAIN, size=8), marks.rings([point[0]], [point[1]], MODEL)]
    notes = [marks.note(*point, words("picture.losses.outlier"), MODEL, **marks.beside("left", 12))]
    notes += [marks.question_mark(0.8, 0.75)] * (not drawn)
    return figure(data, x_axis(run, words), y_axis(run, words, [highest]), notes)


def shapes(run: Example, name: str, words: Words) -> list[Json]:
    """The loss and its negative gradient against the residual, as the first round sees them."""
    loss = run.trace.algorithm.loss_at(run.trace.margins(0))
    residuals = np.linspace(-10, 10, 101)
    across = axis(words("picture.residual_of"), span(residuals, pad=0))
    value, (g, _) = loss.value(residuals, 0 * residuals), loss.gradients(residuals, 0 * residuals)
    return [
        figure([marks.line(residuals, curve, COLOURS[name])], across, axis(title, extent))
        for curve, title, extent in (
            (value, words("picture.loss"), [-2.0, 42.0]),
            (-g, words("picture.losses.gradient"), [-8.0, 8.0]),
        )
    ]


STUMPS = {"algorithm": "gbdt", "max_depth": 1, "eta": 0.3, "n_estimators": ROUNDS}
PICTURE = Picture(
    Example.of(range(1, 17), (2, 3, 2, 1, 2, 3, 2, 2, 6, 7, 6, 5, 6, 7, 6, 6), **STUMPS),
    controls,
    show,
    parts=PARTS,
    course_example=eight_days("temperature", "sales", **STUMPS),
)
