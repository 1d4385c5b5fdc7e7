"""Contributions on the page: each level adds up to the one above, and the top is the library's."""

import re
from itertools import permutations
from math import prod

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence

import xgb_core
import xgb_viz
from tests.models import sources
from tests.viz.reading import number, text
from tests.viz.results.twins import ROUNDS, twins
from tests.viz.runs import NAMES, run, stump, table
from xgb_core.support.catalogues import LANGUAGES
from xgb_viz.results import attribution, feature_waterfall, leaf_shares
from xgb_viz.results.attribution import AVERAGE, ExplainedRows, value_text
from xgb_viz.results.beeswarm import beeswarm_chart, beeswarm_sentence, dots_in_sight
from xgb_viz.results.dependence import TableColumn, colour_columns, dependence_chart
from xgb_viz.results.feature_waterfall import ExplainedRow
from xgb_viz.results.followed_row import FollowedRow, changed_paths
from xgb_viz.results.importance import splits_table
from xgb_viz.results.partial_dependence import WhatIf, partial_dependence_chart
from xgb_viz.results.result_tables import changed_path_list, changed_path_table, split_list, split_table
from xgb_viz.results.waterfall import terms_table
from xgb_viz.text.words import Words

EN = Words()


def explained(trace, row=0, k=0):
    return ExplainedRow(FollowedRow.of_row(trace, 0, row), len(trace.rounds), k)


def opened_lightgbm():
    return xgb_core.load_model(sources.lightgbm_model()).with_rows(sources.X, sources.Y)


@pytest.mark.parametrize(("name", "k"), [("diabetes", 0), ("breast_cancer", 0), ("iris", 2)])
def test_the_charts_show_the_librarys_values_after_any_round(name, k):
    both = twins(name)
    for rounds in (ROUNDS, 2):
        expected = both.predicted(rounds, 1, pred_contribs=True, strict_shape=True)[:, k]
        shown = ExplainedRows.of(both.trace, rounds, 1, k)
        dots = beeswarm_chart(shown, EN)["data"][0]
        rows, columns = np.array(dots["customdata"]).T
        np.testing.assert_allclose(dots["x"], expected[rows, columns], atol=1e-4 * abs(expected).max())
        assert columns[0] == abs(expected[:, :-1]).mean(axis=0).argmax()
        row = ExplainedRow(FollowedRow.of_row(both.trace, 1, 3), rounds, k)
        _, bars, ends, _ = feature_waterfall.features_chart(row, EN)["data"]
        assert bars["x"][0] == pytest.approx(max(expected[3, :-1], key=abs), abs=1e-4)
        assert ends["x"] == pytest.approx([expected[3, -1], expected[3].sum()], abs=1e-3)
        assert bars["base"][-1] + bars["x"][-1] == pytest.approx(ends["x"][1])


@pytest.mark.parametrize("name", [*(name for name in NAMES if "linear" not in name), "LightGBM"])
def test_leaves_add_up_to_their_tree_and_trees_to_the_contribution(name):
    trace = opened_lightgbm() if name == "LightGBM" else run(name)
    row = explained(trace, k=trace.problem.outputs - 1)  # one of its values is missing in the small table
    for column in (*row.ranked[:2], AVERAGE):
        parts, start = row.by_tree(column), trace.base_margin[row.k] * (column == AVERAGE)
        assert start + parts.sum() == pytest.approx(row.values[column])
        for boosting, part in zip(trace.rounds, parts, strict=True):
            shares = leaf_shares.leaf_shares(boosting.trees[row.k], row.followed.x, column)
            assert sum(share.part for share in shares) == pytest.approx(part, abs=1e-9)
            for share, words in zip(shares, map(Words, LANGUAGES), strict=False):
                listed = leaf_shares.leaves_markup(shares, share, row.followed.x, words)
                working = leaf_shares.working_markup(share, row.followed.x, words)
                assert not re.search(r"\bnan\b|None|–", text(listed + working))
                assert ("✗" in text(working).partition("（✗）" if words != EN else "(✗)")[2]) != share.reached


def test_the_shares_of_a_leaf_are_means_over_every_order():
    trace = xgb_core.fit(*xgb_core.load_dataset("diabetes"), n_estimators=1, max_depth=5)
    row = explained(trace)
    shares = leaf_shares.leaf_shares(trace.trees[0], row.followed.x, row.ranked[0])
    assert max(len(share.z) for share in shares) >= 4
    for share in shares:
        places = [(order, order.index(share.column)) for order in permutations(share.z)]
        for figure, itself in ((share.before, 0), (share.after, 1)):
            arriving = [
                prod((share.o if j in order[: place + itself] else share.z)[j] for j in order)
                for order, place in places
            ]
            assert figure == pytest.approx(np.mean(arriving))


def test_a_leaf_that_the_row_never_reaches_is_worked_out_by_hand():
    # Only (1, 1) has 8, so the average is 2. Knowing a = 0 rules that leaf out: 8 × (0 − ½ × ¾) = −3.
    trace = stump({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, [0, 0, 0, 8], max_depth=2, base_score=0)
    row = explained(trace, 1)
    said = text(feature_waterfall.features_sentence(row, EN))
    assert (
        "average, 2. This row's features move it to 0. The strongest is a = 0, which pushes it down by 3"
        in said
    )
    shares = leaf_shares.leaf_shares(trace.trees[0], row.followed.x, 0)
    listed = text(leaf_shares.leaves_markup(shares, shares[0], row.followed.x, EN).replace("</td>", " |"))
    assert "✗ a ≥ 0.5 ✓ b ≥ 0.5 |8 |0.375 |0 |−3 |" in listed
    working = text(leaf_shares.working_markup(shares[0], row.followed.x, EN))
    assert "2 / 4 = 0.5" in working and "0.5 × 0.75 ≈ 0.375" in working and "8 × (0 − 0.375) ≈ −3" in working


def test_a_long_list_of_leaves_keeps_the_rows_own_and_still_adds_up():
    row = explained(xgb_core.fit(*xgb_core.load_dataset("diabetes"), n_estimators=1))
    shares = leaf_shares.leaf_shares(row.followed.trace.trees[0], row.followed.x, AVERAGE)
    markup = leaf_shares.leaves_markup(shares, shares[-1], row.followed.x, EN)
    *parts, total = (
        number(text(cell).lstrip("≈ ")) for cell in re.findall(r"<td>((?:(?!<td).)*)</td></tr>", markup)
    )
    assert len(parts) < 12 < len(shares) and "the row's leaf" in text(markup)
    assert sum(parts) == pytest.approx(total, abs=1e-3) == row.by_tree(AVERAGE)[0]


def test_a_feature_is_named_with_the_rows_value():
    trace = run("hist")
    x = FollowedRow.typed(trace, {"a": -1.5, "city": "Ely"}).x
    names = ["a = −1.5", "b is missing", "city ≠ Ayr", "city = Ely", "city ≠ Rye"]
    assert [value_text(trace, column, value, EN) for column, value in enumerate(x)] == names
    lightgbm = opened_lightgbm()
    assert [value_text(lightgbm, 1, code, EN) for code in (1, -1)] == [
        "colour = blue",
        "colour = a new category",
    ]


def test_partial_dependence_and_single_rows_curves_equal_scikit_learns():
    X, y = (each[:120].astype(float) for each in xgb_core.load_dataset("diabetes"))
    source = GradientBoostingRegressor(n_estimators=5, random_state=0).fit(X, y)
    trace = xgb_core.load_model(source).with_rows(X, y)
    ours = WhatIf.of(trace, 5, 0, 0, TableColumn.named(trace, "bmi"))
    tried = {"bmi": ours.grid.astype(float)}
    theirs = partial_dependence(source, X, ["bmi"], custom_values=tried, kind="both", method="brute")
    assert np.ptp(ours.mean) > 10
    np.testing.assert_allclose(ours.curves, theirs["individual"][0], atol=1e-4)
    np.testing.assert_allclose(
        partial_dependence_chart(ours, EN)["data"][1]["y"], theirs["average"][0], atol=1e-2
    )
    # The staircase is exact, so each row's own prediction lies on its curve.
    steps = ours.grid.searchsorted(trace.problem.train.X[:, 2], "right") - 1
    np.testing.assert_allclose(ours.curves[np.arange(120), steps], source.predict(X), atol=1e-4)


def test_a_text_column_changes_as_a_whole_and_weighted_rows_count_more():
    (X, y), weights = table("number"), np.arange(1, 31)
    trace = xgb_core.fit(X, y, sample_weight=weights, n_estimators=10)
    city = TableColumn.named(trace, "city")
    curves = WhatIf.of(trace, 10, 0, 0, city).table()
    expected = [np.average(trace.predict(X.assign(city=name)), weights=weights) for name in curves["value"]]
    assert curves["mean"].tolist() == pytest.approx(expected) and np.ptp(expected) > 0.1
    (dots,) = dependence_chart(ExplainedRows.of(trace, 10, 0, 0), city, None, EN)["data"]
    np.testing.assert_allclose(dots["y"], trace.contributions(X)[:, 2:5].sum(axis=1), atol=1e-3)
    assert curves["value"][np.round(dots["x"])].tolist() == X["city"].tolist()


def test_rows_with_a_missing_value_have_their_own_strip():
    trace = run("hist")
    main, strip = dependence_chart(ExplainedRows.of(trace, 2, 0, 0), TableColumn.named(trace, "b"), None, EN)[
        "data"
    ]
    missing = table("number")[0]["b"].isna().tolist()
    assert [x is None for x in main["x"]] == [x is not None for x in strip["x"]] == missing


def test_the_dots_are_coloured_by_the_feature_that_interacts_and_not_the_strongest():
    X = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (1000, 3)), columns=list("abc"))
    trace = xgb_core.fit(X, X.a * (1 + 3 * X.c) - 5 * X.b, n_estimators=30, max_depth=3)
    rows = ExplainedRows.of(trace, 30, 0, 0)
    assert colour_columns(rows, TableColumn.named(trace, "a")) == [2, 1]
    assert re.match(
        r"b moves the prediction most: by 2\.\d+ on average. High values push it down",
        beeswarm_sentence(rows, EN),
    )


@pytest.mark.parametrize(
    "plot", [xgb_viz.plot_beeswarm, xgb_viz.plot_dependence, xgb_viz.plot_partial_dependence]
)
def test_only_a_sample_is_called_a_sample(plot):
    def notes(trace):
        return " ".join(note.text for note in plot(trace).layout.annotations)

    assert "331 rows" in notes(twins("diabetes").trace) and "rows" not in notes(run("hist"))


def test_a_model_past_the_limit_is_refused_with_the_rounds_that_fit(monkeypatch):
    monkeypatch.setattr(attribution, "MOST_LEAVES", 7)
    trace = xgb_core.fit(*xgb_core.load_dataset("sine"), n_estimators=5, max_depth=1)
    with pytest.raises(xgb_core.InputError, match="first 3 rounds"):
        xgb_viz.plot_beeswarm(trace, rounds=4)
    assert xgb_viz.plot_beeswarm(trace, rounds=3).data


def test_files_have_whole_names_where_pages_shorten_them():
    name = "a long name " * 9 + "to the end"
    trace = stump({name: [1, 2, 3, 4]}, [0, 0, 5, 5])
    row, splits = FollowedRow.of_row(trace, 0, 0), splits_table(trace, 1)
    found = changed_paths(row, row.changed(name, 4), 1)
    assert (
        split_table(trace, splits, EN)["split"][0]
        == changed_path_table(found, EN)["split"][0]
        == f"{name} < 2.5"
    )
    assert name in terms_table(row, 1, 0, EN)["path"][1]
    assert name not in split_list(trace, splits, EN) + changed_path_list(found, EN)


def test_a_crowded_beeswarm_leaves_out_only_dots_that_another_covers():
    chance = np.random.default_rng(0)
    x, y = chance.normal(0, 0.02, 3000), chance.uniform(-0.4, 0.4, 3000)
    seen = dots_in_sight(x, y, [-1, 1])
    pixels = np.column_stack([x * 500, y * 36])  # in a chart 1,000 pixels wide, whose dots are 6
    gaps = np.linalg.norm(pixels[:, None] - pixels[seen], axis=2).min(axis=1)
    assert len(seen) < 300 and gaps.max() < 6
