"""Several runs on the same rows and the same axes."""

from collections.abc import Mapping
from copy import deepcopy

import pandas as pd
from markupsafe import Markup

from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.params import Params
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, label, span
from xgb_viz.charts.loss_curves import row_set_name
from xgb_viz.charts.palette import CLASSES
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.by_round import dash, round_axis, round_line, round_mark
from xgb_viz.results.learning_curves import best_rounds, metric_table
from xgb_viz.text.markup import html_table, link
from xgb_viz.text.numerals import BLANK, numeral
from xgb_viz.text.words import Words

Runs = Mapping[str, Trace]  # by the name that is shown


def value_text(value: float | str | None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return BLANK if value in (None, "") else value if isinstance(value, str) else f"{value:.10g}"


def setting_text(name: str, params: Params) -> str:
    value = getattr(params, name)
    values = value if isinstance(value, tuple) else (value,)
    return f"{name} = {', '.join(map(value_text, values))}"


def own_settings(params: Params, others: list[Params]) -> list[str]:
    """The settings of one run that another run does not share."""
    return [
        setting_text(name, params)
        for name, parameter in PARAMETERS.items()
        if parameter.applies(params)
        and any(getattr(other, name) != getattr(params, name) for other in others)
    ]


def common_metrics(runs: Runs) -> list[str]:
    """The one that the first run watches comes first, if all have it."""
    first = next(iter(runs.values())).params
    wanted = dict.fromkeys((first.eval_metric[-1], *first.metrics))
    metrics = [metric for metric in wanted if all(metric in run.params.metrics for run in runs.values())]
    if not metrics:
        raise InputError("runs_share_no_metric")
    return metrics


def curves_table(runs: Runs, metric: str) -> pd.DataFrame:
    tables = {name: metric_table(trace, metric) for name, trace in runs.items()}
    return pd.concat(tables, names=["run"]).reset_index("run").reset_index(drop=True)


def curves_chart(runs: Runs, metric: str, words: Words, rounds: int | None = None) -> Json:
    """All runs in one panel for the training rows and one for the held-out rows.

    A click gives `{"run_rounds": [the run's place, rounds]}`.
    """
    row_sets = sorted({0, len(next(iter(runs.values())).problem.row_sets) - 1})
    last, data, axes, shapes = max(len(trace.rounds) for trace in runs.values()), [], {}, []
    for panel, row_set in enumerate(row_sets):
        suffix = panel + 1 if panel else ""
        for place, (name, trace) in enumerate(runs.items()):
            curve = trace.curve(metric, row_set)
            line = round_line(
                compact(curve, 6), CLASSES[place % len(CLASSES)], label(name), 2.5, dash=dash(place)
            )
            line |= {"xaxis": f"x{suffix}", "showlegend": not panel, "legendgroup": str(place)}
            data.append(marks.clickable(line, "run_rounds", ([place, count] for count in range(len(curve)))))
        domain = [panel / len(row_sets), (panel + 0.95) / len(row_sets)]
        axes[f"xaxis{suffix}"] = round_axis(words, last, domain=domain)
        axes[f"xaxis{suffix}"]["title"]["text"] += f" ({row_set_name(row_set, words)})"
        shapes += [line | {"xref": f"x{suffix}"} for line in round_mark(rounds, last)]
    extent = span(*(trace.curve(metric, row_set) for trace in runs.values() for row_set in row_sets))
    return figure(data, {}, axis(metric, extent), shapes=shapes, **axes)


def on_same_axes(charts: list[Json]) -> list[Json]:
    """Copies of like charts, with ranges and colour scales that hold them all."""
    charts = deepcopy(charts)
    for name in ("xaxis", "yaxis"):
        axes = [chart["layout"][name] for chart in charts]
        extent = span(*(each["range"] for each in axes), pad=0)
        for each in axes:
            each["range"] = extent
        if not all("dtick" in each for each in axes):
            for each in axes:
                each.pop("dtick", None)
    styles = [style for chart in charts for mark in chart["data"] for style in (mark, mark.get("marker", {}))]
    for low, high in (("zmin", "zmax"), ("cmin", "cmax")):
        scaled = [style for style in styles if low in style]
        ends = [style[end] for style in scaled for end in (low, high)]
        for style in scaled:
            style[low], style[high] = min(ends), max(ends)
    return charts


def runs_list(runs: Runs, metric: str, rounds: int, words: Words) -> Markup:
    """How the runs differ, and how each does after `rounds` or, if it has fewer, at its end."""
    everyone = [trace.problem.settings for trace in runs.values()]
    row_sets, lines = sorted({0, len(next(iter(runs.values())).problem.row_sets) - 1}), []
    for place, (name, trace) in enumerate(runs.items()):

        def at(count: int, row_set: int, place: int = place, trace: Trace = trace) -> Markup:
            return link(numeral(textbook_of(trace).curve(metric, row_set)[count]), run_rounds=[place, count])

        count, best = min(rounds, len(trace.rounds)), best_rounds(trace, metric)
        settings = "; ".join(own_settings(trace.problem.settings, everyone)) or BLANK
        line = [name, settings, count, *(at(count, row_set) for row_set in row_sets)]
        if len(row_sets) > 1:
            line.append(
                words.html("compare.best_at", value=at(best, row_sets[-1]), rounds=best) if best else BLANK
            )
        lines.append(line)
    head = [words("compare.run"), words("compare.own_settings"), words("chart.rounds")]
    head += [f"{metric} ({row_set_name(row_set, words)})" for row_set in row_sets]
    return html_table(head + [words("compare.best")] * (len(row_sets) - 1), lines)
