"""One row's prediction, g and h from round to round."""

import pandas as pd

from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, span
from xgb_viz.charts.fit_chart import outcome_name
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, signed_colour
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.by_round import round_axis, round_line, round_mark
from xgb_viz.results.followed_row import FollowedRow
from xgb_viz.steps import Stage, Step
from xgb_viz.text.words import Words


def history_chart(
    followed: FollowedRow, table: pd.DataFrame, k: int, words: Words, rounds: int | None = None
) -> Json:
    """The prediction above, with g and h below it if `table` has them."""
    trace, total = followed.trace, len(table) - 1
    truth = [] if followed.y is None else [float(followed.y[0, k])]
    line = round_line(compact(table["prediction"]), MODEL, words("results.prediction"))
    data, layout = [line | {"mode": "lines+markers", "marker": {"size": 6 if total < 40 else 1}}], {}
    data += [marks.line([0, total], [value] * 2, HELD_OUT, words("row.label"), 2, "dot") for value in truth]
    x = round_axis(words, total) | {"range": [-0.6, total + 0.6]}
    y = axis(
        outcome_name(trace, k, words),
        span(table["prediction"], truth, [0, 1] if textbook_of(trace).link.predicts == "probability" else []),
    )
    if "g" in table:
        x["anchor"], y["domain"] = "y3", [0.6, 1]
        for number, name, domain in ((2, "g", [0.28, 0.55]), (3, "h", [0, 0.22])):
            title = words(f"row.{textbook_of(trace).name}.{name}")
            layout[f"yaxis{number}"] = axis(title, domain=domain, nticks=4)
            data.append(gradient_bars(table[name].iloc[1:], k, title) | {"yaxis": f"y{number}"})
    return figure(data, x, y, shapes=round_mark(rounds, total), **layout)


def gradient_bars(values: pd.Series, k: int, title: str) -> Json:
    colours = GAIN if values.name == "h" else [*map(signed_colour, values)]
    bars = marks.bars(
        values.index.tolist(), values.tolist(), colours, title, showlegend=False, hoverinfo="all"
    )
    return marks.clickable(bars, "step", (Step(count - 1, k, Stage.GRADIENTS) for count in values.index))
