"""The top-level files are the whole algorithm, and what makes them quick equals the plain way."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from xgb_core.algorithms import ALGORITHMS, XGBoost
from xgb_core.boost import boost
from xgb_core.grow import Grower
from xgb_core.inputs.problem import prepare
from xgb_core.loss import SquaredError
from xgb_core.objectives import LOSSES
from xgb_core.params import Params
from xgb_core.support.fast_arrays import keep_in_lines, locate, running_sums
from xgb_core.trace.metrics import row_terms
from xgb_core.trace.model import Model
from xgb_core.trace.training import train

X, Y = np.array([[1], [2], [3], [4]], dtype=np.float32), np.array([[0.0], [0], [3], [3]])


def test_the_loop_and_the_grower_train_with_nothing_else():
    """By hand: the gain is 0 + 36/3 − 36/5, and the right leaf adds 0.5 × 6/3."""
    algorithm = XGBoost(Params(n_estimators=1, max_depth=1, eta=0.5, base_score=0), SquaredError(), Y, None)
    (only_round,) = boost(algorithm, Grower(X, ["x"], algorithm))
    assert only_round.trees[0].nodes[0].split == ("x", 0, 2.5, True, pytest.approx(4.8), None)
    assert only_round.margin[:, 0].tolist() == [0, 0, 1, 1]


def test_a_model_predicts_without_its_rows():
    model = train(
        prepare(X, Y, {"objective": "reg:squarederror", "n_estimators": 1, "eta": 0.5, "base_score": 0})
    ).model
    alone = Model(model.encoding, model.link, False, model.base_score, model.trees)
    assert alone.predict([[2.4], [2.5], [np.nan]]).tolist() == [0, 1, 0]
    assert [node.cover for node in alone.trees[0].nodes] == [4, 2, 2]


def test_an_unknown_loss_algorithm_or_metric_raises():
    problem = prepare(X, Y, {})
    for look_up in (
        lambda: Params(objective="reg:unknown").task,
        lambda: ALGORITHMS["unknown"],
        lambda: row_terms("unknown", problem, Y, Y),
    ):
        with pytest.raises(KeyError, match="unknown"):
            look_up()


@pytest.mark.parametrize("name", [name for name in LOSSES if name != "own"])
def test_a_loss_declares_truly_whether_h_is_constant(name):
    kind = LOSSES[name]
    loss = kind(**dict.fromkeys(kind.parameters(), 0.5))
    _, h = loss.gradients(np.eye(2), np.array([[0.1, 0.9], [-2, 3]]))
    assert kind.constant_h == (np.ptp(h) == 0)


def test_the_quick_ways_equal_the_plain_ones():
    random = np.random.default_rng(0)
    pairs, mask = random.normal(size=(3, 8, 2)), random.random((3, 8)) < 0.6
    for half, sums in enumerate(running_sums(pairs, mask)):
        assert_array_equal(sums, pairs[:, :, half].cumsum(axis=1)[mask])
    assert_array_equal(locate(mask, np.array([0, 5])), [indices[[0, 5]] for indices in mask.nonzero()])
    order, values, wanted = pairs[:, :, 0].argsort(axis=1), pairs[:, :, 1].copy(), mask[0]
    for kept, whole in zip(keep_in_lines(wanted, order, values), (order, values), strict=True):
        assert_array_equal(kept, whole[wanted[order]].reshape(3, -1))
