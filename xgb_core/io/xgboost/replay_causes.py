"""What could have made a replay fail. A cause is listed only if the model's figures leave it possible."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from xgb_core.io.xgboost.model_replay import Replay, Totals
from xgb_core.io.xgboost.recover_bins import Search
from xgb_core.io.xgboost.recover_limits import smallest_child
from xgb_core.io.xgboost.recover_penalties import PENALTIES, TOLERANCE, errors_of, recover_penalties, worst
from xgb_core.io.xgboost.rival_splits import rivals_by_tree
from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_core.trace.model import ModelTree

USUAL_MARKS = (-99999, -9999, -999, -99, 99999, 9999)
TREES_EXAMINED = 20


def unmarked_missing(replay: Replay) -> int | None:
    """A file does not say which number stood for a missing value, so look for the usual ones."""
    if replay.problem.encoding.missing is not None:
        return None
    return next((mark for mark in USUAL_MARKS if mark in replay.problem.train.X), None)


def cover_causes(replay: Replay) -> list[str]:
    problem, (ours, errors, _) = replay.problem, replay.covers()
    theirs = np.array([node.cover for node in replay.nodes])
    roots, first = theirs[replay.starts], slice(len(replay.model.trees[0].nodes))
    constant_h, weighted = problem.loss.constant_h, problem.algorithm.weights is not None
    # Without weights every row of the first tree has the same h, so its covers count rows.
    counts = theirs[first] * len(problem.train.X) / ours[0]
    whole = not weighted and bool((abs(counts - counts.round()) < 0.01 + 1e-6 * counts).all())
    same_total = abs(errors[0]) <= TOLERANCE and not (constant_h and np.ptp(roots) > TOLERANCE * roots[0])
    if same_total and (whole or weighted):  # as many rows, but they take other ways
        later = not constant_h and abs(errors[first]).max() <= TOLERANCE
        return ["other_values", *["own_loss"] * bool(later)]

    # Where h is constant, only sampling makes the roots differ, and three equal roots rule it out.
    varies = bool(np.ptp(roots) > TOLERANCE * roots[0])
    within = bool((errors >= -TOLERANCE).all())  # no node holds more than these rows give it
    sampled = varies if constant_h and (varies or len(roots) > 2) else within
    if sampled and within and whole and (varies if constant_h else drawn_afresh(replay, roots, ours)):
        return ["row_sampling"]
    causes = ["row_sampling"] * sampled + ["weights"] * (not whole)
    return causes + ["other_rows"] * (whole or weighted) + ["own_loss"] * (not whole and not constant_h)


def drawn_afresh(replay: Replay, roots: Floats, ours: Floats) -> bool:
    """Whether the trees had ever new samples of these very rows, and not one fixed part of them.

    The model then starts from these rows' best constant, and the roots' share of H jumps from tree to tree.
    """
    shares = (roots / ours[replay.starts])[:: replay.problem.outputs][:TREES_EXAMINED]
    if replay.problem.settings.base_score is not None or len(shares) < 4:
        return False
    chance = np.sqrt(abs(shares[0] * (1 - shares[0])) / len(replay.problem.train.X))  # a share's deviation
    return bool(np.median(abs(np.diff(shares, 2))) > 0.6 * chance)


def figure_causes(replay: Replay, own: Params | None, given: Collection[str]) -> list[str]:
    """The covers fit, but a gain or a leaf does not. `own` has the η and λ of the model's own figures."""
    if own and worst(errors_of(replay)(own)) <= TOLERANCE:
        return ["given"]
    causes = ["given"] * any(name in given and name not in replay.model.settings for name in PENALTIES)
    causes += ["monotone"] * any(monotone_features(replay).values())
    size = len(replay.model.trees[0].nodes)
    first = replace(
        replay,
        model=replace(replay.model, trees=replay.model.trees[:1]),
        totals=Totals(*(sums[:size] for sums in replay.totals)),
    )
    fitted = recover_penalties(first, replay.problem.settings, ())
    if size > 3 and worst(errors_of(first)(fitted)) <= TOLERANCE:  # so the labels are right
        return [*causes, "changing"]
    # A root has no bounds, so under a monotone constraint its gain still tells whether the labels are right.
    root_fits = replay.is_split[0] and abs(errors_of(first)(own or replay.problem.settings)[0]) <= TOLERANCE
    return causes if root_fits and "monotone" in causes else [*causes, "labels", "own_loss"]


def choice_causes(replay: Replay, search: Search | None, given: Collection[str]) -> list[str]:
    """Every figure fits, but better splits were passed over. A cause should account for all of them."""
    width, used = len(replay.problem.features), monotone_features(replay)
    causes = ["column_sampling", "interaction"] * (width > 1)
    causes += ["monotone"] * (any(used.values()) or len(used) < width)  # it may have blocked every split
    if excuses := list(excuses_for_choices(replay, search, used) if search else ()):
        fitting = set.intersection(*excuses) or set.union(*excuses)
        causes = [cause for cause in (*causes, "category_limits") if cause in fitting]
    return [*causes, *["given"] * bool(set(given) - set(replay.model.settings))] or ["other_bins"]


def excuses_for_choices(replay: Replay, search: Search, used: dict[int, bool]) -> Iterator[set[str]]:
    """For each split of the first trees that a rival beats, what could have ruled that rival out."""
    least_H, categorical = smallest_child(replay), replay.problem.encoding.categorical
    listed_to = min(least_H, search.settings.min_child_weight) if categorical else least_H
    settings = replace(search.settings, min_child_weight=listed_to, max_depth=0)
    found = rivals_by_tree(replay, settings, search.cuts, TOLERANCE / 10)
    for tree, in_tree in zip(replay.model.trees[:TREES_EXAMINED], found, strict=False):
        paths: dict[int, set[int]] = {0: set()}  # the features of the splits above each node
        for node_id, (node, searched) in enumerate(zip(tree.nodes, in_tree.nodes, strict=True)):
            if not (node.split and node.children):
                continue
            path, chosen = paths[node_id], node.split.column
            paths |= dict.fromkeys(node.children, path | {chosen})
            if searched.beats(node.split, least_H) and (rival := searched.best(least_H)):
                ordered = (column for column in path | {rival.column} if column not in categorical)
                fits = {
                    "column_sampling": rival.column != chosen,
                    "interaction": bool(path) and rival.column not in path | {chosen},
                    "monotone": any(used.get(column, True) for column in ordered),
                    "category_limits": rival.categories is not None,
                }
                yield {cause for cause in fits if fits[cause]}


def monotone_features(replay: Replay) -> dict[int, bool]:
    """For each feature that is used, whether the output only rises, or only falls, at all its splits."""
    ways: dict[int, set[int]] = {}
    for tree in replay.model.trees:
        for column, allowed in split_directions(tree):
            ways[column] = ways.get(column, allowed) & allowed
    return {column: bool(allowed) for column, allowed in ways.items()}


def split_directions(tree: ModelTree) -> list[tuple[int, set[int]]]:
    """Each split's feature, with +1 if no left leaf is above a right one, and −1 for the reverse."""
    ranges: dict[int, tuple[float, float]] = {}
    found = []
    for node_id, node in reversed(list(enumerate(tree.nodes))):
        if not (node.split and node.children):
            ranges[node_id] = (node.value or 0, node.value or 0)
            continue
        (left_low, left_high), (right_low, right_high) = (ranges[child] for child in node.children)
        ranges[node_id] = min(left_low, right_low), max(left_high, right_high)
        holds = {1: left_high <= right_low, -1: right_high <= left_low}
        found.append((node.split.column, {way for way in holds if holds[way]}))
    return found
