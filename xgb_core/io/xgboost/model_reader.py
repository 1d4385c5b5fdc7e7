"""What a model file holds, checked and turned into our own records."""

import heapq
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np

from xgb_core.inputs.keywords import LARGEST, checked
from xgb_core.inputs.params import LOGISTIC, OBJECTIVES, PARAMETERS, QUANTILE, SQUARED, task_of
from xgb_core.records import NodeRecord, Split, Stop, TreeRecord
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_COLUMNS

MAX_NODES = 1_000_000
MAX_ROUNDS, MAX_DEPTH = (int(PARAMETERS[name].high) for name in ("n_estimators", "max_depth"))
SETTINGS_ATTRIBUTE = "boostlab_settings"  # where our own files keep what the format has no place for
HINTED = (
    *("eta", "reg_lambda", "reg_alpha", "max_delta_step", "gamma", "min_child_weight", "max_depth"),
    *("max_leaves", "grow_policy", "tree_method", "max_bin"),
    *("subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"),
)
FLOAT_ARRAYS = ("split_conditions", "loss_changes", "sum_hessian", "base_weights")
WHOLE_ARRAYS = ("left_children", "right_children", "split_indices", "default_left")


@dataclass(frozen=True, eq=False)
class Model:
    settings: dict[str, Any]  # those that the file states: the objective and its own parameters
    hints: dict[str, Any]  # settings that it was probably trained with
    base_score: Floats
    width: int
    names: tuple[str, ...]  # empty if it was trained on an array
    trees: tuple[TreeRecord, ...]  # round by round, then class by class. G is unknown, and H is the cover
    ids: tuple[tuple[int, ...], ...]  # the file's id of each node, which has gaps after pruning
    best_round: int | None
    release: tuple[int, ...]

    @property
    def rounds(self) -> int:
        return len(self.trees) // len(self.base_score)


def parse_model(document: Any) -> Model:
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


def model_in(learner: dict[str, Any], release: tuple[int, ...]) -> Model:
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
    lowest, highest = (0, 1) if settings["objective"] == LOGISTIC else (-np.inf, np.inf)
    demand(width > 0, "num_feature")
    demand(len(set(names)) == len(names) and len(names) in (0, width), "feature_names")
    demand((outputs > 1) == (task_of(settings["objective"]) == "multiclass"), "num_class")
    demand(len(classes) % outputs == 0 and list(forest["tree_info"]) == classes, "tree_info")
    demand(len(scores) in (1, outputs) and ((lowest < scores) & (scores < highest)).all(), "base_score")

    trees, ids = zip(*(tree_in(tree, n, width) for n, tree in enumerate(forest["trees"])), strict=True)
    attributes = learner.get("attributes", {})
    best = int(attributes["best_iteration"]) if "best_iteration" in attributes else None
    hints = usable_hints(json.loads(attributes.get(SETTINGS_ATTRIBUTE, "{}")))
    return Model(settings, hints, np.resize(scores, outputs), width, names, trees, ids, best, release)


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
    if objective not in (*OBJECTIVES["xgboost"], "reg:linear"):
        raise InputError(
            "model_objective", objective=objective[:60], choices=", ".join(OBJECTIVES["xgboost"])
        )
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
    if width > MAX_COLUMNS:
        raise InputError("too_many_columns", columns=width, limit=MAX_COLUMNS)
    if nodes > MAX_NODES or len(trees) > MAX_ROUNDS * outputs:
        raise InputError("model_too_large", nodes=MAX_NODES, rounds=MAX_ROUNDS, depth=MAX_DEPTH)


def numbers_in(text: str) -> list[float]:
    """Releases before 3.1 write "0.5" where later ones write "[0.5]"."""
    return [float(number) for number in str(text).strip("[]() ").split(",")]


def as_typed(number: float) -> float:
    """0.3 for the 0.30000001 that float32 made of it."""
    return float(str(np.float32(number)))


def objective_in(objective: dict[str, Any]) -> dict[str, Any]:
    name = SQUARED if objective["name"] == "reg:linear" else objective["name"]
    if name == LOGISTIC:
        own = {"scale_pos_weight": objective["reg_loss_param"]["scale_pos_weight"]}
    elif name == QUANTILE:
        own = {"quantile_alpha": objective["quantile_loss_param"]["quantile_alpha"]}
    else:
        own = {}
    return {"objective": name} | {key: as_typed(numbers_in(text)[0]) for key, text in own.items()}


def usable_hints(settings: Mapping[str, Any]) -> dict[str, Any]:
    hints = {}
    for name in HINTED:
        with suppress(KeyError, InputError):
            value = checked(PARAMETERS[name], settings[name], [])
            hints[name] = as_typed(value) if isinstance(value, float) else value
    return hints


def tree_in(tree: dict[str, Any], number: int, width: int) -> tuple[TreeRecord, tuple[int, ...]]:
    """Walk from the root, since pruned nodes stay in the arrays. Ids tell the order of growth."""
    arrays = [np.asarray(tree[name], dtype=np.float32) for name in FLOAT_ARRAYS]
    arrays += [np.asarray(tree[name], dtype=np.int64) for name in WHOLE_ARRAYS]
    part, count = f"trees[{number}]", arrays[0].size
    demand(count and all(array.shape == (count,) for array in arrays), part)
    cuts, gains, covers, weights, lefts, rights, columns, missing_left = (array.tolist() for array in arrays)

    ids: list[int] = []
    nodes: list[NodeRecord] = []
    waiting: list[tuple[int, int]] = []

    def add(i: int, parent: int | None, depth: int) -> None:
        is_leaf = lefts[i] == -1
        demand(0 <= covers[i] <= LARGEST and abs(cuts[i] if is_leaf else gains[i]) <= LARGEST, part)
        if depth > MAX_DEPTH:
            raise InputError("model_too_large", nodes=MAX_NODES, rounds=MAX_ROUNDS, depth=MAX_DEPTH)
        if not is_leaf:
            heapq.heappush(waiting, (lefts[i], len(nodes)))
        ids.append(i)
        weight, value = (nan, cuts[i]) if is_leaf else (weights[i], nan)  # a leaf's w is not stored reliably
        nodes.append(NodeRecord(parent, depth, nan, covers[i], weight, value, None, None, Stop.UNKNOWN, None))

    add(0, None, 0)
    seen = {0}
    while waiting:
        left, place = heapq.heappop(waiting)
        i, children = ids[place], (left, left + 1)
        demand(0 < left < count - 1 and rights[i] == left + 1 and seen.isdisjoint(children), part)
        demand(0 <= columns[i] < width and cuts[i] == cuts[i], part)
        seen.update(children)
        threshold = min(max(cuts[i], -LARGEST), LARGEST)  # from 3.3 the lowest cut is −∞
        split = Split(f"f{columns[i]}", columns[i], threshold, bool(missing_left[i]), gains[i])
        nodes[place] = nodes[place]._replace(best=split, children=(len(nodes), len(nodes) + 1), stop=None)
        for child in children:
            add(child, place, nodes[place].depth + 1)
    return TreeRecord(tuple(nodes), nan), tuple(ids)
