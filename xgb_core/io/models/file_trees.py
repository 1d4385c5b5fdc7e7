"""From the nodes of another library's tree to ours, with the checks that every reader needs."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf, nextafter
from typing import Any, NamedTuple

import numpy as np

from xgb_core.inputs.keywords import LARGEST
from xgb_core.support.arrays import Floats
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_CLASSES, MAX_DEPTH, MAX_FEATURES, MAX_MODEL_NODES, MAX_ROUNDS
from xgb_core.trace.model import ModelNode, ModelTree
from xgb_core.tree import Split


class FileNode(NamedTuple):
    """A node under the library's own ids. A leaf has only the first two."""

    cover: float
    value: float | None = None
    split: Split | None = None
    children: tuple[int, int] = (0, 0)
    weight: float | None = None
    turn: int = 0  # its place in the order of growth, if the library tells. Equal ones go level by level


def demand(holds: Any, part: str) -> None:
    if not holds:
        raise InputError("model_damaged", part=part)


@contextmanager
def damage_named(part: str) -> Iterator[None]:
    """Whatever a damaged file makes a reader trip over becomes an `InputError`."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError("model_lacks", part=str(error.args[0])[:60]) from error
    except (TypeError, ValueError, IndexError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError("model_damaged", part=part) from error


def too_large() -> InputError:
    return InputError("model_too_large", nodes=MAX_MODEL_NODES, rounds=MAX_ROUNDS, depth=MAX_DEPTH)


def check_limits(trees: int, nodes: int, width: int, outputs: int) -> None:
    if not trees:
        raise InputError("model_not_trained")
    if width > MAX_FEATURES:
        raise InputError("too_many_columns", columns=width, limit=MAX_FEATURES)
    if outputs > MAX_CLASSES:
        raise InputError("model_too_many_classes", count=outputs, limit=MAX_CLASSES)
    if nodes > MAX_MODEL_NODES or trees > MAX_ROUNDS * outputs:
        raise too_large()


def walked_tree(node_at: Callable[[int], FileNode], part: str, root: int = 0) -> tuple[ModelTree, list[int]]:
    """Our tree, and the library's id of each node. Walking from the root proves that the nodes are a tree."""
    ids: list[int] = []
    nodes: list[ModelNode] = []
    waiting: list[tuple[int, int, tuple[int, int]]] = []
    seen: set[int] = set()

    def add(file_id: int, parent: int | None, depth: int) -> None:
        demand(file_id not in seen, part)
        if depth > MAX_DEPTH:
            raise too_large()
        cover, value, split, children, weight, turn = node_at(file_id)
        figure = split.gain if split else value
        demand(0 <= cover <= LARGEST and figure is not None and abs(figure) <= LARGEST, part)
        if split:
            heapq.heappush(waiting, (turn, len(nodes), children))
        seen.add(file_id)
        ids.append(file_id)
        nodes.append(ModelNode(parent, depth, cover, weight, value, split))

    add(root, None, 0)
    while waiting:
        _, place, children = heapq.heappop(waiting)
        nodes[place] = nodes[place]._replace(children=(len(nodes), len(nodes) + 1))
        for child in children:
            add(child, place, nodes[place].depth + 1)
    return ModelTree(tuple(nodes)), ids


def within_range(threshold: float) -> float:
    """A cut at ±∞ parts the missing values from the rest. No cell is as large as this."""
    demand(threshold == threshold, "threshold")
    return min(max(threshold, -LARGEST), LARGEST)


def just_above(threshold: float) -> float:
    """Our test is x < t. LightGBM and scikit-learn ask x ≤ t, which is x < the next number after t."""
    return within_range(nextafter(threshold, inf))


def scaled(tree: ModelTree, factor: float, less: float = 0.0) -> ModelTree:
    nodes = (n if n.value is None else n._replace(value=(n.value - less) * factor) for n in tree.nodes)
    return tree._replace(nodes=tuple(nodes))


def averaged(trees: Sequence[ModelTree], outputs: int) -> tuple[Floats, tuple[ModelTree, ...]]:
    """A forest's mean as a sum: start from its mean prediction, and let each of n trees add 1/n of its
    distance from that. A leaf's sign then says which way it pushes, as in boosting."""
    start = np.reshape([mean_leaf(tree) for tree in trees], (-1, outputs)).mean(axis=0)
    share = outputs / len(trees)
    return start, tuple(scaled(tree, share, start.item(i % outputs)) for i, tree in enumerate(trees))


def mean_leaf(tree: ModelTree) -> float:
    values, covers = np.array([(node.value, node.cover) for node in tree.nodes if not node.split]).T
    return float(np.average(values, weights=covers if covers.any() else None))
