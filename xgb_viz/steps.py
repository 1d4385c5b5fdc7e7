"""Positions in a trace, what is selected there, and how it is displayed."""

from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Self

from xgb_core.support.errors import InputError
from xgb_core.support.reasons import Stop
from xgb_core.trace import Trace


class Stage(StrEnum):
    BASE = auto()
    GRADIENTS = auto()
    SAMPLE = auto()  # only when rows or features are drawn
    SPLIT = auto()
    PRUNE = auto()  # only when the exact method has a γ
    LEAVES = auto()
    COORDINATE = auto()  # the linear booster has these in place of a tree
    UPDATE = auto()


class Step(NamedTuple):
    round: int = 0
    class_index: int = 0
    stage: Stage = Stage.BASE
    node: int = 0  # the id of the node that is searched, or the number of the coordinate, the bias first


FIRST_SPLIT = Step(stage=Stage.SPLIT)
NEED_TRAINING = (Stage.GRADIENTS, Stage.PRUNE)  # a model without a record of training skips these


class Opened(StrEnum):
    """The kinds of number that open to what is behind them."""

    ROWS = auto()  # a node's G and H
    ROW = auto()  # a row's g and h
    GAIN = auto()
    LEAF = auto()
    CANDIDATE = auto()
    LOSS = auto()


class Selection(NamedTuple):
    node: int | None = None
    row: int | None = None  # a training row
    feature: int | None = None  # a column of the encoded matrix
    candidate: int | None = None  # a line of `node.candidates()`
    opened: Opened | None = None
    page: int | None = None  # of a long list of rows; unset, the one with the selected row


class Choice(StrEnum):
    @classmethod
    def named(cls, name: str) -> Self:
        if name not in tuple(cls):
            argument = cls.__name__.removeprefix("Tree").lower()
            raise InputError("not_a_choice", name=argument, value=name, choices=", ".join(cls))
        return cls(name)


class Convention(Choice):
    """Ways to show a gain. None of them changes a tree."""

    LIBRARY = auto()
    PAPER = auto()  # halved, less γ
    SIMILARITY = auto()


class TreeStyle(Choice):
    DATA = auto()  # each node draws its rows
    NUMBERS = auto()
    PLAIN = auto()  # for papers, with no colour


class Answer(StrEnum):
    """What a question can ask for, and so what a scene can hide."""

    GRADIENTS = auto()  # also residuals, and AdaBoost's row weights
    SPLIT = auto()  # the best cut and every gain
    GAIN = auto()  # the gains alone; the cut is shown
    PRUNED = auto()  # also whether a node's best cut is made
    WEIGHT = auto()  # of leaves and coordinates; also AdaBoost's error and α
    PREDICTION = auto()


# What each stage works out, and so what a presenter can hold back.
ANSWERS = {
    Stage.BASE: frozenset({Answer.PREDICTION}),
    Stage.GRADIENTS: frozenset({Answer.GRADIENTS}),
    Stage.SAMPLE: frozenset[Answer](),
    Stage.SPLIT: frozenset({Answer.SPLIT, Answer.GAIN, Answer.PRUNED}),
    Stage.PRUNE: frozenset({Answer.PRUNED}),
    Stage.LEAVES: frozenset({Answer.WEIGHT}),
    Stage.COORDINATE: frozenset({Answer.WEIGHT}),
    Stage.UPDATE: frozenset({Answer.PREDICTION}),
}


@dataclass(frozen=True)
class Display:
    language: str = "en"
    convention: Convention = Convention.LIBRARY
    hidden: frozenset[Answer] = frozenset()
    guarded: bool = False  # whether later steps will hide their answers, even if this one's is shown
    tree_style: TreeStyle = TreeStyle.DATA

    @property
    def looks_ahead(self) -> bool:
        """Whether layouts and axes may leave room for what comes later, so that they stay fixed."""
        return not (self.hidden or self.guarded)


def steps_of(trace: Trace) -> list[Step]:
    """Every step of a run, in the order that it happened."""
    steps = [Step()]
    for index in range(len(trace.rounds)):
        for k in range(trace.problem.outputs):
            steps += [Step(index, k, *place) for place in places_in(trace, index, k)]
    return steps


def places_in(trace: Trace, index: int, k: int) -> list[tuple[Stage, int]]:
    params = trace.params
    places = [(Stage.GRADIENTS, 0)]
    if params.linear:
        places += [(Stage.COORDINATE, i) for i in range(len(trace.problem.features) + 1)]
    else:
        tree = trace.rounds[index].trees[k]
        drawn = tree.sample is not None or any(node.features is not None for node in tree.grown)
        places += [(Stage.SAMPLE, 0)] * drawn
        places += [(Stage.SPLIT, node) for node in searched(trace, index, k)]
        places += [(Stage.PRUNE, 0)] * (params.prunes and len(tree.grown) > 1)
        places.append((Stage.LEAVES, 0))
    # The trees of a round all grow from the same margins, so the update comes after the last class.
    places += [(Stage.UPDATE, 0)] * (k == trace.problem.outputs - 1)
    return [place for place in places if trace.replayed or can_show(trace, place[0])]


def can_show(opened: Trace, stage: Stage) -> bool:
    """For a model without a record of training."""
    if stage is Stage.GRADIENTS:
        return opened.recomputes
    return stage not in NEED_TRAINING and (opened.has_labels or stage is not Stage.UPDATE)


def searched(trace: Trace, index: int, k: int) -> list[int]:
    """The nodes that get a step, in the real order of growth.

    Those are the splits, a root that did not split, and leaves whose best split was too weak.
    """
    nodes = trace.rounds[index].trees[k].grown
    weak = (Stop.GAMMA, Stop.MIN_IMPURITY_DECREASE)
    order = [i for i, node in enumerate(nodes) if node.children or node.stop in weak or i == 0]
    if trace.params.grow_policy == "lossguide":  # children get their ids at the moment of the split
        order.sort(key=lambda i: nodes[i].children[0].id if nodes[i].children else len(nodes) + i)
    return order


def nearest(steps: list[Step], wanted: Step) -> int:
    """The index of a step or, if this run lacks it, of the one most like it."""
    index = min(wanted.round, steps[-1].round)
    start = bisect_left(steps, index, key=lambda step: step.round)
    stop = bisect_left(steps, index + 1, key=lambda step: step.round)
    if wanted in steps[start:stop]:
        return steps.index(wanted, start)
    order = [Stage.SPLIT if stage is Stage.COORDINATE else stage for stage in Stage]

    def distance(i: int) -> tuple[int, ...]:
        step = steps[i]
        here, there = (order.index(order[list(Stage).index(s.stage)]) for s in (step, wanted))
        other_class = abs(step.class_index - wanted.class_index)
        return (
            step.stage is Stage.BASE and here != there,
            abs(here - there),
            other_class,
            abs(step.node - wanted.node),
        )

    return min(range(start, stop), key=distance)
