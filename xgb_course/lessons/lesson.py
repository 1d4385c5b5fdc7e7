"""A lesson with its figures filled in, ready to be shown."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from xgb_course.lessons.configured_picture import ConfiguredPicture
from xgb_course.lessons.picture import Answer, ControlValue, Number
from xgb_course.marking import RIGHT, WRONG, Marking, mark_number
from xgb_viz.text.markup import html_table, strong


class Line(NamedTuple):
    """One line of a derivation."""

    says: str
    formula: Markup
    numbers: Markup
    hidden_numbers: Markup  # with a question mark for each answer


class Mistake(NamedTuple):
    belief: str
    fact: str


@dataclass(frozen=True)
class Prediction:
    ask: str
    answer: Answer
    explanation: str

    def mark(self, given: Any) -> Marking:
        """`given` is typed text, the name of a choice, or the value of the control that marks."""
        if isinstance(self.answer, Number):
            return mark_number(given, self.answer.value, self.answer.slips)
        accepted = self.answer.accepted if isinstance(self.answer, ControlValue) else {self.answer.value}
        return RIGHT if given in accepted else WRONG


@dataclass(frozen=True, eq=False)
class Lesson:
    topic: str
    text: str
    pictures: tuple[ConfiguredPicture, ...]  # the prediction is about the first
    prediction: Prediction
    more: str  # this and the mistakes wait for the prediction, since they speak of its answer
    mistakes: tuple[Mistake, ...]
    derivation: tuple[Line, ...]


def derivation_table(lines: tuple[Line, ...], headings: list[str], hidden: bool) -> Markup:
    rows = [
        [strong(number) + " " + line.says, line.formula, line.hidden_numbers if hidden else line.numbers]
        for number, line in enumerate(lines, 1)
    ]
    return html_table(headings, rows, css_class="bl-derivation")
