"""A tree's rows as its picture needs them: which reach each node, and what each asks of the tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xgb_core.support.arrays import Floats, Indices, Mask
from xgb_core.trace import Node, Tree
from xgb_viz.formulas.textbooks import textbook_of

SEED = 0


class TreeRows(NamedTuple):
    """Each array has an entry for every training row."""

    by_node: dict[int, Indices]  # in one shuffled order, so the first few are a fair sample at every node
    residual: Floats  # what the tree is fitted to: above 0, the row asks for a higher prediction
    weight: Floats  # how much the row counts in a mean of residuals
    up: Mask
    by_class: bool
    labelled: bool  # without labels, rows ask for nothing
    low: float  # the range of the residuals, with 0 in it
    high: float
    scatter: Floats  # from −1 to 1: keeps dots apart where nothing else gives them a place

    def mean(self, rows: Indices) -> float:
        total = self.weight[rows].sum()
        return float(self.residual[rows] @ self.weight[rows] / total) if total else 0.0


def tree_rows(tree: Tree, nodes: Sequence[Node]) -> TreeRows:
    """`nodes` has parents before their children."""
    train, random = tree.trace.problem.train, np.random.default_rng(SEED)
    by_node, drawn = {nodes[0].id: random.permutation(nodes[0].rows)}, {node.id for node in nodes}
    for node in nodes:
        if node.best and node.children and node.children[0].id in drawn:
            sides = node.best.divide(train.X, by_node[node.id])
            by_node |= {child.id: rows for child, rows in zip(node.children, sides, strict=True)}
    y = train.y[:, tree.class_index]
    labelled = tree.trace.has_rows and tree.trace.has_labels
    by_class = labelled and tree.trace.classes is not None
    residual, weight = residuals(tree, by_class) if labelled else (np.zeros(len(y)), np.ones(len(y)))
    up, shown = y > 0.5 if by_class else residual > 0, residual[by_node[nodes[0].id]]
    low, high = float(shown.min(initial=0)), float(shown.max(initial=0))
    return TreeRows(
        by_node, residual, weight, up, by_class, labelled, low, high, random.uniform(-1, 1, len(y))
    )


def residuals(tree: Tree, by_class: bool) -> tuple[Floats, Floats]:
    """For classes −g, which is y − p. For numbers −g/h, which is y − ŷ under the squared error."""
    trace, k = tree.trace, tree.class_index
    margins, y = trace.margins(tree.round.index), trace.problem.train.y
    if not trace.replayed:
        return np.nan_to_num(y - trace.problem.loss.prediction(margins))[:, k], np.ones(len(y))
    g, h = tree.round.gradients
    g, h = textbook_of(trace).slopes(g, h, margins)[:, k], h[:, k].astype(np.float64)
    return np.nan_to_num(-g if by_class else -g / np.where(h > 0, h, 1)), h
