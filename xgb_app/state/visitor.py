"""The one object that holds a visitor's state. No widget does, so no change of page or language loses it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from xgb_app.runs.chosen_run import Run, first_run
from xgb_app.runs.fits import Fit, Fits, private_fits
from xgb_app.runs.settings import Settings
from xgb_app.state import page_choices
from xgb_app.state.downloads import Downloads
from xgb_app.state.homes import InBrowser, InLink, InVisit
from xgb_app.state.homework import Homework
from xgb_app.state.lecture import Lecture
from xgb_app.state.stage_line import StageLine
from xgb_app.state.stored_values import WrittenParts
from xgb_core.support.errors import Worded
from xgb_core.trace import Trace
from xgb_course.stage.position import Answers
from xgb_course.stage.serving import Epoch
from xgb_viz.steps import FIRST_SPLIT, Convention, Selection, Step, TreeStyle
from xgb_viz.text.words import Words


@dataclass(slots=True)
class Place:
    """Where the visitor is in the run, and how it is displayed."""

    step: InLink[Step] = FIRST_SPLIT
    selection: InLink[Selection] = field(default_factory=Selection)
    convention: InLink[Convention] = Convention.LIBRARY
    tree_style: InLink[TreeStyle] = TreeStyle.DATA
    presenting: InLink[bool] = False
    answers: InLink[Answers] = Answers.SHOW  # the stage's Hide answers and Ask me
    revealed: InVisit[bool] = False  # this step's hidden answer is on show, so its link shows it too
    epoch: InVisit[Epoch] = field(default_factory=Epoch)

    def move(self, step: Step, selection: Selection) -> None:
        self.epoch.end()  # first, so that no step on its way from the browser undoes the move
        self.step, self.selection = step, selection


@dataclass(slots=True)
class Storage:
    """What the server knows of the work that the browser keeps."""

    written: InVisit[WrittenParts] = field(default_factory=dict)
    sent: InVisit[set[str]] = field(default_factory=set)  # the names of parts
    is_whole: InVisit[bool] = True
    forgetting: InVisit[bool] = False


@dataclass(slots=True)
class Visitor:
    language: InLink[str] = "en"
    run: InLink[Run] = field(default_factory=first_run)
    controls: InLink[tuple[str, ...] | None] = None  # the sidebar's controls to show; None stands for all
    shelved_runs: InBrowser[dict[str, Run]] = field(default_factory=dict)  # the latest on each `Source.shelf`
    settings_by_algorithm: InBrowser[dict[str, Settings]] = field(default_factory=dict)  # for this table

    place: Place = field(default_factory=Place)
    charts: page_choices.ChartChoices = field(default_factory=page_choices.ChartChoices)
    results: page_choices.ResultsChoices = field(default_factory=page_choices.ResultsChoices)
    row: page_choices.RowChoices = field(default_factory=page_choices.RowChoices)
    compare: page_choices.CompareChoices = field(default_factory=page_choices.CompareChoices)
    check: page_choices.CheckChoices = field(default_factory=page_choices.CheckChoices)
    export: page_choices.ExportChoices = field(default_factory=page_choices.ExportChoices)
    data: page_choices.DataChoices = field(default_factory=page_choices.DataChoices)
    lessons: page_choices.LessonChoices = field(default_factory=page_choices.LessonChoices)
    lecture: Lecture = field(default_factory=Lecture)
    homework: Homework = field(default_factory=Homework)
    share: page_choices.ShareChoices = field(default_factory=page_choices.ShareChoices)
    storage: Storage = field(default_factory=Storage)

    fits: InVisit[Fits] = field(default_factory=private_fits)
    stopped_fits: InVisit[dict[Fit, Trace | None]] = field(default_factory=dict)
    last_fitted_run: InVisit[Run] = field(default_factory=first_run)  # what a failing fit falls back on
    downloads: InVisit[Downloads] = field(default_factory=Downloads)
    stage_line: InVisit[StageLine] = field(default_factory=StageLine)
    lesson_line: InVisit[StageLine] = field(default_factory=StageLine)
    pending_notices: InVisit[list[Worded]] = field(default_factory=list)
    next_page: InVisit[str | None] = None
    page: InVisit[str] = "step"
    link_is_read: InVisit[bool] = False
    linked_step: InVisit[dict[str, Any] | None] = None  # the link's fields of `Step`, until they are checked

    @property
    def page_shows_run(self) -> bool:
        return self.page not in ("welcome", "lessons", "lectures", "homework")

    def shelve_run(self) -> None:
        """So that the list of data sets still offers it once another run is on show."""
        if shelf := self.run.source.shelf:
            self.shelved_runs[shelf] = self.run

    def forget_choices_of_table(self) -> None:
        """A round, a row, a feature or a class means nothing in another table. The open tabs stay."""
        self.charts = page_choices.ChartChoices()
        self.results = page_choices.ResultsChoices(self.results.tab)
        self.row = page_choices.RowChoices(self.row.tab, self.row.part)
        self.compare.which_tree, self.data.tree_number = None, 1
        self.export.round, self.export.class_index, self.export.round_range = {}, {}, {}
        self.export.slides_first, self.export.slides_last, self.export.slides_class = {}, {}, {}


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        is_chinese = (st.context.locale or "").lower().startswith("zh")
        st.session_state["visitor"] = Visitor("zh" if is_chinese else "en")
    return st.session_state["visitor"]


def place() -> Place:
    return visitor().place


def words() -> Words:
    return Words(visitor().language)


def message(key: str, /, **values: Any) -> str:
    """An entry of the message catalogue, in the visitor's language."""
    return words()(key, **values)


def notify(notice: Worded) -> None:
    """Show a notice or an error at the top of the page that is drawn next."""
    visitor().pending_notices.append(notice)
