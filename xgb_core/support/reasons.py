"""Why things happened in training. Each reason is a value, which the catalogues put into words."""

from enum import StrEnum, auto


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
    CONSTRAINTS = auto()  # they refuse every cut that is otherwise allowed
    UNKNOWN = auto()  # a model file does not say


class Refusal(StrEnum):
    """Why a candidate could not have won, whatever its gain."""

    MIN_CHILD_WEIGHT = auto()
    MIN_SAMPLES_LEAF = auto()
    NOT_SAMPLED = auto()
    MONOTONE = auto()
    INTERACTION = auto()


class Ending(StrEnum):
    """Why a run has no more rounds."""

    ALL_ROUNDS = auto()
    EARLY_STOPPING = auto()
    PERFECT = auto()  # AdaBoost's last stump made no error
    USELESS = auto()  # AdaBoost's next stump was no better than a coin
    STOPPED = auto()  # by the caller
