"""The Leaves stage: what each leaf holds, and why it is a leaf."""

import numpy as np
from markupsafe import Markup

from xgb_core import loss, objectives
from xgb_core.gain import soft_threshold
from xgb_core.trace import Node
from xgb_viz.charts.figure import Json, axis, compact, figure, shown_rows, span
from xgb_viz.charts.palette import GAIN, MODEL, TRAIN
from xgb_viz.scenes.parts import (
    Line,
    TableRow,
    chart_panel,
    dots,
    equation,
    link,
    markup_panel,
    message_panel,
    stroke,
    strong,
    table,
)
from xgb_viz.scenes.spot import Spot
from xgb_viz.scenes.stops import why_stopped
from xgb_viz.steps import Convention, Opened
from xgb_viz.text.mathml import bracketed, opens
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import sums_of

MOST_LEAVES = 128
LINE_SEARCHES: dict[type, str] = {objectives.Huber: "huber", objectives.AbsoluteError: "median"}


def leaves_in_order(spot: Spot) -> list[Node]:
    """From left to right, as they are drawn."""
    return sorted(spot.tree.leaves, key=lambda leaf: [node.id for node in leaf.lineage])


def errors(spot: Spot) -> list[float]:
    """The weight that each of AdaBoost's leaves gets wrong."""
    return [max(round((leaf.H - abs(leaf.G)) / 2, 12), 0) for leaf in leaves_in_order(spot)]


def sentence(spot: Spot) -> Markup:
    leaves, words = leaves_in_order(spot), spot.words
    if spot.dialect == "adaboost":
        e, alpha = (strong(numeral(each)) for each in (sum(errors(spot)), spot.tree.coefficient))
        return words.html("leaves.adaboost", e=e, alpha=alpha)
    low, high = (
        link(strong(numeral(leaf.value)), node=leaf.id, opened=Opened.LEAF)
        for leaf in (min(leaves, key=lambda leaf: leaf.value), max(leaves, key=lambda leaf: leaf.value))
    )
    key = (
        "model" if not spot.trace.replayed else "search" if spot.trace.algorithm.line_search else spot.dialect
    )
    values = {"count": len(leaves), "low": low, "high": high, "eta": numeral(spot.settings.eta)}
    return words.html(f"leaves.{key if len(leaves) > 1 else 'single'}", **values)


def lines(spot: Spot) -> list[Line]:
    leaf, words = spot.node, spot.words
    why = words.html("leaves.why", node=leaf.id, why=why_stopped(spot, leaf))
    if not spot.trace.replayed:
        return [equation("η w", "#value", value=leaf.value), words.html("scene.not_replayed")]
    if spot.dialect == "adaboost":
        return [*vote_lines(spot), why]
    symbol = "w" if spot.dialect == "xgboost" else "c"
    values = {"eta": spot.settings.eta, "w": bracketed(leaf.weight), "value": leaf.value}
    weight, *notes = (
        searched_weight(spot, symbol) if spot.trace.algorithm.line_search else solved_weight(spot)
    )
    return [weight, equation(f"η · {symbol}", "#eta * #w", "#value", **values), *notes, why]


def rows_link(leaf: Node, value: object) -> Markup:
    return opens(value, node=leaf.id, opened=Opened.ROWS)


def solved_weight(spot: Spot) -> list[Line]:
    leaf, settings, words = spot.node, spot.settings, spot.words
    first, _ = sums_of(spot.trace, leaf.G, leaf.H, spot.display.convention).values()
    values = {
        "G": rows_link(leaf, first),
        "H": rows_link(leaf, leaf.H),
        "lambda": settings.reg_lambda,
        "w": leaf.weight,
    }
    if spot.dialect == "gbdt":
        return [equation(r"c = \frac{Σ r}{n}", r"\frac{#G}{#H}", "#w", **values)]
    if spot.trace.params.min_child_weight > leaf.H or not leaf.H:
        return [equation("w", "0"), words.html("leaves.too_light")]
    sign, top, bottom = (
        ("", "Σ r", "Σ h") if spot.display.convention is Convention.SIMILARITY else ("-", "G", "H")
    )
    notes = []
    if settings.reg_alpha:
        top, values["G"] = f"T({top})", rows_link(leaf, soft_threshold(first, settings.reg_alpha))
        notes.append(words.html("leaves.l1", alpha=settings.reg_alpha, before=numeral(first)))
    rule, worked = rf"{sign}\frac{{{top}}}{{{bottom} + λ}}", rf"{sign}\frac{{#G}}{{#H + #lambda}}"
    if settings.max_delta_step:
        rule, worked = rf"clip({rule}, ±\text{{max_delta_step}})", f"clip({worked}, ±#limit)"
    return [equation(f"w = {rule}", worked, "#w", limit=settings.max_delta_step, **values), *notes]


def searched_weight(spot: Spot, symbol: str) -> list[Line]:
    leaf, shape, rows = spot.node, spot.trace.algorithm.loss_at(spot.before), spot.node.rows
    if isinstance(shape, loss.Logistic):
        H = (
            spot.row_weights[rows]
            @ shape.gradients(spot.trace.problem.train.y[rows], spot.before[rows])[1][:, 0]
        )
        values = {"r": rows_link(leaf, -leaf.G), "H": rows_link(leaf, H), "c": leaf.weight}
        return [
            equation(r"c = \frac{Σ r}{Σ p (1 - p)}", r"\frac{#r}{#H}", "#c", **values),
            spot.words.html("leaves.newton"),
        ]
    key = LINE_SEARCHES.get(type(shape), "quantile")
    lowest = rf"argmin_{symbol} \, Σ L(y_i, {spot.margin_symbol}_i + {symbol})"
    rule = f"{symbol} {'≈' if key == 'huber' else '='} {lowest}"
    count = link(len(rows), node=leaf.id, opened=Opened.ROWS)
    note = spot.words.html(f"leaves.{key}", count=count, level=spot.settings.quantile_alpha)
    return [equation(rule, "#w", w=rows_link(leaf, leaf.weight)), note]


def vote_lines(spot: Spot) -> list[Line]:
    leaves, (terms, e) = leaves_in_order(spot), addends(errors(spot))
    values = {
        f"t{i}": rows_link(leaf, term) for i, (leaf, term) in enumerate(zip(leaves, terms, strict=True))
    }
    written = [" + ".join(f"#{name}" for name in values)] if 1 < len(leaves) <= 6 else []
    shrunk = spot.settings.eta != 1
    rule = rf"α = {'η · ' * shrunk}½ ln \frac{{1 - e}}{{e}}"
    worked = rf"{'#eta * ' * shrunk}½ ln \frac{{1 - #e}}{{#e}}"
    perfect = [spot.words.html("leaves.perfect")] if e == "0" else []
    return [
        equation("e = Σ min(W_{+}, W_{-})", *written, "#e", e=e, **values),
        equation(
            rule,
            worked,
            "#alpha",
            e="1e−12" if perfect else e,
            eta=spot.settings.eta,
            alpha=spot.tree.coefficient,
        ),
        *perfect,
    ]


def panels(spot: Spot) -> list[Json]:
    words, title = spot.words, spot.words("panel.objective", node=spot.node.id)
    if not spot.trace.replayed:
        return [table_panel(spot), message_panel(title, words("scene.not_replayed"))]
    if spot.dialect == "adaboost":
        return [table_panel(spot), chart_panel(words("panel.alpha"), alpha_chart(spot))]
    return [table_panel(spot), chart_panel(title, objective_chart(spot))]


def table_panel(spot: Spot) -> Json:
    words, leaves, convention = spot.words, leaves_in_order(spot), spot.display.convention
    start = leaves.index(spot.node) // MOST_LEAVES * MOST_LEAVES
    known = slice(0 if spot.trace.replayed else 1, None)
    rows = [
        TableRow(
            [
                leaf.id,
                *(
                    link(numeral(each), node=leaf.id, opened=Opened.ROWS)
                    for each in list(sums_of(spot.trace, leaf.G, leaf.H, convention).values())[known]
                ),
                numeral(leaf.weight),
                strong(numeral(leaf.value)),
                words(f"stopped.{leaf.stop}"),
            ],
            {"node": leaf.id},
            "chosen" if leaf == spot.node else "",
        )
        for leaf in leaves[start : start + MOST_LEAVES]
    ]
    names = [words(f"tree.{spot.dialect}.{name}", **{name: ""}).strip(" =") for name in ("weight", "value")]
    header = [
        words("table.node"),
        *list(sums_of(spot.trace, 0, 0, convention))[known],
        *names,
        words("table.stopped"),
    ]
    return markup_panel(words("panel.leaves", count=len(leaves)), table(header, rows))


def objective_chart(spot: Spot) -> Json:
    """How the leaf's objective changes with its weight: a parabola, or the true loss under a line search."""
    leaf, settings, words = spot.node, spot.settings, spot.words
    reach = 2.1 * max(abs(each.weight) for each in spot.tree.leaves) or 1
    w = np.append(np.linspace(-reach, reach, 81), [leaf.weight, leaf.value])
    if spot.trace.algorithm.line_search:
        rows = leaf.rows[shown_rows(leaf.count, 5000)]
        y, margin, shape = (
            spot.trace.problem.train.y[rows],
            spot.before[rows],
            spot.trace.algorithm.loss_at(spot.before),
        )
        totals = [spot.row_weights[rows] @ shape.value(y, margin + each)[:, 0] for each in (0, *w)]
        change = (np.array(totals[1:]) - totals[0]) * leaf.count / len(rows)
    else:
        change = leaf.G * w + (leaf.H + settings.reg_lambda) * w**2 / 2 + settings.reg_alpha * np.abs(w)
    symbol = "w" if spot.dialect == "xgboost" else "c"
    depth = max(-change.min(), 0.02 * change.max()) or 1
    data = [
        stroke(compact(w[:-2]), compact(change[:-2], 6), TRAIN, showlegend=False),
        dots([leaf.weight], [change[-2]], GAIN, 11, "diamond", name=f"{symbol} = {numeral(leaf.weight)}"),
        dots([leaf.value], [change[-1]], MODEL, 10, name=f"η·{symbol} = {numeral(leaf.value)}"),
    ]
    y_axis = axis(words("axis.change"), span([-depth, depth, change[-1]], pad=0.14))
    return figure(data, axis(symbol, [-reach, reach]), y_axis, showlegend=True)


def alpha_chart(spot: Spot) -> Json:
    e, eta = np.linspace(0.005, 0.5, 100), spot.settings.eta
    curve = stroke(compact(e), compact(eta * np.log((1 - e) / e) / 2), TRAIN)
    here = dots([sum(errors(spot))], [spot.tree.coefficient], MODEL, 11, cliponaxis=False)
    return figure([curve, here], axis(spot.words("axis.error"), [0, 0.5]), axis("α", rangemode="tozero"))
