"""A metric over the rounds, with the best round and early stopping marked."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_core.support.reasons import Ending
from xgb_core.trace import Trace
from xgb_core.trace.metrics import best_round
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json
from xgb_viz.charts.loss_curves import loss_chart
from xgb_viz.charts.palette import HELD_OUT, MUTED
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.by_round import round_axis, round_mark
from xgb_viz.text.markup import link, paragraph
from xgb_viz.text.numerals import numeral
from xgb_viz.text.words import Words


def metric_table(trace: Trace, metric: str) -> pd.DataFrame:
    curves = {
        f"{name}-{metric}": trace.curve(metric, row_set)
        for row_set, name in enumerate(trace.problem.row_set_names)
    }
    return pd.DataFrame(curves).rename_axis("round").reset_index()


def best_rounds(trace: Trace, metric: str) -> int | None:
    """How many rounds do best on the last held-out set, which is the one that early stopping watches."""
    row_set = len(trace.problem.row_sets) - 1
    values = trace.curve(metric, row_set)[1:]
    return best_round(metric, values) + 1 if row_set and np.isfinite(values).any() else None


def learning_chart(trace: Trace, metric: str, words: Words, rounds: int | None = None) -> Json:
    """The whole run. A line stands at `rounds`, if that is given and is not the end."""
    total = len(trace.rounds)
    chart = loss_chart(trace, total, words, metric)
    data, shapes = list(chart["data"]), round_mark(rounds, total)

    def mark(count: int, name: str, symbol: str, colour: str) -> None:
        value = trace.curve(metric, len(trace.problem.row_sets) - 1)[count]
        point = marks.dots([count], [value], colour, words(f"results.{name}_mark", rounds=count), 15, symbol)
        data.append(marks.clickable(point | {"hoverinfo": "all"}, "rounds", [count]))
        shapes.append(marks.vertical_rule(count, colour, width=1.5))

    if best := best_rounds(trace, metric):
        mark(best, "best", "star", HELD_OUT)
    if trace.ending is Ending.EARLY_STOPPING:
        mark(total, "stopped", "x", MUTED)
    return {"data": data, "layout": chart["layout"] | {"shapes": shapes, "xaxis": round_axis(words, total)}}


def learning_summary(trace: Trace, metric: str, rounds: int, words: Words) -> Markup:
    def at(count: int, row_set: int) -> Markup:
        return link(numeral(textbook_of(trace).curve(metric, row_set)[count]), rounds=count)

    last, total = len(trace.problem.row_sets) - 1, len(trace.rounds)
    key = "results.metric_on_both" if last else "results.metric_on_training"
    key = key if last or trace.replayed else "opened.metric_on_rows"
    sentences = [
        words.html(key, rounds=rounds, metric=metric, train=at(rounds, 0), held_out=at(rounds, last))
    ]
    if best := best_rounds(trace, metric):
        sentences.append(words.html("results.best_round", rounds=best, value=at(best, last)))
    elif last and total:
        sentences.append(words.html("results.no_best_round", metric=metric))
    if trace.ending is not Ending.ALL_ROUNDS:
        watched, patience = trace.params.eval_metric[-1], trace.params.early_stopping_rounds
        sentences.append(
            words.html(f"results.ending.{trace.ending}", rounds=total, metric=watched, patience=patience)
        )
    return paragraph(*sentences)
