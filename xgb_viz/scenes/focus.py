"""A step with its selection settled: the tree, the node and the row that a scene is about."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xgb_core.loss import Loss
from xgb_core.params import Params
from xgb_core.support.arrays import Floats, Sums
from xgb_core.support.catalogues import catalogue
from xgb_core.trace import Node, Trace, Tree
from xgb_core.trace.recomputed import RecomputedNode, round_with_gradients
from xgb_core.tree import Split
from xgb_viz.formulas.bounds import holding_bound
from xgb_viz.formulas.textbooks import Textbook, textbook_of
from xgb_viz.scenes.node_search import Search
from xgb_viz.steps import Display, Opened, Selection, Stage, Step
from xgb_viz.text.phrases import class_name, test_text
from xgb_viz.text.rich import Text, joined
from xgb_viz.text.words import Words
from xgb_viz.trees.diagram_options import leaves_as_drawn
from xgb_viz.trees.node_states import State, Told, told_at

PAGE = 40  # rows in one page of a table
WITH_OWN_ROW = (Stage.BASE, Stage.GRADIENTS, Stage.UPDATE)  # they already work out the selected row
WITH_TREE = (Stage.SPLIT, Stage.PRUNE, Stage.LEAVES, Stage.UPDATE)


@dataclass(frozen=True)
class Focus:
    trace: Trace
    step: Step
    selection: Selection
    display: Display

    @cached_property
    def words(self) -> Words:
        return Words(self.display.language)

    @property
    def settings(self) -> Params:
        return self.trace.problem.settings

    @cached_property
    def textbook(self) -> Textbook:
        return textbook_of(self.trace, self.display.convention)

    def say(self, key: str, /, **values: object) -> Text:
        """A message, in the version for this algorithm and loss if the catalogue has one."""
        return Text(catalogue(self.words.language)[self.textbook.key(key)], values)

    def test(self, split: Split) -> str:
        return test_text(self.trace, split, self.words)

    def of_class(self, text: Text) -> Text:
        """The text, followed by the step's class where each class has its own trees."""
        if self.trace.problem.outputs == 1:
            return text
        return joined(text, self.say("update.of_class", name=class_name(self.trace, self.k)), by="")

    @property
    def k(self) -> int:
        return self.step.class_index

    @property
    def y(self) -> Floats:
        return self.trace.problem.train.y[:, self.k]

    @property
    def metric(self) -> str:
        return self.settings.eval_metric[-1]

    @property
    def margin_name(self) -> str:
        return self.words("axis.margin" if self.textbook.link.forward else "axis.prediction")

    @property
    def rounds(self) -> int:
        """How many rounds the model has at this step."""
        return self.step.round + (self.step.stage is Stage.UPDATE)

    @property
    def before(self) -> Floats:
        """The margins that the round began with."""
        return self.trace.margins(self.step.round)

    @property
    def after(self) -> Floats:
        """The margins at this step."""
        return self.trace.margins(self.rounds)

    def predictions(self, margins: Floats) -> Floats:
        return self.trace.problem.loss.prediction(margins)[:, self.k]

    @cached_property
    def loss(self) -> Loss:
        return self.trace.algorithm.loss_at(self.before)

    @property
    def terms(self) -> dict[str, Floats]:
        """Each row's part in a node's sums, by symbol."""
        return self.textbook.terms(*self.gradients) if self.textbook.has_gradients else {}

    @cached_property
    def gradients(self) -> tuple[Floats, Floats]:
        g, h = round_with_gradients(self.trace, self.step.round).gradients
        return self.textbook.slopes(g, h, self.before)[:, self.k], h[:, self.k].astype(np.float64)

    @cached_property
    def row_weights(self) -> Floats:
        weights = self.trace.algorithm.weights
        return np.ones(len(self.before)) if weights is None else weights.astype(np.float64)

    @property
    def has_tree(self) -> bool:
        return self.step.stage in WITH_TREE and not self.settings.linear

    @property
    def tree(self) -> Tree:
        return self.trace.rounds[self.step.round].trees[self.k]

    @property
    def searched_node(self) -> Node:
        return Node(self.tree, self.step.node)

    @cached_property
    def leaves(self) -> list[Node]:
        """From left to right, as they are drawn."""
        return leaves_as_drawn(self.tree)

    @cached_property
    def told(self) -> Told:
        return told_at(self.tree, self.step, self.display.hidden)

    @property
    def states(self) -> tuple[State, ...]:
        return self.told.states if self.has_tree else ()

    @cached_property
    def chosen_node(self) -> Node | None:
        follows_row = self.step.stage is Stage.UPDATE and self.selection.opened is Opened.ROW
        asks_of_its_node = self.step.stage is Stage.SPLIT and self.display.hidden
        chosen = None if follows_row or asks_of_its_node else self.selection.node
        grown = chosen in range(len(self.states)) and self.states[chosen or 0] is not State.ABSENT
        return Node(self.tree, chosen or 0) if grown else None

    @cached_property
    def node(self) -> Node:
        """The node that is chosen, or else the one that the stage has most to say about."""
        if self.chosen_node:
            return self.chosen_node
        match self.step.stage:
            case Stage.SPLIT:
                return self.searched_node
            case Stage.PRUNE if not self.display.hidden:
                splits = [node for node in self.tree.grown if node.children]
                return min(splits, key=lambda node: (not node.pruned, node.best and node.best.gain))
            case Stage.LEAVES:
                held = (leaf for leaf in self.leaves if not self.display.hidden and holding_bound(leaf))
                return next(held, self.leaves[0])
            case Stage.UPDATE:
                return self.tree.path(self.trace.problem.train.X[self.row])[-1]
        return self.tree.root

    @cached_property
    def row(self) -> int:
        """The row that is chosen, or else the one on the first page that the model gets most wrong."""
        if self.selection.row in range(len(self.before)):
            return self.selection.row or 0
        return int(np.abs(self.predictions(self.before[:PAGE]) - self.y[:PAGE]).argmax())

    @cached_property
    def opened(self) -> Opened | None:
        """What the selection opens here, if anything."""
        opened, stage = self.selection.opened, self.step.stage
        if opened is Opened.LOSS and self.trace.has_labels and stage in (Stage.BASE, Stage.UPDATE):
            return opened
        if opened is Opened.ROW and self.textbook.has_gradients and stage not in WITH_OWN_ROW:
            return opened
        if not self.has_tree:
            return None
        if opened in (Opened.ROWS, Opened.GAIN, Opened.CANDIDATE):
            return opened
        if not self.chosen_node or (stage is Stage.PRUNE and self.node.children):
            return None
        if self.states[self.node.id] is State.LEAF:
            return None if stage is Stage.LEAVES else Opened.LEAF
        searched = self.node.children and self.states[self.node.id] is not State.UNDECIDED
        return Opened.GAIN if searched else Opened.ROWS

    @cached_property
    def _searches(self) -> dict[int, Search]:
        return {}

    def search(self, node: Node) -> Search:
        if node.id not in self._searches:
            self._searches[node.id] = Search(RecomputedNode.of(node) if self.trace.recomputes else node)
        return self._searches[node.id]

    def merit(self, search: Search, gains: Sums) -> Sums:
        """Gains as they are displayed."""
        return self.textbook.merit(gains, search.node.G, search.node.H)

    @property
    def merit_name(self) -> str:
        return self.words(self.textbook.key("axis.merit"))

    @cached_property
    def candidate(self) -> int | None:
        """The chosen candidate of the node, or else its best."""
        search, selection = self.search(self.node), self.selection
        if selection.candidate in range(len(search.gain)):
            return selection.candidate
        if (
            selection.feature is not None
            and (best := search.best_of(search.column == selection.feature)) is not None
        ):
            return best
        return search.leader
