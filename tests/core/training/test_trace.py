import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest

import xgb_core
from tests.core.training.small import all_trees, first_tree, library, tied_rows
from xgb_core.inputs.problem import prepare
from xgb_core.support.reasons import Ending
from xgb_core.trace.training import Training

X, Y = tied_rows(0, 100, blanks=0.1)
MOVING_BINS = {
    "tree_method": "approx",
    "max_bin": 8,
    "subsample": 0.8,
    "colsample_bytree": 0.7,
    "max_depth": 2,
}


def reading(tree):
    trace = tree.trace
    return (
        tree.root.candidates().to_csv(),
        tree.leaves[0].count,
        trace.history.to_csv(),
        list(trace.predict(X)),
    )


@pytest.mark.parametrize("params", [{"gamma": 3}, {"tree_method": "hist", "grow_policy": "lossguide"}])
@pytest.mark.parametrize("name", ["diabetes", "penguins"])
def test_to_frame_is_the_librarys_table(name, params):
    xgboost, (X, y) = library(), xgb_core.load_dataset(name)
    trace = xgb_core.fit(X, y, n_estimators=3, **params)
    params = {"tree_method": "exact", "objective": trace.params.objective, **params}
    if trace.classes:
        y, params["num_class"] = y.map(trace.classes.index), len(trace.classes)
    matrix = xgboost.DMatrix(trace.encode(X), y, feature_names=trace.problem.features)
    theirs = xgboost.train(params, matrix, 3).trees_to_dataframe()
    pd.testing.assert_frame_equal(trace.to_frame().iloc[:, :11], theirs, rtol=1e-5, atol=1e-5)


def test_rounds_are_a_sequence_of_equal_views():
    trace = xgb_core.fit(X, Y, n_estimators=3)
    assert [boosting_round.index for boosting_round in trace.rounds[::-1]] == [2, 1, 0]
    assert trace.rounds[-1] == trace.rounds[2] != trace.rounds[1]
    assert len({first_tree(trace).root.left, first_tree(trace).nodes[1]}) == 1
    assert first_tree(trace) != first_tree(xgb_core.fit(X, Y, n_estimators=3))
    with pytest.raises(IndexError):
        trace.rounds[3]


def test_nothing_can_be_assigned():
    tree = first_tree(xgb_core.fit(X, Y, n_estimators=1))
    for view, name in [
        (tree.trace, "records"),
        (tree.trace.params, "eta"),
        (tree, "record"),
        (tree.root, "G"),
    ]:
        with pytest.raises(FrozenInstanceError):
            setattr(view, name, 0)


@pytest.mark.parametrize(
    "params",
    [MOVING_BINS, {"algorithm": "gbdt"}, {"objective": lambda y, margin: (margin - y, np.ones(100))}],
)
def test_writing_to_what_a_trace_hands_out_or_was_given_changes_nothing(params):
    given = pd.DataFrame(X), pd.Series(Y > 0), np.ones(100)
    trace = xgb_core.fit(*given[:2], sample_weight=given[2], n_estimators=2, **params)
    tree = trace.rounds[1].trees[0]

    def seen():
        return tree.root.candidates().to_csv(), trace.history.to_csv(), trace.problem.train.table.to_csv()

    before = seen()
    given[0].iloc[:], given[1].iloc[:], given[2][:] = 0, False, 0
    history = trace.history
    history.iloc[:] = 0
    arrays = [trace.base_score, trace.base_margin, trace.margins(1), trace.rounds[1].g, trace.rounds[1].h]
    arrays += [tree.root.rows, tree.sample, tree.root.features, *(tree.edges or ())]
    arrays += [trace.problem.train.X, trace.problem.train.y, trace.problem.train.weights]
    for array in arrays:
        if array is not None and array.flags.writeable:
            array[:] = 0
    assert seen() == before


def test_threads_read_one_trace_alike():
    alone, shared = (xgb_core.fit(X, Y > 0, n_estimators=6, **MOVING_BINS) for _ in range(2))
    with ThreadPoolExecutor(8) as pool:
        readings = list(pool.map(reading, all_trees(shared) * 8))
    assert readings == [reading(tree) for tree in all_trees(alone)] * 8


@pytest.mark.parametrize("params", [{}, MOVING_BINS])
def test_a_dropped_trace_is_freed_without_the_garbage_collector(params):
    gc.disable()
    try:
        trace = xgb_core.fit(X, Y, n_estimators=2, **params)
        reading(first_tree(trace))
        trace.to_frame()
        parts = [weakref.ref(part) for part in (trace, trace.margins(2), trace.problem.train.X)]
        del trace
        assert [part() for part in parts] == [None] * 3
    finally:
        gc.enable()


def test_a_trace_can_be_sent_to_another_process():
    trace = xgb_core.fit(X, Y, n_estimators=2, silent=1, **MOVING_BINS)
    before = reading(first_tree(trace))
    assert reading(first_tree(pickle.loads(pickle.dumps(trace)))) == before


def test_training_can_be_stopped_and_taken_up_again():
    params = {"n_estimators": 4, "subsample": 0.5}
    training = Training(prepare(X, Y, params))
    next(iter(training))
    stopped = training.trace()
    assert len(list(training)) == 3
    assert (len(stopped.rounds), stopped.ending) == (1, Ending.STOPPED)
    assert xgb_core.Trace.of(training.trace()).to_frame().equals(xgb_core.fit(X, Y, **params).to_frame())
