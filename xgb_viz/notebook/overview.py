"""A trace or a model at a glance, as HTML with no script and no style sheet."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from markupsafe import Markup

from xgb_core.api.other_models import LoadedModel
from xgb_core.inputs.keywords import defaults_for
from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_core.trace.model import Model, ModelNode, ModelTree
from xgb_viz.charts.loss_curves import row_set_name
from xgb_viz.charts.palette import GAIN, HELD_OUT, TRAIN, signed_colour
from xgb_viz.exports.trace_tables import applied_settings
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.notebook.still_chart import Curve, curves_picture
from xgb_viz.results.learning_curves import best_rounds, learning_summary
from xgb_viz.results.overlaid_runs import setting_text
from xgb_viz.stage.guide import task
from xgb_viz.text.markup import shortened, strong, tag
from xgb_viz.text.model_words import origin_text
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words

MOST_BARS, LONGEST_BAR = 8, 110  # the second in pixels
ALWAYS_NAMED = ("eta", "max_depth")
NEVER_NAMED = ("algorithm", "objective", "eval_metric", "n_estimators")  # other lines tell of these


class Summary(str):
    """HTML that a notebook displays as such."""

    def _repr_html_(self) -> str:
        return str(self)


def summary(trace: Trace | Model | LoadedModel, *, language: str = "en") -> Summary:
    """What a notebook shows for a trace or a model: its size, its curves and the features that it uses."""
    words = Words(language)
    shown = trace.trace if isinstance(trace, LoadedModel) else trace
    if not isinstance(shown, Trace | Model):
        raise InputError("not_a_trace_or_model")
    model = shown.model if isinstance(shown, Trace) else shown
    by_round, by_feature = gains(model)
    lines, panels = [sizes(model, words)], [feature_bars(model, by_feature, words)]
    title: str = origin_text(model.origin, words) if model.origin else words("opened.the_model")
    if isinstance(shown, Trace) and shown.has_labels:
        title = title if model.origin else run_name(shown, words)
        lines = [task(shown, words), " · ".join([row_counts(shown, words), *lines])]
        lines += [settings(shown)] if shown.replayed else []
        panels[:0] = [learning_curves(shown, metric, words) for metric in shown.params.eval_metric]
    elif by_round.any():
        curve, about = Curve(np.append(np.nan, by_round), GAIN), words("notebook.gain_by_round")
        picture = curves_picture([curve], words("chart.rounds"), about, from_zero=True)
        panels.insert(0, panel(about, picture))
    lines += [notice.worded(language) for notice in shown.notices] if isinstance(shown, Trace) else []
    parts = [tag("div", strong(title), style="font-size:1.15em"), *(tag("div", line) for line in lines)]
    # The classes keep MathJax from taking a $ in someone's column name for a formula.
    whole = tag("div", *parts, *panels, class_="tex2jax_ignore mathjax_ignore", style="line-height:1.5")
    return Summary(whole)


def run_name(trace: Trace, words: Words) -> str:
    algorithm = words(f"parameter.algorithm.{trace.params.algorithm}")
    return words("notebook.run", algorithm=algorithm, objective=trace.params.objective)


def row_counts(trace: Trace, words: Words) -> str:
    train, *held_out = (len(rows.X) for rows in trace.problem.row_sets)
    key = "notebook.rows_and_held_out" if held_out else "notebook.rows"
    return words(key, rows=train, held_out=sum(held_out))


def sizes(model: Model, words: Words) -> str:
    if not model.trees:
        return words("notebook.rounds", rounds=model.round_count)
    depths = [node.depth for tree in model.trees for node in reached(tree) if not node.split]
    return words("notebook.trees", trees=len(model.trees), leaves=len(depths), depth=max(depths))


def settings(trace: Trace) -> Markup:
    """The settings that differ from the defaults, and the two that matter most."""
    params = trace.problem.settings
    defaults = asdict(Params()) | defaults_for(params.algorithm, params.objective, params.booster)
    names = [
        name
        for name, value in applied_settings(trace).items()
        if name in ALWAYS_NAMED or (value != defaults[name] and name not in NEVER_NAMED)
    ]
    return Markup(" · ").join(tag("code", setting_text(name, params)) for name in names)


def reached(tree: ModelTree) -> Iterator[ModelNode]:
    """The nodes that pruning left."""
    waiting = [0]
    while waiting:
        yield (node := tree.nodes[waiting.pop()])
        waiting += node.children if node.split and node.children else ()


def gains(model: Model) -> tuple[Floats, Floats]:
    """The total gain of each round, and of each feature."""
    by_round, by_feature = np.zeros(model.round_count), np.zeros(len(model.encoding.features))
    for index in range(model.round_count):
        for split in (node.split for tree in model.trees_of_round(index) for node in reached(tree)):
            if split and np.isfinite(split.gain):
                by_round[index] += split.gain
                by_feature[split.column] += split.gain
    return by_round, by_feature


def panel(title: Any, *content: Any) -> Markup:
    look = "display:inline-block;vertical-align:top;width:400px;max-width:100%;margin:10px 24px 0 0"
    return tag("div", tag("div", strong(title)), *content, style=look)


def learning_curves(trace: Trace, metric: str, words: Words) -> Markup:
    row_sets = range(len(trace.problem.row_sets))
    curves = [
        Curve(textbook_of(trace).curve(metric, k), HELD_OUT if k else TRAIN, dashed=k > 0) for k in row_sets
    ]
    keys = (
        tag(
            "span", "┅ " if k else "━ ", row_set_name(k, words, trace.replayed), style=f"color:{curve.colour}"
        )
        for k, curve in enumerate(curves)
    )
    about = learning_summary(trace, metric, len(trace.rounds), words).striptags()
    picture = curves_picture(curves, words("chart.rounds"), about, best_rounds(trace, metric))
    return panel(Markup("\N{EM SPACE}").join([metric, *keys]), picture, tag("div", about))


def feature_bars(model: Model, by_feature: Floats, words: Words) -> Markup:
    """Each feature's share of the gain or, for the linear booster, its weight of the largest size."""
    if model.coefficients:
        weights = model.coefficients[-1][:-1]
        values, title = weights[range(len(weights)), abs(weights).argmax(axis=1)], "notebook.weights"
    else:
        values, title = by_feature / (by_feature.sum() or 1), "notebook.gain_by_feature"
    lines = []
    for column in np.argsort(-abs(values), kind="stable")[: min(MOST_BARS, np.count_nonzero(values))]:
        value, name = values[column], shortened(model.encoding.features[column].name, 24)
        colour, text = (
            (signed_colour(value), numeral(value)) if model.coefficients else (GAIN, f"{value:.1%}")
        )
        length = LONGEST_BAR * abs(value) / abs(values).max()
        label = tag("span", name, style="display:inline-block;width:150px;text-align:right")
        look = f"display:inline-block;width:{length:.0f}px;height:10px;margin:0 6px;background-color:{colour}"
        lines.append(tag("div", label, tag("span", style=look), text))
    return panel(words(title), *lines) if lines else Markup()
