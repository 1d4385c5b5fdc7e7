"""A real xgboost model that is being opened, and the rows to replay it on."""

from dataclasses import dataclass, field, replace
from typing import Any

from xgb_app.runs.source import Source, table_task
from xgb_app.state.homes import InVisit
from xgb_app.state.table_draft import Draft, Roles, without_traceback
from xgb_core import InputError
from xgb_core.io.tables.examples import CLASSIFICATION, suggest_target
from xgb_core.io.xgboost.feature_names import unused_columns
from xgb_core.io.xgboost.model_opening import open_model
from xgb_core.io.xgboost.model_reader import XgboostModel
from xgb_core.io.xgboost.model_replay import Progress
from xgb_core.io.xgboost.model_source import read_model
from xgb_core.objectives import LOSSES
from xgb_core.trace import Trace


@dataclass
class ModelUpload:
    name: str = ""
    content: bytes | None = None
    model: InVisit[XgboostModel | InputError | None] = None
    rows: str = "file"  # or "current", for the training rows of the current run
    given: dict[str, Any] = field(default_factory=dict)  # settings that the visitor knows
    outcome: Trace | InputError | None = None  # of the last replay

    def __post_init__(self) -> None:
        self.read_content()

    def receive(self, name: str, content: bytes) -> None:
        self.name, self.content, self.outcome = name, content, None
        self.read_content()

    def read_content(self) -> None:
        try:
            self.model = None if self.content is None else read_model(self.content)
        except InputError as error:
            self.model = without_traceback(error)

    def replay(self, source: Source, progress: Progress) -> None:
        X, y, weights, eval_set = source.parts
        given = {name: value for name, value in self.given.items() if value is not None}
        try:
            self.outcome = open_model(self.model, X, y, given, weights, eval_set, progress)
        except InputError as error:
            self.outcome = without_traceback(error)


def as_trained(draft: Draft, model: XgboostModel) -> Draft:
    """The table as the model saw it: its task, every row, and perhaps columns that we advise against."""
    if draft.table.empty:
        return draft
    if draft.roles.target is None and (unused := unused_columns(model.names, draft.table)):
        draft = Draft(draft.document, replace(draft.roles, target=suggest_target(draft.table[unused])))
    task = table_task(LOSSES[model.settings["objective"]].task)
    others = tuple(name for name in draft.table if name != draft.target)
    takes_all = model.names or len(others) == model.width or draft.document.format == "libsvm"
    features = others if takes_all and draft.roles.features is None else draft.roles.features
    positive = draft.roles.positive if task == CLASSIFICATION else None
    return Draft(draft.document, Roles(draft.target, task, positive, features, held_out=0.0))
