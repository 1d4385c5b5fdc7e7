import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.special import expit, huber, log_softmax, pseudo_huber

import xgb_core
from tests.core.training.small import first_tree, tied_rows
from xgb_core import loss, objectives
from xgb_core.objectives.log_link_losses import Gamma

RANDOM = np.random.default_rng(0)
NUMBERS, MARGINS = RANDOM.normal(size=(2, 201, 1)) * 2
CLASSES = (NUMBERS > 0.5).astype(float)
STEP = 1e-4

# Each loss, its labels, and its formula as the textbooks write it.
SMOOTH = [
    (loss.SquaredError(), NUMBERS, lambda y, m: (y - m) ** 2 / 2),
    (loss.Logistic(), CLASSES, lambda y, m: -y * np.log(expit(m)) - (1 - y) * np.log(expit(-m))),
    (objectives.Exponential(), CLASSES, lambda y, m: np.exp(np.where(y == 1, -m, m))),
]
SMOOTH += [
    (Gamma(), np.exp(NUMBERS / 2), lambda y, m: np.log(np.exp(m) / y) + y / np.exp(m) - 1),
    (objectives.Tweedie(1.5), NUMBERS.clip(0), lambda y, m: 2 * np.exp(m / 2) + 2 * y * np.exp(-m / 2)),
    (objectives.PseudoHuber(1.5), NUMBERS, lambda y, m: pseudo_huber(1.5, y - m)),
]
KINKED = [
    (objectives.AbsoluteError(), NUMBERS, lambda y, m: abs(y - m)),
    (objectives.Quantile(0.8), NUMBERS, lambda y, m: np.where(y > m, 0.8, 0.2) * abs(y - m)),
    (objectives.Huber(1.5), NUMBERS, lambda y, m: huber(1.5, y - m)),
]


def differences(function, margin, step=STEP):
    below, at, above = (function(margin + k * step) for k in (-1, 0, 1))
    return (above - below) / (2 * STEP), (above - 2 * at + below) / STEP**2


@pytest.mark.parametrize(("ours", "y", "formula"), SMOOTH + KINKED)
def test_g_and_h_are_the_derivatives_of_the_loss(ours, y, formula):
    slope, curvature = differences(lambda margin: formula(y, margin), MARGINS)
    g, h = ours.gradients(y, MARGINS)
    assert_allclose(ours.value(y, MARGINS), formula(y, MARGINS), atol=1e-12)
    assert_allclose(g, slope, rtol=1e-6, atol=1e-8)
    smooth = any(ours is entry[0] for entry in SMOOTH)
    assert_allclose(h, curvature if smooth else 1, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("k", range(3))
def test_softmax_h_is_twice_the_second_derivative(k):
    random = np.random.default_rng(k)
    y, margins = np.eye(3)[random.integers(3, size=50)], random.normal(size=(50, 3))

    def formula(margins):
        return -(y * log_softmax(margins, axis=1)).sum(axis=1)

    slope, curvature = differences(formula, margins, STEP * np.eye(3)[k])
    g, h = objectives.Softmax().gradients(y, margins)
    assert_allclose(objectives.Softmax().value(y, margins)[:, 0], formula(margins))
    assert_allclose(g[:, k], slope, atol=1e-8)
    assert_allclose(h[:, k], 2 * curvature, atol=1e-5)


@pytest.mark.parametrize(("ours", "y", "formula"), SMOOTH[:2] + KINKED[:1])
def test_the_base_score_is_the_best_constant(ours, y, formula):
    best = minimize_scalar(lambda constant: formula(y, constant).sum(), bounds=(-5, 5)).x
    assert ours.link.base_margin(ours.base_score(y, None)) == pytest.approx(best, abs=1e-4)


def test_a_round_shows_the_weighted_derivatives_at_its_own_margins():
    X, signal = tied_rows(0)
    y, weights = signal > 0, 1 + np.arange(60) % 3
    trace = xgb_core.fit(X, y, sample_weight=weights, scale_pos_weight=2, n_estimators=3)
    margin = trace.predict(X, output_margin=True, rounds=2).astype(float)
    slope, curvature = differences(lambda m: weights * (1 + y) * SMOOTH[1][2](y * 1, m), margin)
    assert_allclose(trace.rounds[2].g, slope, atol=1e-5)
    assert_allclose(trace.rounds[2].h, curvature, atol=1e-5)


def test_an_own_loss_is_called_once_a_round_and_its_answers_are_kept():
    calls = []

    def without_the_half(y, margin):
        calls.append(margin)
        return 2 * (margin - y), np.full(len(y), 2)

    X, y = tied_rows(1)
    own = xgb_core.fit(X, y, objective=without_the_half, reg_lambda=2, min_child_weight=2, n_estimators=3)
    assert_allclose(own.rounds[1].g, 2 * (calls[1] - y), atol=1e-5)
    assert first_tree(own).root.candidates().best.sum() == 1
    assert len(calls) == 3
    # Doubling g and h makes λ act like half of itself.
    assert_allclose(own.predict(X), xgb_core.fit(X, y, base_score=0.5, n_estimators=3).predict(X), atol=1e-5)
