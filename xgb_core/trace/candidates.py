"""A node's candidates as a table. They are too many to store, so the code that trained finds them again."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from xgb_core.algorithms import XGBoost
from xgb_core.split import Candidates
from xgb_core.support.reasons import Refusal
from xgb_core.tree import Split


def candidates_frame(found: Candidates, chosen: Split | None, names: Sequence[str]) -> pd.DataFrame:
    """Under every algorithm they are listed in the order of xgboost's scan, which links refer to."""
    column, threshold, missing_left = thresholds = found.cuts.thresholds()
    reasons = [reason.value for reason in Refusal]
    refused = np.full(len(column), -1)
    for reason, forbidden in found.refused.items():
        refused[forbidden] = reasons.index(reason)

    best = thresholds.same_as(chosen) if chosen else np.zeros(len(column), dtype=bool)
    columns = {
        "feature": pd.Categorical.from_codes(column, names),
        "column": column,
        "threshold": threshold.astype(np.float64),
        "missing_left": missing_left,
        **{name: getattr(found, name) for name in ("G_left", "H_left", "G_right", "H_right")},
        "gain": found.gain.astype(np.float64),
        "refused": pd.Categorical.from_codes(refused, reasons),
        "best": best,
    }
    order = XGBoost.tie_order(*thresholds)
    listed = order[(found.two_sided | best)[order]]
    return pd.DataFrame({name: values[listed] for name, values in columns.items()})
