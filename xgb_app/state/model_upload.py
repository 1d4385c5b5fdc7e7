"""Another library's model that is being opened, and the rows to show it on."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import pandas as pd

from xgb_app.runs.source import Source, table_task
from xgb_app.state.homes import InVisit
from xgb_app.state.table_draft import Draft, Roles, without_traceback
from xgb_core import InputError
from xgb_core.io.any_model import opened_trace, read_any_model
from xgb_core.io.models.opened_model import OpenedModel
from xgb_core.io.tables.examples import CLASSIFICATION, suggest_target
from xgb_core.io.xgboost.feature_names import unused_columns
from xgb_core.io.xgboost.model_replay import Progress, no_progress
from xgb_core.objectives import LOSSES
from xgb_core.trace import Trace

ModelRows: TypeAlias = Source | pd.DataFrame | None  # with a target, without one, or none at all


@dataclass
class ModelUpload:
    name: str = ""
    content: bytes | None = None
    model: InVisit[OpenedModel | InputError | None] = None
    rows: str = "file"  # or "current", for the table that was open
    earlier_table: Source | None = None  # the model takes its place as the current run
    has_target: bool | None = None  # whether the file of rows has one; unset, its columns tell
    all_rounds: bool = False  # even those after the best one
    given: dict[str, Any] = field(default_factory=dict)  # settings that the visitor knows
    outcome: Trace | InputError | None = None  # of the last opening

    def __post_init__(self) -> None:
        self.read_content()

    def receive(self, name: str, content: bytes) -> None:
        self.name, self.content, self.outcome = name, content, None
        self.all_rounds, self.given = False, {}
        self.read_content()

    def read_content(self) -> None:
        try:
            self.model = None if self.content is None else read_any_model(self.content)
        except InputError as error:
            self.model = without_traceback(error)

    def open(self, rows: ModelRows, progress: Progress = no_progress) -> None:
        assert isinstance(self.model, OpenedModel)
        model = replace(self.model, best_round=None) if self.all_rounds else self.model
        X, y, weights, eval_set = rows.parts if isinstance(rows, Source) else (rows, None, None, None)
        given = {name: value for name, value in self.given.items() if value not in (None, "")}
        try:
            self.outcome = opened_trace(model, X, y, weights, eval_set, given, progress)
        except InputError as error:
            self.outcome = without_traceback(error)


def has_spare_column(table: pd.DataFrame, model: OpenedModel) -> bool:
    """Whether the table has a column, beside the model's features, that could be its target."""
    return bool(unused_columns(model.names, table)) if model.names else table.shape[1] != model.width


def as_trained(draft: Draft, model: OpenedModel) -> Draft:
    """The table as the model saw it: its task, every row, and perhaps columns that we advise against."""
    if draft.table.empty:
        return draft
    if draft.roles.target is None and (unused := unused_columns(model.names, draft.table)):
        draft = Draft(draft.document, replace(draft.roles, target=suggest_target(draft.table[unused])))
    task = table_task(LOSSES[model.objective].task)
    others = tuple(name for name in draft.table if name != draft.target)
    takes_all = model.names or len(others) == model.width or draft.document.format == "libsvm"
    features = others if takes_all and draft.roles.features is None else draft.roles.features
    positive = draft.roles.positive if task == CLASSIFICATION else None
    return Draft(draft.document, Roles(draft.target, task, positive, features, held_out=0.0))
