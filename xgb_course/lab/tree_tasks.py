"""The lab's trees: the best split, growing, predicting and the loop. The right answers are the core's.

A student's tree is nested dictionaries. Two features often part a few rows alike, so trees are compared by
the weight that they give each row, and not by their tests.
"""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

from xgb_core import fit
from xgb_core.link import sigmoid
from xgb_core.support.arrays import Floats
from xgb_core.trace import Node, Tree
from xgb_course.lab.task import Case, Fault, Task, agree, cases_of, compared

Gradients = Callable[[Floats, Floats], tuple[Floats, Floats]]
NestedTree = dict[str, Any]


def core_trees(X: Floats, y: Floats, gradients: Gradients, **settings: Any) -> list[Tree]:
    return fit(X, y, objective=gradients, tree_method="exact", min_child_weight=0, **settings).trees


def core_tree(X: Floats, g: Floats, h: Floats, max_depth: int, reg_lambda: float) -> Tree:
    settings = {"n_estimators": 1, "max_depth": max_depth, "reg_lambda": reg_lambda}
    return core_trees(X, g, lambda y, margin: (g, h), **settings)[0]


def nested(node: Node, levels: int = 99) -> NestedTree:
    if not (node.split and node.left and node.right and levels):
        return {"weight": node.weight}
    sides = {"left": nested(node.left, levels - 1), "right": nested(node.right, levels - 1)}
    return {"feature": node.split.column, "threshold": node.split.threshold} | sides


def is_tree(tree: Any, features: int) -> bool:
    if not isinstance(tree, dict):
        return False
    if "weight" in tree:
        return isinstance(tree["weight"], Real)
    has_test = is_test(tree.get("feature"), tree.get("threshold"), features)
    return has_test and is_tree(tree.get("left"), features) and is_tree(tree.get("right"), features)


def is_test(feature: Any, threshold: Any, features: int) -> bool:
    return isinstance(feature, Integral) and 0 <= int(feature) < features and isinstance(threshold, Real)


def weights(tree: NestedTree, X: Floats, goes_left: Callable[..., Any] = np.less) -> Floats:
    if "weight" in tree:
        return np.full(len(X), float(tree["weight"]))
    left, right = (weights(tree[side], X, goes_left) for side in ("left", "right"))
    return np.where(goes_left(X[:, tree["feature"]], tree["threshold"]), left, right)


def judge_best_split(result: Any, X: Floats, g: Floats, h: Floats, reg_lambda: float) -> Fault | None:
    root = core_tree(X, g, h, 1, reg_lambda).root
    if not root.split:
        return None if result is None else Fault(None, "lab.slip.split_without_gain")
    expected = (root.split.column, root.split.threshold)
    if result is None:
        return Fault(expected, "lab.slip.no_split")
    if not (
        isinstance(result, tuple | list) and len(result) == 2 and is_test(result[0], result[1], X.shape[1])
    ):
        return Fault(expected, "lab.slip.not_a_split")
    (feature, threshold), candidates = result, root.candidates()
    same_feature = candidates[candidates["column"] == feature]
    chosen = same_feature[np.isclose(same_feature["threshold"], threshold)]
    if chosen.empty:
        repeats = (X[:, feature] == threshold).sum()
        slip = "between_equal_values" if repeats > 1 else "on_a_value" if repeats else "not_neighbours"
        values = np.unique(X[:, feature])
        if (
            not repeats
            and np.isclose([values[:-1] + values[1:] / 2, values[1:] + values[:-1] / 2], threshold).any()
        ):
            slip = "midpoint_brackets"
        return Fault(expected, f"lab.slip.{slip}")
    gain = chosen["gain"].max()
    if agree(gain, root.split.gain):
        return None
    slip = "other_feature" if agree(gain, same_feature["gain"].max()) else "weaker_cut"
    if slip == "weaker_cut" and len(np.unique(X[:, feature])) < len(X) and X.shape[1] == 1:
        slip = "equal_rows_skipped"
    elif X.shape[1] > 1 and feature > 0 and root.split.column == 0:
        slip = "later_feature"
    return Fault(expected, f"lab.slip.{slip}", {"yours": f"{gain:.4g}", "best": f"{root.split.gain:.4g}"})


def judge_tree(
    result: Any, X: Floats, g: Floats, h: Floats, max_depth: int, reg_lambda: float
) -> Fault | None:
    deeper = core_tree(X, g, h, max_depth + 1, reg_lambda).root
    expected = nested(deeper, max_depth)
    if isinstance(result, dict) and isinstance(result.get("weight"), np.ndarray):
        return Fault(expected, "lab.slip.not_summed")
    if not is_tree(result, X.shape[1]):
        return Fault(expected, "lab.slip.not_a_tree")
    # A tree that splits and yet gives every row the root's weight is not merely too shallow.
    if "weight" not in result and agree(weights(result, X), np.full(len(X), deeper.weight)):
        return Fault(expected, "lab.slip.undivided" if "weight" not in expected else "lab.slip.too_deep")
    slips = {
        "lab.slip.too_deep": weights(nested(deeper), X),
        "lab.slip.too_shallow": weights(nested(deeper, max(max_depth - 1, 0)), X),
        "lab.slip.uphill": -weights(expected, X),
        "lab.slip.not_summed": np.full(len(X), -g.mean() / (h.mean() + reg_lambda)),
        "slip.no_lambda": weights(nested(core_tree(X, g, h, max_depth + 1, 0).root, max_depth), X),
    }
    if not (fault := compared(weights(result, X), weights(expected, X), slips)):
        return None
    is_mirrored = agree(weights(result, X, np.greater_equal), weights(expected, X))
    return Fault(expected, "lab.slip.sides_swapped" if is_mirrored else fault.slip)


def judge_row(result: Any, tree: NestedTree, row: Floats) -> Fault | None:
    expected, X = weights(tree, row[None])[0], row[None]
    if isinstance(result, dict):
        return Fault(expected, "lab.slip.node_for_weight")
    slips = {
        "slip.wrong_leaf": weights(tree, X, np.less_equal)[0],
        "lab.slip.sides_swapped": weights(tree, X, np.greater_equal)[0],
    }
    return compared(result, expected, slips)


def judge_boost(
    result: Any, X: Floats, y: Floats, gradients: Gradients, base_margin: float, rounds: int, **settings: Any
) -> Fault | None:
    def boosted(gradients: Gradients = gradients, **changes: Any) -> list[NestedTree]:
        chosen = {"base_score": base_margin, "n_estimators": rounds} | settings | changes
        return [nested(tree.root) for tree in core_trees(X, y, gradients, **chosen)]

    def by_row(trees: list[NestedTree]) -> Floats:
        return np.array([weights(tree, X) for tree in trees])

    def overwritten(y: Floats, margin: Floats) -> tuple[Floats, Floats]:
        return gradients(y, settings["eta"] * weights(expected[0], X))

    expected = boosted()
    if not (isinstance(result, list) and all(is_tree(tree, X.shape[1]) for tree in result)):
        return Fault(expected, "lab.slip.not_trees")
    if len(result) != rounds:
        return Fault(expected, "lab.slip.tree_count")
    slips = {
        "lab.slip.eta_stored": settings["eta"] * by_row(expected),
        "lab.slip.no_base_margin": by_row(boosted(base_score=0)),
        "lab.slip.mean_for_base": by_row(boosted(base_score=y.mean())),
        "lab.slip.stale_gradients": by_row(expected[:1] * rounds),
        "slip.no_eta": by_row(boosted(eta=1)),
        "lab.slip.subtracted": by_row(boosted(lambda y, margin: gradients(y, 2 * base_margin - margin))),
        "lab.slip.margin_overwritten": by_row(expected[:1] + boosted(overwritten, n_estimators=1)),
        "lab.slip.own_gradients": by_row(boosted(squared_error_gradients)),
    }
    fault = compared(by_row(result), by_row(expected), slips)
    if fault and not fault.slip and rounds > 2 and agree(by_row(result[:2]), by_row(expected[:2])):
        return Fault(expected, "lab.slip.margin_replaced")
    return fault and fault._replace(expected=expected)


def squared_error_gradients(y: Floats, margin: Floats) -> tuple[Floats, Floats]:
    return margin - y, np.ones_like(margin)


def logistic_gradients(y: Floats, margin: Floats) -> tuple[Floats, Floats]:
    p = sigmoid(margin)
    return p - y, p * (1 - p)


TWO_FEATURES = [[1, 6], [2, 2], [3, 8], [4, 4]]
EIGHT_ROWS = [[5, 1], [1, 4], [7, 2], [3, 9], [8, 7], [2, 3], [6, 8], [4, 4]]
EIGHT_G, EIGHT_H = [-3, 5, -8, 1.5, 4, 7, -1, -6], [1, 0.5, 2, 1, 0.25, 1, 3, 1]


def split_cases() -> list[Case]:
    return cases_of(
        "X g h reg_lambda",
        ([[1], [3]], [-4, 2], [1, 1], 0.0),
        ([[1], [3]], [2, 2], [1, 1], 1.0),  # the only cut loses
        ([[1], [3], [7]], [-4, -3, 5], [1, 1, 1], 0.0),
        ([[1], [3], [7]], [5, -3, -4], [1, 1, 1], 0.0),
        ([[7], [1], [3]], [5, -4, -3], [1, 1, 1], 0.0),  # not in order
        ([[1], [1], [5]], [-6, 4, 3], [1, 1, 1], 0.0),  # no cut can part equal values
        ([[1], [1], [3], [7]], [-9, 2, 3, 1], [1, 1, 1, 1], 0.0),  # but each of them counts
        ([[1], [3], [7]], [-4, 0, 3], [8, 1, 0.25], 0.0),  # h decides
        (TWO_FEATURES, [3, -4, 5, -2], [1, 1, 1, 1], 1.0),
        (TWO_FEATURES, [3, 4, -5, -2], [1, 1, 1, 1], 1.0),
        (EIGHT_ROWS, EIGHT_G, EIGHT_H, 1.0),
    )


def tree_cases() -> list[Case]:
    return cases_of(
        "X g h max_depth reg_lambda",
        ([[1], [3]], [-4, 2], [1, 1], 0, 0.0),
        ([[1], [3]], [2, 2], [1, 1], 1, 1.0),
        ([[1], [3]], [-4, 2], [1, 1], 1, 1.0),
        ([[1], [3], [7]], [-9, 4, -1], [1, 1, 1], 1, 0.0),
        ([[1], [3], [7]], [-9, 4, -1], [1, 1, 1], 2, 0.0),
        (EIGHT_ROWS, EIGHT_G, EIGHT_H, 3, 1.0),
    )


def row_cases() -> list[Case]:
    stump = {"feature": 0, "threshold": 2.0, "left": {"weight": -1.0}, "right": {"weight": 3.0}}
    tree = {"feature": 1, "threshold": 5.0, "left": {"weight": 7.0}, "right": stump}
    calls = [({"weight": 4.0}, [1]), (stump, [1]), (stump, [3]), (stump, [2])]
    return cases_of("tree row", *calls, (tree, [9, 4]), (tree, [1, 6]), (tree, [3, 6]))


def boost_cases() -> list[Case]:
    squared = ([[1], [3]], [2, 12], squared_error_gradients, 6.0)
    return cases_of(
        "X y gradients base_margin rounds eta max_depth reg_lambda",
        *((*squared, rounds, 0.3, 1, 0.0) for rounds in (1, 2, 3)),
        ([[1], [3], [7]], [0, 1, 1], logistic_gradients, 0.5, 2, 0.3, 1, 1.0),
        (EIGHT_ROWS, EIGHT_G, squared_error_gradients, 1.0, 3, 0.5, 2, 1.0),
    )


TASKS = {
    "best_split": Task(split_cases, judge_best_split),
    "grow_tree": Task(tree_cases, judge_tree),
    "predict_row": Task(row_cases, judge_row),
    "boost": Task(boost_cases, judge_boost),
}
