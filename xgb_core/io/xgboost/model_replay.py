"""Send a table down a model's trees, and work out with our formulas what each node should hold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xgb_core import gain
from xgb_core.algorithms.xgb import refits_leaves
from xgb_core.extensions.constraints import Constraints
from xgb_core.inputs.constraint_settings import constraints_of
from xgb_core.inputs.problem import Problem
from xgb_core.io.xgboost.model_reader import XgboostModel
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Indices, Mask, Sums, frozen
from xgb_core.support.errors import InputError
from xgb_core.trace.model import ModelNode, ModelTree
from xgb_core.tree import leaves_reached

Progress = Callable[[float], object]  # is told the share of the work that is done
Gradients = Callable[[int, Floats], tuple[Floats, Floats]]  # from a round and its margins to g and h
Score = Callable[[Sums, Sums, Params], Sums]


def no_progress(share: float) -> None:
    """For a caller that shows no progress."""


class Totals(NamedTuple):
    """Each field has one entry for each node of the model, tree after tree."""

    G: Floats
    H: Floats
    size: Floats  # Σ|g|, which says how much rounding G can carry
    refit: Floats  # a leaf's weight by line search, under absolute and quantile loss
    refit_size: Floats


class Rebuilt(NamedTuple):
    """Our figure for each node, and its distance from the model's as a share of its scale."""

    ours: Floats
    error: Floats
    scale: Floats


@dataclass(frozen=True, eq=False)
class Replay:
    problem: Problem
    model: XgboostModel
    gradients: Gradients
    margins: tuple[Floats, ...]  # of the training rows, after 0, 1, 2, … rounds
    totals: Totals

    @staticmethod
    def without_rows(problem: Problem, model: XgboostModel) -> "Replay":
        """A replay that has only the model's own figures, and no sums from rows."""
        return Replay(problem, model, lambda _, margin: (margin, margin), (), Totals(*np.empty((5, 0))))

    @cached_property
    def nodes(self) -> list[ModelNode]:
        return [node for tree in self.model.trees for node in tree.nodes]

    @cached_property
    def starts(self) -> list[int]:
        """Where each tree's root is among the nodes."""
        return np.cumsum([0] + [len(tree.nodes) for tree in self.model.trees[:-1]]).tolist()

    @cached_property
    def lefts(self) -> Indices:
        """Where each node's left child is, with the right one after it. A leaf has 0."""
        trees = zip(self.starts, self.model.trees, strict=True)
        return np.array([start + n.children[0] if n.children else 0 for start, t in trees for n in t.nodes])

    @cached_property
    def is_split(self) -> Mask:
        return self.lefts > 0

    @cached_property
    def is_lone_root(self) -> Mask:
        """Roots that did not split."""
        return ~self.is_split & [node.parent is None for node in self.nodes]

    @cached_property
    def stated(self) -> Floats:
        """The model's gain at each split, and its value at each leaf."""
        return np.array([node.split.gain if node.split else node.value for node in self.nodes])

    def covers(self) -> Rebuilt:
        return rebuilt(self.totals.H, np.array([node.cover for node in self.nodes]), self.totals.H)

    def constraints(self, params: Params) -> list[Constraints]:
        """Those on each node, or none at all if these settings have none."""
        if (root := constraints_of(params, self.problem.encoding)) is None:
            return []
        found, sums = [root] * len(self.nodes), list(zip(self.totals.G, self.totals.H, strict=True))
        for place, (node, left) in enumerate(zip(self.nodes, self.lefts, strict=True)):
            if node.split:
                found[left : left + 2] = found[place].below(node.split.column, *sums[left : left + 2])
        return found

    def newton_weights(self, params: Params) -> Floats:
        G, H = self.totals.G, self.totals.H
        weights = np.where(H > 0, gain.leaf_weight(G, H, params), 0)
        if not params.monotone_constraints:
            return weights
        return weights.clip(*np.array([(each.low, each.high) for each in self.constraints(params)]).T)

    def weights(self, params: Params) -> Floats:
        weights = self.newton_weights(params)
        return np.where(self.is_split, weights, self.totals.refit) if refits_leaves(params) else weights

    def figures(self, params: Params, score: Score = gain.score) -> Rebuilt:
        """The gain of each split and the value of each leaf."""
        totals, left = self.totals, self.lefts
        scores = score(totals.G, totals.H, params)
        if params.monotone_constraints:
            scores = gain.clipped_score(totals.G, totals.H, self.newton_weights(params), params)
        sides = scores[left], scores[np.minimum(left + 1, len(left) - 1)]
        gains, values = gain.split_gain(*sides, scores), params.eta * self.weights(params)
        value_scale = totals.size / (totals.H + params.reg_lambda)
        if refits_leaves(params):
            value_scale = totals.refit_size
        else:  # a root below min_child_weight gets no weight
            values[self.is_lone_root & (params.min_child_weight > totals.H)] = 0
        scale = np.where(self.is_split, abs(sides[0]) + abs(sides[1]), params.eta * value_scale)
        return rebuilt(np.where(self.is_split, gains, values), self.stated, scale)

    def gradients_by_tree(self) -> Iterator[tuple[Floats, Floats]]:
        for index, margin in enumerate(self.margins[:-1]):
            g, h = self.gradients(index, margin)
            yield from zip(g.T.astype(np.float64), h.T.astype(np.float64), strict=True)

    def place_of(self, position: int) -> tuple[int, int]:
        """The number of a node's tree, and its id in the file."""
        number = int(np.searchsorted(self.starts, position, side="right")) - 1
        return number, self.model.ids[number][position - self.starts[number]]

    def under(self, settings: Params) -> Problem:
        return replace(self.problem, settings=settings)


def rebuilt(ours: Floats, theirs: Floats, scale: Floats) -> Rebuilt:
    error = np.where(ours == theirs, 0, (ours - theirs) / scale)
    return Rebuilt(ours, np.clip(np.nan_to_num(error, nan=1e3), -1e3, 1e3), scale)


def replay(
    problem: Problem,
    model: XgboostModel,
    progress: Progress = no_progress,
    gradients: Gradients | None = None,
) -> Replay:
    """Margins follow the model's own leaves, so one wrong figure does not spoil the rounds after it."""
    algorithm = problem.algorithm
    gradients = gradients or (lambda _, margin: algorithm.gradients(margin))
    margins, totals = [model.margins(problem.train.X, 0)], []
    for index in range(model.round_count):
        before, after = margins[-1], margins[-1].copy()
        g, h = gradients(index, before)
        for k, tree in enumerate(model.trees_of_round(index)):
            sums = np.zeros((len(tree.nodes), len(Totals._fields)))
            for leaf, rows in leaves_reached(tree.nodes, problem.train.X):
                after[rows, k] += np.float32(tree.nodes[leaf].value)
                own_g = g[rows, k].astype(np.float64)
                sums[leaf, :3] = own_g.sum(), h[rows, k].sum(dtype=np.float64), abs(own_g).sum()
                if len(rows) and problem.loss.line_search:
                    residuals, _ = algorithm.residuals(rows, before)
                    sums[leaf, 3:] = algorithm.searched_weight(rows, before), abs(residuals).max()
            totals.append(summed_upwards(tree, sums))
        if not np.isfinite(after).all():
            raise InputError("model_damaged", part=f"trees[{index * problem.outputs}]")
        margins.append(frozen(after))
        progress((index + 1) / model.round_count)
    return Replay(problem, model, gradients, tuple(margins), Totals(*np.concatenate(totals).T))


def summed_upwards(tree: ModelTree, sums: Floats) -> Floats:
    for node_id in range(len(tree.nodes) - 1, 0, -1):
        sums[tree.nodes[node_id].parent, :3] += sums[node_id, :3]
    return sums
