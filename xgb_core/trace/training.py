"""Runs the boosting loop on a problem, and writes down what it does."""

from collections.abc import Iterator

import numpy as np

from xgb_core.boost import TreeRound, boost
from xgb_core.extensions.extended_grower import ExtendedTree, grower_for
from xgb_core.extensions.linear import LinearRound, boost_linear, linear_margin
from xgb_core.grow import Grower
from xgb_core.inputs.problem import Problem
from xgb_core.objectives import OwnLoss
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.errors import InputError
from xgb_core.support.reasons import Ending
from xgb_core.trace.metrics import EarlyStopping, measure
from xgb_core.trace.model import Model, ModelNode, ModelTree, add_trees
from xgb_core.trace.records import NodeRecord, RoundRecord, TreeRecord
from xgb_core.trace.trace import Trace
from xgb_core.tree import GrownTree


def train(problem: Problem) -> Trace:
    training = Training(problem)
    for _ in training:
        pass
    return training.trace()


def grower_of(problem: Problem) -> Grower:
    rows, categorical = problem.train, problem.encoding.categorical
    return grower_for(
        rows.X, problem.features, problem.algorithm, rows.weights, categorical, problem.constraints
    )


class Training:
    """Iterating runs the rounds one by one, so that a caller can show progress, or stop and keep them."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.algorithm, rows = problem, problem.algorithm, problem.train
        if not np.isfinite(self.algorithm.base_margin).all():
            mean = f"{self.algorithm.base_score[0]:g}"
            raise InputError("labels_give_no_start", objective=problem.loss.name, value=mean)
        self.loop: Iterator[TreeRound | LinearRound] = (
            boost_linear(rows.X, self.algorithm, rows.total_weight)
            if problem.params.linear
            else boost(self.algorithm, grower_of(problem))
        )
        self.trees: list[ModelTree] = []
        self.coefficients: list[Floats] = []
        self.rounds: list[RoundRecord] = []
        start = Model.of(problem, self.algorithm.base_score, ())
        self.margins = [tuple(frozen(start.margins(rows.X, 0)) for rows in problem.row_sets)]
        self.early_stopping = EarlyStopping(problem.params)
        self.ending = Ending.STOPPED

    def __iter__(self) -> Iterator[RoundRecord]:
        while self.ending is Ending.STOPPED:
            with np.errstate(all="ignore"):  # candidates with an empty side divide by zero, and are refused
                latest = next(self.loop)
                self.check_range(latest)
                ending = self.own_ending(latest)
                if ending is Ending.USELESS:
                    self.ending = ending
                    return
                self.record(latest)
            if self.early_stopping.is_due(self.held_out_metric):
                self.ending = Ending.EARLY_STOPPING
            elif ending or len(self.rounds) == self.problem.params.n_estimators:
                self.ending = ending or Ending.ALL_ROUNDS
            yield self.rounds[-1]

    def check_range(self, latest: TreeRound | LinearRound) -> None:
        """Gains hold G². Once that overflows, the search would pick its splits blindly."""
        if not (np.isfinite(np.abs(latest.g).sum() ** 2) and np.isfinite(latest.margin).all()):
            raise InputError("diverged", round=len(self.rounds) + 1)

    def own_ending(self, latest: TreeRound | LinearRound) -> Ending | None:
        if isinstance(latest, LinearRound):
            return None
        return self.algorithm.ending([(leaf.G, leaf.H) for leaf in latest.trees[-1].leaves])

    def record(self, latest: TreeRound | LinearRound) -> None:
        held_out = zip(self.problem.row_sets[1:], self.margins[-1][1:], strict=True)
        # Built-in losses can give their g and h again. A user's function may be gone by then.
        kept = (frozen(latest.g), frozen(latest.h)) if isinstance(self.problem.loss, OwnLoss) else None
        if isinstance(latest, LinearRound):
            self.coefficients.append(frozen(latest.coefficients))
            self.rounds.append(RoundRecord((), latest.moves, kept))
            after = [
                linear_margin(rows.X, self.algorithm.base_margin, latest.coefficients) for rows, _ in held_out
            ]
        else:
            trees = [self.model_tree(tree) for tree in latest.trees]
            self.trees += trees
            self.rounds.append(RoundRecord(tuple(map(tree_record, latest.trees)), (), kept))
            after = [add_trees(margin, trees, rows.X) for rows, margin in held_out]
        self.margins.append(tuple(map(frozen, (latest.margin, *after))))

    def model_tree(self, tree: GrownTree) -> ModelTree:
        """Weights and values are rounded as the loop rounded them."""
        coefficient = self.problem.params.eta * tree.vote
        weights: Floats = np.array([node.weight for node in tree.nodes], dtype=self.algorithm.dtype)
        nodes = (
            ModelNode(node.parent, node.depth, node.H, weight, value, node.split, node.children)
            for node, weight, value in zip(
                tree.nodes, weights.tolist(), (coefficient * weights).tolist(), strict=True
            )
        )
        return ModelTree(tuple(nodes), coefficient)

    def held_out_metric(self) -> float:
        """What early stopping watches: the last metric on the last held-out set."""
        problem = self.problem
        return measure(problem.params.eval_metric[-1], problem, problem.row_sets[-1], self.margins[-1][-1])

    def trace(self) -> Trace:
        model = Model.of(self.problem, self.algorithm.base_score, self.trees, self.coefficients)
        return Trace(self.problem, model, tuple(self.margins), tuple(self.rounds), self.ending)


def tree_record(tree: GrownTree) -> TreeRecord:
    nodes = tuple(NodeRecord(node.G, node.best, node.stop, node.features) for node in tree.nodes)
    return TreeRecord(nodes, tree.sample, tree.edges) if isinstance(tree, ExtendedTree) else TreeRecord(nodes)
