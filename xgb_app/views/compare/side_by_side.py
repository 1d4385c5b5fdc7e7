"""Compare: the curves, fits and trees of the chosen runs."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from xgb_app.state.current_run import current_trace, use_run
from xgb_app.state.visitor import Run, words
from xgb_app.views.compare.run_choice import Rivals, pin, pinned
from xgb_app.views.results.fit_tab import feature_choice, note_on_others
from xgb_app.widgets.choosers import choices, class_choice, download, metric_choice, select, switch, toolbar
from xgb_app.widgets.click_through import lit_tree, open_number
from xgb_app.widgets.components import chart, picture
from xgb_app.widgets.notices import inert
from xgb_core import InputError, Trace
from xgb_viz.charts.figure import Json
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.results import overlaid_runs
from xgb_viz.results.difference import difference_in, first_difference
from xgb_viz.results.difference_text import explain, no_difference
from xgb_viz.results.learning_curves import learning_chart
from xgb_viz.results.result_tables import tree_name

ACROSS = 3


def traces_of(rivals: Rivals) -> dict[str, Trace]:
    return {name: run.trace for name, run in rivals.items() if run.trace}


def longest(rivals: Rivals) -> int:
    return max(len(trace.records) for trace in traces_of(rivals).values())


def open_in(run: Run, action: Json) -> None:
    """Step through shows the current run, so this one takes its place, and that one takes a free pin."""
    assert run.trace
    if run.trace is not current_trace():
        if pinned() in (None, run):
            pin()
        use_run(Run(run.source, run.settings, run.trace))
    open_number(run.trace, action)


def curves_view(rivals: Rivals, rounds: int) -> None:
    say, traces = words(), traces_of(rivals)

    def open_round(action: Json) -> None:
        place, count = action["run_rounds"]
        open_in(list(rivals.values())[place], {"rounds": count})

    with toolbar():
        metric = metric_choice(overlaid_runs.common_metrics(traces))
        swept = choices().get("compare.mode") == "sweep"
        layouts = {False: say("compare.together"), True: say("compare.apart")}
        apart = switch("sweep_apart" if swept else "apart", say("results.view"), layouts, swept)
        download("comparison", lambda: overlaid_runs.curves_table(traces, metric))
    if apart:
        charts = [
            learning_chart(trace, metric, say, min(rounds, len(trace.records))) for trace in traces.values()
        ]
        small_multiples(rivals, charts, "curves", open_in)
    else:
        chart(overlaid_runs.curves_chart(traces, metric, say, rounds), "curves_together", 300, open_round)
    picture(overlaid_runs.runs_list(traces, metric, rounds, say), "runs", on_open=open_round)
    st.caption(say("compare.opening"))


def fits_view(rivals: Rivals, rounds: int) -> None:
    say, traces = words(), list(traces_of(rivals).values())
    with toolbar():
        columns = feature_choice(traces[0])
        k = class_choice(min(traces, key=lambda trace: trace.problem.outputs)) if len(columns) == 1 else 0
    charts = [fit_chart(trace, min(rounds, len(trace.records)), say, columns, k) for trace in traces]
    small_multiples(rivals, charts, "fit")
    note_on_others(traces[0], columns)


def small_multiples(
    rivals: Rivals, charts: list[Json], key: str, on_open: Callable[[Run, Json], None] | None = None
) -> None:
    across = 2 if len(charts) == 4 else min(len(charts), ACROSS)
    for place, ((name, run), figure) in enumerate(
        zip(rivals.items(), overlaid_runs.on_same_axes(charts), strict=True)
    ):
        if place % across == 0:
            columns = st.columns(across)
        with columns[place % across]:
            st.markdown(f"**{inert(name)}**", text_alignment="center")
            height = 220 if len(charts) > across else 260 if on_open else 370
            chart(figure, f"{key}_{place}", height, on_open and partial(on_open, run))


def trees_view(rivals: Rivals, rounds: int) -> None:
    say, traces, bar = words(), traces_of(rivals), toolbar()
    with bar:
        names = pair_choice(list(rivals))
        first, second = (traces[name] for name in names)
    nodes = first_difference(first, second)
    count = min(rounds, len(first.records), len(second.records))
    places = {"first": say("compare.first_difference")} if nodes else {}
    places |= {"slider": say("results.round_number", rounds=count)} if count else {}
    if not places:
        raise InputError("view_needs_a_round")
    with bar:
        at_first = switch("tree_place", say("results.tree"), places) == "first"
        k = 0 if at_first else class_choice(first)
    if at_first and nodes:
        trees = [node.tree for node in nodes]

        def open_gain(action: Json) -> None:
            open_in(rivals[names[action["run"]]], action)

        picture(explain(nodes, names, say), "explanation", on_open=open_gain)
    else:
        if not nodes:
            picture(no_difference(first, second, say), "explanation")
        trees = [trace.rounds[count - 1].trees[k] for trace in (first, second)]
        nodes = difference_in(*trees)
    for place, (column, name, tree) in enumerate(zip(st.columns(2), names, trees, strict=True)):
        with column:
            title = tree_name(tree.trace, tree.round.index, tree.class_index, say)
            st.markdown(f"**{inert(name)}** · {inert(title)}", text_alignment="center")
            lit_tree(
                tree, [nodes[place]] if nodes else [], f"tree_{place}", 250, partial(open_in, rivals[name])
            )


def pair_choice(names: list[str]) -> tuple[str, str]:
    if len(names) == 1:
        raise InputError("view_needs_two_runs")
    if len(names) == 2:
        return names[0], names[1]
    first = select("first_run", words()("compare.run"), {name: name for name in names})
    return first, select(
        "second_run", words()("compare.against"), {name: name for name in names if name != first}
    )
