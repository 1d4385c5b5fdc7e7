"""The Gradients stage: what each row asks of the next tree, and one row's g and h worked out."""

import numpy as np

from xgb_core.support.arrays import Mask
from xgb_core.trace.recomputed import round_with_gradients
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, compact, figure, shown_rows, span
from xgb_viz.charts.fit_chart import MOST_DOTS, sample_note
from xgb_viz.charts.palette import GAIN, MODEL, MUTED, NEGATIVE, POSITIVE, TRAIN, faded
from xgb_viz.charts.panels import ChartPanel, MessagePanel, Panel
from xgb_viz.formulas.formula import Equation, Formula, equation
from xgb_viz.formulas.link_formulas import margin_figures
from xgb_viz.formulas.objective import parabola
from xgb_viz.scenes import row_tables
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import numeral, subtraction
from xgb_viz.text.phrases import class_name
from xgb_viz.text.rich import Strong, Text, opens


def sentence(focus: Focus) -> Text:
    row = focus.row
    g, h = (values[row] for values in focus.gradients)
    figures = {"g": g, "h": h, "r": -g / (focus.row_weights[row] or 1)}
    shown = {name: opens(Strong(numeral(value)), row=row) for name, value in figures.items()}
    name = class_name(focus.trace, focus.k) if focus.trace.classes else ""
    return focus.say("gradients.sentence", row=focus.trace.row_number(row), name=name, **shown)


def lines(focus: Focus) -> list[Line]:
    textbook, row, weight = focus.textbook, focus.row, focus.row_weights[focus.row]
    found: list[Line] = [row_tables.row_heading(focus), *derivative_lines(focus)]
    if textbook.second_order and not textbook.loss.curved:
        found.append(focus.say("gradients.no_curvature"))
    if textbook.loss.note:
        found.append(focus.say(textbook.loss.note, settings=focus.settings))
    if weight != 1:
        g, h = (values[row] for values in focus.gradients)
        found.append(
            focus.say("gradients.weighted", s=numeral(weight), g=numeral(g), h=numeral(h), r=numeral(-g))
        )
    return found


def derivative_lines(focus: Focus) -> list[Equation]:
    textbook, symbol, margins = focus.textbook, focus.textbook.margin_symbol, focus.before[focus.row]
    g, h = unweighted_gradients(focus)
    if not textbook.loss.known:
        pair = f"({numeral(g)}, {numeral(h)})"
        return [textbook.loss.g.with_margin(symbol).filled(pair, y=focus.y[focus.row], m=margins[focus.k])]
    found = []
    if textbook.loss.value and textbook.second_order:
        found.append(equation(textbook.loss.value.with_margin(symbol).statement))
    p = float(focus.predictions(focus.before[[focus.row]])[0])
    if textbook.link.forward:
        found.append(textbook.link.forward.with_margin(symbol).filled(p, **margin_figures(margins, focus.k)))
    results = {"g": g, "h": h, "r": -g}
    return found + [
        derivative(focus, formula, p, results[formula.symbol]) for formula in textbook.derivatives()
    ]


def derivative(focus: Focus, formula: Formula, p: float, result: float) -> Equation:
    loss, y = focus.textbook.loss, float(focus.y[focus.row])
    figures: dict[str, object] = {"p": p, "q": 1 - p, "y": y, "m": focus.before[focus.row, focus.k]}
    if loss.constant:
        figures["c"] = getattr(focus.loss, loss.constant[0])
    shown, sign = numeral(result), "="
    if formula.symbol in ("g", "r"):
        names = "py" if formula.symbol == "g" else "yp"
        gap = subtraction(*((p, y) if names == "py" else (y, p)), by_sign=bool(result) or not loss.curved)
        figures |= {names[0]: gap.terms[0], names[1]: bracketed(gap.terms[1])}
        if formula.worked in ("#p - #y", "#y - #p"):
            _, shown, sign = gap
    if formula.symbol == "r" and not loss.is_residual:
        formula = formula._replace(symbol=r"r = -\frac{∂L}{∂F}")
    return formula.with_margin(focus.textbook.margin_symbol).filled(shown, **figures).ending_in(sign)


def unweighted_gradients(focus: Focus) -> tuple[float, float]:
    if focus.textbook.loss.known:
        g, h = focus.loss.gradients(focus.trace.algorithm.y[[focus.row]], focus.before[[focus.row]])
        g = focus.textbook.slopes(g, h, focus.before[[focus.row]])
        return float(g[0, focus.k]), float(h[0, focus.k])
    g, h = (each[focus.row] / (focus.row_weights[focus.row] or 1) for each in focus.gradients)
    return float(g), float(h)


def main_panel(focus: Focus) -> Panel:
    columns = row_tables.given_columns(focus) | row_tables.prediction_column(focus, focus.before)
    return row_tables.rows_panel(focus, "panel.rows", columns, focus.terms)


def panels(focus: Focus) -> list[Panel]:
    """A row that is opened from a tree is shown among the rows of its node."""
    return [row_tables.node_rows_panel(focus) if focus.has_tree else terms_panel(focus), loss_panel(focus)]


def terms_panel(focus: Focus, drawn: Mask | None = None) -> Panel:
    """Each row's g or residual, on an axis that keeps the size of the first round's."""
    values = next(iter(focus.terms.values()))
    first, _ = round_with_gradients(focus.trace, 0).gradients
    reach = float(max(np.abs(values).max(), np.abs(first).max()) * 1.08 or 1)
    return bars_panel(focus, focus.gradients[0] < 0, [-reach, reach], drawn)


def bars_panel(focus: Focus, positive: Mask, extent: list[float], drawn: Mask | None = None) -> Panel:
    """A row's bar has the colour of the leaf that it asks for: a `positive` one, or a negative one."""
    words, (name, values) = focus.words, next(iter(focus.terms.items()))
    shown, colours = shown_rows(len(values), MOST_DOTS), np.where(positive, POSITIVE, NEGATIVE)
    colours = colours if drawn is None else np.where(drawn, colours, faded(MUTED, 0.3))
    numbers = focus.trace.problem.train.numbers
    first, last = int(numbers.min()), int(numbers.max())
    bars = marks.bars(numbers[shown].tolist(), compact(values[shown], 4), colours[shown].tolist())
    bars["marker"]["line"], bars["width"] = (
        {"width": 0},
        max(0.7, 0.9 * len(values) / len(shown), (last - first) / 1000),
    )
    ring = marks.dots(
        [focus.trace.row_number(focus.row)], values[[focus.row]], MODEL, size=13, symbol="circle-open"
    )
    x = axis(words("table.row"), [first - 0.7, last + 0.7], showgrid=False)
    x |= {"dtick": 1} if last - first < 16 else {}
    data = [marks.clickable(bars, "row", shown), ring]
    ways = (("up", POSITIVE), ("down", NEGATIVE))
    data += [
        marks.dots([], [], colour, words(focus.textbook.key(f"fit.asks_{way}")), symbol="square")
        for way, colour in ways
    ]
    chart = figure(data, x, axis(name, extent), annotations=sample_note(focus.trace, words))
    return ChartPanel(chart, words(focus.textbook.key("panel.terms")))


def margins_to_draw(focus: Focus) -> tuple[float, float]:
    """A stretch of margins that holds the row's own and, as far as it can, the one that suits its label."""
    link, y, now = focus.textbook.link, float(focus.y[focus.row]), float(focus.before[focus.row, focus.k])
    if link.forward:
        reach = link.reach
        middle = np.clip(link.centre(y), now - reach * 2 / 3, now + reach * 2 / 3)
    else:
        middle, reach = y, 1.4 * max(abs(y - float(focus.trace.base_margin[0])), abs(y - now)) or 1.0
    return middle - reach, middle + reach


def loss_panel(focus: Focus, approximated: bool = True) -> Panel:
    """One row's true loss, with the parabola (or, without h, the tangent) that stands in for it."""
    words = focus.words
    textbook = focus.textbook
    title = focus.words("panel.row_loss", row=focus.trace.row_number(focus.row))
    y, margins = focus.trace.problem.train.y[[focus.row]], focus.before[[focus.row]].astype(np.float64)
    g, h = unweighted_gradients(focus)
    x, now = np.linspace(*margins_to_draw(focus), 61), margins[0, focus.k]
    moved = np.tile(margins, (len(x), 1))
    moved[:, focus.k] = x
    height = focus.loss.value(y, margins).item() if textbook.loss.known else 0.0
    curved = textbook.second_order and textbook.loss.curved
    stand_in = height + parabola(g, curved * h, x - now)
    true = focus.loss.value(np.tile(y, (len(x), 1)), moved)[:, 0] if textbook.loss.known else stand_in
    if not np.isfinite(true).all():
        return MessagePanel(words("scene.too_large"), title)
    data = [marks.line(x, true, TRAIN, words("legend.true_loss"))] if textbook.loss.known else []
    if approximated:
        data.append(
            marks.line(
                x, stand_in, GAIN, words("legend.parabola" if curved else "legend.tangent"), dash="dash"
            )
        )
    step = -g / h if h else 0.0
    if curved and x[0] < now + step < x[-1]:
        bottom = marks.dots(
            [now + step], [height + g * step / 2], GAIN, words("legend.full_step"), 9, "diamond"
        )
        data.append(bottom | {"cliponaxis": True})
    data.append(marks.dots([now], [height], MODEL, words("legend.now"), 11))
    axes = axis(focus.margin_name, [x[0], x[-1]]), axis(words("axis.loss"), span(true, pad=0.2))
    return ChartPanel(figure(data, *axes, showlegend=True), title)


VIEW = View(sentence, lines, panels, main_panel)
