"""Marking an answer against a key that is plain data, and naming the slip behind a wrong one."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from xgb_course.typed import Typed, readings
from xgb_viz.text.numerals import NOISE
from xgb_viz.text.words import Words

CARRIED = 0.003  # the share by which an answer may be off when its working was rounded on the way


class Verdict(StrEnum):
    RIGHT = auto()
    WRONG = auto()
    SLIP = auto()
    UNREADABLE = auto()


class Slip(StrEnum):
    """The usual ways to get a wrong number. `assets/messages/*/marking.toml` explains each."""

    SIGN = auto()
    ROUGH = auto()  # rounded to one digit
    HALF = auto()  # the paper's gain, where the library's was asked for
    NO_HALF = auto()
    GAMMA_SUBTRACTED = auto()
    NO_GAMMA = auto()
    NO_PARENT = auto()
    LOSS_DOUBLED = auto()  # (y − ŷ)² without its ½
    NO_LAMBDA = auto()
    NO_ALPHA = auto()
    NO_CLIP = auto()
    NO_BOUNDS = auto()
    NO_ETA = auto()
    ETA_TWICE = auto()
    ETA_IN_WEIGHT = auto()
    ROWS_FOR_H = auto()
    NO_WEIGHT = auto()
    H_OF_ONE = auto()  # squared error's, under the logistic loss
    SOFTMAX_H = auto()
    MEAN_OF_Y = auto()
    NO_LINE_SEARCH = auto()
    GRADIENT_STEP = auto()  # −g, where Newton's −g/h was asked for
    PROBABILITY_FOR_MARGIN = auto()
    MARGIN_FOR_PROBABILITY = auto()
    ADDED_TO_PROBABILITY = auto()
    MEAN_FOR_MARGIN = auto()  # these three are the same slips under the log link
    MARGIN_FOR_MEAN = auto()
    ADDED_TO_MEAN = auto()
    NO_BASE = auto()
    UNCHANGED = auto()
    WRONG_LEAF = auto()
    ALPHA_DOUBLED = auto()  # AdaBoost's, as scikit-learn has it
    LOG_BASE = auto()
    NOT_NORMALISED = auto()
    WEIGHT_REVERSED = auto()
    ROWS_FOR_WEIGHTS = auto()
    ACCURACY_FOR_ERROR = auto()
    ON_THRESHOLD = auto()
    WORST_CUT = auto()
    REFUSED_CUT = auto()
    WEAK_ABOVE_STRONG = auto()


@dataclass(frozen=True)
class Marking:
    verdict: Verdict
    slip: Slip | None = None

    @property
    def right(self) -> bool:
        return self.verdict is Verdict.RIGHT

    @property
    def tried(self) -> bool:
        """Unreadable text is no attempt, so it should not give the answer away."""
        return self.verdict is not Verdict.UNREADABLE

    def worded(self, words: Words) -> str:
        return words(f"slip.{self.slip}" if self.slip else f"marking.{self.verdict}")


RIGHT, WRONG, UNREADABLE = Marking(Verdict.RIGHT), Marking(Verdict.WRONG), Marking(Verdict.UNREADABLE)


def slipped(slip: Slip) -> Marking:
    return Marking(Verdict.SLIP, slip)


@dataclass(frozen=True)
class NumberKey:
    right: float
    slips: Mapping[Slip, float]  # the value that each slip would give
    slack: float


@dataclass(frozen=True)
class ChoiceKey:
    markings: Mapping[str, Marking]  # by the text of the choice


class Gap(NamedTuple):
    """Two neighbouring values of a feature. Every threshold t with below < t ≤ above parts them."""

    below: float
    above: float


@dataclass(frozen=True)
class CutKey:
    best: tuple[Gap, ...]
    refused: tuple[Gap, ...]


AnswerKey = NumberKey | ChoiceKey | CutKey


def mark(key: AnswerKey, text: str) -> Marking:
    match key:
        case NumberKey(right, slips, slack):
            return mark_number(text, right, slips, slack)
        case ChoiceKey(markings):
            return markings.get(text, UNREADABLE)
        case CutKey():
            return mark_cut(text, key)


def mark_cut(text: str, key: CutKey) -> Marking:
    """Any threshold is right that parts the rows as a best cut does. Features are held in float32."""
    largest = float(np.finfo(np.float32).max)
    typed = [
        float(np.float32(np.clip(each.value, -largest, largest)))
        for each in readings(text.rpartition("<")[2])
    ]
    if not typed:
        return UNREADABLE
    if any(gap.below < t <= gap.above for gap in key.best for t in typed):
        return RIGHT
    if any(gap.below in typed for gap in key.best):
        return slipped(Slip.ON_THRESHOLD)
    refused = any(gap.below < t <= gap.above for gap in key.refused for t in typed)
    return slipped(Slip.REFUSED_CUT) if refused else WRONG


class Fit(IntEnum):
    """How well a typed number matches a value, best first."""

    EXACT = auto()
    ROUNDED = auto()
    NEAR = auto()
    ROUGH = auto()
    NONE = auto()


def fit(typed: Typed, value: float, slack: float, most: float) -> Fit:
    miss, noise = abs(typed.value - value), NOISE * abs(value)
    if miss <= noise or (typed.value == 0 and miss < NOISE):
        return Fit.EXACT
    rounds_to_it = miss <= typed.unit / 2 + noise
    if rounds_to_it and (typed.digits >= 2 or miss <= 0.02 * abs(value)):
        return Fit.ROUNDED
    cut_short = typed.digits >= 2 and typed.unit < 1 and miss < typed.unit and abs(typed.value) < abs(value)
    if cut_short or miss <= min(CARRIED * abs(value), most) + slack:
        return Fit.NEAR
    return Fit.ROUGH if rounds_to_it and typed.digits else Fit.NONE


def mark_number(
    text: str, right: float, slips: Mapping[Slip, float] | None = None, slack: float = 0.0
) -> Marking:
    """Mark `text` against the right value, and against the value that each slip would give.

    The closest kind of match wins, and the right value wins a draw. A wrong sign is always recognised.
    `slack` widens the match, for answers worked from figures that were themselves rounded.
    """
    typed = readings(text)
    if not typed:
        return UNREADABLE
    wrong = dict(slips or {})
    wrong.setdefault(Slip.SIGN, -right)
    # A slip that makes no difference here cannot be told from the right answer.
    wrong = {slip: value for slip, value in wrong.items() if abs(value - right) > slack + NOISE * abs(right)}
    outcomes = [(RIGHT, right), *((slipped(slip), value) for slip, value in wrong.items() if isfinite(value))]
    most = abs(wrong.get(Slip.UNCHANGED, inf) - right) / 2  # a small step must not be lost in the allowance
    fits = [min(fit(reading, float(value), slack, most) for reading in typed) for _, value in outcomes]
    if min(fits) < Fit.ROUGH:
        return outcomes[fits.index(min(fits))][0]
    return slipped(Slip.ROUGH) if fits[0] is Fit.ROUGH else WRONG
