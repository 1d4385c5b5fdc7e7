"""The loss curves."""

from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, compact, figure, span
from xgb_viz.charts.palette import HELD_OUT, TRAIN
from xgb_viz.text.words import Words


def loss_chart(trace: Trace, rounds: int, words: Words, metric: str | None = None) -> Json:
    """A metric after 0 to `rounds` rounds, on axes that fit the whole run. A click gives `{"rounds": n}`."""
    metric = metric or trace.params.eval_metric[-1]
    curves = [trace.curve(metric, part) for part in range(len(trace.problem.parts))]
    total, counts = len(trace.records), list(range(rounds + 1))
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": words("chart.held_out" if part else "chart.train") + (f" {part}" if part > 1 else ""),
            "x": counts,
            "y": compact(curve[: rounds + 1], 6),
            "customdata": counts,
            "meta": {"opens": "rounds"},
            "line": {"color": HELD_OUT if part else TRAIN, "dash": "dot" if part else "solid", "width": 2},
            "marker": {
                "size": [5 if total <= 40 else 1] * rounds + [10],
                "symbol": "diamond" if part else "circle",
                "opacity": 1,
                "line": {"width": 0},
            },
            "hovertemplate": "%{x}: %{y:.4~g}",
        }
        for part, curve in enumerate(curves)
    ]
    x = axis(words("chart.rounds"), span([0, total]), **({"dtick": 1} if total <= 6 else {}))
    return figure(lines, x, axis(metric, span(*curves, pad=0.1)), showlegend=True)
