"""Figures and sentences that rounding, or a special case, could make false."""

import json
import re
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.optimize import minimize_scalar
from sklearn.metrics import mean_pinball_loss

import xgb_core
from tests.viz.reading import cells, chains, explanation, scene, text, worked_out
from tests.viz.runs import run, stump
from xgb_core.inputs.holdout import hold_out
from xgb_core.io.tables.datasets import DATASETS
from xgb_course.questions import questions_at
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results import importance, result_tables
from xgb_viz.results.classification import Classification, roc_chart
from xgb_viz.results.followed_row import FollowedRow
from xgb_viz.results.learning_curves import learning_summary
from xgb_viz.results.predicted_rows import hardest_rows
from xgb_viz.results.waterfall import path_text, sum_markup, waterfall_chart
from xgb_viz.steps import ANSWERS, Display, Selection, Stage, Step, steps_of
from xgb_viz.text.words import Words

EN, ROOT = Words(), Step(stage=Stage.SPLIT)
LEVELS = {"reg:absoluteerror": {}, "reg:quantileerror": {"quantile_alpha": 0.27}}
NOISE = r"\de−(?:[5-9]|\d\d)|\d\.\d*9999\d*"


@cache
def bundled(name, **changes):
    """As the app opens it, but shorter."""
    dataset = DATASETS[name]
    X, y, _, eval_set = hold_out(*xgb_core.load_dataset(name), dataset.held_out)
    settings = dataset.params | {"n_estimators": 2}
    if changes.get("algorithm") or changes.get("booster"):
        settings = {"n_estimators": 2}
    return xgb_core.fit(X, y, eval_set=eval_set or None, **settings | changes)


def everything(shown):
    pictures = [panel.get("svg") or panel.get("markup", "") for panel in shown["panels"].values() if panel]
    return text(" ".join([shown["sentence"], shown["lines"], *pictures]).replace("><", "> <"))


def test_a_score_of_nothing_is_shown_as_zero():
    (chain,) = chains(scene(bundled("bike_sharing"), ROOT))
    assert "-((0**(2))/(6916+1))" in chain[1].replace("(0)", "0") and chain[2].endswith("-0")


@pytest.mark.parametrize("name", ["bike_sharing", "diabetes", "penguins", "sine"])
def test_an_equals_sign_after_a_sum_is_exact(name):
    trace, checked = bundled(name), 0
    for step in steps_of(trace):
        for terms, sign, total in re.findall(
            r"=([\d.]+(?:[+−][\d.]+)+)([=≈])(−?[\d.]+)(?= |$)", text(explanation(trace, step).lines)
        ):
            added = sum(map(Decimal, re.findall(r"[-+]?[\d.]+", terms.replace("−", "-"))))
            assert (added == Decimal(total.replace("−", "-"))) == (sign == "=")
            checked += 1
    assert checked >= 6


def test_equal_weights_look_equal():
    trace = bundled("ten_points", algorithm="adaboost", n_estimators=3)
    # Li Hang's example 8.1: after the first round seven rows weigh 1/14 and three 1/6.
    *rows, total = cells(scene(trace, Step(1, stage=Stage.GRADIENTS))["panels"]["main"])
    assert sorted(map(float, {row["w"] for row in rows})) == pytest.approx([1 / 14, 1 / 6], abs=5e-5)
    assert total["w"] == "≈ 1"
    *rows, total = cells(scene(trace, Step(2, stage=Stage.GRADIENTS))["panels"]["main"])
    assert len({row["w"] for row in rows}) == 3 and total["w"].removeprefix("≈ ") == "1"


def assert_path_is_true(row, index, k):
    path = path_text(row, index, k, EN)
    for name, sign, cut, answer in re.findall(r"(\w+) ([<≤]) ([\d.]+)\? (yes|no)", path):
        value = float(row.cells[name])
        assert (value < float(cut) or (sign == "≤" and value == float(cut))) == (answer == "yes"), path


def test_every_answer_on_a_path_is_true_of_the_row_s_own_value():
    trace = bundled("penguins")
    table = trace.problem.row_sets[1].table
    for value in np.arange(400, 460) / 10:
        row = FollowedRow(trace, dict(table.iloc[0]) | {"bill_length_mm": value})
        for k in range(3):
            assert_path_is_true(row, 0, k)


def test_a_tree_reads_true_of_a_held_out_value_beside_its_threshold():
    held_out = [(pd.DataFrame({"x": [42.3]}), [0])]
    trace = stump({"x": [42.2, 42.2, 42.4, 42.4]}, [0, 0, 1, 1], eval_set=held_out)
    assert trace.predict(held_out[0][0]) == [0] and text(scene(trace, ROOT)["sentence"]).startswith(
        "x ≤ 42.3"
    )


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("penguins", {}),
        ("iris", {}),
        ("sine", {"algorithm": "gbdt"}),
        ("rent", {"algorithm": "gbdt", "eta": 1, "n_estimators": 3}),
        ("six_rows", {"algorithm": "residual", "n_estimators": 3}),
        ("six_rows", {"max_depth": 6, "n_estimators": 3}),
        ("ten_values", {"max_depth": 6, "n_estimators": 3}),
        ("ten_points", {"algorithm": "adaboost", "n_estimators": 3}),
        ("sine", {"booster": "gblinear", "n_estimators": 1}),
    ],
    ids=str,
)
def test_no_rounding_noise_is_shown(name, changes):
    trace = bundled(name, **changes)
    for step in steps_of(trace):
        if step.node < 2 and step.class_index == 0:
            assert not re.findall(f".{{,30}}(?:{NOISE})", everything(scene(trace, step))), step


@pytest.mark.parametrize(
    ("name", "changes"),
    [("ten_values", {"algorithm": "residual"}), ("bike_sharing", {"objective": "count:poisson"})],
    ids=str,
)
def test_no_question_shows_rounding_noise(name, changes):
    trace = bundled(name, **changes)
    for index in range(2):
        questions = questions_at(trace, Step(index, stage=Stage.SPLIT), Selection(), Display())
        said = " ".join(f"{each.prompt} {each.solution}" for each in questions)
        assert (said or index) and not re.findall(r"\de−\d+", said)


@pytest.mark.parametrize(
    ("objective", "positives", "scale"),
    [
        *(("binary:logistic", positives, 1) for positives in (12, 87, 645, 2362, 2399)),
        *((objective, 645, 0.002) for objective in ("reg:logistic", "reg:gamma", "reg:tweedie")),
    ],
)
def test_the_first_root_sums_to_zero_however_lopsided_the_labels_are(objective, positives, scale):
    """The run starts at the mean label, where the slopes of these losses cancel."""
    y = scale * (np.arange(2400) < positives) + (0 if scale == 1 else scale)
    trace = xgb_core.fit({"x": np.arange(2400)}, y, objective=objective, n_estimators=1, min_child_weight=0)
    root = trace.trees[0].root
    assert textbook_of(trace).sums(root.G, root.H)["G"] == 0
    assert textbook_of(trace).sums(root.left.G, root.left.H)["G"] == root.left.G != 0


@pytest.mark.parametrize("y", [[258, 258], [0, 516]])
def test_a_count_that_went_through_its_logarithm_comes_back_whole(y):
    shown = scene(
        stump({"x": [1, 2]}, y, objective="count:poisson"), Step(stage=Stage.GRADIENTS), Selection(row=0)
    )
    assert ["g=ŷ-y", f"258-{y[0]}", str(258 - y[0])] in chains(shown)
    assert f"g = {258 - y[0]} and" in text(shown["sentence"])


def test_a_perfect_fit_has_no_error_in_its_results():
    trace = bundled("ten_values", max_depth=6, n_estimators=1)
    assert trace.curve("rmse")[1] > 0  # float32 leaves a little
    assert text(result_tables.regression_tiles(trace, 1, 0, EN)) == "MSE0 RMSE0 MAE0"
    assert "rmse is 0 on" in text(learning_summary(trace, "rmse", 1, EN))


def test_the_two_sides_for_missing_values_show_different_gains():
    lines = text(explanation(bundled("penguins"), ROOT).lines)
    left, right = re.search(r"left ([\d.]+), right ([\d.]+)\.", lines).groups()
    assert left != right and round(float(left), 1) == round(float(right), 1) == 114.4


def test_a_class_of_no_weight_has_a_start_that_a_calculator_gives():
    X, y, weights = np.arange(6.0)[:, None], [0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 1]
    _, worked, _, result = chains(
        scene(xgb_core.fit(X, y, sample_weight=weights, objective="multi:softprob", n_estimators=1), Step())
    )[0]
    rows = xgboost.DMatrix(X, y, weight=weights)
    margins = xgboost.train({"objective": "multi:softprob", "num_class": 3, "eta": 0}, rows, 1).predict(
        rows, output_margin=True
    )
    assert [worked_out(worked), float(result)] == pytest.approx([margins[0, 0]] * 2, abs=2e-3)


def test_huber_s_median_is_not_called_the_lowest_loss():
    trace = bundled("rent", algorithm="gbdt", objective="reg:huber")
    y, loss = trace.problem.train.y, trace.algorithm.loss_at(trace.margins(0))
    assert abs(minimize_scalar(lambda c: loss.value(y, np.full(y.shape, c)).sum()).x - np.median(y)) > 1
    assert chains(scene(trace, Step()))[0] == ["F_0=median(y)", f"{np.median(y):g}"]


@pytest.mark.parametrize("algorithm", ["xgboost", "gbdt"])
@pytest.mark.parametrize("objective", ["reg:absoluteerror", "reg:quantileerror"])
def test_what_is_called_an_argmin_has_the_lowest_loss(algorithm, objective):
    trace = bundled("ten_values", algorithm=algorithm, objective=objective, max_depth=1, **LEVELS[objective])
    y, start, leaf = trace.problem.train.y[:, 0], trace.base_margin[0], trace.rounds[0].trees[0].leaves[0]
    level = LEVELS[objective].get("quantile_alpha", 0.5)
    for step, misses, chosen in (
        (Step(), y, start),
        (Step(stage=Stage.LEAVES), y[leaf.rows] - start, leaf.weight),
    ):
        losses = [mean_pinball_loss(misses, np.full(len(misses), c), alpha=level) for c in (chosen, *misses)]
        claimed = "=argmin" in text(explanation(trace, step, Selection(node=leaf.id)).lines)
        assert claimed or level != 0.5
        assert not claimed or losses[0] <= min(losses) + 1e-6, step


def test_a_row_that_was_left_out_stays_grey_when_it_is_chosen():
    trace = bundled("dosage", subsample=0.5)
    left_out = int(np.flatnonzero(~trace.rounds[0].trees[0].sample)[0])
    markup = scene(trace, Step(stage=Stage.SAMPLE), Selection(row=left_out))["panels"]["main"]["markup"]
    assert 'class="chosen faint"' in markup


@pytest.mark.parametrize(("language", "word"), [("en", "tree"), ("zh", "树")])
@pytest.mark.parametrize("name", ["linear", "linear classes"])
def test_the_linear_booster_does_not_speak_of_trees(name, language, word):
    for step in steps_of(run(name)):
        for hidden in {frozenset(), ANSWERS[step.stage]}:
            shown = explanation(run(name), step, display=Display(language, hidden=hidden))
            assert word not in text(" ".join(shown)).lower()


def test_tiny_targets_name_the_least_gain_and_suggest_rescaling():
    x, y = [1, 2, 3, 4], np.array([0, 0, 1, 1]) * 1e-12
    assert "<" not in xgboost.train({}, xgboost.DMatrix(np.c_[x], y), 1).get_dump()[0]
    sentence = text(explanation(stump({"x": x}, y), ROOT).sentence)
    assert "1e−24, is not above xgboost's least gain of 1e−6" in sentence and "rescale" in sentence
    flat = stump({"x": x}, [0.1] * 4, base_score=0.7)
    assert "no cut gains anything (the best has 0)" in text(explanation(flat, ROOT).sentence)


@pytest.mark.parametrize("settings", [{"subsample": 0.99}, {"booster": "gblinear"}], ids=str)
def test_a_huge_label_is_shortened_in_every_picture(settings):
    huge = "叶" * 6000
    X = pd.DataFrame({huge + "x": [1, 2] * 6, "city": [huge, huge, "b", "b", "c", "c"] * 2})
    trace = xgb_core.fit(
        X, pd.Series([huge, huge, "b", "b", "c", "c"] * 2, name=huge), n_estimators=1, **settings
    )
    row, classified = FollowedRow.of_row(trace, 0, 0), Classification(trace, 1, 0, None)
    shown = [scene(trace, step) for step in steps_of(trace)]
    shown += [
        result_tables.row_summary(row, 1, EN, with_cells=True),
        result_tables.confusion_markup(classified, EN),
        result_tables.row_list(trace, hardest_rows(trace, 1, 0), EN),
        roc_chart(classified, EN),
        waterfall_chart(row, 1, 2, EN),
        sum_markup(row, 1, 2, EN),
    ]
    if not trace.params.linear:
        table = importance.importance_table(trace, 1)
        shown += [
            path_text(row, 0, 2, EN),
            importance.winners(table, EN),
            importance.importance_chart(table, EN),
        ]
    for each in shown:
        drawn = json.dumps(each, ensure_ascii=False)
        assert not re.findall("[^叶]{,60}叶{61}", drawn)
    assert "叶…" in json.dumps(shown, ensure_ascii=False)
