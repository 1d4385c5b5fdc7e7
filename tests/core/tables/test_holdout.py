import numpy as np
import pandas as pd
import pytest

import xgb_core
from xgb_core.inputs.holdout import hold_out


def test_classes_are_spread_evenly_and_no_row_is_lost_or_moved():
    X, y = xgb_core.load_dataset("iris")
    kept_X, kept_y, weights, [(held_X, held_y)] = hold_out(X, y, 0.2, weights=np.arange(150))
    assert held_y.value_counts().tolist() == [10, 10, 10]
    assert sorted([*kept_X.index, *held_X.index]) == list(range(150))
    assert list(weights) == list(kept_y.index) == sorted(kept_X.index)
    assert hold_out(X, y, 0.2).X.equals(kept_X)


def test_a_share_of_zero_holds_out_nothing():
    X, y = xgb_core.load_dataset("dosage")
    assert hold_out(X, y, 0).eval_set == []


@pytest.mark.parametrize("seed", range(30))
def test_every_class_keeps_a_training_row(seed):
    draw = np.random.default_rng(seed)
    y = pd.Series(draw.integers(0, 5, draw.integers(1, 14)))
    parts = hold_out(y.to_frame("x"), y, draw.uniform(0.1, 0.95), objective="multi:softprob")
    assert set(parts.y) == set(y)


@pytest.mark.parametrize("share", [-0.1, 1, 20, float("nan")])
def test_an_impossible_share_is_refused(share):
    with pytest.raises(xgb_core.InputError, match="held-out share"):
        hold_out(*xgb_core.load_dataset("dosage"), share)
