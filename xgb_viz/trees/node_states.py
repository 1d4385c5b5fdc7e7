"""How far a tree has grown at a step."""

from enum import StrEnum, auto

from xgb_core.trace import Node, Tree
from xgb_viz.steps import Stage, Step, searched


class State(StrEnum):
    ABSENT = auto()
    UNDECIDED = auto()  # it has its rows, but is neither split nor given a weight yet
    SPLIT = auto()
    PRUNED = auto()  # its split has been pruned
    REMOVED = auto()  # it lies below a pruned split
    LEAF = auto()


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
