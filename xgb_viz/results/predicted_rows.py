"""What a run predicts for its own rows."""

import numpy as np
import pandas as pd

from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_viz.charts.fit_chart import class_codes
from xgb_viz.text.numerals import without_noise


def predictions(trace: Trace, rounds: int, row_set: int) -> Floats:
    """Rows × outputs: values or probabilities."""
    return trace.problem.loss.prediction(trace.margins(rounds, row_set)).astype(np.float64)


def residuals(trace: Trace, rounds: int, row_set: int) -> Floats:
    """Label less prediction, or 0 where only rounding parts them."""
    trace.require_labels()
    y = trace.problem.row_sets[row_set].y[:, 0]
    return without_noise(y - predictions(trace, rounds, row_set)[:, 0], 2 * np.abs(y), trace.algorithm.dtype)


def class_probabilities(prediction: Floats) -> Floats:
    """Rows × classes, even where the model predicts only the second of two."""
    return np.hstack([1 - prediction, prediction]) if prediction.shape[1] == 1 else prediction


def predictions_table(trace: Trace, rounds: int) -> pd.DataFrame:
    """Every row of every set, with its label and what is predicted for it."""
    scored = (trace.classes or [])[-trace.problem.outputs :]
    names, tables = [f"p({name})" for name in scored] or ["prediction"], []
    for row_set, (name, rows) in enumerate(
        zip(trace.problem.row_set_names, trace.problem.row_sets, strict=True)
    ):
        known = pd.DataFrame({"set": name, "row": rows.numbers, "label": rows.labels})
        known = known if trace.has_labels else known[["row"]]
        tables.append(
            pd.concat([known, pd.DataFrame(predictions(trace, rounds, row_set), columns=names)], axis=1)
        )
    return pd.concat(tables, ignore_index=True)


def hardest_rows(trace: Trace, rounds: int, row_set: int) -> pd.DataFrame:
    """All rows, the worst first: by the size of the residual, or the probability given to wrong classes."""
    rows, prediction = trace.problem.row_sets[row_set], predictions(trace, rounds, row_set)
    if trace.classes is None:
        predicted, miss = prediction[:, 0], np.abs(residuals(trace, rounds, row_set))
    else:
        probabilities = class_probabilities(prediction)
        predicted = np.array(trace.classes, dtype=object)[probabilities.argmax(axis=1)]
        miss = 1 - probabilities[np.arange(len(rows.y)), class_codes(trace, row_set)]
    table = pd.DataFrame({"row": rows.numbers, "label": rows.labels, "prediction": predicted, "miss": miss})
    return table.sort_values("miss", ascending=False, kind="stable")
