"""A node's candidates as a table. They are too many to store, so the code that trained finds them again."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.algorithms import XGBoost
from xgb_core.extensions.categories import category_split
from xgb_core.extensions.extended_search import ExtendedCandidates
from xgb_core.support.reasons import Refusal
from xgb_core.tree import Split


def candidates_frame(found: ExtendedCandidates, chosen: Split | None, names: Sequence[str]) -> pd.DataFrame:
    """Under every algorithm they are listed in the order of xgboost's scan, which links refer to."""
    column, threshold, missing_left = thresholds = found.cuts.thresholds()
    reasons = [reason.value for reason in Refusal]
    refused = np.full(len(column), -1)
    for reason, forbidden in found.refused.items():
        refused[forbidden] = reasons.index(reason)

    best = found.same_as(chosen) if chosen else np.zeros(len(column), dtype=bool)
    columns: dict[str, Any] = {
        "feature": pd.Categorical.from_codes(column, names),
        "column": column,
        "threshold": threshold.astype(np.float64),
        "missing_left": missing_left,
        **{name: getattr(found, name) for name in ("G_left", "H_left", "G_right", "H_right")},
        "gain": found.gain.astype(np.float64),
        "refused": pd.Categorical.from_codes(refused, reasons),
        "best": best,
    }
    if cuts := found.category_cuts:
        first = found.first_set
        columns["threshold"][first:] = np.nan
        columns["missing_left"] = np.append(missing_left[:first], [cut.missing_left for cut in cuts])
        columns["categories"] = np.array([None] * first + [frozenset(cut.right.tolist()) for cut in cuts])
    order = XGBoost.tie_order(*thresholds)
    listed = order[(found.two_sided | best)[order]]
    return pd.DataFrame({name: values[listed] for name, values in columns.items()})


def candidate_split(line: Any) -> Split:
    """The split that a line of `node.candidates()` stands for."""
    column, missing_left = int(line.column), bool(line.missing_left)
    if isnan(line.threshold):
        return category_split(line.feature, column, line.categories, missing_left, line.gain)
    return Split(line.feature, column, float(line.threshold), missing_left, line.gain)
