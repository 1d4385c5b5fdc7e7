"""The folds of a cross-validation, and the summary of their curves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.inputs.problem import Problem, Rows
from xgb_core.support.arrays import Floats, Indices
from xgb_core.support.errors import InputError
from xgb_core.trace.trace import Trace


def fold_problems(problem: Problem, nfold: int, folds: Any = None) -> Iterator[Problem]:
    """The problem once for each fold of its training rows, with that fold held out."""
    from sklearn.model_selection import KFold, StratifiedKFold  # slow to import, and seldom needed

    rows = problem.train
    codes, _ = pd.factorize(rows.labels)
    if folds is None:
        if not isinstance(nfold, int | np.integer) or not 2 <= nfold <= len(rows.X):
            raise InputError("fold_count", nfold=nfold, rows=len(rows.X))
        stratify = problem.target.classes is not None and np.bincount(codes).min() >= nfold
        folds = (StratifiedKFold if stratify else KFold)(
            nfold, shuffle=True, random_state=problem.params.seed
        )
    settings = replace(problem.settings, early_stopping_rounds=0)
    for pair in fold_positions(folds, codes):
        yield replace(
            problem, settings=settings, row_sets=tuple(subset(rows, positions) for positions in pair)
        )


def fold_positions(folds: Any, codes: Indices) -> list[tuple[Indices, Indices]]:
    everything = np.arange(len(codes))
    try:
        given = folds.split(everything, codes) if hasattr(folds, "split") else folds
        pairs = [(everything[np.asarray(train)], everything[np.asarray(test)]) for train, test in given]
    except (TypeError, ValueError, IndexError) as error:
        raise InputError("folds_form", last=len(codes) - 1) from error
    if not pairs or not all(part.ndim == 1 and len(part) for pair in pairs for part in pair):
        raise InputError("folds_form", last=len(codes) - 1)
    return pairs


def subset(rows: Rows, positions: Indices) -> Rows:
    table, labels = (part.iloc[positions].reset_index(drop=True) for part in (rows.table, rows.labels))
    weights = None if rows.weights is None else rows.weights[positions]
    if weights is not None and not weights.any():
        raise InputError("fold_without_weight")
    return Rows(
        table,
        labels,
        np.asfortranarray(rows.X[positions]),
        rows.y[positions],
        rows.numbers[positions],
        weights,
    )


def fold_summary(traces: Iterable[Trace]) -> pd.DataFrame:
    """Only a fold's curves are kept, so the traces may be made one at a time."""
    folds = defaultdict(list)
    for trace in traces:
        for metric in trace.params.eval_metric:
            for row_set, name in enumerate(("train", "test")):
                folds[f"{name}-{metric}"].append(trace.curve(metric, row_set))
    columns: dict[str, Floats] = {}
    for name, curves in folds.items():
        # A fold that ended early, as AdaBoost can, keeps its last value.
        longest = max(map(len, curves))
        padded = [np.pad(curve, (0, longest - len(curve)), "edge")[1:] for curve in curves]
        columns |= {f"{name}-mean": np.mean(padded, axis=0), f"{name}-std": np.std(padded, axis=0)}
    return pd.DataFrame(columns).rename_axis("round")
