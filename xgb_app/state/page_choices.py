"""What a visitor has chosen on each page. A choice of None, or one that the run lacks, gives the default."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pandas as pd

from xgb_app.runs.chosen_run import Run
from xgb_app.runs.source import Source
from xgb_app.state.cell_edits import Edits
from xgb_app.state.drawn_points import Plane
from xgb_app.state.homes import InBrowser, InLink, InVisit
from xgb_app.state.model_upload import ModelUpload
from xgb_app.state.table_draft import Draft
from xgb_core.io.xgboost import Report
from xgb_core.trace import Trace
from xgb_viz.steps import Selection, Step

Cell = float | bool | str | None
FIRST_SWEPT, MOST_VALUES = "eta", 6  # of a sweep


@dataclass(slots=True)
class ChartChoices:
    """Results, Follow a row and Compare share these."""

    rounds: InLink[int | None] = None  # None stays at the last round of any run
    metric: InLink[str | None] = None
    class_index: InLink[int | None] = None
    x_feature: InLink[str | None] = None
    y_feature: InLink[str | int | None] = None  # -1 for none, which gives a curve in place of a surface


@dataclass(slots=True)
class ResultsChoices:
    tab: InLink[str] = "curves"
    part: InLink[int | None] = None  # 0 for the training rows, then each held-out set
    positive: InLink[int | None] = None  # -1 for every class
    threshold: InLink[float] = 0.5
    confusion_cell: InLink[tuple[int, int] | None] = None  # the true class and the predicted one
    splits_of: InLink[str | None] = None  # a feature
    gain_as_share: InLink[bool | None] = None
    depends_on: InLink[str | None] = None  # a column of the table
    coloured_by: InLink[str | int | None] = None  # a feature, or -1 for none
    folds: InLink[int | None] = None
    tables_by_folds: InVisit[WeakKeyDictionary[Trace, dict[int, pd.DataFrame]]] = field(
        default_factory=WeakKeyDictionary
    )


@dataclass(slots=True)
class RowChoices:
    tab: InLink[str] = "sum"
    part: InLink[int] = 0  # -1 for a typed row
    number: InLink[int] = 1
    class_index: InLink[int | None] = None
    sum_by: InLink[str] = "tree"
    opened_feature: InLink[str | int | None] = None  # -1 for the model's average
    opened_tree: InLink[int | None] = None  # its round
    opened_leaf: InLink[int | None] = None
    first_tree: InLink[int] = 0
    typed_cells: InLink[dict[str | None, Cell]] = field(default_factory=dict)  # by column; None is the label
    typed_for: InVisit[object] = None  # the table that those cells were typed for
    columns_page: InVisit[int] = 1
    changed_column: InLink[str | None] = None
    changed_cells: InLink[dict[str | None, Cell]] = field(default_factory=dict)  # that column's, once typed
    changed_for: InVisit[object] = None  # the row and column that this cell was typed for
    detour: InLink[int] = 0  # among the trees that send the changed row elsewhere

    def open_feature(self, trace: Trace, column: int) -> None:
        self.opened_feature = column if column < 0 else trace.problem.features[column]
        self.opened_tree = self.opened_leaf = None


class SetAside(NamedTuple):
    """The visitor's run and place, while they step through another run of a comparison."""

    run: Run
    step: Step
    selection: Selection
    opened: Run


@dataclass(slots=True)
class CompareChoices:
    mode: InLink[str] = "pin"
    tab: InLink[str] = "curves"
    pinned: InLink[Run | None] = None
    swept: InLink[str | None] = None  # a parameter
    sweep_values: InLink[dict[str, str]] = field(default_factory=dict)  # as typed, by parameter
    ready: InLink[str | None] = None  # a ready-made comparison
    on_own_rows: InLink[bool] = False
    apart: InLink[bool] = False  # whether each run's curves have their own chart
    sweep_apart: InLink[bool] = True
    first_run: InLink[str | None] = None
    second_run: InLink[str | None] = None
    which_tree: InLink[str | None] = None
    set_aside: InBrowser[SetAside | None] = None
    fitted_runs: InVisit[dict[tuple[Hashable, ...], Run]] = field(default_factory=dict)


@dataclass(slots=True)
class CheckChoices:
    other_lambda: InLink[bool] = False  # whether xgboost is given another λ, so that the check fails
    reports: InVisit[WeakKeyDictionary[Trace, dict[bool, Report]]] = field(default_factory=WeakKeyDictionary)


@dataclass(slots=True)
class ExportChoices:
    """The dictionaries hold a choice under the default and range that it was made with."""

    figures: InBrowser[dict[str, list[str]]] = field(default_factory=dict)  # by style
    direction: InBrowser[str] = "down"
    pruned: InBrowser[bool] = True
    depth: InBrowser[int | None] = None
    language: InBrowser[dict[str, str]] = field(default_factory=dict)
    round: InVisit[dict[tuple[int, int], int]] = field(default_factory=dict)
    class_index: InVisit[dict[tuple[int, int], int]] = field(default_factory=dict)
    round_range: InVisit[dict[int, tuple[int, int]]] = field(default_factory=dict)
    slides_first: InVisit[dict[tuple[int, int], int]] = field(default_factory=dict)
    slides_last: InVisit[dict[tuple[int, int], int]] = field(default_factory=dict)
    slides_class: InVisit[dict[int, int]] = field(default_factory=dict)
    replay_rounds: InVisit[dict[int, int]] = field(default_factory=dict)
    roots: InVisit[WeakKeyDictionary[Trace, tuple[int, int, int]]] = field(default_factory=WeakKeyDictionary)


@dataclass(slots=True)
class DataChoices:
    tab: InBrowser[str] = "bundled"
    drafts: InBrowser[dict[str, Draft]] = field(default_factory=dict)  # by the tab that read them
    last_used: InBrowser[dict[str, Source]] = field(default_factory=dict)  # the last table of each tab
    edits: InBrowser[Edits | None] = None
    planes: InBrowser[dict[str, Plane]] = field(default_factory=dict)  # by task
    plane_task: InBrowser[str] = "classification"
    brush: InBrowser[str] = "A"  # the class of the next point
    clicks_seen: InVisit[int] = 0
    model: InBrowser[ModelUpload] = field(default_factory=ModelUpload)
    tree_number: InVisit[int] = 1  # counted through all rounds and classes


@dataclass(slots=True)
class LessonChoices:
    """Where the player last said that the reader is. The browser keeps the progress."""

    current: InLink[str | None] = None
    step: InLink[int] = -1  # −1 if the link names none
    picture: InLink[int] = 0  # links of version 0.1 name this in place of a step
    moves: InLink[dict[str, str]] = field(default_factory=dict)  # the controls that have left their start
    answer: InLink[bool] = False  # whether the step's solution is on show
    opened: InVisit[str | None] = None  # marks a link that the player has yet to follow


@dataclass(slots=True)
class ShareChoices:
    """How the links that this visitor shares will open."""

    present: InBrowser[bool] = False
    limit_controls: InBrowser[bool] = False
    controls: InBrowser[list[str]] = field(default_factory=lambda: ["eta", "reg_lambda", "gamma"])
