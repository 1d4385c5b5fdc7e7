"""A followed row, against xgboost and against what a reader can add up."""

import re
from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import pytest
import xgboost

import xgb_core
from tests.viz.reading import actions, text, typed_in
from tests.viz.results.twins import OBJECTIVES, ROUNDS, twins
from tests.viz.runs import NAMES, run, stump
from xgb_viz.results.followed_row import FollowedRow, changed_paths, history_table
from xgb_viz.results.predicted_rows import hardest_rows
from xgb_viz.results.result_tables import changed_path_list
from xgb_viz.results.waterfall import path_text, sum_markup, waterfall_chart
from xgb_viz.text.words import Words

EN = Words()


def exactly(shown):
    return Decimal(shown.replace("−", "-").replace(" ", ""))


def shown_sum(markup):
    """The margin and its terms, as they are printed."""
    total, *terms = re.findall(r"<(?:b|span data-open[^>]*)>([^<]*)<", markup)
    return exactly(total), list(map(exactly, terms))


def formula_and_result(markup):
    """The prediction's formula worked out on a calculator, and the result that is printed after it."""
    *_, formula, result = typed_in(ElementTree.fromstring(re.search("<math.*</math>", markup)[0])).split("=")
    return eval(formula, {"e": np.e}), float(result)


@pytest.mark.parametrize("name", NAMES)
def test_the_displayed_terms_add_up_and_lead_to_the_prediction(name):
    trace = run(name)
    k, table = trace.problem.outputs - 1, trace.problem.train.table
    for rounds in range(len(trace.rounds) + 1):
        margins = trace.predict(table, output_margin=True, rounds=rounds).reshape(len(table), -1)
        for row in range(0, len(table), 3):
            markup = sum_markup(FollowedRow.of_row(trace, 0, row), rounds, k, EN)
            total, terms = shown_sum(markup)
            assert (sum(terms) == total) != ("≈" in markup)
            assert float(total) == pytest.approx(margins[row, k], rel=1e-3, abs=1e-5)
            if trace.problem.loss.link.name != "identity":
                worked_out, printed = formula_and_result(markup)
                assert float(f"{worked_out:.4g}") == printed


def test_none_of_a_hundred_terms_is_altered_to_make_them_add_up():
    trace = xgb_core.fit(*xgb_core.load_dataset("sine"), max_depth=2)
    for row in range(20):
        followed = FollowedRow.of_row(trace, 0, row)
        total, terms = shown_sum(markup := sum_markup(followed, 100, 0, EN))
        decimals = -min(term.as_tuple().exponent for term in terms)
        assert terms[1:] == [round(Decimal(leaf.value), decimals) for (leaf,) in followed.leaves]
        assert (sum(terms) == total) != ("≈" in markup)


@pytest.mark.parametrize("part", [0, 1])
@pytest.mark.parametrize("name", OBJECTIVES)
def test_margins_and_predictions_are_xgboost_s_in_every_round(name, part):
    both = twins(name)
    followed, k = FollowedRow.of_row(both.trace, part, 7), both.trace.problem.outputs - 1
    table, chart = history_table(followed, k), waterfall_chart(followed, ROUNDS, k, EN)
    for column, options in (("margin", {"output_margin": True}), ("prediction", {})):
        expected = [np.ravel(both.predicted(count, part, **options)[7])[k] for count in range(1, ROUNDS + 1)]
        assert table[column][1:].tolist() == pytest.approx(expected, rel=1e-4)
    bars = chart["data"][0]
    assert np.add(bars["base"], bars["y"]) == pytest.approx(table["margin"][1:], rel=1e-5)


@pytest.mark.parametrize("part", [0, 1])
def test_g_and_h_are_those_that_each_round_began_with(part):
    both = twins("breast_cancer")
    p = np.array([both.predicted(count, part)[5] for count in range(1, ROUNDS)])
    table = history_table(FollowedRow.of_row(both.trace, part, 5), 0)
    assert table["g"][2:].tolist() == pytest.approx(p - both.labels(part)[5], abs=1e-6)
    assert table["h"][2:].tolist() == pytest.approx(p * (1 - p), abs=1e-6)


@pytest.mark.parametrize("name", ["adaboost", "own loss"])
def test_g_and_h_are_not_made_up_for_a_row_that_cannot_have_them(name):
    followed = FollowedRow.of_row(run(name), 0, 0)
    assert "g" in history_table(followed, 0)
    with pytest.raises(xgb_core.InputError, match="only training rows have g and h"):
        followed.changed("a", 1.0).gradients(0)


def test_gbdt_gives_a_new_row_its_residual_and_a_weight_of_1():
    trace = xgb_core.fit([[1], [2], [3], [4]], [0, 1, 1, 1], algorithm="gbdt", n_estimators=1)
    g, h = FollowedRow.typed(trace, {}, label=1).gradients(0)
    assert (g.tolist(), h.tolist()) == (pytest.approx([0.75 - 1]), [1])


def test_a_typed_row_with_blanks_is_predicted_as_xgboost_predicts_it():
    trace, booster, *_ = twins("diabetes")
    cells = {"bmi": 31.5, "age": 40}
    row = np.array([[cells.get(name, np.nan) for name in trace.problem.features]])
    expected = booster.inplace_predict(row, validate_features=False)
    assert FollowedRow.typed(trace, cells).predictions[-1] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("x", "path"), [(2, "x < 2.5? yes"), (2.5, "x < 2.5? no"), (None, "x < 2.5? missing, taken as yes")]
)
def test_the_path_answers_for_this_row(x, path):
    trace = stump({"x": [1, 2, 3, 4, np.nan, np.nan]}, [0, 0, 10, 10, 0, 0])
    assert path_text(FollowedRow.typed(trace, {"x": x}), 0, 0, EN) == path


def test_each_term_opens_its_own_leaf():
    both = twins("diabetes")
    steps = [
        action["step"] for action in actions(sum_markup(FollowedRow.of_row(both.trace, 1, 3), ROUNDS, 0, EN))
    ]
    leaves = both.predicted(ROUNDS, 1, pred_leaf=True)[3]
    assert steps == [[0, 0, "base", 0], *([index, 0, "leaves", leaf] for index, leaf in enumerate(leaves))]


def test_a_changed_value_is_sent_elsewhere_by_the_same_trees_as_in_xgboost():
    trace, booster, *_ = twins("diabetes")
    rows = trace.problem.train.table.iloc[[0, 0]].assign(bmi=[trace.problem.train.table["bmi"][0], 40.0])
    before, after = booster.predict(xgboost.DMatrix(rows), pred_leaf=True)
    followed = FollowedRow.of_row(trace, 0, 0)
    found = changed_paths(followed, followed.changed("bmi", 40.0), ROUNDS)
    assert [each.fork.tree.round.index for each in found] == np.flatnonzero(before != after).tolist() != []
    assert {each.fork.split.feature for each in found} == {"bmi"}
    for line in ElementTree.fromstring(changed_path_list(found, EN)).findall("tbody/tr"):
        old, new, change = (exactly(text("".join(cell.itertext()))) for cell in line[2:])
        assert old + change == new


@pytest.mark.parametrize("name", ["diabetes", "iris"])
def test_the_hardest_rows_come_first(name):
    both = twins(name)
    y, p = both.labels(1), both.predicted(3, 1)
    misses = np.abs(y - p) if name == "diabetes" else 1 - p[np.arange(len(y)), y.astype(int)]
    listed = hardest_rows(both.trace, 3, 1).index
    assert misses[listed] == pytest.approx(np.sort(misses)[::-1], abs=1e-4)
