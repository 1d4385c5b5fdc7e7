"""An opened model in scenes, exports and saved runs, with any rows or none."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest

import xgb_core
from tests.models.opened import KINDS, OTHER_X, opened
from tests.models.sources import NUMBERS, X, Y, lightgbm_model, xgboost, xgboost_model
from xgb_core import InputError, load_model
from xgb_core.io.saved_runs import run_bytes
from xgb_core.trace.recomputed import RecomputedNode
from xgb_course.stage.position import Position
from xgb_course.stage.quiz import Attempt
from xgb_course.stage.serving import scene_at
from xgb_viz import plot_beeswarm, plot_curves, plot_importance, plot_waterfall, save_tree
from xgb_viz.exports.trace_tables import trace_csv, trace_json
from xgb_viz.stage.packing import outline
from xgb_viz.steps import Display, Opened, Selection, Stage
from xgb_viz.text.phrases import as_test
from xgb_viz.text.words import Words


def shown(trace, index, selection=Selection(), mode=None, language="en"):  # noqa: B008
    packed = scene_at(trace, Position(index, selection, mode), Display(language))
    return json.dumps(packed.scene, ensure_ascii=False) + "".join(packed.parts.values())


@pytest.mark.parametrize("kind", KINDS)
def test_every_stage_shows_and_opens(kind):
    trace = opened(kind)
    last_of = {step.stage: index for index, step in enumerate(outline(trace).steps)}
    assert (Stage.GRADIENTS in last_of) == trace.recomputes
    assert (Stage.UPDATE in last_of) == trace.has_labels
    for stage, index in last_of.items():
        texts = [shown(trace, index, mode=mode) for mode in (None, "hidden", Attempt(0, None, False))]
        texts.append(shown(trace, index, language="zh"))
        for what in Opened if stage is Stage.LEAVES else ():
            texts += [shown(trace, index, Selection(node=node, opened=what)) for node in (0, 4)]
        assert not any(re.search(r"\bnan\b", text) for text in texts)
        if stage in (Stage.GRADIENTS, Stage.SPLIT, Stage.LEAVES):
            assert "has no question" in texts[2]
            assert "Training rows" not in texts[0]
            assert ("ecomputed" in texts[0]) == trace.recomputes


def test_recomputed_figures_are_those_that_xgboost_would_find_on_these_rows():
    """One more round on all the rows, from the sampled model's first, gives the second tree's best root."""
    settings = {"max_depth": 2, "tree_method": "exact", "lambda": 3, "nthread": 1}
    matrix = xgboost.DMatrix(NUMBERS, Y)
    sampled = xgboost.train(settings | {"subsample": 0.5}, matrix, 2)
    root = (
        xgboost.train(settings | {"subsample": 1}, matrix, 1, xgb_model=sampled[:1])
        .trees_to_dataframe()
        .query("ID == '1-0'")
    )
    stated = sampled.trees_to_dataframe().query("ID == '1-0'")
    trace = load_model(sampled.save_raw()).with_rows(NUMBERS, Y)
    node = RecomputedNode.of(trace.trees[1].root)
    assert (node.best.feature, node.H) == (root.Feature.item(), 300)
    assert node.best.gain == pytest.approx(root.Gain.item(), rel=1e-5)
    text = shown(trace, [step[:3] for step in outline(trace).steps].index((1, 0, Stage.SPLIT)))
    assert all(f"{figure:.4g}" in text for figure in (stated.Gain.item(), root.Gain.item()))


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_run_opens_as_it_was(kind):
    trace = opened(kind)
    again = xgb_core.load(run_bytes(trace))
    np.testing.assert_array_equal(again.predict(OTHER_X), trace.predict(OTHER_X))
    assert (again.has_rows, again.has_labels, again.classes) == (
        trace.has_rows,
        trace.has_labels,
        trace.classes,
    )
    assert (trace_json(again), trace_csv(again, "model")) == (trace_json(trace), trace_csv(trace, "model"))


def test_a_test_reads_as_lightgbm_states_it():
    booster = lightgbm_model(NUMBERS[["body mass"]] + 0.5, rounds=1)
    root, trace = booster.dump_model()["tree_info"][0]["tree_structure"], load_model(booster).trace
    test = as_test(trace, trace.trees[0].root.split, Words())
    assert test.condition == f"≤ {root['threshold']:.6g}".replace("-", "−")
    assert ("missing" in test.left, "missing" in test.right) == (
        root["default_left"],
        not root["default_left"],
    )


def test_with_no_rows_there_are_importances_and_a_typed_rows_sum():
    booster = lightgbm_model()
    trace = load_model(booster).trace
    bars = {bar.name: sorted(bar.x) for bar in plot_importance(trace).data}
    for measure, kind in (("weight", "split"), ("total_gain", "gain")):
        assert bars[measure] == pytest.approx(
            sorted(filter(None, booster.feature_importance(kind))), rel=1e-5
        )
    row = {name.replace(" ", "_"): cell for name, cell in X.iloc[0].items()}
    assert f"{booster.predict(X[:1])[0]:.4g}" in plot_waterfall(trace, row).to_json()
    with pytest.raises(InputError, match="rows with a target"):
        plot_curves(trace)


def test_the_beeswarm_names_the_categories_that_push_furthest():
    booster = lightgbm_model()
    means = X.assign(part=booster.predict(X, pred_contrib=True)[:, 1]).groupby("colour").part.mean()
    notes = {note.text: note.x for note in plot_beeswarm(load_model(booster).with_rows(X)).layout.annotations}
    assert [notes[means.idxmin()], notes[means.idxmax()]] == pytest.approx([means.min(), means.max()])


def test_every_models_trees_can_be_saved(tmp_path):
    forest = xgboost_model(kind="XGBClassifier", target="three", num_parallel_tree=2, subsample=0.6)
    model = load_model(forest)
    roots = forest.get_booster().trees_to_dataframe().query("Node == 0")
    assert [tree.root.split.gain for tree in model.trees] == pytest.approx(roots.Gain.tolist())
    for each in (model, load_model(lightgbm_model()), xgb_core.fit(NUMBERS, Y, n_estimators=2).model):
        save_tree(each.trees[1], tmp_path / "tree.svg")
        drawn = (tmp_path / "tree.svg").read_text("utf-8")
        assert each.trees[1].root.split.feature in drawn
        assert "–" not in drawn and ">0 rows" not in drawn


def test_files_open_with_neither_library(tmp_path):
    xgboost_model().save_model(tmp_path / "a.json")
    lightgbm_model().save_model(tmp_path / "b.txt")
    code = """
import sys
sys.modules.update(xgboost=None, lightgbm=None)
from xgb_app.cli import main
sys.exit(any(main(["export", name, "-o", name + ".svg"]) for name in sys.argv[1:]))
"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.json", tmp_path / "b.txt"], check=True)
    assert all("colour" in (tmp_path / name).read_text("utf-8") for name in ("a.json.svg", "b.txt.svg"))
