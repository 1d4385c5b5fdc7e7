"""The Update stage: the round is added to every prediction."""

from xgb_core.support.arrays import Indices
from xgb_core.support.reasons import Ending
from xgb_viz.charts.figure import Json, axis
from xgb_viz.charts.panels import Panel
from xgb_viz.formulas.formula import Equation
from xgb_viz.formulas.link_formulas import margin_figures
from xgb_viz.scenes import coordinate_stage, opened_metric, row_tables
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import addends
from xgb_viz.text.rich import Strong, Text, joined, opens

MOST_ROWS = 60
MOST_NAMED = 20  # rows whose numbers fit along an axis


def sentence(focus: Focus) -> Text:
    trace, (before, after) = focus.trace, opened_metric.figures(focus)
    values = {"metric": focus.metric, "before": before, "after": opens(Strong(after), opened=Opened.LOSS)}
    change = focus.say("update.same" if before == after else "update.change", **values)
    text = focus.say("update.linear" if focus.settings.linear else "update.sentence", change=change)
    if focus.rounds < len(trace.rounds) or trace.ending is Ending.ALL_ROUNDS:
        return text
    patience, best = focus.settings.early_stopping_rounds, (trace.best_iteration or 0) + 1
    return joined(text, focus.say(f"ending.{trace.ending}", patience=patience, best=best))


def lines(focus: Focus) -> list[Line]:
    margin, forward = new_margin(focus), focus.textbook.link.forward
    found: list[Line] = [focus.of_class(row_tables.row_heading(focus)), margin]
    if forward:
        figures = margin_figures(focus.after[focus.row], focus.k) | {"m": margin.values["result"]}
        prediction = focus.predictions(focus.after[[focus.row]])[0]
        found.append(forward.with_margin(focus.textbook.margin_symbol).filled(prediction, **figures))
    return [*found, opened_metric.summary(focus)]


def new_margin(focus: Focus) -> Equation:
    before, after = (float(margins[focus.row, focus.k]) for margins in (focus.before, focus.after))
    leaf = focus.tree.path(focus.trace.problem.train.X[focus.row])[-1] if focus.has_tree else None
    (old, added), new, sign = addends([before, focus.textbook.held(leaf)[1] if leaf else after - before])
    term = opens(bracketed(added), node=leaf.id, opened=Opened.LEAF) if leaf else bracketed(added)
    return (
        focus.textbook.update(focus.rounds - 1, focus.rounds).filled(new, m=old, added=term).ending_in(sign)
    )


def table_panel(focus: Focus) -> Panel:
    words, textbook = focus.words, focus.textbook
    before, after = focus.before[:, focus.k].astype(float), focus.after[:, focus.k]

    def term(position: int) -> row_tables.Column:
        def cell(row: int) -> str:
            added = addends([before[row], after[row] - before[row]])
            return (*added.terms, added.marked_total)[position]

        return cell

    results = {words("table.added"): term(1), words("table.after"): term(2)}
    if textbook.link.forward and not textbook.signed:
        results |= row_tables.prediction_column(focus, focus.after)
    start = term(0)
    if focus.display.hidden:  # even the digits that a term needs depend on the sum
        start, results = row_tables.numbers(before), dict.fromkeys(results, row_tables.unknown)
    columns = row_tables.given_columns(focus) | {words("table.before"): start} | results
    return row_tables.rows_panel(
        focus, "panel.update_margins" if textbook.link.forward else "panel.update", columns
    )


def panels(focus: Focus) -> list[Panel]:
    return [table_panel(focus)]


def rows_axis(focus: Focus, shown: Indices) -> Json:
    """An axis with a place for each of these rows, which may be a sample."""
    count, words = len(focus.before), focus.words
    title = (
        words("table.row") if len(shown) == count else words("chart.sample", shown=len(shown), count=count)
    )
    if len(shown) > MOST_NAMED:
        return axis(title, showticklabels=False)
    return axis(
        title, tickvals=list(range(len(shown))), ticktext=[str(focus.trace.row_number(row)) for row in shown]
    )


VIEW = View(sentence, lines, panels, coordinate_stage.main_panel)
