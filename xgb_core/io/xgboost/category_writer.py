"""Categories in a model file: each tree's sets, and the names by which the library re-codes a frame."""

import json
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from xgb_core.inputs.encoding import Column
from xgb_core.inputs.problem import Problem
from xgb_core.support.errors import Notice
from xgb_core.tree import Split

NAMES_ATTRIBUTE = "boostlab_categories"
# The library's numbers for the types that a frame's categories may have.
INTEGER_TYPES = {"int8": 9, "int16": 11, "int32": 13, "int64": 15}


def set_arrays(splits: Sequence[Split | None]) -> dict[str, Any]:
    """In UBJ the library demands the type of each array, even of an empty one."""
    sets = {
        at: sorted(split.categories)
        for at, split in enumerate(splits)
        if split and split.categories is not None
    }
    sizes = np.array([len(codes) for codes in sets.values()], dtype=np.int64)
    return {
        "split_type": np.array([at in sets for at in range(len(splits))], dtype=np.uint8),
        "categories": np.array([code for codes in sets.values() for code in codes], dtype=np.int32),
        "categories_nodes": np.array(list(sets), dtype=np.int32),
        "categories_segments": sizes.cumsum() - sizes,
        "categories_sizes": sizes,
    }


def categorical_columns(problem: Problem) -> dict[int, Column]:
    return {at: problem.encoding.features[at].source for at in problem.encoding.categorical}


def names_notice(problem: Problem) -> Notice | None:
    """xgboost 3.2 cuts short the names that it takes from a frame unless they are ASCII, and then finds
    none of them among the true names. So such a model is written with codes alone."""
    names = [c.name for c in categorical_columns(problem).values() if not "".join(c.values).isascii()]
    return Notice("model_codes_only", names=", ".join(names)) if names else None


def names_attribute(problem: Problem) -> dict[str, str]:
    """Where Boostlab finds the names that the library cannot be given."""
    names = {at: column.values for at, column in categorical_columns(problem).items()}
    return {NAMES_ATTRIBUTE: json.dumps(names, ensure_ascii=False)} if names_notice(problem) else {}


def names_block(problem: Problem) -> dict[str, Any]:
    columns = categorical_columns(problem)
    if not columns or names_notice(problem):
        return {}
    entries = [text_entry(())] * len(problem.features)
    counts, in_order = [0] * len(entries), []
    for at, column in columns.items():
        cells = problem.train.table[column.name]
        dtype = cells.cat.categories.dtype.name if isinstance(cells.dtype, pd.CategoricalDtype) else ""
        names: list[Any] = list(map(int if dtype in INTEGER_TYPES else str, column.values))
        if dtype in INTEGER_TYPES:
            entries[at] = {"type": INTEGER_TYPES[dtype], "values": np.array(names, dtype=dtype)}
        else:
            entries[at] = text_entry(names)
        counts[at] = len(names)
        in_order += sorted(range(len(names)), key=names.__getitem__)
    segments = np.array(list(accumulate(counts, initial=0)), dtype=np.int32)
    return {
        "cats": {
            "enc": entries,
            "feature_segments": segments,
            "sorted_idx": np.array(in_order, dtype=np.int32),
        }
    }


def text_entry(names: Sequence[str]) -> dict[str, Any]:
    offsets = list(accumulate(map(len, names), initial=0)) if names else []
    return {
        "offsets": np.array(offsets, dtype=np.int32),
        "values": np.frombuffer("".join(names).encode(), np.int8),
    }
