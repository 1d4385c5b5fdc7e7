"""A model: what is needed to predict, whoever trained it. It knows nothing of its training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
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


class Origin(NamedTuple):
    """Where an opened model comes from."""

    library: str
    family: str  # "boosting", "dart" or "forest"
    objective: str  # as the library calls it
    parallel: int = 1  # how many of its trees, for each output, the library counts as one round

    @property
    def is_xgboost(self) -> bool:
        """The others count rows for a cover, where xgboost sums h, and test x ≤ t, where it tests x < t."""
        return self.library == "xgboost"


class Summarised:
    def _repr_html_(self) -> str:
        """A notebook shows a summary. The core draws nothing, so it finds the drawing only by name."""
        return str(resolve_name("xgb_viz.notebook.overview:summary")(self))


@dataclass(frozen=True, eq=False, repr=False)
class Model(Summarised):
    encoding: Encoding  # the names and kinds of its features
    link: Link
    predicts_class: bool
    base_score: Floats  # one for each output
    trees: tuple[ModelTree, ...]  # round by round, then output by output
    coefficients: tuple[Floats, ...] = ()  # the linear booster has these in place of trees: after each round
    origin: Origin | None = None  # None if our own settings describe it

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

    def encode(self, X: Any) -> Features:
        return self.encoding.encode(X)

    def rounds_used(self, rounds: int | None) -> int:
        return self.checked_rounds(rounds, self.round_count)

    @staticmethod
    def checked_rounds(rounds: int | None, most: int) -> int:
        if rounds is not None and not (is_integer(rounds) and 0 <= rounds <= most):
            raise InputError("rounds_out_of_range", rounds=rounds, most=most)
        return most if rounds is None else rounds

    def predict(self, X: Any, output_margin: bool = False, rounds: int | None = None) -> Floats:
        """Values or probabilities from the first `rounds` rounds, as `Booster.predict` gives them."""
        count = self.rounds_used(rounds)
        margin = self.margins(self.encode(X), count)
        if output_margin:
            return squeezed(margin)
        if self.predicts_class:
            return margin.argmax(axis=1).astype(np.float32)
        return squeezed(self.link.prediction(margin))

    def contributions(self, X: Any) -> Floats:
        """SHAP values in the margin, as `Booster.predict(pred_contribs=True)`: the bias is last."""
        return squeezed(self.margin_contributions(self.encode(X), self.rounds_used(None)))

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
