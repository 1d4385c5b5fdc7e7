import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import xgb_core
from xgb_app.runs import fits
from xgb_app.runs.fits import Fit, Fits
from xgb_app.runs.source import Source
from xgb_core.grow import Grower


def finish(fit):
    while fit.trace is None:
        fit.advance()
    return fit.trace


def test_a_class_that_asks_at_once_gets_one_fit(monkeypatch):
    source, cache, rounds = Source.bundled("diabetes"), Fits(4, 10**9), []
    run_round = Grower.grow
    monkeypatch.setattr(Grower, "grow", lambda *arguments: rounds.append(1) or run_round(*arguments))
    with ThreadPoolExecutor(12) as pool:
        traces = list(pool.map(lambda _: finish(cache.get(source, {"n_estimators": 15})), range(12)))
    assert len(rounds) == 15
    assert all(trace is traces[0] for trace in traces)
    alone = xgb_core.fit(source.parts.X, source.parts.y, n_estimators=15)
    pd.testing.assert_frame_equal(xgb_core.Trace.of(traces[0]).to_frame(), alone.to_frame())


def test_a_large_fit_waits_for_its_turn_and_a_small_one_does_not_wait_for_it():
    large = Fit.of(Source.bundled("bike_sharing"), {"n_estimators": 500})
    with fits.LONG_TURNS:  # as if another visitor's large fit were in the middle of a round
        large.advance()
        small = Fit.of(Source.bundled("breast_cancer"), {"n_estimators": 15, "max_depth": 4})
        small.advance()
        assert (large.rounds_done, small.rounds_done) == (0, 1)
    large.advance()
    assert large.rounds_done == 1


def test_a_fit_with_huge_rounds_holds_up_no_fit_of_a_bundled_set():
    X = pd.DataFrame(np.zeros((50_000, 40), dtype=np.int8))
    huge = Fit.of(Source(X, pd.Series(np.arange(50_000.0))), {"n_estimators": 1, "max_depth": 12})
    long = Fit.of(Source.bundled("bike_sharing"), {"n_estimators": 500})
    with huge.turns:
        huge.advance()
        long.advance()
    assert (huge.rounds_done, long.rounds_done) == (0, 1)


def test_the_cache_drops_what_was_used_longest_ago():
    source, cache = Source.bundled("dosage"), Fits(3, 10**9)
    first, second, third = (cache.get(source, {"seed": seed}) for seed in range(3))
    assert cache.get(source, {"seed": 0}) is first
    fourth = cache.get(source, {"seed": 3})
    assert list(cache.kept.values()) == [third, first, fourth]
    assert second not in cache.kept.values()


def test_the_cache_is_bounded_in_bytes_too():
    source = Source.bundled("dosage")
    cache = Fits(100, 2 * Fit.of(source, {}).bytes)
    for seed in range(10):
        cache.get(source, {"seed": seed})
    assert len(cache.kept) == 2


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("diabetes", {"max_depth": 4}),
        ("penguins", {"tree_method": "approx"}),
        ("iris", {"booster": "gblinear"}),
    ],
)
def test_the_estimate_of_memory_is_not_too_low(name, settings):
    source = Source.bundled(name)
    finish(Fit.of(source, {"n_estimators": 1, **settings}))  # what is imported or cached once does not count
    tracemalloc.start()
    fit = Fit.of(source, {"n_estimators": 20, **settings})
    finish(fit)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert used <= fit.bytes


def test_too_many_rounds_for_the_rows_are_refused_before_training():
    source = Source(pd.DataFrame({"x": np.arange(200_000)}), pd.Series(np.arange(200_000.0)))
    with pytest.raises(xgb_core.InputError, match="fewer rounds") as refusal:
        Fit.of(source, {"n_estimators": 5_000, "max_depth": 1})
    assert Fit.of(source, {"n_estimators": refusal.value.values["most"], "max_depth": 1}).rounds > 300


def test_a_failed_fit_fails_for_the_next_visitor_too():
    fit = Fit.of(Source.bundled("dosage"), {"eta": 1e30})
    for _ in range(2):
        with pytest.raises(xgb_core.InputError, match="overflowed"):
            finish(fit)


def test_tables_that_differ_in_anything_are_fitted_apart():
    X, y = pd.DataFrame({"x": [1, 2, 3]}), pd.Series(["a", "b", "a"], name="y")
    source = Source(X, y)
    others = [
        replace(source, X=X.rename(columns={"x": "z"})),
        replace(source, X=X + 1),
        replace(source, X=X.astype("str")),
        replace(source, y=y[::-1].shift(fill_value="b")),
        replace(source, y=y.astype(pd.CategoricalDtype(["a", "b"], ordered=True))),
        replace(source, y=y.astype(pd.CategoricalDtype(["b", "a"], ordered=True))),
        replace(source, weights=[1, 2, 1]),
        replace(source, held_out=0.3),
        replace(source, objective="multi:softprob"),
        replace(source, eval_set=((X, y),)),
    ]
    assert len({other.key for other in [source, *others]}) == len(others) + 1
    assert Source(X.copy(), y.copy()).key == source.key
