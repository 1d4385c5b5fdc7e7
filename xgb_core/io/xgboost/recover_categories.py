"""The settings that decide which sets of categories a search tries. A model's file holds none of them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

from xgb_core.io.xgboost.model_replay import Replay
from xgb_core.io.xgboost.recover_limits import roundest, smallest_child
from xgb_core.params import Params


def category_settings(
    replay: Replay, likely: Params, given: Collection[str], thorough: bool
) -> Iterator[Params]:
    """The likely settings first. `thorough` tries more of them, which costs a search for each."""
    if not replay.problem.encoding.categorical:
        yield likely
        return
    limits, weights = [likely.max_cat_to_onehot], [likely.min_child_weight]
    if thorough and "max_cat_to_onehot" not in given:
        limits += one_hot_limits(replay)
    if "min_child_weight" not in given:  # a category below it stands at weight 0 in the line
        most = smallest_child(replay) * (1 + 1e-7)
        nearest = (roundest(share * most, most, -1) for share in ((0.5, 0.9, 0.999) if thorough else (0.9,)))
        weights = [weight for weight in (*weights, *nearest, *[0.0] * thorough) if weight <= most]
    for limit, weight in dict.fromkeys(product(limits, weights)):
        yield replace(likely, max_cat_to_onehot=limit, min_child_weight=weight)


def one_hot_limits(replay: Replay) -> list[int]:
    """A column that was cut into larger sets was lined up, and so was every column with more categories."""
    encoding, splits = replay.problem.encoding, [node.split for node in replay.nodes if node.split]
    sizes = {column: len(encoding.features[column].source.values) for column in encoding.categorical}
    lined_up = [sizes[split.column] for split in splits if len(split.categories or ()) > 1]
    return [min(lined_up, default=max(sizes.values()) + 1), 1]
