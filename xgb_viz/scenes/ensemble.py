"""The model as a sum: its start, and a small outline of what each round has added.

An outline is a leaf's value, as a percentage of the first round's largest; None, for a node with no value
yet; or a pair of outlines. A round of the linear booster is `{"moves": [...]}`, in the same percentages.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xgb_core.trace import Trace
from xgb_core.trace.model import ModelTree
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.scenes.focus import Focus
from xgb_viz.steps import Answer, Stage
from xgb_viz.text.numerals import UNKNOWN, numeral
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import kept_with_trace
from xgb_viz.trees.diagram_options import yes_goes_left
from xgb_viz.trees.node_states import State

Outline = Any
LEVELS = 4  # below these a branch is drawn as one leaf
MOST_MOVES = 12


class Ensemble(NamedTuple):
    symbol: str  # of the sum, in a formula's notation
    start: str
    earlier: int  # how many rounds are done before this step's
    latest: tuple[Outline, ...]  # as much as is known of this step's round: its outline, or nothing
    added: bool  # whether that round has joined the sum


def ensemble(focus: Focus) -> Ensemble:
    stage, hidden = focus.step.stage, focus.display.hidden
    start = numeral(focus.textbook.without_noise(focus.trace.base_margin[focus.k]))
    latest: tuple[Outline, ...] = ()
    if stage is Stage.UPDATE or (stage is Stage.LEAVES and Answer.WEIGHT not in hidden):
        latest = (outlines(focus.trace, focus.k)[focus.step.round],)
    elif focus.has_tree:
        latest = (growing_outline(focus),)
    start = UNKNOWN if stage is Stage.BASE and hidden else start
    return Ensemble(focus.textbook.margin_symbol, start, focus.step.round, latest, stage is Stage.UPDATE)


def growing_outline(focus: Focus) -> Outline:
    tree, states = focus.tree.model_tree, focus.states

    def below(node: int) -> Outline:
        is_split = states[node] is State.SPLIT and tree.nodes[node].depth < LEVELS
        return [below(child) for child in as_drawn(focus.trace, tree, node)] if is_split else None

    return below(0)


def as_drawn(trace: Trace, tree: ModelTree, node: int) -> Sequence[int]:
    """A node's children in the order of the large tree, which has "yes" on the left."""
    split, children = tree.nodes[node].split, tree.nodes[node].children or ()
    return children if not split or yes_goes_left(trace, split, Words("en")) else children[::-1]


@kept_with_trace
def outlines(trace: Trace, k: int) -> list[Outline]:
    """One for each round."""
    rounds = range(len(trace.rounds))
    if trace.params.linear:
        moves = np.diff([trace.coefficients(done)[:, k] for done in range(len(rounds) + 1)], axis=0)
        moves = np.roll(moves, 1, axis=1)[:, :MOST_MOVES]  # the bias comes first
        return [{"moves": [share(move, np.abs(moves[0]).max()) for move in each]} for each in moves]
    trees = [trace.model.trees_of_round(index)[k] for index in rounds]
    largest = max(abs(textbook_of(trace).held(leaf)[1]) for leaf in trace.rounds[0].trees[k].leaves)
    return [finished_outline(trace, tree, 0, largest) for tree in trees]


def finished_outline(trace: Trace, tree: ModelTree, node: int, largest: float) -> Outline:
    here = tree.nodes[node]
    if here.split and here.children and here.depth < LEVELS:
        return [finished_outline(trace, tree, child, largest) for child in as_drawn(trace, tree, node)]
    return share(leaf_mean(tree, node), largest)


def leaf_mean(tree: ModelTree, node: int) -> float:
    """A leaf's value or, for a branch, the mean of its leaves' by cover."""
    here = tree.nodes[node]
    if not (here.split and here.children):
        return here.value or 0.0
    covers = np.nan_to_num([tree.nodes[child].cover for child in here.children]).clip(1e-12)
    return float(np.average([leaf_mean(tree, child) for child in here.children], weights=covers))


def share(value: float, largest: float) -> int:
    """Rounded away from 0, so that a small value keeps its sign."""
    percent = float(np.nan_to_num(100 * value / (largest or 1)))
    return int(np.sign(percent) * min(np.ceil(abs(percent) - 1e-3), 100))
