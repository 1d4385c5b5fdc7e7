"""A step as a question: its givens stay on show, and whatever would tell the answer is left out."""

import numpy as np
from markupsafe import Markup

from xgb_viz.charts.figure import Json
from xgb_viz.scenes import coordinate, rows, update
from xgb_viz.scenes.parts import message_panel
from xgb_viz.scenes.spot import Spot
from xgb_viz.steps import Answer, Stage

# What each stage works out, and so what a presenter can hold back.
ANSWERS = {
    Stage.BASE: frozenset({Answer.PREDICTION}),
    Stage.GRADIENTS: frozenset({Answer.GRADIENTS}),
    Stage.SAMPLE: frozenset[Answer](),
    Stage.SPLIT: frozenset({Answer.SPLIT, Answer.GAIN}),
    Stage.PRUNE: frozenset({Answer.PRUNED}),
    Stage.LEAVES: frozenset({Answer.WEIGHT}),
    Stage.COORDINATE: frozenset({Answer.WEIGHT}),
    Stage.UPDATE: frozenset({Answer.PREDICTION}),
}


def sentence(spot: Spot) -> Markup:
    stage = spot.step.stage
    differs = stage in (Stage.GRADIENTS, Stage.LEAVES)
    return spot.words.html(
        f"ask.{stage}_{spot.dialect}" if differs else f"ask.{stage}", gamma=spot.settings.gamma
    )


def curtain(spot: Spot) -> Json:
    return message_panel("", spot.words("scene.hidden"))


def rows_panel(spot: Spot) -> Json:
    columns = rows.given_columns(spot)
    if spot.step.stage is not Stage.BASE:
        columns |= rows.prediction_column(spot, spot.before) | dict.fromkeys(
            rows.terms_of(spot), rows.unknown
        )
    return rows.rows_panel(spot, spot.words("panel.rows"), np.arange(len(spot.before)), columns)


def panels(spot: Spot) -> list[Json]:
    match spot.step.stage:
        case Stage.SPLIT | Stage.LEAVES:
            return [rows.node_rows_panel(spot)]
        case Stage.COORDINATE:
            return [coordinate.table_panel(spot)]
        case Stage.UPDATE:
            return [update.table_panel(spot, veiled=True)]
    return [curtain(spot)]
