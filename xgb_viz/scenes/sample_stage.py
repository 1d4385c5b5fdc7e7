"""The Sample stage: the rows and features that are drawn for one tree."""

import numpy as np

from xgb_core.support.arrays import Mask
from xgb_viz.charts.panels import MessagePanel, Panel
from xgb_viz.formulas.formula import equation
from xgb_viz.scenes import gradients_stage, row_tables
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.text.markup import shortened
from xgb_viz.text.mathml import Word
from xgb_viz.text.rich import Chip, Strong, Text, joined

SHARES = ("colsample_bytree", "colsample_bylevel", "colsample_bynode")


def drawn_rows(focus: Focus) -> Mask:
    sample = focus.tree.sample
    return np.ones(len(focus.before), dtype=bool) if sample is None else sample


def root_features(focus: Focus) -> Mask:
    drawn = focus.tree.root.features
    return np.ones(len(focus.trace.problem.features), dtype=bool) if drawn is None else drawn


def sentence(focus: Focus) -> Text:
    rows, features = drawn_rows(focus), root_features(focus)
    counts = {"rows": Strong(rows.sum()), "all_rows": len(rows), "features": Strong(features.sum())}
    return focus.say("sample.sentence", all_features=len(features), **counts)


def lines(focus: Focus) -> list[Line]:
    settings, words, rows = focus.settings, focus.words, drawn_rows(focus)
    found: list[Line] = []
    if settings.subsample < 1:
        values = {"share": settings.subsample, "n": len(rows), "mean": settings.subsample * len(rows)}
        found.append(equation(r"\text{subsample} * n", "#share * #n", "#mean", **values))
        found.append(focus.say("sample.coin", count=rows.sum(), seed=settings.seed))
    pool = len(focus.trace.problem.features)
    for name in SHARES:
        if (share := getattr(settings, name)) < 1:
            size = max(1, int(np.float32(share) * pool))
            rule = rf"#what = max(1, ⌊\text{{{name}}} * #pool⌋)"
            found.append(equation(rule, "#size", what=Word(words(f"sample.{name}")), pool=pool, size=size))
            pool = size
    return found


def main_panel(focus: Focus) -> Panel:
    """Its columns have no totals, since the tree sums only over the rows that were drawn."""
    columns = row_tables.given_columns(focus) | row_tables.prediction_column(focus, focus.before)
    columns |= {name: row_tables.numbers(values) for name, values in focus.terms.items()}
    return row_tables.rows_panel(focus, "panel.rows", columns, drawn=drawn_rows(focus))


def panels(focus: Focus) -> list[Panel]:
    chips = joined(*map(Chip, map(shortened, focus.trace.problem.features), (~root_features(focus)).tolist()))
    return [
        gradients_stage.terms_panel(focus, drawn_rows(focus)),
        MessagePanel(chips, focus.words("panel.features")),
    ]


VIEW = View(sentence, lines, panels, main_panel)
