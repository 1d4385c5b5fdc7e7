"""Why this prediction? Exact TreeSHAP (Lundberg, Erion and Lee, 2018), worked out leaf by leaf.

A feature's contribution is how far the tree's answer moves when that feature becomes known, averaged over
every order in which the features could become known. At a split on a known feature the row goes its own way.
At any other split it goes both ways, in proportion to the covers of the two children.

Take one leaf, and a feature j that is tested on the way to it:

    v      the leaf's value
    z[j]   its share: the part of the cover that passes those tests, which counts while j is unknown
    o[j]   1 if the row passes all those tests and otherwise 0, which counts once j is known
    u      the moment, from 0 to 1, at which j becomes known, and so the chance that any other feature is

    φ[j] = v · (o[j] − z[j]) · ∫₀¹ ∏ (u·o[k] + (1 − u)·z[k]) du,  with k running over the other features
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from xgb_core.support.arrays import Features, Floats, Mask
from xgb_core.tree import Routable

LEAST_COVER = 1e-30  # in place of 0, so that a share can be divided by


class Covered(Routable, Protocol):
    @property
    def cover(self) -> float: ...

    @property
    def value(self) -> float | None: ...


class LeafPath(NamedTuple):
    """The way to a leaf. Both dictionaries have the same keys: the columns that it tests."""

    leaf: int
    v: float
    z: dict[int, float]
    o: dict[int, Mask]  # for each row


def tree_contributions(nodes: Sequence[Covered], X: Features) -> Floats:
    """Rows × features, and last the bias: the tree's answer when no feature is known."""
    total = np.zeros((X.shape[1] + 1, len(X)))
    for _, v, z, o in leaf_paths(nodes, X):
        total[-1] += v * prod(z.values())
        if z:
            shares, passed = np.array([*z.values()])[:, None], np.array([*o.values()], dtype=float)
            total[list(z)] += v * reach_changes(shares, passed)
    return total.T


def reach_changes(z: Floats, o: Floats) -> Floats:
    """φ / v, as features × rows: how much more of a row reaches the leaf because each feature is known."""
    u, widths = integration_points(len(z))
    factors = u * o + (1 - u) * z  # points × features × rows
    whole = widths * factors.prod(axis=1, keepdims=True)
    return (o - z) * (whole / factors).sum(axis=0)  # dividing by a feature's own factor leaves the others'


def leaf_paths(nodes: Sequence[Covered], X: Features) -> Iterator[LeafPath]:
    pending: list[tuple[int, dict[int, float], dict[int, Mask]]] = [(0, {}, {})]
    while pending:
        node_id, z, o = pending.pop()
        node = nodes[node_id]
        if not (node.split and node.children):
            yield LeafPath(node_id, node.value or 0.0, z, o)
            continue
        j, left = node.split.column, node.split.goes_left(X[:, node.split.column])
        covers = [max(nodes[child].cover, LEAST_COVER) for child in node.children]
        for child, cover, passes in zip(node.children, covers, (left, ~left), strict=True):
            share = z.get(j, 1.0) * cover / sum(covers)
            pending.append((child, z | {j: share}, o | {j: o[j] & passes if j in o else passes}))


@cache
def integration_points(features: int) -> tuple[Floats, Floats]:
    """The product is a polynomial in u, so a few Gauss–Legendre points give its integral exactly."""
    points, widths = np.polynomial.legendre.leggauss((features + 1) // 2)
    return (points[:, None, None] + 1) / 2, widths[:, None, None] / 2


def linear_contributions(coefficients: Floats, X: Features) -> Floats:
    """As xgboost has them, rows × outputs × features: weight × value, with a missing value as 0."""
    return np.column_stack([np.nan_to_num(X), np.ones(len(X))])[:, None, :] * coefficients.T
