"""Compare: the curves, fits and trees of the chosen runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from xgb_app.runs.chosen_run import Run
from xgb_app.state.current_run import current_trace, step_into
from xgb_app.state.visitor import message, visitor, words
from xgb_app.views.compare.run_choice import NamedRuns
from xgb_app.widgets.buttons import csv_download
from xgb_app.widgets.choosers import (
    class_choice,
    feature_choice,
    grid,
    metric_choice,
    note_on_other_features,
    select,
    switch,
    toolbar,
)
from xgb_app.widgets.click_through import highlighted_tree, open_number
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import escaped
from xgb_core import InputError
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.results import overlaid_runs
from xgb_viz.results.difference import difference_in, first_difference
from xgb_viz.results.difference_text import explain, no_difference
from xgb_viz.results.learning_curves import learning_chart
from xgb_viz.results.result_tables import tree_name

ACROSS = 3


def traces_of(runs: NamedRuns) -> dict[str, Trace]:
    return {name: run.trace for name, run in runs.items() if run.trace}


def longest(runs: NamedRuns) -> int:
    return max(len(trace.rounds) for trace in traces_of(runs).values())


def open_in(run: Run, action: Json) -> None:
    """Step through shows the current run, so `run` takes its place until the visitor comes back."""
    assert run.trace
    if run.trace is not current_trace():
        step_into(replace(run))
    open_number(run.trace, action)


def curves_view(runs: NamedRuns, rounds: int) -> None:
    traces = traces_of(runs)

    def open_round(action: Json) -> None:
        index, count = action["run_rounds"]
        open_in(list(runs.values())[index], {"rounds": count})

    with toolbar():
        metric = metric_choice(overlaid_runs.common_metrics(traces))
        swept = visitor().compare.mode == "sweep"
        layouts = {False: message("compare.together"), True: message("compare.apart")}
        chart_for_each = switch(
            "compare.sweep_apart" if swept else "compare.apart", message("results.view"), layouts
        )
        csv_download("comparison", lambda: overlaid_runs.curves_table(traces, metric))
    if chart_for_each:
        charts = [
            learning_chart(run, metric, words(), min(rounds, len(run.rounds))) for run in traces.values()
        ]
        small_multiples(runs, charts, "curves", open_in)
    else:
        chart(overlaid_runs.curves_chart(traces, metric, words(), rounds), "curves_together", 300, open_round)
    picture(overlaid_runs.runs_list(traces, metric, rounds, words()), "runs", on_open=open_round)
    st.caption(message("compare.opening"))


def fits_view(runs: NamedRuns, rounds: int) -> None:
    traces = list(traces_of(runs).values())
    with toolbar():
        columns = feature_choice(*traces)
        k = class_choice(min(traces, key=lambda trace: trace.problem.outputs)) if len(columns) == 1 else 0
    names, charts = [traces[0].problem.features[column] for column in columns], []
    for trace in traces:
        own = tuple(map(trace.problem.features.index, names))
        charts.append(fit_chart(trace, min(rounds, len(trace.rounds)), words(), own, k))
    small_multiples(runs, charts, "fit")
    note_on_other_features(traces[0], columns)


def small_multiples(
    runs: NamedRuns, charts: list[Json], key: str, on_open: Callable[[Run, Json], None] | None = None
) -> None:
    across = 2 if len(charts) == 4 else min(len(charts), ACROSS)
    height, charts = (
        220 if len(charts) > across else 260 if on_open else 370,
        overlaid_runs.on_same_axes(charts),
    )
    for index, (column, name) in enumerate(grid(list(runs), across)):
        with column:
            st.markdown(f"**{escaped(name)}**", text_alignment="center")
            chart(charts[index], f"{key}_{index}", height, on_open and partial(on_open, runs[name]), name)


def trees_view(runs: NamedRuns, rounds: int) -> None:
    traces, bar = traces_of(runs), toolbar()
    with bar:
        names = pair_choice(list(runs))
        first, second = (traces[name] for name in names)
    nodes = first_difference(first, second)
    count = min(rounds, len(first.rounds), len(second.rounds))
    options = {"first": message("compare.first_difference")} if nodes else {}
    options |= {"slider": message("results.round_number", rounds=count)} if count else {}
    if not options:
        raise InputError("view_needs_a_round")
    with bar:
        at_first = switch("compare.which_tree", message("results.tree"), options) == "first"
        k = 0 if at_first else class_choice(first)
    if at_first and nodes:
        trees = [node.tree for node in nodes]

        def open_gain(action: Json) -> None:
            open_in(runs[names[action["run"]]], action)

        picture(explain(nodes, names, words()), "explanation", on_open=open_gain)
    else:
        if not nodes:
            picture(no_difference(first, second, words()), "explanation")
        trees = [trace.rounds[count - 1].trees[k] for trace in (first, second)]
        nodes = difference_in(*trees)
    for index, (column, name, tree) in enumerate(zip(st.columns(2), names, trees, strict=True)):
        with column:
            title = tree_name(tree.trace, tree.round.index, tree.class_index, words())
            st.markdown(f"**{escaped(name)}** · {escaped(title)}", text_alignment="center")
            differing = [nodes[index]] if nodes else []
            highlighted_tree(tree, differing, f"tree_{index}", partial(open_in, runs[name]))


def pair_choice(names: list[str]) -> tuple[str, str]:
    if len(names) == 1:
        raise InputError("view_needs_two_runs")
    if len(names) == 2:
        return names[0], names[1]
    first = select("compare.first_run", message("compare.run"), names)
    return first, select(
        "compare.second_run", message("compare.against"), [name for name in names if name != first]
    )
