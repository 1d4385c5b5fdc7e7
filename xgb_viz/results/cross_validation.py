"""Cross-validation of a run's settings on its training rows, drawn as a band."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from xgb_core.api.fit_and_cv import fold_problems, fold_summary
from xgb_core.inputs.problem import Problem
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_core.trace.metrics import best_round
from xgb_core.trace.training import train
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure
from xgb_viz.charts.palette import HELD_OUT, TRAIN, faded
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.by_round import round_axis, round_mark
from xgb_viz.results.requirements import require_settings
from xgb_viz.text.words import Words


def check_repeatable(trace: Trace) -> None:
    """Refuse a run that we could not train again."""
    require_settings(trace)
    if not textbook_of(trace).loss.known and trace.problem.own_function is None:
        raise InputError("view_needs_loss")


def cross_validate(trace: Trace, nfold: int, trained: Callable[[Problem], Trace] = train) -> pd.DataFrame:
    """As `xgb_core.cv`, for every metric of the task, with rounds counted from 1."""
    check_repeatable(trace)
    settings = replace(trace.problem.settings, eval_metric=trace.params.metrics)
    table = fold_summary(map(trained, fold_problems(replace(trace.problem, settings=settings), nfold)))
    if table.empty:
        raise InputError("view_needs_a_round")
    return table.rename(lambda index: index + 1).reset_index()


def best_of_folds(table: pd.DataFrame, metric: str) -> tuple[int, float, float]:
    """The best round of the mean, from 1, with that mean and its standard deviation."""
    means = table[f"test-{metric}-mean"]
    if means.isna().all():
        raise InputError("folds_without_metric", metric=metric)
    line = table.iloc[best_round(metric, means.to_numpy())]
    return int(line["round"]), line[f"test-{metric}-mean"], line[f"test-{metric}-std"]


def folds_chart(table: pd.DataFrame, metric: str, words: Words, rounds: int | None = None) -> Json:
    counts, data = table["round"].tolist(), list[Json]()
    for part, colour, dashes in (("train", TRAIN, "solid"), ("test", HELD_OUT, "dot")):
        mean, deviation = (table[f"{part}-{metric}-{name}"] for name in ("mean", "std"))
        name, mode = words(f"results.folds_{part}"), "lines" if len(counts) > 1 else "markers"
        data += [
            marks.line(counts, mean - deviation, colour, width=0),
            marks.line(
                counts, mean + deviation, colour, width=0, fill="tonexty", fillcolor=faded(colour, 0.22)
            ),
            marks.line(counts, mean, colour, name, 2, dashes, mode=mode, hoverinfo="all"),
        ]
    best = marks.vertical_rule(best_of_folds(table, metric)[0], HELD_OUT, width=1.5)
    x, y = round_axis(words, len(counts)), axis(metric)
    return figure(data, x, y, hovermode="x", shapes=[best, *round_mark(rounds, len(counts))])
