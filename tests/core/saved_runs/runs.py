"""One small run of each kind that a file must hold."""

from dataclasses import replace

import numpy as np
import pandas as pd

import xgb_core


def mixed_table(rows=40, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "面积（㎡）": np.where(random.random(rows) < 0.2, np.nan, random.normal(80, 20, rows).round(1)),
            "rooms": random.integers(1, 6, rows),
            "city": pd.array(random.choice(np.array(["北京", "R&D <b>", "=1+1", None]), rows), dtype="str"),
            "lift": random.random(rows) < 0.5,
        }
    )
    price = (X["面积（㎡）"].fillna(70) / 10 + X["rooms"] + random.normal(size=rows)).round(2).rename("price")
    return X, price


def pseudo_huber(y, margin):
    scale = np.sqrt(1 + (margin - y) ** 2)
    return (margin - y) / scale, 1 / scale


def example(kind):
    X, price = mixed_table()
    dear = (price > 11).map({True: "是", False: "否"}).rename("dear")
    band = pd.cut(price, [0, 10, 12, 99], labels=["low", "middle", "high"]).rename("band")
    held_X, held_price = mixed_table(9, seed=1)
    held_X.loc[0, "city"] = "never seen"
    held_out = [(held_X, held_price), (X[:5], price[:5])]
    sampling = {"subsample": 0.7, "colsample_bytree": 0.9, "colsample_bynode": 0.6, "seed": 3}
    y, params = {
        "pruned": (
            price,
            {"gamma": 6, "sample_weight": np.arange(40) % 3, "eval_set": held_out, "silent": 1},
        ),
        "classes": (band, dict(tree_method="approx", max_bin=6, min_child_weight=0.2, **sampling)),
        "leaf-wise": (dear, {"max_leaves": 4, "grow_policy": "lossguide", "scale_pos_weight": 2}),
        "quantile": (price, {"objective": "reg:quantileerror", "quantile_alpha": 0.8}),
        "linear": (band, {"booster": "gblinear", "max_depth": None, "eval_set": [(X[:7], band[:7])]}),
        "own-loss": (price, {"objective": pseudo_huber}),
        "gbdt": (price, {"algorithm": "gbdt", "objective": "reg:huber"}),
        "residual": (price, {"algorithm": "residual"}),
        "adaboost": (dear, {"algorithm": "adaboost", "max_depth": 1}),
        "not-replayed": (price > 11, {}),
    }[kind]
    trace = xgb_core.fit(X, y, **{"n_estimators": 3, "max_depth": 3} | params)
    return replace(trace, records=None) if kind == "not-replayed" else trace


KINDS = ["pruned", "classes", "leaf-wise", "quantile", "linear", "own-loss"]
KINDS += ["gbdt", "residual", "adaboost", "not-replayed"]


def assert_same(found, wanted, where="trace"):
    """Field by field, down to the types of arrays."""
    if isinstance(wanted, np.ndarray):
        np.testing.assert_array_equal(found, wanted, err_msg=where, strict=True)
    elif isinstance(wanted, tuple):
        assert len(found) == len(wanted), where
        for position, pair in enumerate(zip(found, wanted, strict=True)):
            assert_same(*pair, f"{where}[{position}]")
    else:
        assert found == wanted or (found != found and wanted != wanted), where


def assert_same_numbers(found, wanted):
    assert found.problem.settings == wanted.problem.settings
    assert (found.ending, found.replayed) == (wanted.ending, wanted.replayed)
    assert found.problem.encoding == wanted.problem.encoding
    assert [n.worded("zh") for n in found.notices] == [n.worded("zh") for n in wanted.notices]
    assert_same(found.base_score, wanted.base_score)
    for stored in (
        lambda trace: (trace.model.trees, trace.model.coefficients, trace.records, trace.staged_margins),
        lambda trace: tuple((rows.X, rows.y, rows.numbers, rows.weights) for rows in trace.problem.row_sets),
    ):
        assert_same(stored(found), stored(wanted))
