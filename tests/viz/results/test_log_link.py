"""Every view of a finished run under a log link, where the margin is not the prediction, against xgboost."""

import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.stats import poisson
from sklearn.model_selection import KFold

import xgb_core
import xgb_viz
from tests.viz.reading import number, text, typed_in
from tests.viz.results.twins import ROUNDS, twins
from xgb_viz.exports.trace_tables import trace_csv, trace_json
from xgb_viz.results.difference import Cause, cause_of, cross_scores, first_difference
from xgb_viz.results.followed_row import FollowedRow, history_table
from xgb_viz.results.objective_curves import objective_table
from xgb_viz.results.predicted_rows import hardest_rows, predictions_table
from xgb_viz.results.waterfall import sum_markup
from xgb_viz.text.words import Words

POISSON = {"objective": "count:poisson"}


@pytest.fixture(scope="module")
def both():
    return twins("diabetes", **POISSON)


def holds(axis, values):
    """The axis holds the values, and they fill most of it."""
    low, high = axis.range
    return low <= np.min(values) and np.max(values) <= high and np.ptp(values) > 0.6 * (high - low)


def test_the_fit_is_drawn_in_the_label_s_units(both):
    table, y = both.trace.problem.train.table, both.labels(0)
    chart = xgb_viz.plot_fit(both.trace, "bmi")
    curve, x = chart.data[0], np.array(chart.data[0].x)
    rows = pd.DataFrame([table.quantile(0.5, interpolation="lower")] * (len(x) - 1))
    rows["bmi"] = (x[:-1] + x[1:]) / 2
    assert curve.y[:-1] == pytest.approx(both.booster.predict(xgboost.DMatrix(rows)), abs=0.01)
    assert chart.layout.yaxis.range == pytest.approx([y.min() - np.ptp(y) / 10, y.max() + np.ptp(y) / 10])


@pytest.mark.parametrize("part", [0, 1])
def test_residuals_are_label_minus_prediction_on_axes_that_fit_them(both, part):
    staged = np.array([both.predicted(count, part) for count in range(1, ROUNDS + 1)])
    y, chart = both.labels(part), xgb_viz.plot_residuals(both.trace, held_out=bool(part))
    assert chart.data[0].x == pytest.approx(staged[-1], abs=0.01)
    assert chart.data[0].y == pytest.approx(y - staged[-1], abs=0.01)
    assert holds(chart.layout.xaxis, staged) and holds(chart.layout.yaxis, y - staged)
    assert sum(chart.data[1].x) == len(y)
    assert hardest_rows(both.trace, ROUNDS, part).index[0] == np.abs(y - staged[-1]).argmax()


def test_the_curves_and_the_objective(both):
    lines = xgb_viz.plot_curves(both.trace).data[:2]
    for part, line in enumerate(lines):
        name, value = both.booster.eval(both.matrices[part]).split()[1].split(":")
        assert (name, line.y[-1]) == ("eval-poisson-nloglik", pytest.approx(float(value), rel=1e-4))
    y, mean = both.labels(0).astype(float), both.predicted(ROUNDS, 0).astype(float)
    expected = -poisson.logpmf(y, mean).sum()
    assert objective_table(both.trace)["loss"].iloc[-1] == pytest.approx(expected, rel=1e-4)


def test_cross_validation_is_xgboost_s(both):
    table, params = both.trace.problem.train.table, {"max_depth": 1, "tree_method": "exact", **POISSON}
    trace = xgb_core.fit(table, both.labels(0), n_estimators=3, **params)
    mean = xgb_viz.plot_cv(trace, nfold=3).data[-1]
    folds = list(KFold(3, shuffle=True, random_state=0).split(table))
    expected = xgboost.cv(params, both.matrices[0], 3, folds=folds)["test-poisson-nloglik-mean"]
    assert mean.y == pytest.approx(expected.tolist(), rel=1e-3)


@pytest.mark.parametrize("part", [0, 1])
def test_the_waterfall_adds_margins_and_passes_through_the_link(both, part):
    margin, mean = both.predicted(ROUNDS, part, output_margin=True)[7], both.predicted(ROUNDS, part)[7]
    chart, label = xgb_viz.plot_waterfall(both.trace, 7, held_out=bool(part)), both.labels(part)[7]
    bars, _, _, link, point = chart.data
    assert bars.base[-1] + bars.y[-1] == pytest.approx(margin)
    assert link.x == pytest.approx(np.exp(link.y), rel=1e-3)
    assert (*point.x, *point.y) == pytest.approx((mean, margin))
    assert number(point.text[0].removeprefix("ŷ = ")) == pytest.approx(mean, rel=1e-3)
    assert chart.layout.yaxis.range[1] < np.log(400)
    label_line = chart.layout.shapes[-1]
    assert (label_line.xref, label_line.x0, label_line.x1) == ("x2", label, label)
    low, high = chart.layout.xaxis2.range
    assert low < min(label, mean) and max(label, mean) < high


def test_the_written_sum_ends_in_the_prediction(both):
    markup = sum_markup(FollowedRow.of_row(both.trace, 0, 7), ROUNDS, 0, Words())
    *_, worked, result = typed_in(ElementTree.fromstring(re.search("<math.*</math>", markup)[0])).split("=")
    expected = pytest.approx(both.predicted(ROUNDS, 0)[7], rel=1e-3)
    assert (eval(worked, {"e": np.e}), float(result)) == (expected, expected)
    assert "prediction=margin" not in text(markup)


@pytest.mark.parametrize("part", [0, 1])
def test_a_row_s_history(both, part):
    mean = np.array([both.predicted(count, part)[5] for count in range(1, ROUNDS + 1)])
    table = history_table(FollowedRow.of_row(both.trace, part, 5), 0)
    assert table["g"][2:].tolist() == pytest.approx(mean[:-1] - both.labels(part)[5], abs=1e-3)
    assert table["h"][2:].tolist() == pytest.approx(mean[:-1] * np.exp(0.7), rel=1e-5)
    line, label, *_ = xgb_viz.plot_row(both.trace, 5, held_out=bool(part)).data
    assert (line.y[1:], label.y[0]) == (pytest.approx(mean, abs=0.01), both.labels(part)[5])


def test_compare_blames_the_loss(both):
    nodes = first_difference(both.trace, twins("diabetes").trace)
    assert cause_of(*nodes, cross_scores(*nodes)) is Cause.OTHER_LOSS
    misses = both.labels(0) - both.predicted(ROUNDS, 0)
    chart = xgb_viz.plot_curves({"counts": both.trace, "squared": twins("diabetes").trace}, "rmse")
    assert chart.data[0].y[-1] == pytest.approx(np.mean(misses**2) ** 0.5, rel=1e-4)


def test_the_exports_and_importances(both):
    listed = predictions_table(both.trace, ROUNDS)["prediction"]
    assert listed.tolist() == pytest.approx([*both.predicted(ROUNDS, 0), *both.predicted(ROUNDS, 1)])
    rows = pd.read_csv(io.BytesIO(trace_csv(both.trace, "rows"))).query(f"round == {ROUNDS}")
    assert rows["margin_after"].tolist() == pytest.approx(both.predicted(ROUNDS, 0, output_margin=True))
    assert json.loads(trace_json(both.trace))["base_score"] == pytest.approx([both.labels(0).mean()])
    gains = both.booster.get_score(importance_type="total_gain")
    bars = xgb_viz.plot_importance(both.trace).data[3]
    assert dict(zip(bars.hovertext, bars.x, strict=True)) == pytest.approx(gains, rel=1e-4)
    heatmap = xgb_viz.plot_gain_by_round(both.trace, shares=False).data[0]
    assert np.nansum(np.array(heatmap.z, dtype=float)) == pytest.approx(sum(gains.values()), rel=1e-3)
