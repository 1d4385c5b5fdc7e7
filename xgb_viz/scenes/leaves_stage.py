"""The Leaves stage: what each leaf holds, and why it is a leaf."""

import numpy as np

from xgb_core.gain import soft_threshold
from xgb_core.trace import Node
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, shown_rows, span
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, TRAIN
from xgb_viz.charts.panels import ChartPanel, Panel, TablePanel
from xgb_viz.formulas.bounds import bounds_of, holding_bound
from xgb_viz.formulas.formula import equation
from xgb_viz.formulas.link_formulas import FACTOR, LINKS
from xgb_viz.formulas.objective import parabola, weight_penalty
from xgb_viz.formulas.textbooks import LOGISTIC_LEAF
from xgb_viz.scenes.constraint_notes import bounds_note, held_note
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.stop_reasons import why_stopped
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened
from xgb_viz.text.markup import TableRow
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import Openable, Strong, Text, opens

MOST_LEAVES = 128


def sentence(focus: Focus) -> Text:
    limit = focus.trace.params.max_delta_step
    if focus.trace.algorithm.line_search:
        return summary(focus, "leaves.search" if focus.textbook.search_is_exact else "leaves.near_search")
    if held := [leaf for leaf in focus.leaves if holding_bound(leaf)]:
        return summary(focus, "constraint.leaves", held=len(held))
    if focus.textbook.link is LINKS["log"] and len(focus.leaves) > 1:
        factors = [numeral(np.exp(pick(leaf.value for leaf in focus.leaves))) for pick in (min, max)]
        return summary(focus, "log_link.leaves", least=factors[0], most=factors[1])
    clipped = limit and any(np.isclose(abs(leaf.weight), limit) for leaf in focus.leaves)
    return summary(focus, "leaves.clipped" if clipped else "leaves.sentence")


def summary(focus: Focus, key: str, **more: object) -> Text:
    leaves = focus.leaves
    low, high = (
        opens(Strong(numeral(focus.textbook.held(leaf)[1])), node=leaf.id, opened=Opened.LEAF)
        for leaf in (min(leaves, key=lambda leaf: leaf.value), max(leaves, key=lambda leaf: leaf.value))
    )
    rates = {"eta": numeral(focus.settings.eta), "limit": numeral(focus.settings.max_delta_step)}
    return focus.say(
        key if len(leaves) > 1 else "leaves.single", count=len(leaves), low=low, high=high, **rates, **more
    )


def lines(focus: Focus) -> list[Line]:
    w, added = focus.textbook.held(focus.node)
    weight, *notes = searched_weight(focus) if focus.trace.algorithm.line_search else solved_weight(focus)
    value = focus.textbook.leaf_value().filled(added, eta=focus.settings.eta, w=bracketed(w))
    if focus.textbook.link is LINKS["log"]:
        notes = [FACTOR.filled(np.exp(added), value=numeral(added)), focus.say("log_link.factor"), *notes]
    return [weight, value, *notes, why_a_leaf(focus)]


def why_a_leaf(focus: Focus) -> Text:
    return focus.say("leaves.why", node=focus.node.id, why=why_stopped(focus, focus.node))


def rows_link(leaf: Node, value: object) -> Openable:
    return opens(value, node=leaf.id, opened=Opened.ROWS)


def solved_weight(focus: Focus) -> list[Line]:
    leaf, settings = focus.node, focus.settings
    if focus.textbook.second_order and (focus.trace.params.min_child_weight > leaf.H or not leaf.H):
        return [equation("w", "0"), focus.say("leaves.too_light")]
    G, H = focus.textbook.sums(leaf.G, leaf.H).values()
    sums = {"G": rows_link(leaf, soft_threshold(G, settings.reg_alpha)), "H": rows_link(leaf, H)}
    figures = {"lam": settings.reg_lambda, "limit": settings.max_delta_step, **sums}
    formula, notes = focus.textbook.leaf(), bounds_note(focus, leaf)
    if bound := holding_bound(leaf):
        formula, notes = bound.holding(formula), [held_note(focus, leaf, bound)]
        figures["bound"] = opens(numeral(bound.value), node=bound.source.id, opened=Opened.GAIN)
    weight = formula.filled(focus.textbook.held(leaf)[0], **figures)
    l1 = focus.say("leaves.l1", alpha=settings.reg_alpha, before=numeral(G))
    return [weight, *notes, l1] if settings.reg_alpha else [weight, *notes]


def searched_weight(focus: Focus) -> list[Line]:
    leaf, rows, method = focus.node, focus.node.rows, focus.textbook.loss.leaf_rule
    count = rows_link(leaf, len(rows))
    note = focus.say(f"leaves.{method}", count=count, level=focus.settings.quantile_alpha)
    if method != "logistic":
        return [focus.textbook.searched_leaf().filled(rows_link(leaf, focus.textbook.held(leaf)[0])), note]
    _, h = focus.loss.gradients(focus.trace.problem.train.y[rows], focus.before[rows])
    H = focus.row_weights[rows] @ h[:, 0]
    return [LOGISTIC_LEAF.filled(leaf.weight, G=rows_link(leaf, -leaf.G), H=rows_link(leaf, H)), note]


def panels(focus: Focus) -> list[Panel]:
    held = not focus.trace.algorithm.line_search and holding_bound(focus.node)
    title = focus.words("constraint.objective" if held else "panel.objective", node=focus.node.id)
    return [table_panel(focus), ChartPanel(objective_chart(focus), title)]


def table_panel(focus: Focus, sums: slice = slice(None)) -> Panel:
    """`sums` chooses among the columns of a leaf's sums."""
    words, leaves, textbook = focus.words, focus.leaves, focus.textbook

    def row(leaf: Node) -> TableRow:
        totals = [rows_link(leaf, numeral(each)) for each in textbook.sums(leaf.G, leaf.H).values()][sums]
        weight, value = map(numeral, textbook.held(leaf))
        cells = [leaf.id, *totals, weight, Strong(value), words(f"stopped.{leaf.stop}")]
        return TableRow(cells, {"node": leaf.id}, "chosen" * (leaf == focus.node))

    start = leaves.index(focus.node) // MOST_LEAVES * MOST_LEAVES
    names = [words(f"tree.{textbook.name}.{name}", **{name: ""}).strip(" =") for name in ("weight", "value")]
    head = [words("table.node"), *list(textbook.sums(0, 0))[sums], *names, words("table.stopped")]
    rows = [row(leaf) for leaf in leaves[start : start + MOST_LEAVES]]
    return TablePanel(head, rows, words("panel.leaves", count=len(leaves)))


def objective_chart(focus: Focus) -> Json:
    """How the leaf's objective changes with its weight: a parabola, or the true loss under a line search."""
    leaf, settings, symbol = focus.node, focus.settings, focus.textbook.weight_symbol
    reach = 2.1 * max(abs(focus.textbook.held(each)[0]) for each in focus.leaves) or 1
    reach = min(reach, 6 * abs(focus.textbook.held(leaf)[0])) or reach  # so that a small weight can be seen
    if holding_bound(leaf):  # close in on the bound, and on the bottom of the parabola beyond it
        reach = 1.6 * max(abs(leaf.weight), abs(focus.trace.algorithm.weight(leaf.G, leaf.H)))
    weight, value = focus.textbook.held(leaf)
    w = np.append(np.linspace(-reach, reach, 81), [weight, value])
    if focus.trace.algorithm.line_search:
        rows = leaf.rows[shown_rows(leaf.count, 5000)]
        y, margin = focus.trace.problem.train.y[rows], focus.before[rows]
        totals = [focus.row_weights[rows] @ focus.loss.value(y, margin + each)[:, 0] for each in (0, *w)]
        change = (np.array(totals[1:]) - totals[0]) * leaf.count / len(rows)
    else:
        change = parabola(leaf.G, leaf.H, w) + weight_penalty(w, settings.reg_lambda, settings.reg_alpha)
    depth = max(-change.min(), 0.02 * change.max()) or 1
    data = [
        marks.line(w[:-2], compact(change[:-2], 6), TRAIN),
        marks.dots([weight], [change[-2]], GAIN, f"{symbol} = {numeral(weight)}", 11, "diamond"),
        marks.dots([value], [change[-1]], MODEL, f"η·{symbol} = {numeral(value)}"),
    ]
    y_axis = axis(focus.words("axis.change"), span([-depth, depth / 3, change[-1]], pad=0.14))
    bounds = [] if focus.trace.algorithm.line_search else bounds_of(leaf)
    bands = [marks.band(bound.value, -reach if bound.end == "low" else reach, MUTED, 0.2) for bound in bounds]
    if bands:
        data.append(marks.dots([], [], MUTED, focus.words("legend.out_of_bounds"), symbol="square"))
    return figure(data, axis(symbol, [-reach, reach]), y_axis, showlegend=True, shapes=bands)


VIEW = View(sentence, lines, panels)
