"""A model: what is needed to predict, whoever trained it. It knows nothing of its training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from pandas.api.types import is_integer

from xgb_core.extensions.linear import linear_margin
from xgb_core.inputs.encoding import Encoding
from xgb_core.inputs.problem import Problem
from xgb_core.link import Link
from xgb_core.support.arrays import Features, Floats, frozen
from xgb_core.support.errors import InputError
from xgb_core.trace.contributions import linear_contributions, tree_contributions
from xgb_core.tree import Split, leaves_reached


class ModelNode(NamedTuple):
    """A model file holds a leaf's value and a split's weight. The other of the two may be unknown."""

    parent: int | None
    depth: int
    cover: float  # H
    weight: float | None  # w
    value: float | None  # η·w
    split: Split | None = None  # None at a leaf
    children: tuple[int, int] | None = None  # pruned ones stay in the tree's list, where no row reaches them


class ModelTree(NamedTuple):
    nodes: tuple[ModelNode, ...]  # a node's id is its position, so ids tell the order of growth
    coefficient: float | None = None  # what turns a weight into a value: η, or AdaBoost's α

    def output(self, X: Features, dtype: DTypeLike = np.float64) -> Floats:
        """What the tree adds to the margin of each row."""
        output = np.empty(len(X), dtype=dtype)
        for leaf, rows in leaves_reached(self.nodes, X):
            output[rows] = self.nodes[leaf].value
        return output


def add_trees(margin: Floats, trees: Sequence[ModelTree], X: Features) -> Floats:
    """The margins after a round, which has a tree for each output."""
    return margin + np.column_stack([tree.output(X, margin.dtype) for tree in trees])


def squeezed(table: Floats) -> Floats:
    """One figure for each row, unless there is one for each class."""
    return table[:, 0] if table.shape[1] == 1 else table


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    encoding: Encoding  # the names and kinds of its features
    link: Link
    predicts_class: bool
    base_score: Floats  # one for each output
    trees: tuple[ModelTree, ...]  # round by round, then output by output
    coefficients: tuple[Floats, ...] = ()  # the linear booster has these in place of trees: after each round

    @staticmethod
    def of(
        problem: Problem, base_score: Floats, trees: Sequence[ModelTree], coefficients: Sequence[Floats] = ()
    ) -> "Model":
        loss, start = problem.loss, frozen(base_score)
        return Model(
            problem.encoding, loss.link, loss.predicts_class, start, tuple(trees), tuple(coefficients)
        )

    @property
    def outputs(self) -> int:
        return len(self.base_score)

    @property
    def round_count(self) -> int:
        return len(self.coefficients) or len(self.trees) // self.outputs

    @property
    def base_margin(self) -> Floats:
        return self.link.base_margin(self.base_score)

    def trees_of_round(self, index: int) -> tuple[ModelTree, ...]:
        return self.trees[index * self.outputs : (index + 1) * self.outputs]

    def staged_margins(self, X: Features) -> Iterator[Floats]:
        """Rows × outputs after 0, 1, 2, … rounds."""
        yield (margin := self.margins(X, 0))
        for index in range(self.round_count):
            trees = self.trees_of_round(index)
            yield (margin := add_trees(margin, trees, X) if trees else self.margins(X, index + 1))

    def margins(self, X: Features, rounds: int) -> Floats:
        """Rows × outputs: the base margin, plus what each of the first rounds adds."""
        if self.coefficients and rounds:
            return linear_margin(X, self.base_margin, self.coefficients[rounds - 1])
        margin = np.tile(self.base_margin, (len(X), 1))
        for index in range(min(rounds, self.round_count)):
            margin = add_trees(margin, self.trees_of_round(index), X)
        return margin

    def predict(self, X: Any, output_margin: bool = False, rounds: int | None = None) -> Floats:
        """Values or probabilities from the first `rounds` rounds, as `Booster.predict` gives them."""
        if rounds is not None and not (is_integer(rounds) and 0 <= rounds <= self.round_count):
            raise InputError("rounds_out_of_range", rounds=rounds, most=self.round_count)
        margin = self.margins(self.encoding.encode(X), self.round_count if rounds is None else rounds)
        if output_margin:
            return squeezed(margin)
        if self.predicts_class:
            return margin.argmax(axis=1).astype(np.float32)
        return squeezed(self.link.prediction(margin))

    def contributions(self, X: Any) -> Floats:
        """SHAP values in the margin, as `Booster.predict(pred_contribs=True)`: the bias is last."""
        return squeezed(self.margin_contributions(self.encoding.encode(X), self.round_count))

    def margin_contributions(self, X: Features, rounds: int) -> Floats:
        """Rows × outputs × (features, then the bias). Along the last axis they add up to `margins`."""
        total = np.zeros((len(X), self.outputs, X.shape[1] + 1))
        total[:, :, -1] = self.base_margin
        if self.coefficients and rounds:
            return total + linear_contributions(self.coefficients[rounds - 1], X)
        for index in range(rounds):
            for position, tree in enumerate(self.trees_of_round(index)):
                total[:, position] += tree_contributions(tree.nodes, X)
        return total
