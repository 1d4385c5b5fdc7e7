"""scikit-learn's GradientBoosting and RandomForest, which share one layout of trees. Live objects only."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xgb_core.inputs.encoding import Encoding
from xgb_core.io.models import file_trees
from xgb_core.io.models.file_trees import FileNode
from xgb_core.io.models.opened_model import SKLEARN, OpenedModel, model_columns, numbered, score_of, sloped
from xgb_core.objectives import LOSSES
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.trace.model import ModelTree, Origin
from xgb_core.tree import Split

REGRESSION = {"absolute_error": "reg:absoluteerror", "poisson": "count:poisson", "gamma": "reg:gamma"}


def names_of(estimator: Any) -> tuple[str, ...]:
    return tuple(map(str, getattr(estimator, "feature_names_in_", ())))


def features_of(estimator: Any) -> Sequence[str]:
    return names_of(estimator) or numbered(estimator.n_features_in_)


def classes_of(estimator: Any) -> tuple[Any, ...] | None:
    if not hasattr(estimator, "classes_"):
        return None
    if len(estimator.classes_) < 2:
        raise InputError("target_one_class", value=estimator.classes_[0])
    return tuple(np.asarray(estimator.classes_).tolist())


def boosted_model(
    estimator: Any, encoding: Encoding, margin: Floats, trees: Sequence[ModelTree]
) -> OpenedModel:
    classes = classes_of(estimator)
    loss = estimator.loss if isinstance(estimator.loss, str) else type(estimator.loss).__name__
    if classes:
        objective = "binary:logistic" if len(classes) == 2 else "multi:softprob"
    elif isinstance(estimator.loss, str):
        objective = REGRESSION.get(loss, "reg:squarederror")
    else:  # an object of the user's own, with any link
        raise InputError("model_objective", objective=loss, choices=", ".join(["squared_error", *REGRESSION]))
    slope = 2.0 if loss == "exponential" else 1.0
    link = sloped(LOSSES[objective].link, slope)
    return OpenedModel(
        encoding,
        link,
        False,
        score_of(link, margin),
        tuple(trees),
        origin=Origin(SKLEARN, "boosting", loss),
        objective=objective,
        names=names_of(estimator),
        classes=classes,
        slope=slope,
    )


def read_gradient_boosting(estimator: Any) -> OpenedModel:
    """scikit-learn stores its leaves without the learning rate, so it is applied here."""
    if not (estimator.init is None or estimator.init == "zero"):
        raise InputError("model_own_start", kind=type(estimator.init).__name__)
    grown, features = [each.tree_ for each in estimator.estimators_.ravel()], features_of(estimator)
    outputs = estimator.estimators_.shape[1]
    file_trees.check_limits(len(grown), sum(tree.node_count for tree in grown), len(features), outputs)
    trees = [tree_in(tree, estimator.learning_rate * tree.value[:, 0, 0], features) for tree in grown]
    margin = estimator._raw_predict_init(np.zeros((1, len(features)), np.float32))[0]
    return boosted_model(estimator, Encoding(model_columns(features, {}, ())), margin, trees)


def read_forest(estimator: Any) -> OpenedModel:
    """A classifier's leaf holds the share of each class, so each class gets its own copy of a tree."""
    if estimator.n_outputs_ > 1:
        raise InputError("model_is_multi_target")
    classes, features = classes_of(estimator), features_of(estimator)
    objective, shown = "reg:squarederror", range(1)
    if classes:
        two = len(classes) == 2
        objective, shown = (
            ("forest:binary", range(1, 2)) if two else ("forest:multiclass", range(len(classes)))
        )
    grown = [each.tree_ for each in estimator.estimators_]
    nodes = len(shown) * sum(tree.node_count for tree in grown)
    file_trees.check_limits(len(shown) * len(grown), nodes, len(features), len(shown))
    trees = [tree_in(tree, tree.value[:, 0, k], features) for tree in grown for k in shown]
    return OpenedModel(
        Encoding(model_columns(features, {}, ())),
        LOSSES[objective].link,
        False,
        *file_trees.averaged(trees, len(shown)),
        origin=Origin(SKLEARN, "forest", str(estimator.criterion)),
        objective=objective,
        names=names_of(estimator),
        classes=classes,
        averages=True,
    )


def tree_in(tree: Any, leaf_values: Floats, features: Sequence[str]) -> ModelTree:
    """A split's gain is its fall in impurity, from which scikit-learn takes its own importances."""
    lefts, rights, covers = tree.children_left, tree.children_right, tree.weighted_n_node_samples
    impurity = tree.impurity * covers
    gains = impurity - impurity[lefts] - impurity[rights]
    # The library holds a float32 value against a float64 threshold. The first float32 above it goes right.
    near = tree.threshold.astype(np.float32)
    cuts = np.where(near > tree.threshold, near, np.nextafter(near, np.float32(np.inf)))
    arrays = (covers, leaf_values, lefts, rights, tree.feature, cuts, tree.missing_go_to_left, gains)
    lines = list(zip(*(array.tolist() for array in arrays), strict=True))

    def node_at(i: int) -> FileNode:
        cover, value, left, right, column, cut, missing_left, gain = lines[i]
        if left < 0:
            return FileNode(cover, value)
        split = Split(features[column], column, file_trees.within_range(cut), bool(missing_left), gain)
        return FileNode(cover, None, split, (left, right))

    return file_trees.walked_tree(node_at, "tree_")[0]
