"""A step as a question: its givens stay on show, and whatever would tell the answer is left out."""

from xgb_viz.charts.panels import MessagePanel, Panel, TablePanel
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes import coordinate_stage, row_tables, update_stage
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.offered_cuts import is_by_hand, offered_cuts, weighed_cuts
from xgb_viz.scenes.view import Explanation, Line
from xgb_viz.steps import Answer, Stage
from xgb_viz.text.markup import TableRow
from xgb_viz.text.numerals import UNKNOWN, numeral

SIDES = ("left", "right")


def explanation(focus: Focus, lines: list[Line]) -> Explanation:
    """The stage's question, and only the rules of its formulas."""
    question = focus.say(f"ask.{focus.step.stage}", gamma=numeral(focus.settings.gamma))
    return Explanation(question, [rule_only(line) for line in lines if isinstance(line, Equation)])


def rule_only(equation: Equation) -> Equation:
    values = {name: value for name, value in equation.values.items() if f"#{name}" in equation.rule}
    return Equation(equation.rule, (UNKNOWN,) if equation.worked else (), values)


def placeholder(focus: Focus) -> Panel:
    return MessagePanel(focus.words("scene.hidden"))


def main_panel(focus: Focus) -> Panel:
    if not focus.trace.has_labels:
        return placeholder(focus)
    columns = row_tables.given_columns(focus)
    if focus.step.stage is not Stage.BASE:
        columns |= row_tables.prediction_column(focus, focus.before)
        columns |= dict.fromkeys(focus.terms, row_tables.unknown)
    return row_tables.rows_panel(focus, "panel.rows", columns)


def panels(focus: Focus) -> list[Panel]:
    if not focus.trace.has_labels:
        return [placeholder(focus)]
    match focus.step.stage:
        case Stage.SPLIT if Answer.SPLIT in focus.display.hidden and focus.trace.replayed:
            return cut_panels(focus)
        case Stage.SPLIT | Stage.LEAVES:
            return [row_tables.node_rows_panel(focus)]
        case Stage.COORDINATE:
            return [coordinate_stage.table_panel(focus)]
        case Stage.UPDATE:
            return [update_stage.table_panel(focus)]
    return [placeholder(focus)]


def cut_panels(focus: Focus) -> list[Panel]:
    """What the best cut is found from: the rows with their features, or else a few cuts with their sums."""
    node, words, cuts = focus.searched_node, focus.words, weighed_cuts(focus.searched_node)
    if is_by_hand(node, cuts):
        return [row_tables.node_rows_panel(focus, *sorted(cuts["column"].unique()))]
    rows = []
    for name, cut in offered_cuts(node, cuts, words).items():
        sums = (focus.textbook.sums(cut[f"G_{side}"], cut[f"H_{side}"]) for side in SIDES)
        rows.append(TableRow([name, *(numeral(each) for side in sums for each in side.values())]))
    head = [words(f"table.{side}", name=name) for side in SIDES for name in focus.textbook.sums(0, 0)]
    choice = [TablePanel([words("table.cut"), *head], rows, words("panel.offered"))] if rows else []
    return [*choice, row_tables.node_rows_panel(focus)]
