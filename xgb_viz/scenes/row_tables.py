"""Tables of training rows."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_viz.charts.panels import Panel, TablePanel
from xgb_viz.scenes.focus import PAGE, Focus
from xgb_viz.text.markup import TableRow, shortened
from xgb_viz.text.numerals import UNKNOWN, addends, numeral, without_noise
from xgb_viz.text.phrases import cell_text, class_name
from xgb_viz.text.rich import Pager, Text, joined
from xgb_viz.trees.node_text import width_of

Column = Callable[[int], object]
SLOPES = ("g", "r", "s·r", "g·x")  # the columns whose total is a G
EXAMPLE_EMS = 12  # the room for features in the table at Start


def numbers(values: Floats) -> Column:
    return lambda row: numeral(values[row])


def unknown(row: int) -> str:
    return UNKNOWN


def given_columns(focus: Focus, *wanted: int) -> dict[str, Column]:
    """What the table says of a row: its features, or of many the `wanted` ones, its label, and any weight."""
    problem, words = focus.trace.problem, focus.words
    features = problem.encoding.features
    shown = range(len(features)) if len(features) <= 2 else wanted
    columns: dict[str, Column] = {}
    for column in shown:
        # A trailing space keeps a column that is called g or h apart from ours.
        columns[f"{features[column].source.name} "] = partial(
            cell_text, focus.trace, column=column, words=words
        )
    columns[f"{problem.target.name}  "] = partial(label_text, focus)
    if focus.trace.algorithm.weights is not None:
        columns[words("table.weight")] = numbers(focus.row_weights)
    return columns


def example_columns(focus: Focus) -> dict[str, Column]:
    """As many of the table's first columns as fit beside the label, with "…" for the rest."""
    features = focus.trace.problem.encoding.features
    firsts: dict[str, int] = {}
    for column, feature in enumerate(features):
        firsts.setdefault(feature.source.name, column)
    sources = [features[column].source for column in firsts.values()]
    # A heading can take two lines.
    widths = [
        max(3.5, width_of(each.name) / 2, *(width_of(str(v)) for v in each.values[:20])) for each in sources
    ]
    count = max(1, int((np.cumsum(widths) <= EXAMPLE_EMS).sum()))
    columns = given_columns(focus, *list(firsts.values())[:count])
    if len(features) <= 2 or count == len(firsts):
        return columns
    listed = list(columns.items())
    return dict([*listed[:count], ("…", lambda row: "…"), *listed[count:]])


def label_text(focus: Focus, row: int) -> str:
    """A number, or a class with the code that it has in the formulas."""
    if not focus.trace.classes:
        return numeral(focus.y[row], 6)
    name = shortened(focus.trace.problem.train.labels[row])
    code = numeral(focus.textbook.label(focus.y[row]), signed=focus.textbook.signed)
    return code if name in (code, code.replace("−", "-").lstrip("+")) else f"{name} ({code})"


def row_heading(focus: Focus) -> Text:
    return focus.say(
        "gradients.heading", row=focus.trace.row_number(focus.row), label=label_text(focus, focus.row)
    )


def prediction_column(focus: Focus, margins: Floats) -> dict[str, Column]:
    if focus.textbook.signed:  # the sign of the margin is the prediction
        return {focus.textbook.margin_symbol: numbers(margins[:, 0])}
    name = (
        f"p({class_name(focus.trace, focus.k)})" if focus.trace.classes else focus.words("table.prediction")
    )
    return {name: numbers(focus.predictions(margins))}


def rows_panel(
    focus: Focus,
    title_key: str,
    columns: Mapping[str, Column],
    sums: Mapping[str, Floats] | None = None,
    rows: Indices | None = None,
    drawn: Mask | None = None,
) -> Panel:
    """One page of `rows`, or of all rows. Each column of `sums` has a total. Rows not `drawn` are greyed."""
    if title_key == "panel.rows" and not focus.trace.replayed:  # they need not be the training rows
        title_key = "opened.your_rows"
    title: object = focus.words(title_key, node=None if rows is None else focus.node.id)
    rows, sums = np.arange(len(focus.before)) if rows is None else rows, sums or {}
    pages = max(1, -(-len(rows) // PAGE))
    at = np.flatnonzero(rows == focus.selection.row)
    page = focus.selection.page if focus.selection.page is not None else int(at[0]) // PAGE if len(at) else 0
    page = min(max(page, 0), pages - 1)
    shown = rows[page * PAGE : (page + 1) * PAGE]
    added = [summed(focus, name, values, rows, shown) for name, values in sums.items()]
    marks_row = not focus.has_tree or focus.selection.row is not None or focus.rounds > focus.step.round
    lines = [
        TableRow(
            [
                focus.trace.row_number(row),
                *(column(row) for column in columns.values()),
                *(terms[i] for terms, _ in added),
            ],
            {"row": row},
            (
                "chosen " * (marks_row and row == focus.row)
                + "faint " * (drawn is not None and not drawn[row])
                + (wish(focus, row) if sums.keys() & focus.terms.keys() else "")
            ).strip(),
        )
        for i, row in enumerate(shown.tolist())
    ]
    if pages > 1:
        place = focus.words(
            "table.page", first=page * PAGE + 1, last=page * PAGE + len(shown), count=len(rows)
        )
        title = joined(title, Pager({"page": (page - 1) % pages}, {"page": (page + 1) % pages}, place))
    footer = ["Σ", *[""] * len(columns), *(total for _, total in added)] if added else []
    return TablePanel([focus.words("table.row"), *map(shortened, columns), *sums], lines, title, footer)


def wish(focus: Focus, row: int) -> str:
    """The class of a row that asks for a higher prediction, or a lower one. It gives the row that colour."""
    g = focus.gradients[0][row]
    return "asks-up" if g < 0 else "asks-down" if g > 0 else ""


def summed(focus: Focus, name: str, values: Floats, rows: Indices, shown: Indices) -> tuple[list[str], str]:
    """Where a whole column is on show, its figures add up to its total, or that is marked ≈."""
    total = without_noise(values[rows].sum(), np.abs(values[rows]).sum())
    if name in SLOPES:
        total = focus.textbook.without_noise(total, focus.gradients[1][rows].sum())
    if 0 < len(rows) == len(shown):
        column = addends(values[rows].tolist(), total)
        return column.terms, column.marked_total
    return [numeral(value) for value in values[shown]], numeral(total)


def node_rows_panel(focus: Focus, *wanted: int) -> Panel:
    """In order of the first `wanted` feature, which is that of the node's best cut unless that is hidden."""
    rows, best = focus.node.rows, None if focus.display.hidden else focus.node.best
    wanted = (best.column,) if best else (0,) if len(focus.trace.problem.features) == 1 else wanted
    if wanted:
        rows = rows[np.argsort(focus.trace.problem.train.X[rows, wanted[0]], kind="stable")]
    columns = given_columns(focus, *wanted) | prediction_column(focus, focus.before)
    return rows_panel(focus, "panel.node_rows", columns, focus.terms, rows)
