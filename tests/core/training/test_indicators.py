"""Text columns with many values are searched in little memory, and give the same trees."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from xgb_core import fit
from xgb_core.extensions import indicators


def text_table(rows, columns, values):
    random = np.random.default_rng(0)
    codes = random.integers(values, size=(rows, columns))
    return pd.DataFrame(codes).map("v{}".format).add_prefix("c"), codes[:, 0] % 3 + random.normal(size=rows)


@pytest.mark.parametrize(("numbers", "blanks"), [(False, False), (True, False), (True, True), (False, True)])
@pytest.mark.parametrize(
    "params", [{}, {"subsample": 0.7, "colsample_bylevel": 0.5}, {"algorithm": "gbdt", "min_samples_leaf": 9}]
)
def test_the_trees_and_candidates_are_those_of_the_plain_search(monkeypatch, params, numbers, blanks):
    X, y = text_table(120, 3, 9)
    if numbers:
        X.insert(1, "x", np.sin(np.arange(120)) + y.round() / 3)
    if blanks:
        X.iloc[::7, :2] = None

    def nodes():
        trace = fit(X, y, n_estimators=2, max_depth=4, **params)
        found = [node for each in trace.rounds for node in each.trees[0].nodes]
        return (
            trace,
            [(node.split, node.G, node.H) for node in found],
            [n.candidates() for n in found if n.split],
        )

    _, plain, plain_candidates = nodes()
    monkeypatch.setattr(indicators, "MANY_CELLS", 1)
    monkeypatch.setattr(indicators, "BLOCK_CELLS", 500)
    trace, lean, candidates = nodes()
    assert isinstance(trace.search_table(None), indicators.TableWithIndicators)
    assert lean == plain and len(plain) > 10
    pd.testing.assert_frame_equal(pd.concat(candidates), pd.concat(plain_candidates), check_exact=True)


def test_a_fit_needs_little_more_memory_than_its_matrix():
    X, y = text_table(2000, 10, 200)
    tracemalloc.start()
    try:
        trace = fit(X, y, n_estimators=1, max_depth=2)
        trace.rounds[0].trees[0].root.candidates()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * trace.problem.train.X.nbytes
