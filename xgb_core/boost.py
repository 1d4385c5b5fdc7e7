"""The boosting loop: start from a constant, then add one small correction in each round."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xgb_core.algorithms import Algorithm, algorithm_for
from xgb_core.extensions.bins import quantile_edges, running_edges
from xgb_core.extensions.histogram import BinnedColumns
from xgb_core.extensions.linear import after_moves, descend, linear_output
from xgb_core.extensions.sampling import FeatureSampler, sample_rows
from xgb_core.grow import Bud, Grower
from xgb_core.inputs.problem import Problem
from xgb_core.loss import Logistic, OwnLoss, Softmax
from xgb_core.metrics import EarlyStopping, measure
from xgb_core.records import Ending, NodeRecord, RoundRecord, TreeRecord
from xgb_core.routing import tree_output
from xgb_core.split import SortedColumns
from xgb_core.support.arrays import Floats, frozen
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace, starting_margins


class Training:
    """Iterating runs the rounds one by one, so that a caller can show progress, or stop and keep them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.algorithm = algorithm_for(problem)
        given = problem.params.base_score
        self.base_score: Floats = np.empty(problem.outputs, dtype=self.algorithm.dtype)
        self.base_score[:] = self.algorithm.base_score() if given is None else given
        self.rounds: list[RoundRecord] = []
        self.ending = Ending.STOPPED
        self.margins = starting_margins(problem, self.base_score)
        self.booster = (
            LinearBooster(problem, self.margins)
            if problem.params.linear
            else TreeBooster(problem, self.algorithm)
        )
        self.early_stopping = EarlyStopping(problem.params)

    def __iter__(self) -> Iterator[RoundRecord]:
        while self.ending is Ending.STOPPED:
            with np.errstate(all="ignore"):  # candidates with an empty side divide by zero, and are refused
                g, h = self.algorithm.gradients(self.margins[0])
                record, ending = self.booster.fit(g, h, self.margins)
                self.check_range(g, record.margins[0])
            if ending is Ending.USELESS:
                self.ending = ending
                return
            if isinstance(self.problem.loss, OwnLoss):
                record = replace(record, gradients=(frozen(g), frozen(h)))
            self.margins = record.margins
            self.rounds.append(record)

            if self.early_stopping.is_due(self.held_out_metric):
                self.ending = Ending.EARLY_STOPPING
            elif ending or len(self.rounds) == self.problem.params.n_estimators:
                self.ending = ending or Ending.ALL_ROUNDS
            yield record

    def held_out_metric(self) -> float:
        """What early stopping watches: the last metric on the last held-out set."""
        problem = self.problem
        return measure(problem.params.eval_metric[-1], problem, problem.parts[-1], self.margins[-1])

    def check_range(self, g: Floats, margin: Floats) -> None:
        """Gains hold G². Once that overflows, the search would pick its splits blindly."""
        if not (np.isfinite(np.abs(g).sum() ** 2) and np.isfinite(margin).all()):
            raise InputError("diverged", round=len(self.rounds) + 1)

    def trace(self) -> Trace:
        return Trace(self.problem, frozen(self.base_score), tuple(self.rounds), self.ending)


class TreeBooster:
    """A round grows one tree for each output, all from the margins that the round began with."""

    def __init__(self, problem: Problem, algorithm: Algorithm) -> None:
        self.problem, self.params, self.algorithm = problem, problem.params, algorithm
        self.random = np.random.default_rng(self.params.seed)
        self.edges: tuple[Floats, ...] | None = None
        self.columns: SortedColumns | BinnedColumns | None = None

    def fit(self, g: Floats, h: Floats, margins: tuple[Floats, ...]) -> tuple[RoundRecord, Ending | None]:
        trees, after = [], tuple(margin.copy() for margin in margins)
        for k in range(self.problem.outputs):
            tree, nodes = self.grow(g[:, k].astype(np.float64), h[:, k].astype(np.float64), margins[0])
            trees.append(tree)
            for rows, margin in zip(self.problem.parts, after, strict=True):
                if rows is self.problem.train and tree.sample is None:
                    for leaf in final_leaves(nodes):  # these rows already know their leaves
                        margin[:, k][nodes[leaf].rows] += tree.nodes[leaf].value
                else:
                    margin[:, k] += tree_output(tree, rows.X, margin.dtype)
        ending = self.algorithm.ending([(nodes[leaf].G, nodes[leaf].H) for leaf in final_leaves(nodes)])
        return RoundRecord(tuple(trees), (), tuple(map(frozen, after))), ending

    def grow(self, g: Floats, h: Floats, margin: Floats) -> tuple[TreeRecord, list[Bud]]:
        sample = sample_rows(len(g), self.params, self.random)
        rows = np.arange(len(g)) if sample is None else np.flatnonzero(sample)
        sampler = FeatureSampler(len(self.problem.features), self.params, self.random)
        root = self.arrange_columns(h).root(g, h, rows)
        G, H = float(g.take(rows).sum()), float(h.take(rows).sum())
        nodes = Grower(self.algorithm, sampler).grow(root, rows, G, H)
        return record_tree(nodes, self.algorithm, margin)._replace(sample=sample, edges=self.edges), nodes

    def arrange_columns(self, h: Floats) -> SortedColumns | BinnedColumns:
        """Exact sorts once and hist bins once. Approx weighs its bins by h, so it bins again when h moves."""
        X, method, weights = self.problem.train.X, self.params.tree_method, self.problem.train.weights
        h_moves = method == "approx" and isinstance(self.problem.loss, Logistic | Softmax | OwnLoss)
        if self.columns is None and method == "exact":
            self.columns = SortedColumns(X)
        elif self.columns is None or h_moves:
            weights = np.ones(len(X)) if weights is None else weights
            weights = weights * h if method == "approx" else weights
            rule = running_edges if h_moves else quantile_edges
            self.edges = tuple(frozen(rule(column, weights, self.params.max_bin)) for column in X.T)
            self.columns = BinnedColumns(X, self.edges)
        return self.columns


def final_leaves(nodes: list[Bud]) -> list[int]:
    """Pruning leaves the removed nodes in the list, below a parent that has become a leaf."""
    return [
        i
        for i, node in enumerate(nodes)
        if node.stop and (node.parent is None or not nodes[node.parent].stop)
    ]


def record_tree(nodes: list[Bud], algorithm: Algorithm, margin: Floats) -> TreeRecord:
    """Give every node its weight w, and the value η·w that it adds to the margin if it is a leaf."""
    weights = [algorithm.weight(node.G, node.H) for node in nodes]
    leaves = final_leaves(nodes)
    if algorithm.params.line_search:
        for leaf in leaves:
            weights[leaf] = algorithm.line_search(nodes[leaf].rows, margin)
    step = algorithm.step([(nodes[leaf].G, nodes[leaf].H) for leaf in leaves])
    rounded: Floats = np.array(weights, dtype=algorithm.dtype)
    records = [
        NodeRecord(
            bud.parent, bud.depth, bud.G, bud.H, w, value, bud.best, bud.children, bud.stop, bud.features
        )
        for bud, w, value in zip(nodes, rounded.tolist(), (step * rounded).tolist(), strict=True)
    ]
    return TreeRecord(tuple(records), step)


class LinearBooster:
    def __init__(self, problem: Problem, start: tuple[Floats, ...]) -> None:
        self.problem, self.start = problem, start
        self.coefficients = np.zeros((len(problem.features) + 1, problem.outputs))

    def fit(self, g: Floats, h: Floats, margins: tuple[Floats, ...]) -> tuple[RoundRecord, Ending | None]:
        outputs = range(self.problem.outputs)
        moves = tuple(
            move for k in outputs for move in descend(self.problem, self.coefficients, g[:, k], h[:, k], k)
        )
        self.coefficients = after_moves(self.coefficients, moves)
        after = (
            frozen((start + linear_output(rows.X, self.coefficients)).astype(start.dtype))
            for rows, start in zip(self.problem.parts, self.start, strict=True)
        )
        return RoundRecord((), moves, tuple(after)), None
