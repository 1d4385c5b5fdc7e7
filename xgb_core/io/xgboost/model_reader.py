"""What a model file holds, checked and turned into a `Model`."""

import heapq
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from xgb_core.algorithms import XGBoost
from xgb_core.inputs.encoding import Column, Encoding
from xgb_core.inputs.keywords import LARGEST, checked
from xgb_core.inputs.parameters import PARAMETERS
from xgb_core.objectives import LOSSES, SquaredError
from xgb_core.params import Params
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_DEPTH, MAX_FEATURES, MAX_MODEL_NODES, MAX_ROUNDS
from xgb_core.trace.model import Model, ModelNode, ModelTree
from xgb_core.tree import Split

SETTINGS_ATTRIBUTE = "boostlab_settings"  # where our own files keep what the format has no place for
HINTED = (
    *("eta", "reg_lambda", "reg_alpha", "max_delta_step", "gamma", "min_child_weight", "max_depth"),
    *("max_leaves", "grow_policy", "tree_method", "max_bin"),
    *("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"),
)
# The format keeps each parameter of an objective in a block of its own.
PARAMETER_BLOCKS = {
    "quantile_alpha": "quantile_loss_param",
    "max_delta_step": "poisson_regression_param",
    "scale_pos_weight": "reg_loss_param",
}
FLOAT_ARRAYS = ("split_conditions", "loss_changes", "sum_hessian", "base_weights")
WHOLE_ARRAYS = ("left_children", "right_children", "split_indices", "default_left")


@dataclass(frozen=True, eq=False, kw_only=True)
class XgboostModel(Model):
    settings: dict[str, Any]  # those that the file states: the objective and its own parameters
    hints: dict[str, Any]  # settings that it was probably trained with
    names: tuple[str, ...]  # empty if it was trained on an array
    ids: tuple[tuple[int, ...], ...]  # the file's id of each node, which has gaps after pruning
    best_round: int | None
    release: tuple[int, ...]

    @property
    def width(self) -> int:
        return len(self.encoding.columns)


def parse_model(document: Any) -> XgboostModel:
    if isinstance(document, dict):
        document = document.get("Model", document)  # a snapshot holds the model beside its settings
    if not isinstance(document, dict) or not isinstance(document.get("learner"), dict):
        raise InputError("model_not_a_model")
    if "learner_train_param" in document["learner"]:
        raise InputError("model_is_config")
    try:
        with np.errstate(all="ignore"):
            return model_in(document["learner"], tuple(map(int, document["version"][:2])))
    except InputError:
        raise
    except KeyError as error:
        raise InputError("model_lacks", part=error.args[0]) from error
    except (TypeError, ValueError, IndexError, AttributeError, OverflowError) as error:
        raise InputError("model_damaged", part="learner") from error


def model_in(learner: dict[str, Any], release: tuple[int, ...]) -> XgboostModel:
    refuse_other_kinds(learner)
    shape, forest = learner["learner_model_param"], learner["gradient_booster"]["model"]
    settings = objective_in(learner["objective"])
    width, outputs = int(shape["num_feature"]), max(int(shape["num_class"]), 1)
    if not len(forest["trees"]):
        raise InputError("model_not_trained")
    check_limits(forest["trees"], width, outputs)

    names = tuple(map(str, learner.get("feature_names", ())))
    scores = np.array(numbers_in(shape["base_score"]), dtype=np.float32)
    classes = [number % outputs for number in range(len(forest["trees"]))]
    loss = LOSSES[settings["objective"]]
    demand(width > 0, "num_feature")
    demand(len(set(names)) == len(names) and len(names) in (0, width), "feature_names")
    demand((outputs > 1) == (loss.task == "multiclass"), "num_class")
    demand(len(classes) % outputs == 0 and list(forest["tree_info"]) == classes, "tree_info")
    demand(len(scores) in (1, outputs) and loss.link.allows(scores), "base_score")

    features = names or tuple(numbered(width))
    trees, ids = zip(*(tree_in(tree, n, features) for n, tree in enumerate(forest["trees"])), strict=True)
    attributes = learner.get("attributes", {})
    best = int(attributes["best_iteration"]) if "best_iteration" in attributes else None
    hints = usable_hints(json.loads(attributes.get(SETTINGS_ATTRIBUTE, "{}")))
    encoding = Encoding(tuple(Column(name, "number") for name in features))
    start = np.resize(scores, outputs)
    return XgboostModel(
        encoding,
        loss.link,
        loss.predicts_class,
        start,
        trees,
        settings=settings,
        hints=hints,
        names=names,
        ids=ids,
        best_round=best,
        release=release,
    )


def numbered(width: int) -> list[str]:
    return [f"f{column}" for column in range(width)]


def demand(holds: Any, part: str) -> None:
    if not holds:
        raise InputError("model_damaged", part=part)


def refuse_other_kinds(learner: dict[str, Any]) -> None:
    booster, objective = learner["gradient_booster"], learner["objective"]["name"]
    if booster["name"] == "dart" or len(booster.get("weight_drop", booster["model"].get("weight_drop", ()))):
        raise InputError("model_is_dart")
    if booster["name"] == "gblinear":
        raise InputError("model_is_linear")
    if objective.startswith("rank:"):
        raise InputError("model_is_ranking", objective=objective)
    if objective not in (*XGBoost.objectives(), "reg:linear"):
        raise InputError("model_objective", objective=objective[:60], choices=", ".join(XGBoost.objectives()))
    forest = booster["model"]
    vector_leaves = any(int(tree["tree_param"]["size_leaf_vector"]) > 1 for tree in forest["trees"])
    if vector_leaves or int(learner["learner_model_param"].get("num_target", 1)) > 1:
        raise InputError("model_is_multi_target")
    if int(forest["gbtree_model_param"].get("num_parallel_tree", 1)) > 1:
        raise InputError("model_is_forest")
    if "c" in learner.get("feature_types", ()) or any(
        np.any(t.get("split_type", 0)) for t in forest["trees"]
    ):
        raise InputError("model_is_categorical")


def check_limits(trees: list[Any], width: int, outputs: int) -> None:
    nodes = sum(len(tree["left_children"]) for tree in trees)
    if width > MAX_FEATURES:
        raise InputError("too_many_columns", columns=width, limit=MAX_FEATURES)
    if nodes > MAX_MODEL_NODES or len(trees) > MAX_ROUNDS * outputs:
        raise InputError("model_too_large", nodes=MAX_MODEL_NODES, rounds=MAX_ROUNDS, depth=MAX_DEPTH)


def numbers_in(text: str) -> list[float]:
    """Releases before 3.1 write "0.5" where later ones write "[0.5]"."""
    return [float(number) for number in str(text).strip("[]() ").split(",")]


def as_typed(number: float) -> float:
    """0.3 for the 0.30000001 that float32 made of it."""
    return float(str(np.float32(number)))


def objective_in(objective: dict[str, Any]) -> dict[str, Any]:
    name = SquaredError.name if objective["name"] == "reg:linear" else objective["name"]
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


def tree_in(
    tree: dict[str, Any], number: int, features: tuple[str, ...]
) -> tuple[ModelTree, tuple[int, ...]]:
    """Walk from the root, since pruned nodes stay in the arrays. Ids tell the order of growth."""
    arrays = [np.asarray(tree[name], dtype=np.float32) for name in FLOAT_ARRAYS]
    arrays += [np.asarray(tree[name], dtype=np.int64) for name in WHOLE_ARRAYS]
    part, count = f"trees[{number}]", arrays[0].size
    demand(count and all(array.shape == (count,) for array in arrays), part)
    cuts, gains, covers, weights, lefts, rights, columns, missing_left = (array.tolist() for array in arrays)

    ids: list[int] = []
    nodes: list[ModelNode] = []
    waiting: list[tuple[int, int]] = []

    def add(i: int, parent: int | None, depth: int) -> None:
        is_leaf = lefts[i] == -1
        demand(0 <= covers[i] <= LARGEST and abs(cuts[i] if is_leaf else gains[i]) <= LARGEST, part)
        if depth > MAX_DEPTH:
            raise InputError("model_too_large", nodes=MAX_MODEL_NODES, rounds=MAX_ROUNDS, depth=MAX_DEPTH)
        if not is_leaf:
            heapq.heappush(waiting, (lefts[i], len(nodes)))
        ids.append(i)
        weight, value = (
            (None, cuts[i]) if is_leaf else (weights[i], None)
        )  # a leaf's w is not stored reliably
        nodes.append(ModelNode(parent, depth, covers[i], weight, value))

    add(0, None, 0)
    seen = {0}
    while waiting:
        left, place = heapq.heappop(waiting)
        i, children = ids[place], (left, left + 1)
        demand(0 < left < count - 1 and rights[i] == left + 1 and seen.isdisjoint(children), part)
        demand(0 <= columns[i] < len(features) and cuts[i] == cuts[i], part)
        seen.update(children)
        threshold = min(max(cuts[i], -LARGEST), LARGEST)  # from 3.3 the lowest cut is −∞
        split = Split(features[columns[i]], columns[i], threshold, bool(missing_left[i]), gains[i])
        nodes[place] = nodes[place]._replace(split=split, children=(len(nodes), len(nodes) + 1))
        for child in children:
            add(child, place, nodes[place].depth + 1)
    return ModelTree(tuple(nodes)), tuple(ids)
