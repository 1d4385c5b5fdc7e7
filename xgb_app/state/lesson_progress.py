"""How far the visitor is in each lesson. No widget holds it, so a change of page or language keeps it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from xgb_course.lessons.configured_picture import ConfiguredPicture
from xgb_course.marking import Marking


@dataclass
class Progress:
    name: str
    revealed: bool = False
    given: str = ""
    marking: Marking | None = None
    lines: int = 1  # of the derivation
    picture: int = 0
    positions: dict[ConfiguredPicture, dict[str, Any]] = field(default_factory=dict)

    @property
    def answered(self) -> bool:
        return bool(self.marking and self.marking.tried)

    def position(self, exhibit: ConfiguredPicture) -> dict[str, Any]:
        return self.positions.setdefault(exhibit, exhibit.start)

    def move(self, exhibit: ConfiguredPicture, **values: Any) -> bool:
        """False if the move had to stop short, because the prediction is still to be made."""
        wanted = self.position(exhibit) | values
        self.positions[exhibit] = wanted if self.revealed else exhibit.before_answer(wanted)
        return self.positions[exhibit] == wanted


def all_progress() -> dict[str, Progress]:
    return st.session_state.setdefault("lesson_progress", {})


def progress_in(name: str) -> Progress:
    return all_progress().setdefault(name, Progress(name))


def start_again(name: str) -> None:
    del all_progress()[name]
