"""The solutions grow xgboost's trees, and each usual slip in them is named."""

import re

import numpy as np
import pytest
import xgboost

import xgb_core
from xgb_core.support.catalogues import catalogue
from xgb_course.lab import Lab, NotYet
from xgb_course.lab.checking import TASKS
from xgb_course.lab.notebooks import NOTEBOOKS, notebook


def functions(old="", new="", key=True):
    """The notebooks' functions, with one piece of their code replaced."""
    cells = [cell["source"] for script in NOTEBOOKS for cell in notebook(script, "en", key)["cells"]]
    source = "\n".join(re.findall(r"^def .*\n(?:    .*\n)+", "\n".join([*cells, ""]), re.MULTILINE))
    assert not old or source.count(old) == 1
    names = {"np": np}
    exec(source.replace(old, new), names)
    return names


def complaint(function, language="en"):
    with pytest.raises(NotYet) as raised:
        Lab(language).check(function)
    return str(raised.value)


@pytest.mark.parametrize("name", TASKS)
def test_the_solution_passes_and_the_empty_function_is_said_to_be_unwritten(name, capsys):
    Lab().check(functions()[name])
    assert capsys.readouterr().out.startswith(f"✓ {name}")
    assert f"你还没有写 {name}" in complaint(functions(key=False)[name], "zh")


def test_the_solution_grows_the_trees_of_xgboost():
    table, target = xgb_core.load_dataset("diabetes")
    X, y, own = table.to_numpy(float), target.to_numpy(float), functions()
    settings = {"eta": 0.3, "max_depth": 2, "reg_lambda": 1}
    trees = own["boost"](X, y, own["squared_error_gradients"], y.mean(), 10, **settings)
    extras = {"tree_method": "exact", "min_child_weight": 0}
    theirs = xgboost.train(settings | extras, xgboost.DMatrix(X, y), 10).trees_to_dataframe()
    for tree, (_, nodes) in zip(trees, theirs.groupby("Tree"), strict=True):
        splits = [tree, tree["left"], tree["right"]]
        assert [f"f{split['feature']}" for split in splits] == nodes["Feature"][:3].tolist()
        assert [split["threshold"] for split in splits] == pytest.approx(nodes["Split"][:3].tolist())
        leaves = [0.3 * split[side]["weight"] for split in splits[1:] for side in ("left", "right")]
        assert leaves == pytest.approx(nodes["Gain"][3:].tolist(), abs=1e-4)


@pytest.mark.parametrize("name", ["best_split", "grow_tree", "boost"])
def test_another_way_to_break_ties_is_right_too(name):
    Lab().check(functions("this_gain > best_gain", "this_gain >= best_gain")[name])


UPDATE = "margin = margin + eta *"
SLIPS = [
    ("squared_error_gradients", "g = margin - y", "g = y - margin", "lab.slip.residual_for_g"),
    ("squared_error_gradients", "g = margin - y", "g = 2 * (margin - y)", "slip.loss_doubled"),
    ("squared_error_gradients", "np.ones(len(y))", "1", "lab.slip.not_one_per_row"),
    ("squared_error_gradients", "return g, h", "return h, g", "lab.slip.g_and_h_swapped"),
    ("squared_error_gradients", "return g, h", "print(g, h)", "lab.returns_nothing"),
    ("logistic_gradients", "np.exp(-margin)", "np.exp(margin)", "lab.slip.sigmoid_reversed"),
    ("logistic_gradients", "return p - y", "return margin - y", "slip.margin_for_probability"),
    ("leaf_weight", "return -G", "return G", "lab.slip.uphill"),
    ("leaf_weight", "-G / (H + reg_lambda)", "-G / H", "slip.no_lambda"),
    ("leaf_weight", "-G / (H + reg_lambda)", "-G / H + reg_lambda", "lab.slip.no_brackets"),
    ("leaf_weight", "def leaf_weight(G, H, reg_lambda)", "def leaf_weight(G, H)", "lab.signature"),
    ("gain", "left + right - parent", "(left + right - parent) / 2", "slip.half"),
    ("gain", "left + right - parent", "left + right", "slip.no_parent"),
    ("gain", "(G_left + G_right) ** 2", "(G_left**2 + G_right**2)", "lab.slip.squares_added"),
    ("gain", "H_left + H_right + reg_lambda", "H_left + H_right + 2 * reg_lambda", "lab.slip.lambda_twice"),
    ("gain", "G_left**2", "G_left ^ 2", "lab.crash.caret"),
    ("gain", "G_left**2", "G_lft**2", "lab.raised"),
    ("squared_error_gradients", "g = margin - y", "margin -= y; g = margin", "lab.changes_input"),
    ("logistic_gradients", "np.exp(-margin)", "__import__('math').exp(-margin)", "lab.crash.math_on_array"),
    ("best_split", "(values[i] + values[i + 1])", "values[i] + values[i + 1]", "lab.slip.midpoint_brackets"),
    ("best_split", "g[order[i]]", "g[order[i]] * (values[i] < values[i + 1])", "lab.slip.equal_rows_skipped"),
    ("best_split", "= 0.0, 0.0", "= (G_left, H_left) if feature else (0, 0)", "lab.slip.later_feature"),
    ("best_split", "values[i] == values[i + 1]", "values == values[i + 1]", "lab.crash.array_in_if"),
    ("grow_tree", "leaf_weight(g.sum(), h.sum()", "leaf_weight(g, h", "lab.slip.not_summed"),
    ("grow_tree", "leaf_weight(g.sum(), h.sum()", "leaf_weight(g.mean(), h.mean()", "lab.slip.not_summed"),
    ("grow_tree", "if split is None:", "if max_depth == 0:", "lab.crash.none"),
    ("boost", "float(base_margin)", "y.mean()", "lab.slip.mean_for_base"),
    ("boost", UPDATE, "margin = eta *", "lab.slip.margin_overwritten"),
    ("tuned_settings", '"reg_lambda": 10', '"early_stopping_rounds": 5', "lab.slip.stops_early"),
    ("tuned_settings", '"n_estimators": 150', '"num_boost_round": 5000', "lab.slip.too_large"),
    ("gain", "left + right - parent", "left * right", "lab.work_by_hand"),
    ("best_split", "None, 1e-6", "None, -np.inf", "lab.slip.split_without_gain"),
    ("best_split", "range(len(order) - 1)", "range(len(order) - 2)", "lab.slip.no_split"),
    ("best_split", "(values[i] + values[i + 1]) / 2", "values[i + 1]", "lab.slip.on_a_value"),
    ("best_split", "np.argsort(X[:, feature])", "np.arange(len(X))", "lab.slip.not_neighbours"),
    ("best_split", "values[i] == values[i + 1]", "False", "lab.slip.between_equal_values"),
    ("best_split", "range(X.shape[1])", "[0]", "lab.slip.other_feature"),
    ("best_split", "best_gain = this_gain", "pass", "lab.slip.weaker_cut"),
    ("best_split", "g[order[i]]", "g[i]", "lab.slip.weaker_cut"),
    ("best_split", "h[order[i]]", "1", "lab.slip.weaker_cut"),
    ("best_split", "return best\n", "return best and (best_gain, *best)\n", "lab.slip.not_a_split"),
    ("grow_tree", "max_depth > 0", "max_depth >= 0", "lab.slip.too_deep"),
    ("grow_tree", "max_depth > 0", "max_depth > 1", "lab.slip.too_shallow"),
    ("grow_tree", "X[:, feature] < threshold", "X[:, feature] > threshold", "lab.slip.sides_swapped"),
    ("grow_tree", "X[left], g[left], h[left], max_depth - 1", "X, g, h, max_depth", "lab.endless"),
    ("grow_tree", '{"weight": leaf', '{"value": leaf', "lab.slip.not_a_tree"),
    ("predict_row", ']] < tree["threshold"]', ']] <= tree["threshold"]', "slip.wrong_leaf"),
    ("predict_row", 'return tree["weight"]', "return tree", "lab.slip.node_for_weight"),
    ("boost", UPDATE, "margin = margin + 1 *", "slip.no_eta"),
    ("boost", UPDATE, "margin = margin - eta *", "lab.slip.subtracted"),
    ("boost", UPDATE, "margin = base_margin + eta *", "lab.slip.margin_replaced"),
    ("boost", UPDATE, "unused = margin + eta *", "lab.slip.stale_gradients"),
    ("boost", "float(base_margin)", "0.0", "lab.slip.no_base_margin"),
    ("boost", "g, h = gradients(", "g, h = squared_error_gradients(", "lab.slip.own_gradients"),
    ("boost", "return trees", "return margin", "lab.slip.not_trees"),
    ("boost", "    return trees", "        return trees", "lab.slip.tree_count"),
    ("rmse", "np.sqrt(np.mean", "(np.mean", "lab.slip.no_root"),
    ("best_rounds", "np.argmin(curve) + 1", "np.argmin(curve)", "lab.slip.position_for_count"),
    ("strongest_feature", "contributions[:-1]", "contributions", "lab.slip.bias_counted"),
    ("strongest_feature", "np.abs(contributions", "(contributions", "lab.slip.only_upwards"),
    ("tuned_settings", '"n_estimators": 150', '"n_estimators": 10', "lab.slip.underfitted"),
    ("tuned_settings", '"n_estimators": 150', '"n_estimators": 5000', "lab.slip.too_large"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), SLIPS)
def test_a_slip_is_named(name, old, new, message):
    pattern = re.sub(r"\\{\w+\\}", ".*", re.escape(catalogue("en")[message]))
    assert re.search(pattern, complaint(functions(old, new)[name]))


def test_a_tree_whose_sides_get_all_of_g_and_h_is_not_called_too_shallow():
    def grow_tree(X, g, h, max_depth, reg_lambda):
        tree = functions()["grow_tree"](X, g, h, max_depth, reg_lambda)
        leaf = {"weight": -g.sum() / (h.sum() + reg_lambda)}
        return tree if "weight" in tree else tree | {"left": leaf, "right": leaf}

    assert "Divide g and h along with X" in complaint(grow_tree)


def test_a_result_in_place_of_the_function_is_refused():
    assert "no brackets after its name" in complaint(1.4)


def test_the_smallest_failing_input_is_shown_as_a_call_that_can_be_pasted():
    said = complaint(functions("-G / (H + reg_lambda)", "-G / H")["leaf_weight"])
    assert "    leaf_weight(G=-7.0, H=2.0, reg_lambda=3.0)\n" in said  # with λ = 0 it was right
    assert "Yours gave:   3.5\nIt should be: 1.4\n" in said


def test_the_defaults_of_the_library_miss_the_target():
    def tuned_settings():
        return {}

    assert re.search(r"is 49\.2, .* only 2\.6, so the model overfits", complaint(tuned_settings))  # xgboost's
