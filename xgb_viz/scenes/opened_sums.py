"""A node's sums, opened to the rows that they add up."""

from xgb_core.support.arrays import Floats, Indices
from xgb_viz.formulas.formula import equation
from xgb_viz.formulas.textbooks import SUMS
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.row_tables import node_rows_panel
from xgb_viz.scenes.view import Line, View
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.rich import Text, opens

FEW = 6  # terms that are written out in a sum


def heading(focus: Focus) -> Text:
    return focus.say("rows.heading", node=focus.node.id, count=len(focus.node.rows))


def lines(focus: Focus) -> list[Line]:
    node, rows, (g, h) = focus.node, focus.node.rows, focus.gradients
    among = {"W₊": rows[g[rows] < 0], "W₋": rows[g[rows] >= 0]}
    terms = {"G": g, "Σr": -g}
    sums = focus.textbook.sums(node.G, node.H).items()
    return [
        heading(focus),
        *(written_sum(SUMS[name], among.get(name, rows), terms.get(name, h), total) for name, total in sums),
    ]


def written_sum(rule: str, rows: Indices, terms: Floats, total: float) -> Line:
    if len(rows) < 2:
        return equation(rule, "#total", total=total)
    if len(rows) <= FEW:
        (texts, result, sign), rest = addends(terms[rows].tolist(), total), ""
    else:
        texts, result, sign, rest = list(map(numeral, terms[rows[:3]])), numeral(total), "=", " + …"
    values = {
        f"t{i}": opens(bracketed(text) if i else text, row=int(rows[i])) for i, text in enumerate(texts)
    }
    written = " + ".join(f"#{name}" for name in values) + rest
    return equation(rule, written, "#total", total=result, **values).ending_in(sign)


VIEW = View(heading, lines, lambda focus: [node_rows_panel(focus)])
