"""Setting rows aside for validation."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xgb_core.inputs.target import apparent_task
from xgb_core.objectives import LOSSES
from xgb_core.support.arrays import Indices
from xgb_core.support.errors import InputError


class Parts(NamedTuple):
    """For `fit(X, y, sample_weight=sample_weight, eval_set=eval_set)`."""

    X: pd.DataFrame
    y: pd.Series
    sample_weight: Any
    eval_set: list[tuple[pd.DataFrame, pd.Series]]  # empty when nothing is held out


def hold_out(
    X: pd.DataFrame, y: pd.Series, share: float, weights: Any = None, objective: str | None = None
) -> Parts:
    """Always the same rows for the same table, each part in the table's order.

    The objective is needed only where classes are written as numbers, and so look like a regression.
    """
    if not 0 <= share < 1:
        raise InputError("held_out_share", share=share)
    if len(y) != len(X):
        raise InputError("target_length", labels=len(y), rows=len(X))
    has_classes = (LOSSES[objective].task if objective else apparent_task(y)) != "regression"
    held = held_out_rows(pd.factorize(y)[0] if has_classes else None, len(y), share)
    kept = np.setdiff1d(np.arange(len(y)), held)
    return Parts(
        X.iloc[kept],
        y.iloc[kept],
        None if weights is None else np.asarray(weights)[kept],
        [(X.iloc[held], y.iloc[held])] if len(held) else [],
    )


def held_out_rows(classes: Indices | None, count: int, share: float) -> Indices:
    """Classes are spread evenly where the table allows it, and each keeps a row to be learnt from.

    They are the rows of scikit-learn's `train_test_split(random_state=0)`, which takes a second to import.
    """
    size = min(ceil(share * count), count - 1)
    if size <= 0:
        return np.arange(0)
    chance = np.random.RandomState(0)
    if classes is None:
        return np.sort(chance.permutation(count)[:size])
    _, codes, counts = np.unique(classes, return_inverse=True, return_counts=True)
    if counts.min() > 1 and len(counts) <= min(size, count - size):
        keep = fair_shares(counts, count - size, chance)
        fair_shares(counts - keep, size, chance)  # the rest; scikit-learn draws lots here too
        held = np.concatenate(
            [chance.permutation(np.flatnonzero(codes == k))[n:] for k, n in enumerate(keep)]
        )
    else:
        held = chance.permutation(count)[:size]
    return np.sort(held[np.isin(classes[held], np.delete(classes, held))])


def fair_shares(counts: Indices, total: int, chance: np.random.RandomState) -> Indices:
    """`total` rows, shared in proportion to `counts` by the largest remainders. Lots decide a tie."""
    exact = counts / counts.sum() * total
    shares, remainders = np.floor(exact).astype(np.intp), exact % 1
    for remainder in np.unique(remainders)[::-1]:
        if shares.sum() < total:
            tied = np.flatnonzero(remainders == remainder)
            shares[chance.choice(tied, min(len(tied), total - shares.sum()), replace=False)] += 1
    return shares


def rejoined(pairs: Sequence[tuple[pd.DataFrame, pd.Series]]) -> tuple[pd.DataFrame, pd.Series]:
    """The parts of a table as one table: in its own order if their indexes tell it, or else in turn."""
    X, y = (pd.concat(halves) for halves in zip(*pairs, strict=True))
    if y.index.is_unique:
        order = y.index.argsort()
        return X.iloc[order], y.iloc[order]
    return X.reset_index(drop=True), y.reset_index(drop=True)
