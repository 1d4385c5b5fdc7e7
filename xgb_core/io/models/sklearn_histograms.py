"""scikit-learn's HistGradientBoosting, which keeps its trees in private attributes. Live objects only."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.extensions.categories import category_split
from xgb_core.inputs.encoding import Encoding
from xgb_core.io.models import file_trees
from xgb_core.io.models.file_trees import FileNode
from xgb_core.io.models.opened_model import OpenedModel, category_names, model_columns
from xgb_core.io.models.sklearn_trees import boosted_model, features_of
from xgb_core.trace.model import ModelTree
from xgb_core.tree import Split


def read_histogram_boosting(estimator: Any) -> OpenedModel:
    features, margin = features_of(estimator), estimator._baseline_prediction.ravel()
    grown = [predictor for of_round in estimator._predictors for predictor in of_round]
    file_trees.check_limits(len(grown), sum(len(each.nodes) for each in grown), len(features), len(margin))
    places: Sequence[int] = range(len(features))
    categories: dict[int, tuple[str, ...]] = {}
    if estimator.is_categorical_ is not None:  # its trees see the categorical columns first
        places = np.argsort(~estimator.is_categorical_, kind="stable").tolist()
        lists = estimator._preprocessor.named_transformers_["encoder"].categories_
        names = (category_names(values[~pd.isna(values)]) for values in lists)
        categories = dict(zip(places, names, strict=False))
    trees = [tree_in(predictor, features, places, categories) for predictor in grown]
    encoding = Encoding(model_columns(features, categories, trees), exact=True)
    return boosted_model(estimator, encoding, margin, trees)


def tree_in(
    predictor: Any, features: Sequence[str], places: Sequence[int], categories: Mapping[int, Sequence[str]]
) -> ModelTree:
    def node_at(i: int) -> FileNode:
        node = dict(zip(predictor.nodes.dtype.names, predictor.nodes[i].item(), strict=True))
        cover = float(node["count"])
        if node["is_leaf"]:
            return FileNode(cover, node["value"])
        column, missing_left = places[node["feature_idx"]], bool(node["missing_go_to_left"])
        left, right, gain = node["left"], node["right"], node["gain"]
        if not node["is_categorical"]:
            threshold = file_trees.just_above(node["num_threshold"])
            split = Split(features[column], column, threshold, missing_left, gain)
            return FileNode(cover, None, split, (left, right))
        # An unseen category goes with the missing values, and ours go left. So that side becomes our left.
        words = predictor.raw_left_cat_bitsets[node["bitset_idx"]].astype("<u4")
        goes_left = np.unpackbits(words.view(np.uint8), bitorder="little")[: len(categories[column])]
        codes = np.flatnonzero(goes_left != missing_left)
        split = category_split(features[column], column, codes, True, gain)
        return FileNode(cover, None, split, (left, right) if missing_left else (right, left))

    return file_trees.walked_tree(node_at, "_predictors")[0]
