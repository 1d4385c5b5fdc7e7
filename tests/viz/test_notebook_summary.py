"""What a notebook shows for a trace or a model, held against xgboost's own figures."""

import base64
import re
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import xgboost
from markupsafe import Markup
from sklearn.ensemble import RandomForestClassifier

import xgb_core
import xgb_viz
from xgb_core import InputError

X, y = xgb_core.load_dataset("diabetes")
TRAIN, HELD_OUT = (X[:300], y[:300]), (X[300:], y[300:])
SETTINGS = {"n_estimators": 12, "max_depth": 3, "learning_rate": 0.5, "gamma": 9000, "tree_method": "exact"}


def text(html):
    return Markup(html.replace("<div", " <div").replace("<span", " <span")).striptags()


def pictures(html):
    return [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall(r'base64,([^"]+)', html)]


def read_curves(picture):
    """Each curve's values, read off the picture by its own axis."""
    grid, levels, curves = (picture.findall(f"*[@class='{part}']") for part in ("grid", "level", "curve"))
    heights = [float(line.get("d").split()[1]) for line in grid]
    scale = np.polyfit(heights, [float(level.text) for level in levels], 1)
    return [np.polyval(scale, np.array(curve.get("d").split()[1::2], float)) for curve in curves]


@pytest.fixture(scope="module")
def library():
    return xgboost.XGBRegressor(**SETTINGS).fit(*TRAIN, eval_set=[TRAIN, HELD_OUT], verbose=False)


def test_a_trace_shows_the_curves_and_the_sizes_of_xgboost(library):
    html = xgb_core.fit(*TRAIN, eval_set=[HELD_OUT], **SETTINGS)._repr_html_()
    curves = [part["rmse"] for part in library.evals_result().values()]
    (picture,) = pictures(html)
    assert np.array(read_curves(picture))[:, 1:] == pytest.approx(np.array(curves), abs=0.1)
    leaves = (library.get_booster().trees_to_dataframe()["Feature"] == "Leaf").sum()
    assert f"Rows: 300 · Held-out rows: 142 · Trees: 12 · Leaves: {leaves} · Greatest depth: 3" in text(html)
    assert f"The best round is {np.argmin(curves[1]) + 1}," in text(html)
    assert re.findall("<code>(.*?)</code>", html) == ["max_depth = 3", "eta = 0.5", "gamma = 9000"]
    assert not re.search("<script|<style|https?:", html)


def test_a_model_with_no_rows_shows_its_gains(library):
    splits = library.get_booster().trees_to_dataframe().query("Feature != 'Leaf'")
    by_round = splits.groupby("Tree")["Gain"].sum().reindex(range(12), fill_value=0)
    shares = splits.groupby("Feature")["Gain"].sum().nlargest(2) / splits["Gain"].sum()
    for model in (xgb_core.load_model(library), xgb_core.fit(*TRAIN, **SETTINGS).model):
        html = model._repr_html_()
        assert read_curves(*pictures(html))[0] == pytest.approx(by_round, abs=by_round.max() / 500)
        assert " ".join(f"{name} {share:.1%}" for name, share in shares.items()) in text(html)


@pytest.mark.parametrize(
    ("data", "settings", "said"),
    [
        ("penguins", {"eval_metric": ["mlogloss", "merror"]}, "树 6 棵"),
        ("moons", {"algorithm": "adaboost"}, "AdaBoost"),
        ("diabetes", {"algorithm": "gbdt"}, "增益占比最大的特征"),
        ("diabetes", {"booster": "gblinear"}, "权重最大的特征"),
        ("dosage", {"gamma": 1e9}, "叶子 2 个 · 最大深度 0"),
    ],
)
def test_every_kind_of_run_has_a_summary_in_chinese(data, settings, said):
    trace = xgb_core.fit(*xgb_core.load_dataset(data), n_estimators=2, **settings)
    html = xgb_viz.summary(trace, language="zh")._repr_html_()
    assert said in text(html)
    assert len(pictures(html)) == len(trace.params.eval_metric)


def test_a_forest_on_rows_with_no_labels_is_named():
    forest = RandomForestClassifier(3, max_depth=2, random_state=0).fit(X, y > 200)
    said = text(xgb_core.load_model(forest).with_rows(X)._repr_html_())
    assert said.startswith("A random forest from scikit-learn")
    assert f"Leaves: {sum(tree.get_n_leaves() for tree in forest)}" in said


def test_names_stay_text():
    table = pd.DataFrame({"<i>a</i> $x$": [1, 2, 3, 4]})
    html = xgb_core.fit(table, pd.Series([1, 2, 8, 9], name="<u>"), n_estimators=1)._repr_html_()
    assert "&lt;i&gt;a&lt;/i&gt; $x$" in html
    assert not re.search("<i>|<u>", html)


@pytest.mark.parametrize("function", [xgb_viz.summary, xgb_viz.show])
def test_a_model_of_another_library_must_be_opened_first(function, library):
    with pytest.raises(InputError, match=r"give xgb_core\.load_model"):
        function(library)


def test_show_says_how_to_get_anywidget(monkeypatch, library):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match="pip install anywidget"):
        xgb_viz.show(xgb_core.load_model(library))
