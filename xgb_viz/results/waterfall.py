"""One row's margin as a sum, and its way from there to the prediction."""

from itertools import pairwise

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_core.objectives import Exponential
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, label, span
from xgb_viz.charts.fit_chart import outcome_name
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, signed_colour
from xgb_viz.results.by_round import round_axis
from xgb_viz.results.followed_row import FollowedRow
from xgb_viz.text.markup import link, paragraph, strong, tag
from xgb_viz.text.mathml import Word, bracketed, math
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import as_test, class_name
from xgb_viz.text.words import Words

MOST_LABELS = 13  # bars that have room for their values


def term_names(followed: FollowedRow, rounds: int, words: Words) -> list[str]:
    if followed.trace.params.linear:
        later = [words("row.bias"), *followed.trace.problem.features] if rounds else []
    else:
        later = [words("results.round_number", rounds=count) for count in range(1, rounds + 1)]
    return [words("results.base"), *later]


def terms_table(followed: FollowedRow, rounds: int, k: int, words: Words) -> pd.DataFrame:
    values = [term.value for term in followed.terms(rounds, k)]
    table = pd.DataFrame(
        {"term": term_names(followed, rounds, words), "value": values, "sum": np.cumsum(values)}
    )
    if not followed.trace.params.linear:
        table["path"] = ["", *(path_text(followed, index, k, words) for index in range(rounds))]
    return table


def path_text(followed: FollowedRow, index: int, k: int, words: Words) -> str:
    """The questions that one tree asks of the row, each with its answer."""
    lineage, answers = followed.leaves[index][k].lineage, []
    yes, no = words("tree.yes"), words("tree.no")
    for node, child in pairwise(lineage):
        assert node.best
        test = as_test(followed.trace, node.best, words)
        answer = yes if (test.left if child == node.left else test.right).startswith(yes) else no
        if np.isnan(followed.x[node.best.column]) and test.condition != words("tree.is_blank"):
            answer = words("row.blank_counts_as", answer=answer)
        answers.append(words("row.answered", test=f"{test.subject} {test.condition}", answer=answer))
    return " → ".join(answers) or words("row.one_leaf")


def waterfall_chart(followed: FollowedRow, rounds: int, k: int, words: Words) -> Json:
    """Each bar starts where the last ended. A click gives `{"step": the step that made the term}`."""
    trace, terms, names = followed.trace, followed.terms(rounds, k), term_names(followed, rounds, words)
    values = np.array([term.value for term in terms])
    texts, total = addends(values.tolist(), margin := float(followed.margins[rounds, k]))
    sums, places = values.cumsum(), list(range(len(terms)))
    last = len(trace.problem.features) + 1 if trace.params.linear else len(trace.rounds)
    truth = [] if trace.classes or followed.y is None else [float(followed.y[0, 0])]
    extent = span(followed.margins[:, k], sums, truth, [-1, 1] if trace.classes else [], pad=0.12)
    colours, steps = [*map(signed_colour, values[1:])], [term.step for term in terms]
    bars = marks.bars(places[1:], values[1:].tolist(), colours, base=sums[:-1].tolist(), width=0.8)
    bars |= {"text": [signed(text) for text in texts[1:]] if last < MOST_LABELS else []}
    bars |= {"textposition": "outside", "constraintext": "none", "cliponaxis": False}
    hover = [f"{label(name)}: {text}" for name, text in zip(names, texts, strict=True)]
    sizes = [11] + [0] * (len(terms) - 1)
    ends = marks.dots(places, sums.tolist(), MUTED, size=sizes, hovertext=hover, hoverinfo="text")
    across = [end for place in places[:-1] for end in (place, place + 1, None)]
    joints = marks.line(across, [end for y in sums[:-1].tolist() for end in (y, y, None)], MUTED, width=1)
    left, right, width = -0.03 * last - 0.5, last + 0.7, 0.76 if trace.classes else 1
    x = round_axis(words, last, range=[left, right], showgrid=False)
    if trace.params.linear:
        ticks = {"tickvals": places, "ticktext": [label(name, 20) for name in names], "automargin": True}
        x |= {"title": {"text": ""}} | (ticks if last < 40 else {"showticklabels": False})
    # The margin's line starts at the last bar, so that it strikes out no label.
    start = {"x0": width * (places[-1] - left) / (right - left)}
    lines = [named_level(margin, MODEL, words("row.margin_is", value=total)) | start]
    lines += [
        named_level(value, HELD_OUT, words("row.label_is", value=numeral(value)), "dash") for value in truth
    ]
    data, layout = (
        [bars, joints, marks.clickable(ends, "step", steps)],
        {"shapes": lines, "hovermode": "x", "showlegend": True},
    )
    if trace.classes:
        data += link_curve(followed, rounds, k, extent)
        x["domain"] = [0, width]
        layout["xaxis2"] = axis(outcome_name(trace, k, words), [-0.06, 1.06], domain=[0.8, 1], dtick=0.5)
    return figure(data, x, axis(words("row.margin"), extent), **layout)


def signed(text: str) -> str:
    return text if text.startswith("−") else f"+{text}"


def named_level(value: float, colour: str, name: str, dashes: str = "dot") -> Json:
    """It is named in the legend, where no bar can cover the name."""
    return marks.horizontal_rule(value, colour, dashes, 1.5, layer="below", name=name, showlegend=True)


def link_curve(followed: FollowedRow, rounds: int, k: int, extent: list[float]) -> list[Json]:
    """The sigmoid on its side. Under softmax, the other classes' margins are held where they are."""
    margins = np.tile(followed.margins[rounds].astype(np.float64), (60, 1))
    margins[:, k] = np.linspace(extent[0], extent[1], len(margins))
    p = float(followed.predictions[rounds, k])
    point = marks.dots([p], [followed.margins[rounds, k]], MODEL, size=11, hoverinfo="skip", xaxis="x2")
    point |= {"mode": "markers+text", "text": [f"p = {numeral(p)}"]}
    curve = marks.line(followed.trace.problem.loss.prediction(margins)[:, k], margins[:, k], MUTED, width=2)
    return [curve | {"xaxis": "x2"}, point | {"textposition": "top left" if p > 0.5 else "top right"}]


def sum_markup(followed: FollowedRow, rounds: int, k: int, words: Words) -> Markup:
    """The whole sum with every term a link to its step, and then the prediction."""
    terms = followed.terms(rounds, k)
    texts, total = addends([term.value for term in terms], float(followed.margins[rounds, k]))
    texts[1:] = (f"{text[0]} {text[1:]}" for text in map(signed, texts[1:]))
    links = Markup(" ").join(link(text, step=term.step) for text, term in zip(texts, terms, strict=True))
    summed = tag("span", words("row.margin"), " = ", strong(total), " = ", links, class_="bl-sum")
    return paragraph(prediction_formula(followed, rounds, k, total, words)) + paragraph(summed)


def prediction_formula(followed: FollowedRow, rounds: int, k: int, margin: str, words: Words) -> Markup:
    trace, p = followed.trace, numeral(followed.predictions[rounds, k])
    if not trace.classes:
        return math(
            "#name = #m = #p", name=Word(words("results.prediction")), m=Word(words("row.margin")), p=margin
        )
    name = Word(class_name(trace, k))
    if trace.problem.outputs == 1:
        twice = "2 * " * (trace.params.objective == Exponential.name)
        source = rf"p(#name) = \frac{{1}}{{1 + exp(-{twice}#m)}} = #p"
        return math(source, name=name, m=bracketed(margin), p=p)
    margins = {
        f"m{j}": margin if j == k else numeral(value) for j, value in enumerate(followed.margins[rounds])
    }
    powers = " + ".join(f"exp(#{key})" for key in margins)
    return math(rf"p(#name) = \frac{{exp(#m{k})}}{{{powers}}} = #p", name=name, p=p, **margins)
