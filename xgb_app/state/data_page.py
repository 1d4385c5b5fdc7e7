"""What one visitor has on the Data page. No widget holds it, so no change of page or language loses it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from xgb_app.runs.source import Source
from xgb_app.state.cell_edits import Edits
from xgb_app.state.current_run import current_settings, current_source, use_source
from xgb_app.state.drawn_points import Plane
from xgb_app.state.model_upload import Opening
from xgb_app.state.table_draft import FEW_ROWS, Draft
from xgb_app.widgets.parameter_controls import IN_VIEW


@dataclass
class Desk:
    way: str = "bundled"
    drafts: dict[str, Draft] = field(default_factory=dict)  # by the way that brought them
    used: dict[str, Source] = field(default_factory=dict)  # the last table that each way made the run
    edits: Edits | None = None
    planes: dict[str, Plane] = field(default_factory=dict)  # by task
    plane_task: str = "classification"
    brush: str = "A"
    clicks: int = 0  # how many on the plane have been dealt with
    opening: Opening = field(default_factory=Opening)
    tree: int = 1  # the one on show, counted through all rounds and classes


def desk() -> Desk:
    if "desk" not in st.session_state:
        st.session_state["desk"] = Desk()
    return st.session_state["desk"]


def follow_on(source: Source, earlier: Source | None, **opening: Any) -> bool:
    """Make a table the current run. If it follows on from the current one, the settings stay."""
    if not source.name and len(source.X) < FEW_ROWS:
        opening["min_child_weight"] = 0  # a few rows have a small H, and would not split with the usual 1
    if earlier is not current_source():
        return use_source(source, opening)
    settings = current_settings()
    if (source.task, source.y.name) != (earlier.task, earlier.y.name):
        settings = opening | {name: settings[name] for name in IN_VIEW if name in settings}
    elif isinstance(settings.get("base_score"), tuple):  # one for each class, and the classes may be others
        del settings["base_score"]
    return use_source(source, settings)
