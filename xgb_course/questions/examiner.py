"""What all questions need: their place in the run, its formulas, and the reader's language."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from xgb_core.params import Params
from xgb_core.support.arrays import Floats
from xgb_core.trace import Node, Trace, Tree
from xgb_core.tree import Split
from xgb_viz.formulas.textbooks import Textbook, textbook_of
from xgb_viz.scenes.offered_cuts import cut_name
from xgb_viz.steps import Convention, Display, Selection, Step
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import class_name
from xgb_viz.text.words import Words


@dataclass(frozen=True)
class Examiner:
    trace: Trace
    step: Step
    selection: Selection
    display: Display

    @cached_property
    def textbook(self) -> Textbook:
        """Prompts give G and H, even where the screen speaks of similarity scores."""
        on_paper = self.display.convention is Convention.PAPER
        return textbook_of(self.trace, Convention.PAPER if on_paper else Convention.LIBRARY)

    def say(self, key: str, /, **values: Any) -> str:
        return Words(self.display.language)(self.textbook.key(f"question.{key}"), **values)

    @property
    def params(self) -> Params:
        return self.trace.params

    @property
    def k(self) -> int:
        return self.step.class_index

    @property
    def before(self) -> Floats:
        return self.trace.margins(self.step.round)

    @property
    def after(self) -> Floats:
        return self.trace.margins(self.step.round + 1)

    @property
    def tree(self) -> Tree:
        return self.trace.rounds[self.step.round].trees[self.k]

    @cached_property
    def node(self) -> Node:
        return Node(self.tree, self.step.node)

    @property
    def row(self) -> int:
        """The selected row, or else another one in each round."""
        count, row = len(self.trace.problem.train.X), self.selection.row
        return row if row is not None and 0 <= row < count else self.step.round % count

    @property
    def row_leaf(self) -> Node:
        return self.tree.path(self.trace.problem.train.X[self.row])[-1]

    @property
    def chosen_leaf(self) -> Node:
        return self.selected(self.tree.leaves) or self.row_leaf

    @property
    def class_name(self) -> str:
        return class_name(self.trace, self.k) if self.trace.classes else ""

    def selected(self, nodes: Iterable[Node]) -> Node | None:
        return next((node for node in nodes if node.id == self.selection.node), None)

    def prediction(self, margins: Floats) -> float:
        """What one row's margins predict, as exactly as a calculator would have it."""
        return float(self.trace.problem.loss.prediction(margins[None, :].astype(float))[0, self.k])

    def sums(self, G: float, H: float) -> str:
        sums, digits = self.textbook.exact_sums(G, H), 4 if self.textbook.signed else 5
        return ", ".join(f"{name} = {numeral(value, digits)}" for name, value in sums.items())

    def test(self, split: Split) -> str:
        return cut_name(self.trace, split, Words(self.display.language))
