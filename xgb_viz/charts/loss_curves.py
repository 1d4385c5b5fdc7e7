"""The loss curves."""

from xgb_core.trace import Trace
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, span
from xgb_viz.charts.palette import HELD_OUT, TRAIN
from xgb_viz.text.words import Words


def row_set_name(row_set: int, words: Words, trained_on: bool = True) -> str:
    name = words("chart.held_out" if row_set else "chart.train" if trained_on else "opened.your_rows")
    return name if row_set < 2 else f"{name} {row_set}"


def loss_chart(
    trace: Trace, rounds: int, words: Words, metric: str | None = None, looks_ahead: bool = True
) -> Json:
    """A metric after 0 to `rounds` rounds. If it `looks_ahead`, its axis fits the whole run.

    A click gives `{"rounds": n}`.
    """
    metric = metric or trace.params.eval_metric[-1]
    curves = [trace.curve(metric, row_set) for row_set in range(len(trace.problem.row_sets))]
    total, counts = len(trace.rounds), list(range(rounds + 1))
    sizes, lines = [5 if total <= 40 else 1] * rounds + [10], []
    for row_set, curve in enumerate(curves):
        colour, dash, symbol = (HELD_OUT, "dot", "diamond") if row_set else (TRAIN, "solid", "circle")
        line = marks.dots(
            counts,
            compact(curve[: rounds + 1], 6),
            colour,
            row_set_name(row_set, words, trace.replayed),
            sizes,
            symbol,
        )
        line |= {"mode": "lines+markers", "line": {"color": colour, "dash": dash, "width": 2}}
        lines.append(marks.clickable(line | {"hovertemplate": "%{x}: %{y:.4~g}"}, "rounds", counts))
    x = axis(words("chart.rounds"), span([0, total]), **({"dtick": 1} if total <= 6 else {}))
    fitted = curves if looks_ahead else [[0], *(curve[: rounds + 1] for curve in curves)]
    return figure(lines, x, axis(metric, span(*fitted, pad=0.1)))
