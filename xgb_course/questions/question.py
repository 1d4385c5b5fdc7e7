"""A question as plain data, and the figures that a student works it from."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from xgb_course.marking import RIGHT, AnswerKey, ChoiceKey, Marking, NumberKey, Slip, mark
from xgb_viz.steps import Answer, Selection
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import DIGITS, NOISE, distinct_numerals, numeral, read


@dataclass(frozen=True)
class Question:
    """All of its text is plain, with line breaks, and may hold the names of a user's columns."""

    prompt: str
    hides: frozenset[Answer]
    selection: Selection
    answer: str  # one right answer
    solution: str
    key: AnswerKey
    tabled: tuple[str, ...] = ()  # the lines of the prompt that the step's own table also shows

    @property
    def headline(self) -> str:
        """The prompt's last line, which asks the question and can be read alone."""
        return self.prompt.splitlines()[-1]

    @property
    def choices(self) -> tuple[str, ...]:
        """Empty when a number is to be typed."""
        return tuple(self.key.markings) if isinstance(self.key, ChoiceKey) else ()

    def mark(self, text: str) -> Marking:
        """`text` is what was typed, or a choice."""
        return mark(self.key, text)


class Givens:
    """The figures of a formula, with digits enough that working from them gives the right answer."""

    def __init__(self, calculate: Callable[..., Any], **exact: Any) -> None:
        self.calculate, self.exact = calculate, exact
        # A sum that should be 0 keeps a little rounding noise, which is better not shown.
        clean = {name: np.where(np.abs(value) < 10 * NOISE, 0.0, value) for name, value in exact.items()}
        if abs(self.result(**clean) - self.result()) < NOISE:
            self.exact = exact = clean
        for digits in range(DIGITS, 10):
            texts = {name: [numeral(v, digits) for v in np.ravel(value)] for name, value in exact.items()}
            seen = {name: np.reshape([*map(read, texts[name])], np.shape(exact[name])) for name in exact}
            self.as_shown = self.result(**seen)
            if np.isclose(self.as_shown, self.result(), rtol=2e-4, atol=0):
                break
        self.shown = {name: ", ".join(parts) for name, parts in texts.items()}

    def result(self, **changed: Any) -> float:
        """The answer, perhaps with some figures changed as a slip would change them."""
        figures = {name: np.asarray(value, dtype=float) for name, value in (self.exact | changed).items()}
        with np.errstate(all="ignore"):
            return float(self.calculate(**figures))

    def listed(self, **symbols: str) -> str:
        return ",  ".join(f"{symbol} = {self.shown[name]}" for name, symbol in symbols.items())

    def filled(self, template: str) -> str:
        text = template.format(**{name: bracketed(text) for name, text in self.shown.items()})
        return re.sub(r"(^|[(|\[])\((−[\d.e−]+)\)(?![²(])", r"\1\2", text)  # no brackets where a term begins


def number_question(
    lines: Iterable[str],
    givens: Givens,
    working: str,
    hides: Iterable[Answer],
    selection: Selection,
    right: float | None = None,
    slips: Mapping[Slip, float] | None = None,
) -> Question:
    """`right` is the trace's own figure where it has one. `working` leads up to the answer."""
    right = givens.result() if right is None else float(right)
    slips = {slip: float(value) for slip, value in (slips or {}).items() if np.isfinite(value)}
    # Rounded givens and float32 leave the trace and a calculator a little apart.
    slack = 1.01 * max(abs(givens.as_shown - right), abs(givens.result() - right))
    key = NumberKey(right, slips, slack if np.isfinite(slack) else 0.0)
    answer = "0" if givens.as_shown == 0 and abs(right) < NOISE else numeral(right)
    if answer != "0" and abs(right - slips.get(Slip.UNCHANGED, right)) > 10 * NOISE * abs(right):
        answer = distinct_numerals(right, slips[Slip.UNCHANGED])[0]
    return Question(
        paragraph(lines), frozenset(hides), selection, answer, f"{givens.filled(working)} = {answer}", key
    )


def choice_question(
    lines: Iterable[str],
    markings: Mapping[str, Marking],
    solution: str,
    hides: Iterable[Answer],
    selection: Selection,
) -> Question:
    answer = next(label for label, marking in markings.items() if marking == RIGHT)
    return Question(paragraph(lines), frozenset(hides), selection, answer, solution, ChoiceKey(markings))


def paragraph(lines: Iterable[str]) -> str:
    return "\n".join(line for line in lines if line)
