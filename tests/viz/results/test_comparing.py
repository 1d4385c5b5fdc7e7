"""Where two runs part ways, and the reason that is given."""

import json
from itertools import combinations

import pytest

import xgb_core
from tests.viz.reading import actions, text
from tests.viz.results.twins import twins
from tests.viz.runs import NAMES, run, stump
from xgb_core.inputs.holdout import hold_out
from xgb_core.io.tables.datasets import DATASETS
from xgb_core.support.catalogues import LANGUAGES, catalogue
from xgb_core.support.reasons import Stop
from xgb_viz.charts.fit_chart import fit_chart
from xgb_viz.results.difference import Cause, CutScore, cause_of, cross_scores, first_difference, same_rows
from xgb_viz.results.difference_text import explain, no_difference
from xgb_viz.results.overlaid_runs import on_same_axes, runs_list
from xgb_viz.text.words import Words

EN, PAIR = Words(), ("A", "B")
X, Y = {"x": [1, 2, 3, 4, 5, 6]}, [0, 0, 0, 4, 4, 12]


def splits_of(booster):
    """For each tree, the feature and the threshold of each split, by its way down from the root."""

    def walk(node, way=""):
        if "children" in node:
            yield way, (node["split"], node["split_condition"])
            for side, child in zip("LR", node["children"], strict=True):
                yield from walk(child, way + side)

    return [dict(walk(json.loads(tree))) for tree in booster.get_dump(dump_format="json")]


@pytest.mark.parametrize("change", [{"eta": 1.0}, {"reg_lambda": 30}, {"min_child_weight": 20}], ids=str)
def test_the_first_difference_is_where_xgboost_s_two_models_differ(change):
    first, second = twins("diabetes"), twins("diabetes", **change)
    expected = next(
        (index, way)
        for index, (one, other) in enumerate(
            zip(*map(splits_of, (first.booster, second.booster)), strict=True)
        )
        for way in sorted(one | other, key=lambda way: (len(way), way))
        if one.get(way) != other.get(way)
    )
    for node in first_difference(first.trace, second.trace):
        way = "".join("L" if each == each.parent.left else "R" for each in node.lineage[1:])
        assert (node.tree.round.index, way) == expected


def test_a_change_of_lambda_is_explained_with_both_cuts_under_both_penalties():
    # Parent: 20²/(6 + λ). The cut at 3.5: 20²/(3 + λ). The cut at 5.5: 8²/(5 + λ) + 12²/(1 + λ).
    runs = [stump(X, Y, base_score=0, reg_lambda=penalty) for penalty in (0, 2)]
    markup = explain(first_difference(*runs), PAIR, EN)
    assert "“A” splits on x < 5.5. “B” splits on x < 3.5. The rows have the same g and h" in text(markup)
    assert text(markup).endswith("A★ 90.1366.67B7.143★ 30")
    assert [action["run"] for action in actions(markup)] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"max_depth": 1}, Cause.STOPPED),
        ({"subsample": 0.3}, Cause.OTHER_ROWS),
        ({"tree_method": "hist", "max_bin": 3}, Cause.NOT_OFFERED),
        ({"eta": 1}, Cause.OTHER_RATE),
        ({"reg_lambda": 2}, Cause.OTHER_LEAVES),
        ({"reg_lambda": 0}, Cause.OTHER_SCORE),
        ({"base_score": 1}, Cause.OTHER_START),
        ({"algorithm": "gbdt"}, Cause.OTHER_ALGORITHM),
        ({"sample_weight": range(1, 121)}, Cause.OTHER_LOSS),
    ],
    ids=str,
)
def test_the_cause_is_the_setting_that_was_changed(change, cause):
    data, usual = xgb_core.load_dataset("sine"), {"n_estimators": 5, "max_depth": 2}
    nodes = first_difference(xgb_core.fit(*data, **usual), xgb_core.fit(*data, **usual | change))
    assert cause_of(*nodes, cross_scores(*nodes)) is cause


def test_a_mark_for_missing_values_is_not_called_a_tie():
    # Both cut at 2.5, but the first row goes left as −9, and joins the high labels as a missing value.
    table, y = {"x": [-9, 0, 1, 2, 3, 4]}, [7, 0, 1, 1, 9, 9]
    nodes = first_difference(stump(table, y), stump(table, y, missing=-9))
    assert cause_of(*nodes, cross_scores(*nodes)) is Cause.OTHER_VALUES


def test_unequal_gains_with_no_known_cause_are_not_called_a_tie():
    nodes = first_difference(stump(X, Y), stump(X, Y, tree_method="hist", max_bin=2))
    assert cause_of(*nodes, (CutScore(1.0), CutScore(2.0))) is Cause.UNEXPLAINED


def test_two_cuts_that_differ_only_in_the_side_for_missing_values_say_so():
    X, y, *_ = hold_out(*xgb_core.load_dataset("penguins"), DATASETS["penguins"].held_out)
    runs = [xgb_core.fit(X, y, n_estimators=1, max_depth=2, reg_lambda=penalty) for penalty in (0, 20)]
    said = text(explain(first_difference(*runs), PAIR, EN))
    for side in ("left", "right"):  # in a sentence, and over a column of gains
        assert said.count(f"bill_length_mm < 42.3 with missing values to the {side}") == 2


def on_sine(**settings):
    return xgb_core.fit(*xgb_core.load_dataset("sine"), **{"n_estimators": 20, "max_depth": 2} | settings)


def test_float32_rounding_is_not_a_difference():
    runs = on_sine(algorithm="gbdt", eta=0.3), on_sine(reg_lambda=0)
    assert first_difference(*runs) is None and "differ" not in no_difference(*runs, EN)
    assert "leaf values differ" in no_difference(runs[0], on_sine(reg_lambda=0, eta=0.3001), EN)


@pytest.mark.parametrize("other", [{"algorithm": "residual"}, {"reg_lambda": 0, "eta": 1}], ids=str)
def test_runs_that_share_a_loss_and_a_score_are_parted_by_their_learning_rates(other):
    said = text(explain(first_difference(on_sine(algorithm="gbdt"), on_sine(**other)), PAIR, EN))
    assert "different learning rates, η = 0.1 and η = 1," in said


def test_a_pruned_split_is_explained_with_statquest_s_gain():
    markup = explain(first_difference(run("dosage"), run("pruned")), PAIR, EN)
    assert "It stopped because its split gained 62.49, less than γ = 130, and was pruned." in text(markup)


def test_exact_and_hist_do_not_differ_where_they_part_the_rows_alike():
    runs = [stump(X, Y, tree_method=method) for method in ("exact", "hist")]
    assert len({trace.rounds[0].trees[0].root.split.threshold for trace in runs}) == 2
    assert first_difference(*runs) is None
    assert "leaf values" not in no_difference(*runs, EN)
    assert "leaf values differ, first in round 1" in no_difference(runs[0], stump(X, Y, eta=0.5), EN)


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_two_runs_on_the_same_rows_are_explained(language):
    runs, sentences = [run(name) for name in NAMES if not run(name).params.linear], set()
    for first, second in combinations(runs, 2):
        if same_rows(first, second) and (nodes := first_difference(first, second)):
            sentences.add(text(explain(nodes, PAIR, Words(language))))
    assert len(sentences) > 30
    assert not [words for words in sentences if "nan" in words or "None" in words]
    keys = {f"compare.stop.{stop}" for stop in Stop} | {f"compare.cause.{cause}" for cause in Cause}
    assert keys - catalogue(language).keys() == {"compare.cause.stopped"}


def test_fits_are_put_on_the_same_axes_and_the_originals_are_left_alone():
    charts = [fit_chart(stump(X, Y, eta=eta), 1, EN) for eta in (1, 2)]
    ranges = [list(chart["layout"]["yaxis"]["range"]) for chart in charts]
    lows, highs = zip(*ranges, strict=True)
    assert ranges[0] != ranges[1]
    assert [chart["layout"]["yaxis"]["range"] for chart in on_same_axes(charts)] == [
        [min(lows), max(highs)]
    ] * 2
    assert [chart["layout"]["yaxis"]["range"] for chart in charts] == ranges


def test_the_list_names_only_what_differs_and_keeps_names_as_text():
    markup = runs_list({"<b>A": stump(X, Y), "B": stump(X, Y, eta=0.5)}, "rmse", 1, EN)
    assert "<td>&lt;b&gt;A</td><td>eta = 1</td>" in markup
    assert "<td>B</td><td>eta = 0.5</td>" in markup
