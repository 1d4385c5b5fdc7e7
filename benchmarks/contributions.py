"""The time that exact SHAP values take, beside xgboost's `pred_contribs` on one thread.

Run `python benchmarks/contributions.py`. It prints a Markdown table, and fails if the target is missed.
"""

import sys

import numpy as np
import xgboost
from sklearn.datasets import make_friedman1
from threadpoolctl import threadpool_limits

import xgb_core
from benchmarks.fitting import against, markdown, median_times
from xgb_core.io.xgboost import model_bytes


def main() -> int:
    X, y = make_friedman1(1000, 10, noise=1.0, random_state=0)
    trace = xgb_core.fit(X, y, n_estimators=100, max_depth=6)
    booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(model_bytes(trace)))
    matrix = xgboost.DMatrix(X, feature_names=booster.feature_names, nthread=1)
    both = [lambda: trace.contributions(X), lambda: booster.predict(matrix, pred_contribs=True)]
    difference = np.abs(both[0]() - both[1]()).max()
    ours, theirs = median_times(both, repeats=7)
    leaves = sum(len(tree.leaves) for tree in trace.trees)
    times = [f"{seconds * 1000:,.0f}" for seconds in (ours, theirs)]
    table = markdown(
        ["Leaves", "Largest difference", "Ours, ms", "xgboost, ms", "÷ xgboost"],
        [[f"{leaves:,}", f"{difference:.0e}", *times, against(ours / theirs, 1)]],
    )
    print(table)
    return int("MISSED" in table)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
