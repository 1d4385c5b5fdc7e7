"""Categories in a model file: each split's set of codes, and the names of those codes."""

from itertools import pairwise
from typing import Any

import numpy as np

from xgb_core.io.models.file_trees import demand
from xgb_core.io.models.opened_model import Remnant, category_names

WHOLE_NAMES_FROM = (3, 4, 1)  # earlier releases count a name's characters, and keep only so many bytes


def category_sets(tree: dict[str, Any], part: str) -> dict[int, list[int]]:
    """By the id of the node, the codes that go right."""
    keys = ("categories", "categories_nodes", "categories_segments", "categories_sizes")
    codes, nodes, starts, sizes = (np.asarray(tree.get(key, ()), dtype=np.int64).tolist() for key in keys)
    demand(nodes == np.flatnonzero(tree.get("split_type", ())).tolist(), part)
    demand(min(starts + sizes, default=0) >= 0 and sum(sizes) <= len(codes), part)
    return {node: codes[start : start + size] for node, start, size in zip(nodes, starts, sizes, strict=True)}


def stored_names(
    forest: dict[str, Any], column: int, release: tuple[int, ...]
) -> tuple[tuple[str, ...], Remnant | None]:
    """A feature's names, or else what is left of them. A model that was trained on an array has neither."""
    entries = forest.get("cats", {}).get("enc", ())
    if not len(entries):
        return (), None
    values = np.asarray(entries[column]["values"], dtype=np.int64)
    if "offsets" not in entries[column]:
        return category_names(values.tolist()), None
    offsets = np.asarray(entries[column]["offsets"], dtype=np.int64).tolist()
    content = values.astype(np.uint8).tobytes()
    demand(offsets == sorted(offsets) and min(offsets, default=0) >= 0, "cats")
    if content.isascii() or release >= WHOLE_NAMES_FROM:
        return category_names(content[start:end].decode() for start, end in pairwise(offsets)), None
    return (), (tuple(end - start for start, end in pairwise(offsets)), content)
