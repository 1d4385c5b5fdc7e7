"""From a file or a live object of any library to a model, and from that to a trace."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from xgb_core.io.models.lightgbm_reader import read_lightgbm
from xgb_core.io.models.model_rows import trace_of, up_to_best_round
from xgb_core.io.models.opened_model import OpenedModel, numbered
from xgb_core.io.models.sklearn_histograms import read_histogram_boosting
from xgb_core.io.models.sklearn_trees import classes_of, read_forest, read_gradient_boosting
from xgb_core.io.saved_runs import read_run
from xgb_core.io.xgboost.model_opening import open_model, unreplayed
from xgb_core.io.xgboost.model_reader import XgboostModel
from xgb_core.io.xgboost.model_replay import Progress, no_progress
from xgb_core.io.xgboost.model_source import content_of, read_model
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_UNPACKED_BYTES
from xgb_core.support.user_files import FilePath, read_capped
from xgb_core.trace import Trace

LIGHTGBM_START = rb"(\xef\xbb\xbf)?\s*tree\s*\nversion="
XGBOOST_START = rb'(\xef\xbb\xbf)?\s*\{\s*"learner"|\{#?[iUIlL][\x00-\x1f]'  # JSON, or binary JSON
MODEL_ENDINGS = (".json", ".ubj", ".txt", ".model", ".bin", ".pkl", ".pickle", ".joblib")
# By the name of a base class, so that scikit-learn's ensembles need not be imported to look at a file.
SKLEARN_READERS: dict[str, Callable[[Any], OpenedModel]] = {
    "BaseGradientBoosting": read_gradient_boosting,
    "BaseHistGradientBoosting": read_histogram_boosting,
    "ForestClassifier": read_forest,
    "ForestRegressor": read_forest,
}


def is_model_file(content: bytes) -> bool:
    return any(re.match(start, content) for start in (XGBOOST_START, LIGHTGBM_START))


def read_run_or_model(path: FilePath) -> Trace:
    """The content tells a run from a model. If it is neither, the file's name chooses the error."""
    content = read_capped(path, MAX_UNPACKED_BYTES, "run_cannot_open")
    by_name = str(path).lower().endswith(MODEL_ENDINGS) and not content.startswith(b"PK")
    if by_name or is_model_file(content):
        return opened_trace(read_any_model(content))
    return read_run(content)


def read_any_model(source: Any) -> OpenedModel:
    if isinstance(source, OpenedModel):
        return source
    if isinstance(source, str) and re.match(LIGHTGBM_START, source[:100].encode()):  # from model_to_string
        return read_lightgbm(source)
    if isinstance(source, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(source, "read"):
        return model_in_file(content_of(source))
    kinds = {kind.__name__ for kind in type(source).__mro__}
    if "Pipeline" in kinds:
        return model_in_pipeline(source)
    if "BaseSearchCV" in kinds:
        if not hasattr(source, "best_estimator_"):
            raise InputError("model_search_not_refitted")
        return read_any_model(source.best_estimator_)
    if hasattr(source, "get_booster") or hasattr(source, "save_raw"):
        return read_model(source)
    if hasattr(source, "model_to_string"):
        return read_lightgbm(source.model_to_string())
    readers = [SKLEARN_READERS[kind] for kind in kinds & SKLEARN_READERS.keys()]
    if not readers and "LGBMModel" not in kinds:
        raise InputError("model_source", kind=type(source).__name__)
    if not hasattr(source, "n_features_in_"):
        raise InputError("model_not_trained")
    return (
        readers[0](source)
        if readers
        else replace(read_any_model(source.booster_), classes=classes_of(source))
    )


def model_in_file(content: bytes) -> OpenedModel:
    encoding = json.detect_encoding(content)  # by a byte order mark, as for xgboost's files
    if re.match(LIGHTGBM_START, content[:100].decode(encoding, "replace").encode()):
        return read_lightgbm(content.decode(encoding, "replace"))
    return read_model(content)


def model_in_pipeline(pipeline: Any) -> OpenedModel:
    """The earlier steps stay as they are, and prepare every table that the model is given."""
    model = read_any_model(pipeline[-1])
    if len(pipeline) == 1:
        return model
    steps = [step for _, step in pipeline.steps[:-1] if hasattr(step, "transform")]
    prepare = partial(prepared, steps, model.prepare)
    return replace(model if model.names else renamed(model, names_after(pipeline[:-1])), prepare=prepare)


def prepared(steps: list[Any], then: Callable[[Any], Any] | None, X: Any) -> Any:
    try:
        for step in steps:
            X = step.transform(X)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError("model_pipeline_failed", reason=str(error)[:300]) from error
    return then(X) if then else X


def names_after(steps: Any) -> list[str]:
    """A step such as a function of the user's own need not name its columns."""
    try:
        return np.asarray(steps.get_feature_names_out(), dtype=str).tolist()
    except (AttributeError, ValueError):
        return []


def renamed(model: OpenedModel, names: list[str]) -> OpenedModel:
    """The names are for showing. The model still takes its columns by position."""
    if not len(set(names)) == len(names) == model.width:
        return model
    new = dict(zip(numbered(model.width), names, strict=True))
    trees = tuple(
        tree._replace(
            nodes=tuple(
                node._replace(split=node.split._replace(feature=new[node.split.feature]))
                if node.split
                else node
                for node in tree.nodes
            )
        )
        for tree in model.trees
    )
    columns = tuple(column._replace(name=new[column.name]) for column in model.encoding.columns)
    coded = {new[name]: remnant for name, remnant in model.coded.items()}
    return replace(model, encoding=replace(model.encoding, columns=columns), trees=trees, coded=coded)


def opened_trace(
    model: OpenedModel,
    X: Any = None,
    y: Any = None,
    sample_weight: Any = None,
    eval_set: Any = None,
    params: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
) -> Trace:
    """The model up to its best round, on any rows or none. A model of xgboost is replayed if it can be."""
    model, notices = up_to_best_round(model)
    if not isinstance(model, XgboostModel):
        trace = trace_of(model, X, y, sample_weight, eval_set)
    elif X is None or y is None:
        trace = unreplayed(model, X, y, params or {}, sample_weight, eval_set, [])
    else:
        trace = open_model(model, X, y, params or {}, sample_weight, eval_set, progress)
    return replace(trace, problem=replace(trace.problem, notices=(*notices, *trace.notices)))
