"""One row's margin as a sum, and its way from there to the prediction."""

from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, label, span
from xgb_viz.charts.fit_chart import outcome_name
from xgb_viz.charts.palette import HELD_OUT, MODEL, MUTED, signed_colour
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.by_round import round_axis
from xgb_viz.results.followed_row import FollowedRow
from xgb_viz.text import markup
from xgb_viz.text.markup import paragraph, strong, tag
from xgb_viz.text.mathml import Word, math
from xgb_viz.text.numerals import DIGITS, addends, numeral, read
from xgb_viz.text.phrases import as_test, class_name
from xgb_viz.text.plain_math import plain_math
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
        table["path"] = ["", *(path_text(followed, index, k, words, whole=True) for index in range(rounds))]
    return table


def path_text(followed: FollowedRow, index: int, k: int, words: Words, whole: bool = False) -> str:
    """The questions that one tree asks of the row, each with its answer."""
    lineage, answers = followed.leaves[index][k].lineage, []
    yes, no = words("tree.yes"), words("tree.no")
    for node, child in pairwise(lineage):
        assert node.best
        test = as_test(followed.trace, node.best, words, followed.x[node.best.column])
        answer = yes if (test.left if child == node.left else test.right).startswith(yes) else no
        if np.isnan(followed.x[node.best.column]) and test.condition != words("tree.is_blank"):
            answer = words("row.blank_counts_as", answer=answer)
        answers.append(words("row.answered", test=test.whole_text if whole else test.text, answer=answer))
    return " → ".join(answers) or words("row.one_leaf")


def waterfall_chart(followed: FollowedRow, rounds: int, k: int, words: Words) -> Json:
    """Each bar starts where the last ended. A click gives `{"step": the step that made the term}`."""
    trace, terms, names = followed.trace, followed.terms(rounds, k), term_names(followed, rounds, words)
    values = np.array([term.value for term in terms])
    texts, total, _ = addends(values.tolist(), margin := float(followed.margins[rounds, k]))
    sums, places = values.cumsum(), list(range(len(terms)))
    last = len(trace.problem.features) + 1 if trace.params.linear else len(trace.rounds)
    link = textbook_of(trace).link
    # A label that is a number stands on the margin's axis, unless a link lies between the two.
    truth = [] if trace.classes or followed.y is None else [float(followed.y[0, 0])]
    on_margin = [] if link.forward else truth
    around_zero = [-1, 1] if link.predicts == "probability" else []
    extent = span(followed.margins[:, k], sums, on_margin, around_zero, pad=0.12)
    colours, steps = [*map(signed_colour, values[1:])], [term.step for term in terms]
    bars = marks.bars(places[1:], values[1:].tolist(), colours, base=sums[:-1].tolist(), width=0.8)
    bars |= {"text": [signed(text) for text in texts[1:]] if last < MOST_LABELS else []}
    bars |= {"textposition": "outside", "constraintext": "none", "cliponaxis": False}
    hover = [f"{label(name)}: {text}" for name, text in zip(names, texts, strict=True)]
    sizes = [11] + [0] * (len(terms) - 1)
    ends = marks.dots(places, sums.tolist(), MUTED, size=sizes, hovertext=hover, hoverinfo="text")
    across = [end for place in places[:-1] for end in (place, place + 1, None)]
    joints = marks.line(across, [end for y in sums[:-1].tolist() for end in (y, y, None)], MUTED, width=1)
    left, right, width = -0.03 * last - 0.5, last + 0.7, 0.76 if link.forward else 1
    x = round_axis(words, last, range=[left, right], showgrid=False)
    if trace.params.linear:
        ticks = {"tickvals": places, "ticktext": [label(name, 20) for name in names], "automargin": True}
        x |= {"title": {"text": ""}} | (ticks if last < 40 else {"showticklabels": False})
    # The margin's line starts at the last bar, so that it strikes out no label.
    start = width * (places[-1] - left) / (right - left)
    rules = [marks.horizontal_rule(margin, MODEL, "dot", 1.5, x0=start, **in_legend("margin", total, words))]
    for value in truth:
        rule = partial(marks.vertical_rule, xref="x2") if link.forward else marks.horizontal_rule
        rules.append(rule(value, HELD_OUT, width=1.5, **in_legend("label", numeral(value), words)))
    data = [bars, joints, marks.clickable(ends, "step", steps)]
    layout = {"shapes": rules, "hovermode": "x", "showlegend": True}
    if link.forward:
        curve, layout["xaxis2"] = link_curve(followed, rounds, k, extent, truth, words)
        data, x["domain"] = data + curve, [0, width]
    return figure(data, x, axis(words("row.margin"), extent), **layout)


def signed(text: str) -> str:
    return text if text.startswith("−") else f"+{text}"


def in_legend(kind: str, value: str, words: Words) -> Json:
    """Keywords that name a rule in the legend, where no bar can cover the name."""
    return {"layer": "below", "name": words(f"row.{kind}_is", value=value), "showlegend": True}


def link_curve(
    followed: FollowedRow, rounds: int, k: int, extent: list[float], truth: list[float], words: Words
) -> tuple[list[Json], Json]:
    """The link on its side, and the axis of its predictions. Other classes' margins are held as they are."""
    trace, link = followed.trace, textbook_of(followed.trace).link
    assert link.forward
    margins = np.tile(followed.margins[rounds].astype(np.float64), (60, 1))
    margins[:, k] = np.linspace(extent[0], extent[1], len(margins))
    predicted, own = trace.problem.loss.prediction(margins)[:, k], float(followed.predictions[rounds, k])
    scale: Json = {"range": [-0.06, 1.06], "dtick": 0.5}
    if link.predicts != "probability":
        scale = {"range": span(predicted, truth, pad=0.15), "nticks": 4}
    point = marks.dots([own], [followed.margins[rounds, k]], MODEL, size=11, hoverinfo="skip", xaxis="x2")
    point |= {"mode": "markers+text", "text": [f"{plain_math(link.forward.symbol)} = {numeral(own)}"]}
    point["textposition"] = "top left" if own > sum(scale["range"]) / 2 else "top right"
    curve = marks.line(predicted, margins[:, k], MUTED, width=2, xaxis="x2")
    return [curve, point], axis(outcome_name(trace, k, words), domain=[0.8, 1], **scale)


def sum_markup(followed: FollowedRow, rounds: int, k: int, words: Words) -> Markup:
    """The whole sum with every term a link to its step, and then the prediction."""
    terms = followed.terms(rounds, k)
    texts, total, sign = addends([term.value for term in terms], float(followed.margins[rounds, k]))
    texts[1:] = (f"{text[0]} {text[1:]}" for text in map(signed, texts[1:]))
    links = Markup(" ").join(
        markup.link(text, step=term.step) for text, term in zip(texts, terms, strict=True)
    )
    summed = tag("span", words("row.margin"), " = ", strong(total), f" {sign} ", links, class_="bl-sum")
    return paragraph(prediction_formula(followed, rounds, k, total, words)) + paragraph(summed)


def prediction_formula(followed: FollowedRow, rounds: int, k: int, margin: str, words: Words) -> Markup:
    """From the margin, as the sum shows it, through the link."""
    trace, forward = followed.trace, textbook_of(followed.trace).link.forward
    name = Word(class_name(trace, k) if trace.classes else words("results.prediction"))
    if not forward:
        return math("#name = #m = #p", name=name, m=Word(words("row.margin")), p=margin)
    margins, p = followed.margins[rounds], numeral(followed.predictions[rounds, k])
    # A link can magnify a rounding, so the margins get more digits until a calculator would give `p`.
    for digits in range(DIGITS, 9):
        shown = [margin if j == k and digits == DIGITS else numeral(m, digits) for j, m in enumerate(margins)]
        if numeral(trace.problem.loss.prediction(np.array([[*map(read, shown)]]))[0, k]) == p:
            break
    each = {f"m{j}": text for j, text in enumerate(shown)}
    worked = forward.worked.replace("#total", " + ".join(f"e^{{#{key}}}" for key in each))
    figures = {"m": shown[k], "negated": numeral(-read(shown[k]), 15), **each}
    subject = f"{forward.symbol}(#name)" if trace.classes else "#name"
    return math(f"{subject} = {worked} = #p", name=name, p=p, **figures)
