"""How far the visitor is in one lesson."""

from dataclasses import dataclass, field
from typing import Any

from xgb_app.state.homes import InBrowser, InLink, InVisit
from xgb_course.lessons.configured_picture import ConfiguredPicture
from xgb_course.lessons.picture import Control, Kind
from xgb_course.marking import Marking


@dataclass(slots=True)
class Progress:
    name: InVisit[str]
    revealed: InBrowser[bool] = False  # whether the prediction's answer is on show
    given: InBrowser[str] = ""  # the visitor's answer
    marking: InBrowser[Marking | None] = None
    lines: InBrowser[int] = 1  # how many lines of the derivation are on show
    picture: InLink[int] = 0
    moves: InLink[dict[str, str]] = field(
        default_factory=dict
    )  # the picture's controls that left their start

    @property
    def answered(self) -> bool:
        return bool(self.marking and self.marking.tried)

    def show_picture(self, index: int) -> None:
        self.picture, self.moves = index, {}

    def position(self, picture: ConfiguredPicture) -> dict[str, Any]:
        at = {control.name: value_of(control, self.moves.get(control.name)) for control in picture.controls}
        return at if self.revealed else picture.before_answer(at)

    def move(self, picture: ConfiguredPicture, **values: Any) -> bool:
        """False if the move had to stop short, because the prediction is still to be made."""
        wanted = self.position(picture) | values
        at = wanted if self.revealed else picture.before_answer(wanted)
        self.moves = {name: move_text(at[name]) for name, start in picture.start.items() if at[name] != start}
        return at == wanted


def move_text(value: Any) -> str:
    return " ".join(map(move_text, value)) if isinstance(value, tuple) else str(value).removesuffix(".0")


def value_of(control: Control, text: str | None) -> Any:
    """A move that the control does not offer leaves it at its start."""
    if text is None:
        return control.start
    if control.kind is Kind.ANY_OF:
        return tuple(option for option in control.options if move_text(option) in text.split())
    return next((option for option in control.options if move_text(option) == text), control.start)
