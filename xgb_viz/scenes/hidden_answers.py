"""A step as a question: its givens stay on show, and whatever would tell the answer is left out."""

from xgb_viz.charts.panels import MessagePanel, Panel
from xgb_viz.formulas.formula import Equation
from xgb_viz.scenes import coordinate_stage, row_tables, update_stage
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Explanation, Line
from xgb_viz.steps import Stage
from xgb_viz.text.numerals import UNKNOWN


def explanation(focus: Focus, lines: list[Line]) -> Explanation:
    """The stage's question, and only the rules of its formulas."""
    question = focus.say(f"ask.{focus.step.stage}", gamma=focus.settings.gamma)
    return Explanation(question, [rule_only(line) for line in lines if isinstance(line, Equation)])


def rule_only(equation: Equation) -> Equation:
    values = {name: value for name, value in equation.values.items() if f"#{name}" in equation.rule}
    return Equation(equation.rule, (UNKNOWN,) if equation.worked else (), values)


def placeholder(focus: Focus) -> Panel:
    return MessagePanel(focus.words("scene.hidden"))


def main_panel(focus: Focus) -> Panel:
    columns = row_tables.given_columns(focus)
    if focus.step.stage is not Stage.BASE:
        columns |= row_tables.prediction_column(focus, focus.before)
        columns |= dict.fromkeys(focus.terms, row_tables.unknown)
    return row_tables.rows_panel(focus, "panel.rows", columns)


def panels(focus: Focus) -> list[Panel]:
    match focus.step.stage:
        case Stage.SPLIT | Stage.LEAVES:
            return [row_tables.node_rows_panel(focus)]
        case Stage.COORDINATE:
            return [coordinate_stage.table_panel(focus)]
        case Stage.UPDATE:
            return [update_stage.table_panel(focus)]
    return [placeholder(focus)]
