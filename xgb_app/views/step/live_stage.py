"""The stage of Step through. The browser owns the position; this end answers its requests for scenes.

A position travels as a key: the JSON of `[index, *selection, mode]`. A request names the key it is `at`, the
keys `wanted`, and the parts it `has`. Whenever the run, its display or the position changes on this side, a
new `epoch` tells the browser to drop its scenes and start from ours.
"""

import base64
import json
import uuid
import weakref
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from xgb_app.links import link_query
from xgb_app.state.visitor import place, words
from xgb_app.widgets.components import component
from xgb_app.widgets.notices import inert
from xgb_core.trace import Trace
from xgb_course.questions import questions_at
from xgb_course.stage.quiz import Attempt, quiz_form
from xgb_viz.charts.figure import Json
from xgb_viz.scenes.veil import ANSWERS
from xgb_viz.stage.packing import SCRIPTS, Packed, as_json, controls_text, outline, packed_scene
from xgb_viz.steps import Display, Opened, Selection, nearest
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered
from xgb_viz.trees.diagram import FORMATS, Look, font_notice, tree_bytes
from xgb_viz.trees.dot import tree_dot

MOST_WANTED = 4


class Position(NamedTuple):
    step: int
    selection: Selection
    mode: Attempt | str | None = None

    @property
    def key(self) -> str:
        return as_json([self.step, *self.selection, self.mode])

    @staticmethod
    def of(key: str) -> "Position":
        step, *fields, mode = json.loads(key)
        selection = Selection(*fields)
        selection = selection._replace(opened=selection.opened and Opened(selection.opened))
        return Position(step, selection, Attempt(*mode) if isinstance(mode, list) else mode)


@remembered(600)
def scene_at(trace: Trace, position: Position, display: Display) -> Packed:
    """Shared by every visitor who is on the same run."""
    index, selection, mode = position
    step, form = outline(trace).steps[index], None
    if mode == "veiled":
        display = replace(display, hidden=ANSWERS[step.stage])
    elif isinstance(mode, Attempt) and (questions := questions_at(trace, step, selection, display)):
        attempt = mode._replace(number=min(mode.number, len(questions) - 1))
        form, hidden = quiz_form(questions, attempt, Words(display.language))
        asked = questions[attempt.number].selection
        selection = (selection if selection.opened and not hidden else asked)._replace(page=selection.page)
        display = replace(display, hidden=hidden)
    scene, parts = packed_scene(trace, index, selection, display)
    return Packed(scene | {"question": form, "uses": list(parts)}, parts)


def current_epoch(trace: Trace, display: Display) -> str:
    facts = (weakref.ref(trace), display, place().moves)
    if st.session_state.get("stage_facts") != facts:
        st.session_state.update(stage_facts=facts, stage_epoch=uuid.uuid4().hex)
    return str(st.session_state["stage_epoch"])


@st.fragment
def stage(trace: Trace) -> None:
    here, steps = place(), outline(trace).steps
    display = Display(words().language, here.convention)
    sent: Any = st.session_state.get("stage") or {}
    request, epoch = sent.get("request") or {}, current_epoch(trace, display)
    data: Json = {"epoch": epoch, "serial": request.get("serial"), "presenting": here.presenting}
    if request.get("epoch") == epoch:
        at, wanted, has = Position.of(request["at"]), request["wanted"][:MOST_WANTED], set(request["has"])
    else:
        at = Position(nearest(steps, here.step), here.selection)
        wanted, has = [at.key], set()
        data |= {"at": at.key, "run": {"starts": outline(trace).starts, "text": controls_text(words())}}
    # After a refit the wish stands, so that a run that has this step again returns to it.
    if at.step != nearest(steps, here.step):
        here.step = steps[at.step]
    here.selection = at.selection

    scenes = {key: scene_at(trace, Position.of(key), display) for key in wanted}
    data["scenes"] = {key: packed.scene for key, packed in scenes.items()}
    data["parts"] = {
        name: part for packed in scenes.values() for name, part in packed.parts.items() if name not in has
    }
    data["link"] = link_query()
    if saving := sent.get("save"):
        data["file"] = tree_file(trace, saving, display)
    draw = component("stage", *SCRIPTS, "stage_component.js")
    shown = draw(
        key="stage", data=data, on_request_change=no_call, on_save_change=no_call, on_present_change=no_call
    )
    if shown.present:
        here.presenting = bool(shown.present["on"])
        st.rerun()


def no_call() -> None:
    """Streamlit passes on only those values of a component that have a callback."""


def tree_file(trace: Trace, wish: Json, display: Display) -> Json:
    step, ending = outline(trace).steps[Position.of(wish["at"]).step], wish["format"]
    tree = trace.rounds[step.round].trees[step.class_index]
    look = Look(language=display.language, convention=display.convention)
    if ending in ("png", "pdf") and (notice := font_notice(tree_dot(tree, look))):
        st.toast(inert(notice.worded(display.language)), duration="long")
    name = f"tree-{step.round + 1}" + f"-class-{step.class_index + 1}" * (trace.problem.outputs > 1)
    content = base64.b64encode(tree_bytes(tree, ending, look)).decode()
    return {
        "name": f"{name}.{ending}",
        "url": f"data:{FORMATS[ending]};base64,{content}",
        "serial": wish["serial"],
    }
