"""What training knew beyond the model. Everything else about a run is worked out again from these."""

from typing import NamedTuple

from xgb_core.extensions.bins import Edges
from xgb_core.extensions.linear import Move
from xgb_core.support.arrays import Floats, Mask
from xgb_core.support.reasons import Stop
from xgb_core.tree import Split


class NodeRecord(NamedTuple):
    G: float
    best: Split | None  # the best split that was found, whether or not it was made
    stop: Stop | None
    features: Mask | None = None  # those drawn for this node; None stands for all


class TreeRecord(NamedTuple):
    nodes: tuple[NodeRecord, ...]  # in the order of the model's nodes
    sample: Mask | None = None  # the rows drawn for this tree; None stands for all
    edges: Edges | None = None  # of its bins, under hist and approx


class RoundRecord(NamedTuple):
    trees: tuple[TreeRecord, ...]
    moves: tuple[Move, ...] = ()
    gradients: tuple[Floats, Floats] | None = None  # kept only for a user's own loss
