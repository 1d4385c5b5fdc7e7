"""What one step looks like, as plain data: a sentence, a formula with its numbers, and panels.

Each stage has a module with `sentence`, `lines` and `panels`. A number that is opened borrows the lines and
panels of the stage that worked it out. assets/browser/stage.js draws the result.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, shown_rows
from xgb_viz.charts.fit_chart import MOST_DOTS, fit_chart
from xgb_viz.charts.loss_curves import loss_chart
from xgb_viz.scenes import (
    base,
    coordinate,
    gradients,
    leaves,
    metric,
    prune,
    rows,
    sample,
    split,
    update,
    veil,
)
from xgb_viz.scenes.parts import Line, chart_panel, lines_html
from xgb_viz.scenes.spot import Spot
from xgb_viz.scenes.tree_panel import tree_panel
from xgb_viz.steps import Display, Opened, Selection, Stage, Step

NOTHING, PLAIN = Selection(), Display()


class View(NamedTuple):
    lines: Callable[[Spot], list[Line]]
    panels: Callable[[Spot], list[Json]]


STAGES: dict[Stage, tuple[Callable[[Spot], Markup], View]] = {
    Stage.BASE: (base.sentence, View(base.lines, base.panels)),
    Stage.GRADIENTS: (gradients.sentence, View(gradients.lines, gradients.panels)),
    Stage.SAMPLE: (sample.sentence, View(sample.lines, sample.panels)),
    Stage.SPLIT: (split.sentence, View(split.lines, split.panels)),
    Stage.PRUNE: (prune.sentence, View(prune.lines, prune.panels)),
    Stage.LEAVES: (leaves.sentence, View(leaves.lines, leaves.panels)),
    Stage.COORDINATE: (coordinate.sentence, View(coordinate.lines, coordinate.panels)),
    Stage.UPDATE: (update.sentence, View(update.lines, update.panels)),
}
OPENED = {
    Opened.ROWS: View(rows.lines, rows.panels),
    Opened.ROW: View(gradients.lines, gradients.opened_panels),
    Opened.GAIN: View(split.lines, split.panels),
    Opened.CANDIDATE: View(split.lines, split.panels),
    Opened.LEAF: View(leaves.lines, leaves.panels),
    Opened.LOSS: View(metric.lines, metric.panels),
}


class Explanation(NamedTuple):
    sentence: Markup
    lines: Markup


def explanation(
    trace: Trace, step: Step, selection: Selection = NOTHING, display: Display = PLAIN
) -> Explanation:
    """A scene's words and formulas, without its pictures."""
    return explain(Spot(trace, step, selection, display))


def explain(spot: Spot) -> Explanation:
    sentence, view = STAGES[spot.step.stage]
    if spot.display.hidden:
        own = spot.has_tree and spot.opened and spot.step.stage is not Stage.UPDATE
        plain = Spot(spot.trace, spot.step, NOTHING, spot.display) if own else spot
        return Explanation(veil.sentence(spot), lines_html(view.lines(plain), veiled=True))
    return Explanation(sentence(spot), lines_html((OPENED[spot.opened] if spot.opened else view).lines(spot)))


def scene(trace: Trace, step: Step, selection: Selection = NOTHING, display: Display = PLAIN) -> Json:
    spot = Spot(trace, step, selection, display)
    view = OPENED[spot.opened] if spot.opened else STAGES[step.stage][1]
    upper, *lower = veil.panels(spot) if display.hidden else view.panels(spot)
    return {
        **explain(spot)._asdict(),
        "opened": spot.opened is not None and not display.hidden,
        "marked": marked_rows(spot),
        "panels": {
            "main": main_panel(spot),
            "upper": upper,
            "lower": lower[0] if lower else None,
            **run_panels(spot),
        },
    }


def main_panel(spot: Spot) -> Json:
    """The tree or, until there is one, the table."""
    stage, veiled = spot.step.stage, bool(spot.display.hidden)
    if spot.has_tree:
        return tree_panel(spot)
    if stage in (Stage.COORDINATE, Stage.UPDATE):
        return coordinate.main_panel(spot, veiled)
    if veiled:
        return veil.rows_panel(spot)
    return (base if stage is Stage.BASE else sample if stage is Stage.SAMPLE else gradients).main_panel(spot)


def is_about_one_row(spot: Spot) -> bool:
    stage = spot.step.stage
    return (
        spot.opened is Opened.ROW or stage is Stage.GRADIENTS or (stage is Stage.UPDATE and not spot.opened)
    )


def marked_rows(spot: Spot) -> list[int] | None:
    """Of the rows that the fit draws, those of the node or of the sample. The browser greys the others."""
    if spot.step.stage is Stage.SAMPLE:
        rows = spot.tree.root.rows
    elif spot.has_tree and spot.opened is not Opened.LOSS and not is_about_one_row(spot):
        rows = spot.node.rows
    else:
        return None
    return list(np.intersect1d(rows, shown_rows(len(spot.before), MOST_DOTS)).tolist())


def run_panels(spot: Spot) -> dict[str, Json]:
    """The fit and the loss so far, which every stage shows."""
    trace, words = spot.trace, spot.words
    if spot.display.hidden and spot.step.stage is Stage.BASE:
        return {"fit": veil.curtain(spot), "loss": veil.curtain(spot)}
    rounds = spot.step.round if spot.display.hidden else spot.rounds
    ringed = np.array([spot.row]) if is_about_one_row(spot) else None
    fit = fit_chart(trace, rounds, words, class_index=spot.k, marked=ringed)
    return {
        "fit": chart_panel(words("panel.fit"), fit, top=20),
        "loss": chart_panel(words("panel.loss"), loss_chart(trace, rounds, words), top=20),
    }
