"""Everything that the server keeps for one visitor. No widget holds it, so no change of page loses it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from xgb_app.runs.fits import Fit, Fits, private_fits
from xgb_app.runs.settings import Settings, opening_settings, settings_of
from xgb_app.runs.source import Source
from xgb_core import Trace
from xgb_core.support.errors import Worded
from xgb_course.stage.serving import Epoch
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection, Step
from xgb_viz.text.words import Words

FIRST_DATASET = "dosage"


@dataclass
class Place:
    """Where the visitor is in the run."""

    step: Step = FIRST_SPLIT
    selection: Selection = field(default_factory=Selection)
    convention: Convention = Convention.LIBRARY
    presenting: bool = False
    epoch: Epoch = field(default_factory=Epoch)

    def move(self, step: Step, selection: Selection) -> None:
        self.step, self.selection = step, selection
        self.epoch.end()


@dataclass
class Run:
    source: Source
    settings: Settings  # with those that wait for another algorithm or method
    trace: Trace | None = None  # until it is fitted

    @staticmethod
    def of_trace(trace: Trace, title: str) -> "Run":
        return Run(Source.of_trace(trace, title), settings_of(trace.problem.settings), trace)


def first_run() -> Run:
    source = Source.bundled(FIRST_DATASET)
    return Run(source, opening_settings(source, {}))


def browser_language() -> str:
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"


@dataclass
class Visit:
    language: str = field(default_factory=browser_language)
    place: Place = field(default_factory=Place)
    run: Run = field(default_factory=first_run)
    last_good: Run = field(default_factory=first_run)  # what a failing fit falls back on
    own: Run | None = None  # the visitor's table, while a bundled set is on show
    by_algorithm: dict[str, Settings] = field(default_factory=dict)  # as each was left, for this table
    fits: Fits = field(default_factory=private_fits)
    stopped: dict[Fit, Trace | None] = field(default_factory=dict)  # fits that the visitor cut short
    controls: tuple[str, ...] | None = None  # those that a link chose to show; None stands for all
    shared_controls: tuple[str, ...] = ("eta", "reg_lambda", "gamma")  # the same, for the links made here
    messages: list[Worded] = field(default_factory=list)  # waiting to be shown
    next_page: str | None = None
    about_the_run: bool = True  # whether the page on show is
    linked_step: dict[str, Any] | None = None  # what the link said of the step, until that is checked
    arrived: bool = False  # whether the link that began the visit has been read


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    return st.session_state["visit"]


def words() -> Words:
    return Words(visit().language)


def place() -> Place:
    return visit().place


def open_step(step: Step, selection: Selection = Selection()) -> None:  # noqa: B008 (a tuple)
    """Go to Step through, at this step. It works from a page, a fragment or a callback."""
    place().move(step, selection)
    visit().next_page = "step.py"
    st.rerun()
