"""From a browser's request to its reply. The browser owns the position, and asks for the scenes around it.

A request names the position that the browser is `at`, the positions whose scenes are `wanted`, the heavy
parts that it `has` already, and the `epoch` in which it got them. It also says what its toggles do with
`answers`. Its `serial` comes back in the reply. assets/browser/stage_server.js is the other end.
"""

import uuid
import weakref
from dataclasses import replace
from typing import NamedTuple

from markupsafe import escape

from xgb_core.trace import Trace
from xgb_course.questions import questions_at
from xgb_course.stage.position import Answers, Position
from xgb_course.stage.quiz import Attempt, no_question, quiz_form
from xgb_viz.charts.figure import Json
from xgb_viz.stage.packing import Packed, outline, packed_scene, run_facts
from xgb_viz.steps import ANSWERS, Display, Selection, Step, nearest
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered

MOST_WANTED = 4  # scenes in one reply


class Epoch:
    """Names the time for which one browser's scenes and position stay valid."""

    name = ""
    shown: tuple[weakref.ref[Trace], Display] | None = None

    def current(self, trace: Trace, display: Display) -> str:
        """Another run, or another way to display it, begins a new epoch."""
        if self.shown != (shown := (weakref.ref(trace), display)):
            self.name, self.shown = uuid.uuid4().hex, shown
        return self.name

    def showing(self, name: str) -> tuple[Trace, Display] | None:
        """What the epoch of this name shows, unless it is over."""
        shown = self.shown
        trace = shown[0]() if shown and name == self.name else None
        return (trace, shown[1]) if shown and trace else None

    def end(self) -> None:
        """Call this when the server moves the position, so that the browser follows."""
        self.shown = None


class Showing(NamedTuple):
    """What the server takes one browser to be showing."""

    trace: Trace
    display: Display
    step: Step
    selection: Selection
    epoch: str
    answers: Answers = Answers.SHOW


class Reply(NamedTuple):
    data: Json  # for the browser
    step: Step  # where the browser now is, for the server to remember
    selection: Selection
    answers: Answers
    revealed: bool  # whether a press has shown the answer that was hidden


def reply_to(request: Json, showing: Showing) -> Reply:
    """An empty request, or one from another epoch, is told to start again from the server's position."""
    trace, display, step, selection, epoch, answers = showing
    steps = outline(trace).steps
    known = Position.on_arrival(nearest(steps, step), selection, answers)
    data: Json = {"epoch": epoch, "serial": request.get("serial")}
    if request.get("epoch") == epoch:
        at, wanted, has = Position.of_key(request["at"]), request["wanted"][:MOST_WANTED], set(request["has"])
        answers = Answers(request.get("answers", answers))
    else:
        at, wanted, has = known, [known.key], set()
        run = run_facts(trace, Words(display.language)) | {"answers": answers}
        data |= {"at": at.key, "run": run}

    scenes = {key: scene_at(trace, Position.of_key(key), display) for key in wanted}
    data["scenes"] = {key: packed.scene for key, packed in scenes.items()}
    data["parts"] = {
        name: part for packed in scenes.values() for name, part in packed.parts.items() if name not in has
    }
    # A refitted run may lack the server's step, and then shows the nearest one. The step is remembered until
    # the browser moves, so that undoing the change of settings returns to it.
    step = step if at.step_index == known.step_index else steps[at.step_index]
    return Reply(data, step, at.selection, answers, at.mode == "revealed")


@remembered(600)
def scene_at(trace: Trace, position: Position, display: Display) -> Packed:
    """Every browser that is on the same run shares this cache."""
    index, selection, mode = position
    step, display = outline(trace).steps[index], replace(display, guarded=mode is not None)
    asking: Json = {"question": None}
    if mode == "hidden":
        display = replace(display, hidden=ANSWERS[step.stage])
    elif isinstance(mode, Attempt) and (
        questions := questions_at(trace, step, Selection(mode.node, mode.row), display)
    ):
        attempt = mode._replace(number=min(mode.number, len(questions) - 1))
        quiz, question = quiz_form(questions, attempt, Words(display.language)), questions[attempt.number]
        asking = {"question": quiz.form} | ({} if quiz.is_over else {"sentence": escape(question.headline)})
        if not (quiz.is_over and selection.opened):
            row = selection.row if question.selection.row is None else question.selection.row
            selection = question.selection._replace(row=row, page=selection.page)
        display = replace(display, hidden=quiz.hidden)
    elif isinstance(mode, Attempt):
        asking = {"question": no_question(Words(display.language))}
    scene, parts = packed_scene(trace, index, selection, display)
    return Packed(scene | asking | {"uses": list(parts)}, parts)
