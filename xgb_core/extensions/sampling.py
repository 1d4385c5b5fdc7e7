"""Growing each tree on a random part of the rows and features (Chen and Guestrin 2016, section 2.3)."""

import numpy as np

from xgb_core.params import Params
from xgb_core.support.arrays import Indices, Mask, frozen


def sample_rows(count: int, params: Params, random: np.random.Generator) -> Mask | None:
    """One coin flip for each row, so the size of the sample varies. None stands for all."""
    if params.subsample == 1:
        return None
    chosen = random.random(count) < params.subsample
    if not chosen.any():
        chosen[random.integers(count)] = True  # a tree needs a row
    return frozen(chosen)


def sampled_positions(sample: Mask | None, count: int) -> Indices:
    return np.arange(count) if sample is None else np.flatnonzero(sample)


class FeatureSampler:
    """The draws nest: a node's features come from its level's, and a level's from its tree's."""

    def __init__(self, count: int, params: Params, random: np.random.Generator) -> None:
        self.count, self.params, self.random = count, params, random
        self.of_tree = self.draw(None, params.colsample_bytree)
        self.of_level: dict[int, Mask | None] = {}

    def for_node(self, depth: int) -> Mask | None:
        if depth not in self.of_level:
            self.of_level[depth] = self.draw(self.of_tree, self.params.colsample_bylevel)
        return self.draw(self.of_level[depth], self.params.colsample_bynode)

    def draw(self, pool: Mask | None, share: float) -> Mask | None:
        if share == 1:
            return pool
        columns = np.arange(self.count) if pool is None else np.flatnonzero(pool)
        size = max(1, int(np.float32(share) * len(columns)))
        chosen = np.zeros(self.count, dtype=bool)
        chosen[self.random.choice(columns, size, replace=False)] = True
        return frozen(chosen)
