"""A node's search, repeated for display: it is too large to store, so the code that trained runs again."""

import numpy as np
import pandas as pd

from xgb_core.algorithms import Algorithm
from xgb_core.grow import gains_of
from xgb_core.records import NodeRecord, Refusal
from xgb_core.split import NodeRows


def candidates_frame(node: NodeRecord, node_rows: NodeRows, algorithm: Algorithm) -> pd.DataFrame:
    found = node_rows.candidates(node.G, node.H)
    with np.errstate(all="ignore"):  # those with an empty side divide by zero, and are left out below
        gains = gains_of(found, node.G, node.H, algorithm)
    column, threshold, missing_left = node_rows.tests(found.places)

    reasons = [reason.value for reason in Refusal]
    refused = np.where(algorithm.allows(found, node_rows), -1, reasons.index(algorithm.small_child))
    if node.features is not None:
        refused[~node.features[column]] = reasons.index(Refusal.NOT_SAMPLED)

    best = np.zeros(len(column), dtype=bool)
    if node.best:
        same_cut = (column == node.best.column) & (threshold == node.best.threshold)
        best = same_cut & (missing_left == node.best.missing_left)

    frame = pd.DataFrame(
        {
            "feature": pd.Categorical.from_codes(column, algorithm.features),
            "column": column,
            "threshold": threshold.astype(np.float64),
            "missing_left": missing_left,
            **{name: getattr(found, name) for name in ("G_left", "H_left", "G_right", "H_right")},
            "gain": gains.astype(np.float64),
            "refused": pd.Categorical.from_codes(refused, reasons),
            "best": best,
        }
    )
    return frame[found.two_sided(node.H) | best].reset_index(drop=True)
