"""Trees as one table."""

from typing import Any

import numpy as np
import pandas as pd

from xgb_core.trace import Node, Tree

TEST_COLUMNS = ["Feature", "Split", "Yes", "No", "Missing", "Gain"]
LIBRARY_COLUMNS = ["Tree", "Node", "ID", *TEST_COLUMNS, "Cover", "Category"]
OWN_COLUMNS = ["Round", "Class", "Depth", "G", "Weight", "Value", "Stop"]


def trees_frame(trees: list[Tree]) -> pd.DataFrame:
    lines = [node_line(number, node) for number, tree in enumerate(trees) for node in tree.nodes]
    return pd.DataFrame(lines, columns=LIBRARY_COLUMNS + OWN_COLUMNS)


def node_line(number: int, node: Node) -> list[Any]:
    if split := node.split:
        yes, no = (f"{number}-{child.id}" for child in node.children)
        test = [split.feature, split.threshold, yes, no, yes if split.missing_left else no, split.gain]
    else:
        test = ["Leaf", np.nan, np.nan, np.nan, np.nan, node.value]  # the library puts the value under Gain
    codes = np.nan if not split or split.categories is None else sorted(split.categories)
    place = [node.tree.round.index, node.tree.class_index, node.depth]
    own = [*place, node.G, node.weight, node.value, node.stop.value if node.stop else None]
    return [number, node.id, f"{number}-{node.id}", *test, node.H, codes, *own]
