"""How far the visitor is in one lesson."""

from dataclasses import dataclass, field
from typing import Any

from xgb_app.state.homes import InBrowser, InLink, InVisit
from xgb_course.lessons.configured_picture import ConfiguredPicture
from xgb_course.marking import Marking


@dataclass(slots=True)
class Progress:
    name: InVisit[str]
    revealed: InBrowser[bool] = False  # whether the prediction's answer is on show
    given: InBrowser[str] = ""  # the visitor's answer
    marking: InBrowser[Marking | None] = None
    lines: InBrowser[int] = 1  # how many lines of the derivation are on show
    picture: InLink[int] = 0
    positions: InLink[dict[ConfiguredPicture, dict[str, Any]]] = field(
        default_factory=dict
    )  # of each one's controls

    @property
    def answered(self) -> bool:
        return bool(self.marking and self.marking.tried)

    def position(self, picture: ConfiguredPicture) -> dict[str, Any]:
        return self.positions.setdefault(picture, picture.start)

    def move(self, picture: ConfiguredPicture, **values: Any) -> bool:
        """False if the move had to stop short, because the prediction is still to be made."""
        wanted = self.position(picture) | values
        self.positions[picture] = wanted if self.revealed else picture.before_answer(wanted)
        return self.positions[picture] == wanted
