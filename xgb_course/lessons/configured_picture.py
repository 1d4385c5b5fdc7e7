"""A picture as one step uses it: with that lesson's example, and with the controls that may move."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import prod
from typing import Any, Self

from xgb_course.lessons.example import Example
from xgb_course.lessons.picture import Control, Figure, Kind, Pick, Position, View
from xgb_course.lessons.pictures import PICTURES
from xgb_viz.text.numerals import UNKNOWN, clean_numeral
from xgb_viz.text.words import Words


@dataclass(frozen=True)
class ConfiguredPicture:
    name: str
    example: Example
    controls: tuple[Control, ...]  # each starts where the step puts it
    movable: tuple[str, ...]
    parts: tuple[str, ...] | None = None  # those to draw, if a step has chosen

    @property
    def start(self) -> dict[str, Any]:
        chosen = {} if self.parts is None else {"show": self.parts}
        return {control.name: control.start for control in self.controls} | chosen

    @property
    def moving(self) -> list[Control]:
        return [control for control in self.controls if control.name in self.movable]

    @property
    def position_count(self) -> int:
        return prod(map(setting_count, self.moving))

    def position(self, number: int) -> dict[str, Any]:
        """Positions are numbered with the first control counting fastest."""
        at = self.start
        for control in self.moving:
            number, index = divmod(number, setting_count(control))
            at[control.name] = setting(control, index)
        return at

    def before_answer(self) -> Self:
        """A sequence stops at its start until the question is settled, since what follows would tell."""
        controls = (
            c._replace(options=c.options[: c.options.index(c.start) + 1]) if c.kind is Kind.SEQUENCE else c
            for c in self.controls
        )
        return replace(self, controls=tuple(controls))

    def hides_answers(self, at: Position) -> bool:
        """Earlier positions of a sequence are worked examples, and are shown whole from the first."""
        return not any(c.kind is Kind.SEQUENCE and at[c.name] != c.start for c in self.controls)

    def view(self, at: Position, words: Words, hidden: bool) -> View:
        return view_at(self.name, self.example, tuple(at.items()), words, hidden)

    def caption(self, view: View, words: Words, hidden: bool) -> str:
        figures = {name: figure_text(value, words) for name, value in figures_of(view, words, hidden).items()}
        return words(f"picture.{self.name}.{'hidden' if hidden else view.caption}", **figures)


@lru_cache(maxsize=256)
def view_at(name: str, example: Example, at: tuple[tuple[str, Any], ...], words: Words, hidden: bool) -> View:
    """Neighbouring steps often draw the same positions."""
    return PICTURES[name].show(example, dict(at), words, hidden)


def setting_count(control: Control) -> int:
    return 1 << len(control.options) if control.kind is Kind.ANY_OF else len(control.options)


def setting(control: Control, index: int) -> Any:
    """Where several options can be on at once, each has one bit of the index."""
    if control.kind is Kind.ANY_OF:
        return tuple(option for bit, option in enumerate(control.options) if index >> bit & 1)
    return control.options[index]


def start_index(control: Control) -> int:
    if control.kind is Kind.ANY_OF:
        return sum(1 << control.options.index(option) for option in control.start)
    return control.options.index(control.start)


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
