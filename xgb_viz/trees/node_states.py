"""How far a tree has grown at a step."""

from enum import StrEnum, auto
from typing import NamedTuple

from xgb_core.trace import Node, Tree
from xgb_viz.steps import Answer, Stage, Step, searched


class State(StrEnum):
    ABSENT = auto()
    UNDECIDED = auto()  # it has its rows, but is neither split nor given a weight yet
    WEIGHED = auto()  # it has been searched, and the outcome is still hidden
    SPLIT = auto()
    PRUNED = auto()  # its split has been pruned
    REMOVED = auto()  # it lies below a pruned split
    LEAF = auto()


class Told(NamedTuple):
    """All that a class has been told of a tree. A drawing of this alone gives nothing away by its layout."""

    states: tuple[State, ...]
    hidden: frozenset[Answer]


def told_at(tree: Tree, step: Step, hidden: frozenset[Answer]) -> Told:
    states = states_at(tree, step)
    if hidden and step.stage is Stage.SPLIT:
        states[step.node] = State.WEIGHED
        for child in Node(tree, step.node).children:
            states[child.id] = State.ABSENT
    if hidden and step.stage is Stage.PRUNE:
        states = [State.SPLIT if node.children else State.UNDECIDED for node in tree.grown]
    return Told(tuple(states), hidden)


def states_at(tree: Tree, step: Step | None) -> list[State]:
    """The state of each grown node, by id. With no step, the tree is finished."""
    if step is None or step.stage in (Stage.LEAVES, Stage.UPDATE):
        return [finished(node) for node in tree.grown]
    if step.stage is Stage.PRUNE:
        pruned = {State.LEAF: State.UNDECIDED}
        return [
            State.PRUNED if node.pruned and not node.removed else pruned.get(finished(node), finished(node))
            for node in tree.grown
        ]
    grown = tree.grown
    states = [State.UNDECIDED, *[State.ABSENT] * (len(grown) - 1)]
    order = searched(tree.trace, tree.round.index, tree.class_index)
    for done in order[: order.index(step.node) + 1] if step.stage is Stage.SPLIT else []:
        for child in grown[done].children:
            states[done], states[child.id] = State.SPLIT, State.UNDECIDED
    return states


def finished(node: Node) -> State:
    return State.REMOVED if node.removed else State.LEAF if node.stop else State.SPLIT
