"""A picture as one lesson uses it: with that lesson's example, and with its answers hidden at first."""

from dataclasses import dataclass
from typing import Any

from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Figure, Kind, Pick, Position, View
from xgb_course.lessons.pictures import PICTURES
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words


@dataclass(frozen=True)
class ConfiguredPicture:
    name: str
    example: Example
    controls: tuple[Control, ...]

    @property
    def start(self) -> dict[str, Any]:
        """Where the controls stand when the prediction is asked."""
        return {control.name: control.start for control in self.controls}

    def before_answer(self, at: Position) -> dict[str, Any]:
        """A sequence stops at its start until the prediction is made, since what follows would tell."""
        return {
            control.name: min(at[control.name], control.start)
            if control.kind is Kind.SEQUENCE
            else at[control.name]
            for control in self.controls
        }

    def hides_answers(self, at: Position) -> bool:
        """Earlier positions of a sequence are worked examples, and are shown whole from the first."""
        return not any(c.kind is Kind.SEQUENCE and at[c.name] < c.start for c in self.controls)

    def view(self, at: Position, words: Words, hidden: bool) -> View:
        return PICTURES[self.name].show(self.example, at, words, hidden)

    def caption(self, view: View, words: Words, hidden: bool) -> str:
        figures = {name: figure_text(value, words) for name, value in figures_of(view, words, hidden).items()}
        return words(f"picture.{self.name}.{'hidden' if hidden else view.caption}", **figures)


def figures_of(view: View, words: Words, hidden: bool) -> dict[str, Figure]:
    answers = {
        name: words(f"choice.{answer.value}") if isinstance(answer, Pick) else answer.value
        for name, answer in view.answers.items()
    }
    return {**view.figures, **(dict.fromkeys(answers, UNKNOWN) if hidden else answers)}


def figure_text(figure: Figure, words: Words) -> str:
    if isinstance(figure, tuple):
        return words("lesson.comma").join(map(clean_numeral, figure))
    return figure if isinstance(figure, str) else clean_numeral(figure)


def option_name(option: Any, words: Words) -> str:
    return words(f"choice.{option}") if isinstance(option, str) else clean_numeral(option, 7)
