"""What a model file holds, checked and turned into a `Model`."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from xgb_core.algorithms import XGBoost
from xgb_core.extensions.categories import category_split
from xgb_core.inputs.constraint_settings import AS_TEXT
from xgb_core.inputs.encoding import Encoding
from xgb_core.inputs.keywords import checked
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.io.models import file_trees
from xgb_core.io.models.file_trees import FileNode, demand
from xgb_core.io.models.opened_model import (
    XGBOOST,
    OpenedModel,
    Remnant,
    category_names,
    model_columns,
    numbered,
)
from xgb_core.io.xgboost.category_writer import NAMES_ATTRIBUTE
from xgb_core.io.xgboost.stored_categories import category_sets, stored_names
from xgb_core.link import IDENTITY
from xgb_core.objectives import LOSSES, Logistic, SquaredError
from xgb_core.params import Params
from xgb_core.support.errors import InputError
from xgb_core.trace.model import ModelTree, Origin
from xgb_core.tree import Split

SETTINGS_ATTRIBUTE = "boostlab_settings"  # where our own files keep what the format has no place for
HINTED = (
    *("eta", "reg_lambda", "reg_alpha", "max_delta_step", "gamma", "min_child_weight", "max_depth"),
    *("max_leaves", "grow_policy", "tree_method", "max_bin", "max_cat_to_onehot", "max_cat_threshold"),
    *("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"),
)
# The format keeps each parameter of an objective in a block of its own.
PARAMETER_BLOCKS = {
    "quantile_alpha": "quantile_loss_param",
    "max_delta_step": "poisson_regression_param",
    "scale_pos_weight": "reg_loss_param",
    "huber_slope": "pseudo_huber_param",
    "tweedie_variance_power": "tweedie_regression_param",
}
FLOAT_ARRAYS = ("split_conditions", "loss_changes", "sum_hessian", "base_weights")
WHOLE_ARRAYS = ("left_children", "right_children", "split_indices", "default_left")
# Objectives that we cannot train with. Each predicts its margin, and has the metrics of the one beside it.
STAND_IN_LOSSES = {"reg:squaredlogerror": SquaredError.name, "binary:logitraw": Logistic.name}


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class XgboostModel(OpenedModel):
    settings: dict[str, Any]  # those that the file states: the objective and its own parameters
    hints: dict[str, Any]  # settings that it was probably trained with
    constraints: dict[str, str]  # likewise, in the library's text, which goes by the features' positions
    ids: tuple[list[int], ...]  # the file's id of each node, which has gaps after pruning
    release: tuple[int, ...]


def parse_model(document: Any) -> XgboostModel:
    if isinstance(document, dict):
        document = document.get("Model", document)  # a snapshot holds the model beside its settings
    if not isinstance(document, dict) or not isinstance(document.get("learner"), dict):
        raise InputError("model_not_a_model")
    if "learner_train_param" in document["learner"]:
        raise InputError("model_is_config")
    with file_trees.damage_named("learner"):
        return model_in(document["learner"], tuple(map(int, document["version"][:3])))


def model_in(learner: dict[str, Any], release: tuple[int, ...]) -> XgboostModel:
    shape, booster = learner["learner_model_param"], learner["gradient_booster"]
    forest = booster.get("gbtree", booster)["model"]  # DART wraps an ordinary booster
    refuse_other_kinds(learner, forest)
    stated, settings = learner["objective"]["name"], objective_in(learner["objective"])
    width, outputs, count = int(shape["num_feature"]), max(int(shape["num_class"]), 1), len(forest["trees"])
    file_trees.check_limits(
        count, sum(len(tree["left_children"]) for tree in forest["trees"]), width, outputs
    )

    names = tuple(map(str, learner.get("feature_names", ())))
    scores = np.array(numbers_in(shape["base_score"]), dtype=np.float32)
    parallel = int(forest["gbtree_model_param"].get("num_parallel_tree", 1))
    loss = LOSSES[settings["objective"]]
    link = IDENTITY if stated in STAND_IN_LOSSES else loss.link
    demand(width > 0, "num_feature")
    demand(len(names) in (0, width), "feature_names")
    demand((outputs > 1) == (loss.task == "multiclass"), "num_class")
    demand(parallel > 0 and count % (outputs * parallel) == 0, "tree_info")
    demand(
        list(forest["tree_info"]) == [number // parallel % outputs for number in range(count)], "tree_info"
    )
    demand(len(scores) in (1, outputs) and link.allows(scores), "base_score")

    features = names or tuple(numbered(width))
    trees, ids = zip(*(tree_in(tree, n, features) for n, tree in enumerate(forest["trees"])), strict=True)
    shares = np.asarray(booster.get("weight_drop", forest.get("weight_drop", ())), dtype=np.float32)
    demand(len(shares) in (0, count) and (abs(shares) < 1e6).all(), "weight_drop")
    dropped = bool((shares != 1).any())  # DART without a single drop is ordinary boosting
    if dropped:
        trees = tuple(map(file_trees.scaled, trees, shares.tolist()))
    kinds = learner.get("feature_types", ())
    categorical = {column for column, kind in enumerate(kinds) if kind == "c"}
    categorical |= {
        n.split.column for t in trees for n in t.nodes if n.split and n.split.categories is not None
    }
    attributes = learner.get("attributes", {})
    stored = {column: stored_names(forest, column, release) for column in categorical}
    stored |= {
        int(at): (category_names(own), None)
        for at, own in json.loads(attributes.get(NAMES_ATTRIBUTE, "{}")).items()
    }
    categories = {c: names or numbered_codes(remnant) for c, (names, remnant) in stored.items()}

    best = int(attributes["best_iteration"]) if "best_iteration" in attributes else None
    our_settings = json.loads(attributes.get(SETTINGS_ATTRIBUTE, "{}"))
    family = "dart" if dropped else "forest" if parallel > 1 else "boosting"
    return XgboostModel(
        Encoding(model_columns(features, categories, trees)),
        link,
        loss.predicts_class,
        np.resize(scores, outputs),
        trees,
        origin=Origin(XGBOOST, family, stated if stated in STAND_IN_LOSSES else loss.name, parallel),
        objective=loss.name,
        names=names,
        best_round=best if best in range(count // outputs // parallel) else None,
        coded={features[column]: remnant for column, (names, remnant) in stored.items() if not names},
        settings=settings,
        hints=usable_hints(our_settings),
        constraints=constraints_among(our_settings),
        ids=ids,
        release=release,
    )


def numbered_codes(remnant: Remnant | None) -> list[str]:
    return [str(code) for code in range(len(remnant[0]))] if remnant else []


def refuse_other_kinds(learner: dict[str, Any], forest: dict[str, Any]) -> None:
    objective, choices = learner["objective"]["name"], (*XGBoost.objectives(), *STAND_IN_LOSSES)
    if learner["gradient_booster"]["name"] == "gblinear":
        raise InputError("model_is_linear")
    if objective.startswith("rank:"):
        raise InputError("model_is_ranking", objective=objective[:60])
    if objective.startswith("survival:"):
        raise InputError("model_is_survival", objective=objective[:60])
    if objective not in (*choices, "reg:linear"):
        raise InputError("model_objective", objective=objective[:60], choices=", ".join(choices))
    vector_leaves = any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in forest["trees"])
    if vector_leaves or int(learner["learner_model_param"].get("num_target", 1)) > 1:
        raise InputError("model_is_multi_target")


def numbers_in(text: str) -> list[float]:
    """Releases before 3.1 write "0.5" where later ones write "[0.5]"."""
    return [float(number) for number in str(text).strip("[]() ").split(",")]


def as_typed(number: float) -> float:
    """0.3 for the 0.30000001 that float32 made of it."""
    return float(str(np.float32(number)))


def objective_in(objective: dict[str, Any]) -> dict[str, Any]:
    name = SquaredError.name if objective["name"] == "reg:linear" else objective["name"]
    if name in STAND_IN_LOSSES:
        return {"objective": STAND_IN_LOSSES[name]}
    own = {key: objective[PARAMETER_BLOCKS[key]][key] for key in objective_parameters(name)}
    return {"objective": name} | {key: as_typed(numbers_in(text)[0]) for key, text in own.items()}


def objective_parameters(objective: str) -> list[str]:
    """Those that a file states beside the objective's name."""
    linear = Params(objective=objective, booster="gblinear")  # so that no parameter of trees applies
    return [name for name in PARAMETER_BLOCKS if PARAMETERS[name].applies(linear)]


def usable_hints(settings: Mapping[str, Any]) -> dict[str, Any]:
    hints = {}
    for name in HINTED:
        with suppress(KeyError, InputError):
            value = checked(PARAMETERS[name], settings[name], [])
            hints[name] = as_typed(value) if isinstance(value, float) else value
    return hints


def constraints_among(settings: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(settings[name]) for name in AS_TEXT if name in settings}


def tree_in(tree: dict[str, Any], number: int, features: Sequence[str]) -> tuple[ModelTree, list[int]]:
    """Pruned nodes stay in the arrays. Ids tell the order of growth."""
    arrays = [np.asarray(tree[name], dtype=np.float32) for name in FLOAT_ARRAYS]
    arrays += [np.asarray(tree[name], dtype=np.int64) for name in WHOLE_ARRAYS]
    part, count = f"trees[{number}]", arrays[0].size
    demand(count and all(array.shape == (count,) for array in arrays), part)
    cuts, gains, covers, weights, lefts, rights, columns, missing_left = (array.tolist() for array in arrays)
    sets = category_sets(tree, part)

    def node_at(i: int) -> FileNode:
        left, column = lefts[i], columns[i]
        if left == -1:
            return FileNode(covers[i], cuts[i])  # a leaf's w is not stored reliably
        demand(0 < left < count - 1 and rights[i] == left + 1 and 0 <= column < len(features), part)
        if i in sets:
            split = category_split(features[column], column, sets[i], bool(missing_left[i]), gains[i])
        else:
            demand(cuts[i] == cuts[i], part)
            threshold = file_trees.within_range(cuts[i])  # from 3.3 the lowest cut is −∞
            split = Split(features[column], column, threshold, bool(missing_left[i]), gains[i])
        return FileNode(covers[i], None, split, (left, left + 1), weights[i], turn=left)

    return file_trees.walked_tree(node_at, part)
