"""A question, and what all questions need: the place in the run, its givens and its wording."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from xgb_core.params import Params
from xgb_core.trace import Node, Trace, Tree
from xgb_course.marking import NOISE, RIGHT, UNREADABLE, Marking, Slip, mark_number
from xgb_viz.steps import Answer, Display, Selection, Step
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import DIGITS, apart, cut_numeral, numeral, read
from xgb_viz.text.phrases import class_name, column_values, test_text
from xgb_viz.text.words import Words

BY_HAND = 15  # the most rows that a prompt lists; of more, it gives the sums


@dataclass(frozen=True)
class Question:
    """All of its text is plain, with line breaks, and may hold the names of a user's columns."""

    prompt: str
    choices: tuple[str, ...]  # empty when a number is to be typed
    hides: frozenset[Answer]
    selection: Selection
    answer: str  # one right answer
    solution: str
    mark: Callable[[str], Marking] = field(compare=False, repr=False)  # takes typed text, or a choice


class Givens:
    """The figures of a formula, with digits enough that working from them gives the right answer."""

    def __init__(self, formula: Callable[..., Any], **exact: Any) -> None:
        self.formula, self.exact = formula, exact
        # A sum that should be 0 keeps a little rounding noise, which is better not shown.
        clean = {name: np.where(np.abs(value) < 10 * NOISE, 0.0, value) for name, value in exact.items()}
        if abs(self.but(**clean) - self.but()) < NOISE:
            self.exact = exact = clean
        for digits in range(DIGITS, 10):
            texts = {name: [numeral(v, digits) for v in np.ravel(value)] for name, value in exact.items()}
            seen = {name: np.reshape([*map(read, texts[name])], np.shape(exact[name])) for name in exact}
            self.worked = self.but(**seen)
            if np.isclose(self.worked, self.but(), rtol=2e-4, atol=0):
                break
        self.shown = {name: ", ".join(parts) for name, parts in texts.items()}

    def but(self, **changed: Any) -> float:
        """What the formula gives with some figures changed, as a slip would change them."""
        figures = {name: np.asarray(value, dtype=float) for name, value in (self.exact | changed).items()}
        with np.errstate(all="ignore"):
            return float(self.formula(**figures))

    def listed(self, **symbols: str) -> str:
        return ",  ".join(f"{symbol} = {self.shown[name]}" for name, symbol in symbols.items())

    def filled(self, template: str) -> str:
        text = template.format(**{name: bracketed(text) for name, text in self.shown.items()})
        return re.sub(r"(^|[(|\[])\((−[\d.e−]+)\)(?![²(])", r"\1\2", text)  # no brackets where a term begins


@dataclass(frozen=True)
class Examiner:
    trace: Trace
    step: Step
    selection: Selection
    display: Display

    def say(self, key: str, /, **values: Any) -> str:
        return Words(self.display.language)(f"question.{key}", **values)

    @property
    def params(self) -> Params:
        return self.trace.params

    @property
    def tree(self) -> Tree:
        return self.trace.rounds[self.step.round].trees[self.step.class_index]

    @cached_property
    def node(self) -> Node:
        return Node(self.tree, self.step.node)

    @property
    def row(self) -> int:
        """The selected row, or else another one in each round."""
        count, row = len(self.trace.problem.train.X), self.selection.row
        return row if row is not None and 0 <= row < count else self.step.round % count

    @property
    def class_name(self) -> str:
        return class_name(self.trace, self.step.class_index) if self.trace.classes else ""

    @property
    def leaf_symbol(self) -> str:
        return "w" if self.params.algorithm == "xgboost" else "c"

    def selected(self, nodes: Iterable[Node]) -> Node | None:
        return next((node for node in nodes if node.id == self.selection.node), None)

    def threshold(self, column: int, threshold: float) -> str:
        return cut_numeral(threshold, column_values(self.trace, column)[0])

    def test(self, cut: Any) -> str:
        """A split, or a line of `node.candidates()`, in words such as "age < 30"."""
        test = test_text(self.trace, cut, Words(self.display.language))
        if not column_values(self.trace, cut.column)[1]:
            return test
        return self.say("blanks_left" if cut.missing_left else "blanks_right", test=test)

    def number(
        self,
        lines: Iterable[str],
        givens: Givens,
        working: str,
        hides: Iterable[Answer],
        selection: Selection,
        right: float | None = None,
        slips: Mapping[Slip, float] | None = None,
    ) -> Question:
        """`right` is the trace's own figure where it has one. `working` leads up to the answer."""
        right = givens.but() if right is None else float(right)
        # Rounded givens and float32 leave the trace and a calculator a little apart.
        slack = 1.01 * max(abs(givens.worked - right), abs(givens.but() - right))
        mark = partial(mark_number, right=right, slips=slips, slack=slack if np.isfinite(slack) else 0.0)
        answer = "0" if givens.worked == 0 and abs(right) < NOISE else numeral(right)
        if slips and Slip.UNCHANGED in slips and abs(right - slips[Slip.UNCHANGED]) > 10 * NOISE * abs(right):
            answer = "0" if answer == "0" else apart(right, slips[Slip.UNCHANGED])[0]
        solution = f"{givens.filled(working)} = {answer}"
        return Question(paragraph(lines), (), frozenset(hides), selection, answer, solution, mark)

    def choice(
        self,
        lines: Iterable[str],
        markings: Mapping[str, Marking],
        solution: str,
        hides: Iterable[Answer],
        selection: Selection,
    ) -> Question:
        answer = next(label for label, marking in markings.items() if marking == RIGHT)

        def mark(label: str) -> Marking:
            return markings.get(label, UNREADABLE)

        return Question(
            paragraph(lines), tuple(markings), frozenset(hides), selection, answer, solution, mark
        )


def paragraph(lines: Iterable[str]) -> str:
    return "\n".join(line for line in lines if line)
