"""Where the browser is in a run, and the key by which it names that position."""

import json
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from xgb_course.stage.quiz import Attempt
from xgb_viz.stage.packing import as_json
from xgb_viz.steps import Opened, Selection


class Answers(StrEnum):
    """What each step does with its answer on arrival. The stage's two toggles have the last two names."""

    SHOW = auto()
    HIDE = auto()
    ASK = auto()


class Position(NamedTuple):
    step_index: int
    selection: Selection
    mode: Attempt | Literal["hidden", "revealed"] | None = None  # None while neither toggle is on

    @staticmethod
    def on_arrival(index: int, selection: Selection, answers: Answers) -> "Position":
        """As `arrivalMode` in assets/browser/stage.js has it."""
        if answers is Answers.ASK:
            return Position(index, selection, Attempt(0, None, False, selection.node, selection.row))
        return Position(index, selection, "hidden" if answers is Answers.HIDE else None)

    @property
    def key(self) -> str:
        """The same text that `keyOf` in assets/browser/stage_server.js writes."""
        return as_json([self.step_index, *self.selection, self.mode])

    @staticmethod
    def of_key(key: str) -> "Position":
        index, *fields, mode = json.loads(key)
        selection = Selection(*fields)
        selection = selection._replace(opened=selection.opened and Opened(selection.opened))
        return Position(index, selection, Attempt(*mode) if isinstance(mode, list) else mode)
