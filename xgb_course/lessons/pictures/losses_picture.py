"""Four losses, their gradients and their fits, while one row is dragged away from the rest."""

import numpy as np

from xgb_core.objectives import AbsoluteError, Huber, Quantile, SquaredError
from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Kind, Number, Pick, Picture, Position, View, whole_numbers
from xgb_course.lessons.sampled_curves import margin_along
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, bare_axis, figure, span
from xgb_viz.charts.palette import CLASSES, MODEL, TRAIN
from xgb_viz.charts.panels import ChartPanel
from xgb_viz.steps import Selection, Stage, Step
from xgb_viz.text.words import Words

ROUNDS, OUTLIER, HIGHEST, LEVEL = 20, 4, 20, 0.75
LOSSES: dict[str, Json] = {
    "squared": {"objective": SquaredError.name},
    "absolute": {"objective": AbsoluteError.name},
    "huber": {"objective": Huber.name, "quantile_alpha": 0.8},
    "quantile": {"objective": Quantile.name, "quantile_alpha": LEVEL},
}
COLOURS = dict(zip(LOSSES, (CLASSES[4], CLASSES[0], CLASSES[2], CLASSES[1]), strict=True))
DASHES = dict(zip(LOSSES, ("solid", "dash", "dot", "dashdot"), strict=True))


def controls(example: Example) -> list[Control]:
    return [
        Control("outlier", whole_numbers(example.y[OUTLIER], HIGHEST), HIGHEST),
        Control("loss", tuple(LOSSES), "huber", Kind.ONE_OF),
    ]


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    y = [at["outlier"] if row == OUTLIER else label for row, label in enumerate(example.y)]
    runs = {name: example.with_columns(y=y).with_params(**params) for name, params in LOSSES.items()}
    pulls = {
        name: run.trace.margins(ROUNDS)[OUTLIER, 0]
        - example.with_params(**LOSSES[name]).trace.margins(ROUNDS)[OUTLIER, 0]
        for name, run in runs.items()
    }
    chosen, extent = at["loss"], span(example.x, pad=0.04)
    fits = [
        marks.line(
            *margin_along(run.trace, ROUNDS, extent),
            COLOURS[name],
            words(f"choice.{name}"),
            4 if name == chosen else 1.5,
            dash=DASHES[name],
            shape="hv",
        )
        for name, run in runs.items()
        if not hidden
    ]
    point = example.x[OUTLIER], at["outlier"]
    data = [*fits, marks.dots(example.x, y, TRAIN, size=8), marks.rings([point[0]], [point[1]], MODEL)]
    notes = [marks.note(*point, words("picture.losses.outlier"), MODEL, **marks.beside("left", 12))]
    notes += [marks.question_mark(0.55, 0.65)] * hidden
    fit = figure(data, bare_axis("x", extent), axis("y", [0, HIGHEST + 2]), notes)
    panels = [
        [ChartPanel(shape, height=170) for shape in shapes(runs[chosen], chosen, words)],
        [ChartPanel(fit, height=240)],
    ]

    figures = {
        "loss": words(f"choice.{chosen}"),
        "y": at["outlier"],
        "y_usual": example.y[OUTLIER],
        "level": LEVEL,
    }
    answers = {
        "follower": Pick(max(pulls, key=lambda name: pulls[name]), tuple(LOSSES)),
        "gradient": Number(-runs[chosen].trace.rounds[0].g[OUTLIER]),
        "pull": Number(round(pulls[chosen], 2)),
        **{f"pull_{name}": Number(round(pull, 2)) for name, pull in pulls.items()},
    }
    step, selection = Step(stage=Stage.GRADIENTS), Selection(row=OUTLIER)
    return View(panels, runs[chosen], figures, answers, step=step, selection=selection)


def shapes(run: Example, name: str, words: Words) -> list[Json]:
    """The loss and its negative gradient against the residual, as the first round sees them."""
    loss = run.trace.algorithm.loss_at(run.trace.margins(0))
    residuals = np.linspace(-8, 8, 161)
    across = axis(words("picture.losses.residual"), span(residuals, pad=0))
    value, (g, _) = loss.value(residuals, 0 * residuals), loss.gradients(residuals, 0 * residuals)
    return [
        figure([marks.line(residuals, curve, COLOURS[name])], across, axis(title, extent))
        for curve, title, extent in (
            (value, words("picture.loss"), [-1.0, 20.0]),
            (-g, words("picture.losses.gradient"), [-6.0, 6.0]),
        )
    ]


PICTURE = Picture(
    Example.of(
        range(1, 17),
        (2, 3, 2, 1, 2, 3, 2, 2, 6, 7, 6, 5, 6, 7, 6, 6),
        algorithm="gbdt",
        max_depth=1,
        eta=0.3,
        n_estimators=ROUNDS,
    ),
    controls,
    show,
)
