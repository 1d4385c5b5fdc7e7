"""Find limits on growth under which every split of a model is the best, and every leaf has a reason."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import floor, inf, log10

import numpy as np

from xgb_core.gain import LEAST_GAIN
from xgb_core.inputs.keywords import as_float32
from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.io.xgboost.recover_penalties import ROUNDING
from xgb_core.io.xgboost.rival_splits import NodeRivals, TreeRivals, is_our_choice, stop_at
from xgb_core.params import Params
from xgb_core.support.reasons import Stop
from xgb_core.trace.model import ModelTree

LIMITS = ("max_depth", "max_leaves", "grow_policy", "min_child_weight", "gamma")


def deepest(replay: Replay) -> int:
    return max(1, *(node.depth for node in replay.nodes))


def smallest_child(replay: Replay) -> float:
    """min_child_weight cannot have been above this. Before 3.4, a root below it got no weight."""
    children = np.array([node.parent is not None for node in replay.nodes])
    weighted_roots = replay.is_lone_root & (replay.stated != 0) & (replay.model.release < (3, 4))
    return float(replay.totals.H.min(where=children | weighted_roots, initial=1e30))


def possible_limits(
    replay: Replay, found: list[TreeRivals], likely: Params, given: Collection[str]
) -> list[Params]:
    """The settings that explain the trees, those nearest to the likely ones first."""
    options = [with_thresholds(replay, found, shape, given) for shape in shapes(replay, likely, given)]
    options.sort(key=lambda params: sum(getattr(params, name) != getattr(likely, name) for name in LIMITS))
    return [params for params in options if explains(replay, found, as_float32(params))]


def explains(replay: Replay, found: list[TreeRivals], params: Params) -> bool:
    for tree, start, in_tree in zip(replay.model.trees, replay.starts, found, strict=True):
        H = replay.totals.H[start : start + len(tree.nodes)].tolist()
        if not all(is_our_choice(tree, i, H, searched, params) for i, searched in enumerate(in_tree.nodes)):
            return False
    return True


def shapes(replay: Replay, likely: Params, given: Collection[str]) -> Iterator[Params]:
    trees = replay.model.trees
    orders = ([node.parent for node in tree.nodes[1:]] for tree in trees)
    level_by_level = all(order == sorted(order) for order in orders)  # type: ignore[type-var]
    most_leaves = max((len(tree.nodes) + 1) // 2 for tree in trees)
    choices: dict[str, Sequence[object]] = {
        "grow_policy": (likely.grow_policy, "depthwise", "lossguide") if level_by_level else ("lossguide",),
        "max_leaves": (0, likely.max_leaves, most_leaves),
        "max_depth": (deepest(replay), likely.max_depth),
    }
    if likely.tree_method == "exact":
        choices |= {"grow_policy": ("depthwise",), "max_leaves": (0,)}
    choices |= {name: (getattr(likely, name),) for name in choices if name in given}
    for values in dict.fromkeys(product(*choices.values())):
        yield replace(likely, **dict(zip(choices, values, strict=True)))  # type: ignore[arg-type]


def with_thresholds(replay: Replay, found: list[TreeRivals], shape: Params, given: Collection[str]) -> Params:
    """Splits that were made bound min_child_weight and γ from above, and those passed over from below."""
    most_H = smallest_child(replay)
    most_gain = weakest_split(replay.model.trees, shape.tree_method == "exact")
    unlimited = replace(shape, min_child_weight=most_H, gamma=0.0)
    denied = replay.is_lone_root & (replay.stated == 0) & (abs(replay.weights(shape)) > ROUNDING)
    passed_over, leaves = float(replay.totals.H.max(where=denied, initial=-inf)), list[NodeRivals]()
    for tree, in_tree in zip(replay.model.trees, found, strict=True):
        for node_id, (node, searched) in enumerate(zip(tree.nodes, in_tree.nodes, strict=True)):
            if node.split:
                passed_over = max(passed_over, largest_side(searched, node.split.gain))
            elif stop_at(tree, node_id, searched, unlimited) not in (Stop.MAX_DEPTH, Stop.MAX_LEAVES):
                leaves.append(searched)

    def least_H(gamma: float) -> float:
        return max([passed_over, *(largest_side(leaf, max(gamma, LEAST_GAIN)) for leaf in leaves)])

    if "min_child_weight" not in given:
        low = least_H(shape.gamma)  # if min_child_weight alone cannot explain the leaves, γ has to help
        low = low if low < most_H else least_H(most_gain)
        shape = replace(shape, min_child_weight=roundest(low, most_H * (1 + 1e-7), shape.min_child_weight))
    if "gamma" not in given:
        bests = ((leaf.best(shape.min_child_weight), leaf.slack) for leaf in leaves)
        low = max(
            (best.gain for best, slack in bests if best and best.gain > LEAST_GAIN + slack), default=-inf
        )
        shape = replace(shape, gamma=roundest(low, most_gain, shape.gamma))
    return shape


def largest_side(searched: NodeRivals, gain: float) -> float:
    """min_child_weight must be above this to have refused every rival that gains more."""
    better = (rival for rival in searched.rivals if rival.split.gain > gain + searched.slack)
    return max((rival.smaller_H for rival in better), default=-inf)


def weakest_split(trees: Sequence[ModelTree], pruned: bool) -> float:
    gains = (
        node.split.gain
        for tree in trees
        for node in tree.nodes
        if node.split
        and node.children
        and (not pruned or not any(tree.nodes[i].split for i in node.children))
    )
    return min(gains, default=1e30)


def roundest(low: float, high: float, likely: float) -> float:
    """The likely value if it is above `low` and at most `high`, or else the one there with fewest digits."""
    if low < likely <= high or low >= high:
        return likely
    if low <= 0:
        return 0.0
    for decimals in range(-floor(log10(low)), 12 - floor(log10(low))):
        value = round((floor(low * 10**decimals) + 1) / 10**decimals, decimals)
        if low < value <= high:
            return float(value)
    return high
