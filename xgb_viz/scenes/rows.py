"""Tables of training rows, and a node's sums opened to them."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from markupsafe import Markup

from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_viz.charts.figure import Json
from xgb_viz.scenes.parts import UNKNOWN, Line, TableRow, equation, link, markup_panel, table
from xgb_viz.scenes.spot import PAGE, Spot
from xgb_viz.steps import Convention
from xgb_viz.text.mathml import bracketed, opens
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import cell_text, class_name, sums_of

Column = Callable[[int], object]
FEW = 6  # terms that are written out in a sum


def numbers(values: Floats) -> Column:
    return lambda row: numeral(values[row])


def unknown(row: int) -> str:
    return UNKNOWN


def given_columns(spot: Spot, first: int | None = None) -> dict[str, Column]:
    """What the table says of a row: up to two features, its label, and its weight if it has one."""
    problem, words = spot.trace.problem, spot.words
    features = problem.encoding.features
    shown = range(len(features)) if len(features) <= 2 else [] if first is None else [first]
    columns: dict[str, Column] = {}
    for column in shown:
        # A trailing space keeps a column that is called g or h apart from ours.
        columns[f"{features[column].source.name} "] = partial(
            cell_text, spot.trace, column=column, words=words
        )
    columns[f"{problem.target.name}  "] = lambda row: label_text(spot, row)
    if spot.trace.algorithm.weights is not None:
        columns[words("table.weight")] = numbers(spot.row_weights)
    return columns


def label_text(spot: Spot, row: int) -> str:
    train = spot.trace.problem.train
    if not spot.trace.classes:
        return numeral(train.y[row, 0], 6)
    name = str(train.labels[row])
    code = (
        numeral(2 * train.y[row, 0] - 1, signed=True)
        if spot.dialect == "adaboost"
        else numeral(train.y[row, spot.k])
    )
    return code if name in (code, code.replace("−", "-").lstrip("+")) else f"{name} ({code})"


def prediction_column(spot: Spot, margins: Floats) -> dict[str, Column]:
    if spot.dialect == "adaboost":
        return {"F": numbers(margins[:, 0])}
    predicted = spot.trace.problem.loss.prediction(margins)[:, spot.k]
    name = f"p({class_name(spot.trace, spot.k)})" if spot.trace.classes else spot.words("table.prediction")
    return {name: numbers(predicted)}


def terms_of(spot: Spot) -> dict[str, Floats]:
    """Each row's part in a node's sums, under the symbols that the textbook uses."""
    g, h = spot.gradients
    if spot.dialect == "adaboost":
        return {"w": h}
    if spot.dialect == "gbdt":
        return {"r" if spot.trace.algorithm.weights is None else "s·r": -g}
    return {"r": -g, "h": h} if spot.display.convention is Convention.SIMILARITY else {"g": g, "h": h}


def rows_panel(
    spot: Spot,
    title: str,
    rows: Indices,
    columns: Mapping[str, Column],
    sums: Mapping[str, Floats] | None = None,
    drawn: Mask | None = None,
) -> Json:
    """One page of rows. `sums` are further columns, each with its total. Rows not `drawn` are greyed."""
    pages = max(1, -(-len(rows) // PAGE))
    at = np.flatnonzero(rows == spot.selection.row)
    page = spot.selection.page if spot.selection.page is not None else int(at[0]) // PAGE if len(at) else 0
    page = min(max(page, 0), pages - 1)
    shown = rows[page * PAGE : (page + 1) * PAGE]
    added = [summed(values[rows], values[shown]) for values in (sums or {}).values()]
    chosen = (
        spot.row
        if not spot.has_tree or spot.selection.row is not None or spot.rounds > spot.step.round
        else None
    )
    lines = [
        TableRow(
            [row + 1, *(column(row) for column in columns.values()), *(terms[i] for terms, _ in added)],
            {"row": row},
            "chosen" if row == chosen else "faint" if drawn is not None and not drawn[row] else "",
        )
        for i, row in enumerate(shown.tolist())
    ]
    footer = ["Σ", *[""] * len(columns), *(total for _, total in added)] if added else []
    panel = markup_panel(title, table([spot.words("table.row"), *columns, *(sums or {})], lines, footer))
    if pages > 1:
        place = spot.words(
            "table.page", first=page * PAGE + 1, last=page * PAGE + len(shown), count=len(rows)
        )
        back, forth = link("‹", page=(page - 1) % pages), link("›", page=(page + 1) % pages)
        panel["title"] += Markup(' <span class="bl-pager">{}{}{}</span>').format(back, place, forth)
    return panel


def summed(values: Floats, shown: Floats) -> tuple[list[str], str]:
    """Where a whole column is on show, its figures add up to its total."""
    total = 0.0 if abs(values.sum()) < 1e-7 * np.abs(values).sum() else values.sum()
    if 0 < len(values) == len(shown):
        return addends(values.tolist(), total)
    return [numeral(value) for value in shown], numeral(total)


def node_rows_panel(spot: Spot) -> Json:
    node = spot.node
    rows, best = node.rows, node.best if not spot.display.hidden else None
    features = len(spot.trace.problem.features)
    if best or features == 1:
        rows = rows[np.argsort(spot.trace.problem.train.X[rows, best.column if best else 0], kind="stable")]
    columns = given_columns(spot, best.column if best else None) | prediction_column(spot, spot.before)
    title = spot.words("panel.node_rows", node=node.id)
    return rows_panel(spot, title, rows, columns, terms_of(spot) if spot.trace.replayed else None)


def panels(spot: Spot) -> list[Json]:
    return [node_rows_panel(spot)]


def lines(spot: Spot) -> list[Line]:
    node, words = spot.node, spot.words
    rows = node.rows
    heading = words.html("rows.heading", node=node.id, count=len(rows))
    if not spot.trace.replayed:
        return [heading, words.html("scene.not_replayed")]
    g, h = spot.gradients
    positive = g[rows] < 0
    rules = {
        "G": ("G = Σ g_i", rows, g),
        "H": ("H = Σ h_i", rows, h),
        "Σr": ("Σ r_i", rows, -g),
        "Σh": ("Σ h_i", rows, h),
        "n": ("n", rows, h),
        "W₊": ("W_{+} = Σ_{y = +1} w_i", rows[positive], h),
        "W₋": ("W_{-} = Σ_{y = -1} w_i", rows[~positive], h),
    }
    sums = sums_of(spot.trace, node.G, node.H, spot.display.convention)
    return [heading, *(written_sum(*rules[name], total) for name, total in sums.items())]


def written_sum(rule: str, rows: Indices, terms: Floats, total: float) -> Line:
    if len(rows) < 2:
        return equation(rule, "#total", total=total)
    few = len(rows) <= FEW
    shown = rows if few else rows[:3]
    texts, result = (
        addends(terms[rows].tolist(), total) if few else (list(map(numeral, terms[shown])), numeral(total))
    )
    values = {
        f"t{i}": opens(bracketed(text) if i else text, row=int(row))
        for i, (text, row) in enumerate(zip(texts, shown, strict=True))
    }
    written = " + ".join(f"#{name}" for name in values) + ("" if few else " + …")
    return equation(rule, written, "#total", total=result, **values)
