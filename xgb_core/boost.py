"""The boosting loop: start from a constant, then add one small correction in each round."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms import Algorithm
from xgb_core.grow import Grower
from xgb_core.support.arrays import Floats
from xgb_core.tree import GrownTree


class TreeRound(NamedTuple):
    g: Floats
    h: Floats
    trees: list[GrownTree]
    margin: Floats  # after the round


def boost(algorithm: Algorithm, grower: Grower) -> Iterator[TreeRound]:
    """A model has one output, or one for each class. A round grows a tree for each output k.

    `algorithm` stands for XGBoost or one of its ancestors, with the labels and the loss. XGBoost's trees need
    only g and h. The grower gets the margins too, for the losses whose leaves come from a line search.
    """
    eta, outputs = algorithm.params.eta, range(len(algorithm.base_margin))
    margin = np.tile(algorithm.base_margin, (len(algorithm.y), 1))
    for _ in range(algorithm.params.n_estimators):
        g, h = algorithm.gradients(margin)
        trees = [grower.grow(g[:, k], h[:, k], margin) for k in outputs]
        margin = margin + eta * np.array([tree.weight_by_row() for tree in trees], margin.dtype).T
        yield TreeRound(g, h, trees, margin)
