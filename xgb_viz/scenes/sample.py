"""The Sample stage: the rows and features that are drawn for one tree."""

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Mask
from xgb_viz.charts.figure import Json
from xgb_viz.scenes import gradients
from xgb_viz.scenes.parts import Line, equation, markup_panel, strong
from xgb_viz.scenes.spot import Spot
from xgb_viz.text.mathml import word

SHARES = ("colsample_bytree", "colsample_bylevel", "colsample_bynode")


def drawn_rows(spot: Spot) -> Mask:
    sample = spot.tree.sample
    return np.ones(len(spot.before), dtype=bool) if sample is None else sample


def root_features(spot: Spot) -> Mask:
    drawn = spot.tree.root.features
    return np.ones(len(spot.trace.problem.features), dtype=bool) if drawn is None else drawn


def sentence(spot: Spot) -> Markup:
    rows, features = drawn_rows(spot), root_features(spot)
    counts = {"rows": strong(rows.sum()), "all_rows": len(rows), "features": strong(features.sum())}
    return spot.words.html("sample.sentence", all_features=len(features), **counts)


def lines(spot: Spot) -> list[Line]:
    settings, words, rows = spot.settings, spot.words, drawn_rows(spot)
    found: list[Line] = []
    if settings.subsample < 1:
        values = {"share": settings.subsample, "n": len(rows), "mean": settings.subsample * len(rows)}
        found.append(equation(r"\text{subsample} * n", "#share * #n", "#mean", **values))
        found.append(words.html("sample.coin", count=rows.sum(), seed=settings.seed))
    pool = len(spot.trace.problem.features)
    for name in SHARES:
        if (share := getattr(settings, name)) < 1:
            size = max(1, int(np.float32(share) * pool))
            rule = rf"#what = max(1, ⌊\text{{{name}}} * #pool⌋)"
            found.append(equation(rule, "#size", what=word(words(f"sample.{name}")), pool=pool, size=size))
            pool = size
    return found


def main_panel(spot: Spot) -> Json:
    return gradients.main_panel(spot, drawn_rows(spot))


def panels(spot: Spot) -> list[Json]:
    chip = Markup('<span class="bl-chip {}">{}</span>')
    features = zip(spot.trace.problem.features, root_features(spot), strict=True)
    chips = Markup(" ").join(chip.format("" if drawn else "faint", name) for name, drawn in features)
    return [gradients.terms_panel(spot, drawn_rows(spot)), markup_panel(spot.words("panel.features"), chips)]
