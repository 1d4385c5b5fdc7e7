"""The Update stage: the round is added to every prediction."""

import numpy as np
from markupsafe import Markup

from xgb_core.support.reasons import Ending
from xgb_viz.charts.figure import Json, axis, compact, figure, shown_rows
from xgb_viz.charts.fit_chart import outcome_name, outcome_span
from xgb_viz.charts.palette import MODEL, MUTED, TRAIN, faded
from xgb_viz.scenes import metric, rows
from xgb_viz.scenes.parts import Line, chart_panel, dots, equation, link, opening, strong
from xgb_viz.scenes.spot import Spot
from xgb_viz.steps import Opened
from xgb_viz.text.mathml import bracketed, opens
from xgb_viz.text.numerals import addends
from xgb_viz.text.phrases import class_name

MOST_ROWS = 60


def sentence(spot: Spot) -> Markup:
    trace, words = spot.trace, spot.words
    before, after = metric.figures(spot)
    key = "linear" if spot.settings.linear else "softmax" if trace.problem.outputs > 1 else spot.dialect
    after_link = link(strong(after), opened=Opened.LOSS)
    change = words.html(
        "update.same" if before == after else "update.change",
        metric=metric.name_of(spot),
        before=before,
        after=after_link,
    )
    text = words.html(f"update.{key}", change=change)
    if spot.rounds < len(trace.rounds) or trace.ending is Ending.ALL_ROUNDS:
        return text
    patience, best = spot.settings.early_stopping_rounds, (trace.best_iteration or 0) + 1
    return text + " " + words.html(f"ending.{trace.ending}", patience=patience, best=best)


def lines(spot: Spot) -> list[Line]:
    trace, row, symbol, words = spot.trace, spot.row, spot.margin_symbol, spot.words
    margins = trace.margins(spot.rounds)
    before, after = float(spot.before[row, spot.k]), float(margins[row, spot.k])
    leaf = spot.tree.path(trace.problem.train.X[row])[-1] if spot.has_tree else None
    added = leaf.value if leaf else after - before
    (old, step), new = addends([before, added])
    term = (
        "Σ_j Δw_j x_j"
        if spot.settings.linear
        else {"xgboost": "η · w", "gbdt": "η · c", "adaboost": "α · G(x)"}[spot.dialect]
    )
    step_link = opens(bracketed(step), node=leaf.id, opened=Opened.LEAF) if leaf else bracketed(step)
    now, then = f"_{{{spot.rounds}}}", f"_{{{spot.rounds - 1}}}"
    found: list[Line] = [
        words.html("gradients.heading", row=row + 1, label=rows.label_text(spot, row)),
        equation(
            f"{symbol}{now} = {symbol}{then} + {term}",
            "#old + #step",
            "#new",
            old=old,
            step=step_link,
            new=new,
        ),
    ]
    p = trace.problem.loss.prediction(margins[[row]])[0, spot.k]
    if spot.dialect == "adaboost":
        weights, label = spot.gradients[1], 2 * trace.problem.train.y[:, 0] - 1
        powers = -label * (margins - spot.before)[:, 0]
        Z = weights @ np.exp(powers)
        values = {
            "w": weights[row],
            "power": powers[row],
            "Z": Z,
            "next": weights[row] * np.exp(powers[row]) / Z,
        }
        found.append(
            equation(r"w' = \frac{w · e^{-y α G(x)}}{Z}", r"\frac{#w * e^{#power}}{#Z}", "#next", **values)
        )
    elif trace.problem.outputs > 1:
        total = np.exp(margins[row].astype(float)).sum()
        found.append(
            equation(
                r"p = \frac{e^{m_k}}{Σ_j e^{m_j}}", r"\frac{e^{#m}}{#total}", "#p", m=new, total=total, p=p
            )
        )
        found[0] += words.html("update.of_class", name=class_name(trace, spot.k))  # type: ignore[operator]
    elif trace.classes:
        found.append(
            equation(rf"p = \frac{{1}}{{1 + e^{{-{symbol}}}}}", r"\frac{1}{1 + e^{#m}}", "#p", m=-after, p=p)
        )
    return [*found, metric.summary(spot)]


def table_panel(spot: Spot, veiled: bool = False) -> Json:
    words, before = spot.words, spot.before[:, spot.k].astype(float)
    margins = spot.trace.margins(spot.rounds)
    after = margins[:, spot.k]

    def term(position: int) -> rows.Column:
        def cell(row: int) -> str:
            terms, total = addends([before[row], after[row] - before[row]])
            return (*terms, total)[position]

        return cell

    results = {words("table.added"): term(1), words("table.after"): term(2)}
    if spot.trace.classes and spot.dialect != "adaboost":
        results |= rows.prediction_column(spot, margins)
    columns = {words("table.before"): term(0)} | (dict.fromkeys(results, rows.unknown) if veiled else results)
    title = words("panel.update_margins" if spot.trace.classes else "panel.update")
    return rows.rows_panel(spot, title, np.arange(len(before)), rows.given_columns(spot) | columns)


def panels(spot: Spot) -> list[Json]:
    return [table_panel(spot), weights_panel(spot) if spot.dialect == "adaboost" else moves_panel(spot)]


def moves_panel(spot: Spot) -> Json:
    """Each prediction's move towards its label."""
    trace, words = spot.trace, spot.words
    y, shown = trace.problem.train.y[:, spot.k], shown_rows(len(spot.before), MOST_ROWS)
    shown = shown[np.argsort(y[shown], kind="stable")]
    before, after = (
        trace.problem.loss.prediction(trace.margins(count)[shown])[:, spot.k]
        for count in (spot.step.round, spot.rounds)
    )
    x, size = list(range(len(shown))), 10 if len(shown) <= 20 else 5
    truth = dots(x, compact(y[shown]), TRAIN, size + 3, "line-ew-open", name=words("legend.label"))
    old = dots(x, compact(before), MUTED, size, "circle-open", name=words("table.before"))
    new = dots(x, compact(after), MODEL, size, name=words("table.after"))
    names = (
        {"tickvals": x, "ticktext": [str(row + 1) for row in shown]}
        if len(shown) <= 20
        else {"showticklabels": False}
    )
    title = (
        words("axis.rows_by_label")
        if len(shown) == len(y)
        else words("chart.sample", shown=len(shown), count=len(y))
    )
    x_axis = axis(title, [-0.7, len(x) - 0.3], showgrid=False, zeroline=False, **names)
    data = [each | opening("row", shown) for each in (truth, old, new)]
    chart = figure(
        data, x_axis, axis(outcome_name(trace, spot.k, words), outcome_span(trace)), showlegend=True
    )
    return chart_panel(words("panel.moves"), chart)


def weights_panel(spot: Spot) -> Json:
    words, shown = spot.words, shown_rows(len(spot.before), MOST_ROWS)
    after = spot.trace.algorithm.gradients(spot.trace.margins(spot.rounds))[1][:, 0]
    bars = [
        {
            "type": "bar",
            "y": compact(weights[shown]),
            "name": words(name),
            "marker": {"color": colour},
            "hoverinfo": "y",
        }
        | opening("row", shown)
        for weights, name, colour in (
            (spot.gradients[1], "table.before", faded(MUTED, 0.5)),
            (after, "table.after", MODEL),
        )
    ]
    names = (
        {"tickvals": list(range(len(shown))), "ticktext": [str(row + 1) for row in shown]}
        if len(shown) <= 20
        else {"showticklabels": False}
    )
    title = (
        words("table.row")
        if len(shown) == len(after)
        else words("chart.sample", shown=len(shown), count=len(after))
    )
    return chart_panel(
        words("panel.terms_adaboost"), figure(bars, axis(title, **names), axis("w"), showlegend=True)
    )
