"""Write a trace as a model file that the library loads and predicts the same from."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from xgb_core.algorithms import XGBoost
from xgb_core.io.models.opened_model import numbered
from xgb_core.io.xgboost import ubjson
from xgb_core.io.xgboost.category_writer import names_attribute, names_block, names_notice, set_arrays
from xgb_core.io.xgboost.feature_names import safe_names
from xgb_core.io.xgboost.library import feature_types, library_constraints
from xgb_core.io.xgboost.model_reader import (
    HINTED,
    PARAMETER_BLOCKS,
    SETTINGS_ATTRIBUTE,
    objective_parameters,
)
from xgb_core.io.xgboost.promises import MATCHED
from xgb_core.link import HALF_LOGIT
from xgb_core.objectives import AbsoluteError, Logistic, SquaredError
from xgb_core.params import Params
from xgb_core.support.errors import InputError, Notice
from xgb_core.support.user_files import FilePath, write_whole
from xgb_core.trace import Trace, Tree

NO_PARENT = 2**31 - 1
# For a loss that the library lacks, the objective that turns margins into the same predictions, by link.
STAND_INS = {"identity": SquaredError.name, "half_logit": Logistic.name}


def save_xgboost(trace: Trace, path: FilePath) -> None:
    """UBJ if the name ends in .ubj, and otherwise JSON."""
    write_whole(path, model_bytes(trace, binary=Path(str(path)).suffix.lower() == ".ubj"))


def release_notice(trace: Trace) -> Notice | None:
    """Releases before 3.1 read a list of base scores as 0.5, so a list is written only where it must be."""
    return Notice("model_needs_release") if np.ptp(trace.base_score) and not trace.params.linear else None


def model_notices(trace: Trace) -> list[Notice]:
    """What someone who loads the file in the library must know."""
    mark = trace.problem.encoding.missing
    unmarked = None if mark is None else Notice("model_lacks_mark", mark=f"{mark:g}")
    return [notice for notice in (release_notice(trace), names_notice(trace.problem), unmarked) if notice]


def check_writable(trace: Trace) -> None:
    origin = trace.model.origin
    if origin and not (origin.is_xgboost and origin.objective == trace.params.objective):
        raise InputError("model_not_ours", library=origin.library, objective=origin.objective)


def model_bytes(trace: Trace, binary: bool = False) -> bytes:
    check_writable(trace)
    document = {"learner": learner_of(trace), "version": [*MATCHED, 0]}
    if binary:
        return ubjson.dumps(document)
    # The library's reader does not decode \u escapes.
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"), default=np.ndarray.tolist).encode()


def learner_of(trace: Trace) -> dict[str, Any]:
    problem, settings = trace.problem, trace.problem.settings
    features, is_adaboost = list(problem.features), trace.model.link is HALF_LOGIT
    base_score = np.array([0.5] if is_adaboost else trace.base_score, dtype=np.float32)
    scores = [f"{score:.8E}" for score in base_score.tolist()]
    knows_settings = trace.replayed and not settings.linear
    hints = {name: getattr(settings, name) for name in HINTED} | library_constraints(problem)
    # AdaBoost's probability is sigmoid(2·margin), so its leaves are doubled.
    booster = linear_of(trace) if settings.linear else forest_of(trace, 2 if is_adaboost else 1)
    return {
        "attributes": ({SETTINGS_ATTRIBUTE: json.dumps(hints)} if knows_settings else {})
        | names_attribute(problem),
        "feature_names": [] if features == numbered(len(features)) else safe_names(features),
        "feature_types": feature_types(problem),
        "gradient_booster": booster,
        "learner_model_param": {
            "base_score": f"[{','.join(scores)}]" if release_notice(trace) else scores[0],
            "boost_from_average": "0",
            "num_class": str(problem.outputs if problem.outputs > 1 else 0),
            "num_feature": str(len(features)),
            "num_target": "1",
        },
        "objective": objective_of(settings, problem.outputs),
    }


def objective_of(settings: Params, outputs: int) -> dict[str, Any]:
    name = settings.objective
    if name not in XGBoost.objectives():
        name = STAND_INS[settings.loss_type.link.name]
    if outputs > 1:
        return {"name": name, "softmax_multiclass_param": {"num_class": str(outputs)}}
    if name == AbsoluteError.name:
        return {"name": name}
    objective: dict[str, Any] = {"name": name}
    for key in objective_parameters(name) or ["scale_pos_weight"]:
        value = getattr(settings, key)
        objective[PARAMETER_BLOCKS[key]] = {key: str([value] if key == "quantile_alpha" else value)}
    return objective


def linear_of(trace: Trace) -> dict[str, Any]:
    rounds = len(trace.rounds)
    weights = trace.coefficients(rounds).astype(np.float32)
    weights[-1] += trace.base_margin - trace.base_margin[0]  # the library starts every class like the first
    return {"name": "gblinear", "model": {"boosted_rounds": rounds, "weights": weights.ravel()}}


def forest_of(trace: Trace, scale: float) -> dict[str, Any]:
    trees = trace.trees
    return {
        "name": "gbtree",
        "model": {
            **names_block(trace.problem),
            "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": str(len(trees))},
            "iteration_indptr": list(range(0, len(trees) + 1, trace.problem.outputs)),
            "tree_info": [tree.class_index for tree in trees],
            "trees": [arrays_of(tree, number, scale) for number, tree in enumerate(trees)],
        },
    }


def arrays_of(tree: Tree, number: int, scale: float) -> dict[str, Any]:
    """Pruned nodes are left out and the rest close up, which keeps each right child next after its left."""
    nodes = tree.nodes
    places: dict[Any, int] = {node: place for place, node in enumerate(nodes)}
    splits = [node.split for node in nodes]

    def floats(values: list[float]) -> Any:
        return np.nan_to_num(np.array(values, dtype=np.float32))

    return {
        "id": number,
        "tree_param": {
            "num_deleted": "0",
            "num_feature": str(len(tree.trace.problem.features)),
            "num_nodes": str(len(nodes)),
            "size_leaf_vector": "1",
        },
        "left_children": np.array([places.get(node.left, -1) for node in nodes], dtype=np.int32),
        "right_children": np.array([places.get(node.right, -1) for node in nodes], dtype=np.int32),
        "parents": np.array([places.get(node.parent, NO_PARENT) for node in nodes], dtype=np.int32),
        "split_indices": np.array([split.column if split else 0 for split in splits], dtype=np.int32),
        "split_conditions": floats([n.split.threshold if n.split else scale * n.value for n in nodes]),
        "default_left": np.array([bool(split and split.missing_left) for split in splits], dtype=np.uint8),
        "loss_changes": floats([split.gain if split else 0 for split in splits]),
        "sum_hessian": floats([node.H for node in nodes]),
        "base_weights": floats([node.weight for node in nodes]),
        **set_arrays(splits),
    }
