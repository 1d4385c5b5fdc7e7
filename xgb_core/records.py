"""What training writes down. Everything else about a run is worked out again from these."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from xgb_core.support.arrays import Floats, Mask


class Stop(StrEnum):
    """Why a node is a leaf."""

    MAX_DEPTH = auto()
    MAX_LEAVES = auto()
    NO_CANDIDATES = auto()  # one row, or rows that no feature tells apart
    MIN_CHILD_WEIGHT = auto()
    MIN_SAMPLES_SPLIT = auto()
    MIN_SAMPLES_LEAF = auto()
    NO_GAIN = auto()
    GAMMA = auto()  # hist and approx refuse a weak split at once
    PRUNED = auto()  # exact makes it, and removes it afterwards
    MIN_IMPURITY_DECREASE = auto()
    UNKNOWN = auto()  # a model file does not say


class Refusal(StrEnum):
    """Why a candidate could not have won, whatever its gain."""

    MIN_CHILD_WEIGHT = auto()
    MIN_SAMPLES_LEAF = auto()
    NOT_SAMPLED = auto()


class Ending(StrEnum):
    """Why a run has no more rounds."""

    ALL_ROUNDS = auto()
    EARLY_STOPPING = auto()
    PERFECT = auto()  # AdaBoost's last stump made no error
    USELESS = auto()  # AdaBoost's next stump was no better than a coin
    STOPPED = auto()  # by the caller


class Split(NamedTuple):
    feature: str
    column: int
    threshold: float
    missing_left: bool
    gain: float


class NodeRecord(NamedTuple):
    parent: int | None
    depth: int
    G: float
    H: float
    weight: float
    value: float
    best: Split | None  # the best split found, whether or not it was made
    children: tuple[int, int] | None  # kept when they are pruned
    stop: Stop | None
    features: Mask | None  # those drawn for this node; None stands for all


class TreeRecord(NamedTuple):
    nodes: tuple[NodeRecord, ...]  # a node's id is its position, so ids tell the order of growth
    step: float  # what turns a weight into a value: η, or AdaBoost's α
    sample: Mask | None = None  # the rows drawn for this tree; None stands for all
    edges: tuple[Floats, ...] | None = None  # each feature's bin edges, under hist and approx


class Move(NamedTuple):
    """One coordinate of the linear booster taking its step."""

    class_index: int
    column: int | None  # None is the bias
    G: float
    H: float
    before: float
    target: float  # where a full step would go
    after: float


@dataclass(frozen=True)
class RoundRecord:
    trees: tuple[TreeRecord, ...]
    moves: tuple[Move, ...]
    margins: tuple[Floats, ...]  # after the round, rows × outputs: the training rows, then each held-out set
    gradients: tuple[Floats, Floats] | None = None  # kept only for a user's own loss
