"""What training minimises, in its two parts: the loss of the rows and the penalty on the model."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_core.extensions.linear import penalties
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.charts.figure import Json, axis, compact, figure
from xgb_viz.charts.palette import GAIN, MODEL, TRAIN, faded
from xgb_viz.formulas.objective import tree_penalty, weight_penalty
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.by_round import round_axis, round_line
from xgb_viz.results.requirements import require_settings
from xgb_viz.text.markup import link, paragraph
from xgb_viz.text.numerals import addends
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered


@remembered(16)
def objective_table(trace: Trace) -> pd.DataFrame:
    if not textbook_of(trace).loss.known:
        raise InputError("view_needs_loss")
    require_settings(trace)
    counts = range(len(trace.rounds) + 1)
    loss, penalty = np.array([total_loss(trace, count) for count in counts]), running_penalty(trace)
    return pd.DataFrame({"round": counts, "loss": loss, "penalty": penalty, "objective": loss + penalty})


def total_loss(trace: Trace, rounds: int) -> float:
    algorithm, margins = trace.algorithm, trace.margins(rounds).astype(np.float64)
    losses = algorithm.loss_at(margins).value(trace.problem.train.y, margins)[:, 0]
    return float(losses.sum() if algorithm.weights is None else losses @ algorithm.weights)


def running_penalty(trace: Trace) -> Floats:
    """After 0, 1, 2, … rounds. Trees pile up, whereas the linear booster rewrites one set of weights."""
    if trace.params.linear:
        weights = (trace.coefficients(count)[:-1] for count in range(len(trace.rounds) + 1))
        scaled = penalties(trace.params, trace.problem.train.total_weight)
        return np.array([weight_penalty(w, *scaled).sum() for w in weights])
    return np.cumsum([0.0, *(sum(map(tree_penalty, boosting.trees)) for boosting in trace.rounds)])


def objective_summary(trace: Trace, rounds: int, words: Words) -> Markup:
    line = objective_table(trace).iloc[rounds]
    (loss, penalty), total, sign = addends([line["loss"], line["penalty"]])
    terms = {"loss": link(loss, rounds=rounds), "penalty": penalty, "objective": total, "sign": sign}
    kind = "none" if not textbook_of(trace).second_order else "linear" if trace.params.linear else "trees"
    return paragraph(words.html("results.objective_is", **terms), words(f"results.penalty_of.{kind}"))


def objective_chart(table: pd.DataFrame, words: Words) -> Json:
    """The penalty is stacked on the loss, so the top edge is the objective."""

    def layer(name: str, colour: str, pattern: str) -> Json:
        fill = {"shape": pattern, "bgcolor": faded(colour, 0.3), "fgcolor": colour, "size": 6}
        line = round_line(compact(table[name], 7), colour, words(f"results.{name}"), width=0)
        return line | {"stackgroup": "objective", "fillpattern": fill}

    total = round_line(compact(table["objective"], 7), MODEL, words("results.objective"))
    data = [layer("loss", TRAIN, ""), layer("penalty", GAIN, "/"), total]
    x, y = round_axis(words, len(table) - 1), axis(words("results.summed"), rangemode="tozero")
    return figure(data, x, y, hovermode="x")
