"""LightGBM's text file, as `Booster.save_model` writes it."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from xgb_core.extensions.categories import category_split
from xgb_core.inputs.encoding import NEARLY_ZERO, Encoding
from xgb_core.io.models import file_trees
from xgb_core.io.models.file_trees import FileNode, demand
from xgb_core.io.models.opened_model import (
    LIGHTGBM,
    OpenedModel,
    category_names,
    model_columns,
    numbered,
    score_of,
    sloped,
)
from xgb_core.objectives import LOSSES
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_CLASSES, MAX_MODEL_CATEGORIES
from xgb_core.trace.model import ModelTree, Origin
from xgb_core.tree import Split

Block = dict[str, str]

# For each of LightGBM's objectives, ours with the same task and link.
OBJECTIVES = {
    **dict.fromkeys(("regression", "huber", "fair", "quantile", "custom"), "reg:squarederror"),
    **dict.fromkeys(("regression_l1", "mape"), "reg:absoluteerror"),
    **dict.fromkeys(("poisson", "tweedie"), "count:poisson"),
    "gamma": "reg:gamma",
    "cross_entropy": "reg:logistic",
    "binary": "binary:logistic",
    "multiclass": "multi:softprob",
    "multiclassova": "multi:onevsrest",
}
RANKING = ("lambdarank", "rank_xendcg")
CATEGORICAL, DEFAULT_LEFT = 1, 2  # bits of decision_type. The next two say what counts as missing:
NOTHING, ZERO, NAN = range(3)


def read_lightgbm(text: str) -> OpenedModel:
    body, end, tail = text.replace("\r\n", "\n").partition("\nend of trees")
    if not end or ("\nparameters:" in tail and "\nend of parameters" not in tail):
        raise InputError("model_text_cut_short")
    file_trees.check_limits(body.count("\nTree="), 0, 0, MAX_CLASSES)
    head, *blocks = map(entries_of, body.split("\nTree="))
    with file_trees.damage_named("tree"):
        return model_in(head, blocks, tail)


def entries_of(block: str) -> Block:
    return dict(line.strip(" ").partition("=")[::2] for line in block.split("\n", 40)[:40])


def model_in(head: Block, blocks: list[Block], tail: str) -> OpenedModel:
    stated, *options = head.get("objective", "custom").split()
    width, outputs = int(head["max_feature_idx"]) + 1, int(head["num_tree_per_iteration"])
    objective = objective_for(stated, options, outputs)
    if any(block.get("is_linear", "0") != "0" for block in blocks):
        raise InputError("model_linear_leaves")
    demand(outputs > 0 and len(blocks) % outputs == 0, "num_tree_per_iteration")
    demand((outputs > 1) == (LOSSES[objective].task == "multiclass"), "num_tree_per_iteration")
    demand("tree_sizes" not in head or len(head["tree_sizes"].split()) == len(blocks), "tree_sizes")
    leaves = [int(block["num_leaves"]) for block in blocks]
    demand(min(leaves) > 0, "num_leaves")
    file_trees.check_limits(len(blocks), 2 * sum(leaves) - len(blocks), width, outputs)
    if sum(block.get("cat_threshold", "").count(" ") for block in blocks) > MAX_MODEL_CATEGORIES:
        raise InputError("model_too_many_categories", limit=MAX_MODEL_CATEGORIES)

    names = tuple(head["feature_names"].split(" "))
    demand(len(names) == width, "feature_names")
    names = () if names == tuple(f"Column_{i}" for i in range(width)) else names
    features = names or numbered(width)
    trees = tuple(tree_in(block, f"Tree={number}", features) for number, block in enumerate(blocks))
    categories, loose = categories_in(head, tail)
    columns = model_columns(features, categories, trees)

    # The first tree holds the starting value, so there is no other.
    margin: Floats = np.zeros(outputs)
    averages = "average_output" in head
    if averages:
        margin, trees = file_trees.averaged(trees, outputs)
    slope = float(dict(option.partition(":")[::2] for option in options).get("sigmoid", 1))
    link = sloped(LOSSES[objective].link, slope)
    demand(0 < slope < 1e6 and link.allows(score_of(link, margin)), "objective")
    family = "forest" if averages else "dart" if "[boosting: dart]" in tail else "boosting"
    return OpenedModel(
        Encoding(columns, missing_mark_in(blocks), exact=True),
        link,
        False,
        score_of(link, margin),
        trees,
        origin=Origin(LIGHTGBM, family, stated),
        objective=objective,
        names=names,
        slope=slope,
        averages=averages,
        coded={features[column]: None for column, values in categories.items() if not values},
        loose_categories=loose,
    )


def objective_for(stated: str, options: list[str], outputs: int) -> str:
    if stated in RANKING:
        raise InputError("model_is_ranking", objective=stated)
    if stated not in OBJECTIVES or "sqrt" in options or (stated == "custom" and outputs > 1):
        name = " ".join([stated, *options])[:60]
        raise InputError("model_objective", objective=name, choices=", ".join(OBJECTIVES))
    return OBJECTIVES[stated]


def missing_mark_in(blocks: list[Block]) -> float | None:
    """Under zero_as_missing, every split takes 0 as missing."""
    types = {int(text) for block in blocks for text in block["decision_type"].split()}
    kinds = {each >> 2 for each in types if not each & CATEGORICAL}
    demand(kinds <= {NOTHING, ZERO} or kinds <= {NOTHING, NAN}, "decision_type")
    return 0.0 if ZERO in kinds else None


def categories_in(head: Block, tail: str) -> tuple[dict[int, tuple[str, ...]], tuple[tuple[str, ...], ...]]:
    """The names of each categorical feature's codes; or, if they cannot be paired, the lists as they are.

    The file has a list for each category column of the training frame, but not which those were.
    """
    infos = head["feature_infos"].split(" ")
    declared = re.search(r"^\[categorical_feature: ([\d,]+)\]", tail, re.MULTILINE)
    columns = {column for column, info in enumerate(infos) if info != "none" and not info.startswith("[")}
    columns |= set(map(int, declared[1].split(","))) if declared else set()
    written = re.search(r"^pandas_categorical:(.*)", tail, re.MULTILINE)
    lists = tuple(map(category_names, (json.loads(written[1]) if written else None) or ()))
    demand(all(len(set(names)) == len(names) for names in lists), "pandas_categorical")
    if len(lists) == len(columns):
        return dict(zip(sorted(columns), lists, strict=True)), ()
    return dict.fromkeys(columns, ()), lists


def tree_in(block: Block, part: str, features: Sequence[str]) -> ModelTree:
    """Splits are numbered in the order of growth. A negative child c is the leaf −c − 1."""
    leaves = int(block["num_leaves"])

    def read(key: str, kind: type, count: int) -> list[Any]:
        texts = block[key].split(maxsplit=count)
        demand(len(texts) == count, part)
        return list(map(kind, texts))

    values = read("leaf_value", float, leaves)
    sizes = read("leaf_count", float, leaves) if leaves > 1 or block.get("leaf_count") else [0.0]
    cuts, gains, counts = (
        read(key, float, leaves - 1) for key in ("threshold", "split_gain", "internal_count")
    )
    columns, types, lefts, rights = (
        read(key, int, leaves - 1) for key in ("split_feature", "decision_type", "left_child", "right_child")
    )
    bounds, masks = (
        np.array(block.get(key, "").split(), np.int64) for key in ("cat_boundaries", "cat_threshold")
    )

    def node_at(i: int) -> FileNode:
        if i < 0:
            return FileNode(sizes[~i], values[~i])
        column, children = columns[i], (lefts[i], rights[i])
        demand(column >= 0, part)
        if types[i] & CATEGORICAL:  # its set goes left and all else right, so our sides are swapped
            demand(cuts[i] >= 0, part)
            words = masks[bounds[int(cuts[i])] : bounds[int(cuts[i]) + 1]].astype("<u4")
            codes = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little"))
            split = category_split(features[column], column, codes, True, gains[i])
            return FileNode(counts[i], None, split, (rights[i], lefts[i]), turn=i)
        threshold = threshold_for(cuts[i])
        # A feature that had no missing value in training takes one as 0.
        missing_left = bool(types[i] & DEFAULT_LEFT) if types[i] >> 2 != NOTHING else threshold > 0
        split = Split(features[column], column, threshold, missing_left, gains[i])
        return FileNode(counts[i], None, split, children, turn=i)

    with file_trees.damage_named(part):
        tree, _ = file_trees.walked_tree(node_at, part, 0 if leaves > 1 else -1)
    demand(len(tree.nodes) == 2 * leaves - 1, part)
    return tree


def threshold_for(cut: float) -> float:
    """The library reads whatever is nearly 0 as 0, and its cuts beside 0 lie at the ends of that range."""
    if abs(cut) <= NEARLY_ZERO:
        return -NEARLY_ZERO if cut < 0 else file_trees.just_above(NEARLY_ZERO)
    return file_trees.just_above(cut)
