"""The searches that a model's thresholds may have come from. Its file does not say which."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from xgb_core.algorithms.xgb import refits_leaves
from xgb_core.extensions.bins import Edges, bins_move, column_edges, with_outer_edges
from xgb_core.io.xgboost.library import installed, library_edges
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.io.xgboost.rival_splits import BinRule
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, frozen
from xgb_core.trace.model import ModelTree

USUAL_BINS = (256, 255, 128, 127, 64, 63, 512, 1024, 2048, 100, 200, 50, 40, 300, 500, 1000)
TRIED_BINS = (*USUAL_BINS, *range(32, 1, -1))

Used = dict[int, set[float]]  # the thresholds of each column
Rule = Callable[[int, Floats], Floats]  # from a column and h to its edges


class Search(NamedTuple):
    settings: Params
    cuts: BinRule


def searches(replay: Replay, likely: Params, given: Collection[str]) -> Iterator[Search]:
    """The likely method first. Bins are offered only if the model's thresholds are among their edges."""
    methods = [likely.tree_method] + ["hist", "exact", "approx"] * ("tree_method" not in given)
    for method in dict.fromkeys(methods):
        settings = replace(likely, tree_method=method)
        if refits_leaves(settings) != refits_leaves(likely) or (
            method == "exact" and likely.enable_categorical
        ):
            continue
        if method == "exact":
            yield Search(replace(settings, max_bin=Params.max_bin), fixed(None))
        elif on_values(replay):
            seen: set[bytes] = set()
            for max_bin in dict.fromkeys([likely.max_bin, *TRIED_BINS * ("max_bin" not in given)]):
                yield from binned_searches(replay, replace(settings, max_bin=max_bin), seen)


def binned_searches(replay: Replay, settings: Params, seen: set[bytes]) -> Iterator[Search]:
    """`seen` gathers the fixed edges that were offered, since many values of max_bin give the same ones."""
    X, trees, moving = replay.problem.train.X, replay.model.trees, bins_move(settings)
    _, first_h = next(replay.gradients_by_tree())
    used = thresholds_in(trees[:1] if moving else trees)
    for rule in rules(replay, settings):
        first = cache(lambda column, rule=rule: with_used_ends(rule(column, first_h), X, column, used))
        if all(used[column] <= set(first(column).tolist()) for column in used):
            if moving:
                yield Search(settings, partial(moving_edges, rule, X))
                continue
            edges = tuple(map(first, range(X.shape[1])))
            if (key := np.concatenate(edges).tobytes()) not in seen:
                seen.add(key)
                yield Search(settings, fixed(edges))


def rules(replay: Replay, settings: Params) -> Iterator[Rule]:
    """Our own sketch, and then the installed library's, which differs on many rows and in later releases."""
    X, given = replay.problem.train.X, replay.problem.train.weights
    yield lambda column, h: column_edges(X[:, column], given, h, settings)
    if installed():
        yield lambda column, h: library_edges(X[:, [column]], given, h, settings)[0]


def fixed(edges: Edges | None) -> BinRule:
    return lambda tree, h: edges


def moving_edges(rule: Rule, X: Floats, tree: ModelTree, h: Floats) -> Edges:
    used = thresholds_in([tree])
    return tuple(with_used_ends(rule(column, h), X, column, used) for column in range(X.shape[1]))


def own_cuts(replay: Replay, likely: Params) -> Iterator[Search]:
    """When the bins cannot be rebuilt, the thresholds that the model uses are still known edges."""
    X = replay.problem.train.X

    def edges_of(trees: Sequence[ModelTree]) -> Edges:
        used = thresholds_in(trees)
        return tuple(
            with_used_ends(only_used(X[:, c], used.get(c, ())), X, c, used) for c in range(X.shape[1])
        )

    if on_values(replay):
        yield Search(replace(likely, tree_method="hist"), fixed(edges_of(replay.model.trees)))
        yield Search(replace(likely, tree_method="approx"), lambda tree, h: edges_of([tree]))


def surest_search(replay: Replay, likely: Params, given: Collection[str]) -> Search | None:
    """A search that offers only cuts which the model's own search had too."""
    own = list(own_cuts(replay, likely))
    if not own:
        return (
            None if likely.enable_categorical else Search(replace(likely, tree_method="exact"), fixed(None))
        )
    first = next(searches(replay, likely, given), None)
    return own[0 if first and first.settings.tree_method == "hist" else 1]


def only_used(column: Floats, thresholds: Collection[float]) -> Floats:
    present = column[~np.isnan(column)]
    if not len(present):
        return with_outer_edges(present, 1)
    low, high = present.min(), present.max()
    inner = sorted(threshold for threshold in thresholds if low < threshold <= high)
    return with_outer_edges(np.array([low, *inner, high]), len(inner) + 1)


def with_used_ends(edges: Floats, X: Floats, column: int, used: Used) -> Floats:
    """The outer edges only part present values from missing ones, and releases place them differently."""
    edges = edges.copy()
    if thresholds := used.get(column):
        if min(thresholds) < np.fmin.reduce(X[:, column]):
            edges[0] = min(thresholds)
        if max(thresholds) > np.fmax.reduce(X[:, column]):
            edges[-1] = max(thresholds)
    return frozen(edges)


def thresholds_in(trees: Sequence[ModelTree]) -> Used:
    used: Used = {}
    for split in (node.split for tree in trees for node in tree.nodes if node.split):
        if split.categories is None:
            used.setdefault(split.column, set()).add(split.threshold)
    return dict(sorted(used.items(), key=lambda item: -len(item[1])))  # the most telling column first


def on_values(replay: Replay) -> bool:
    """Edges of bins are values from the column or lie outside it, while exact cuts between values."""
    for column, thresholds in thresholds_in(replay.model.trees).items():
        values, cuts = replay.problem.train.X[:, column], np.array(list(thresholds), dtype=np.float32)
        inner = cuts[(np.fmin.reduce(values) < cuts) & (cuts < np.fmax.reduce(values))]
        if not np.isin(inner, values).all():
            return False
    return True
