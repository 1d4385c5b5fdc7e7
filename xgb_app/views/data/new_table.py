"""Making a new or changed table the current run."""

from typing import Any

from pandas.api.types import is_numeric_dtype

from xgb_app.runs.source import Source
from xgb_app.state.current_run import current_settings, is_current, use_source
from xgb_app.state.table_draft import FEW_ROWS
from xgb_app.state.visitor import visitor
from xgb_app.widgets.constraint_controls import CONSTRAINT_CONTROLS
from xgb_app.widgets.parameter_controls import IN_VIEW


def use_table(source: Source, earlier: Source | None, **initial: Any) -> bool:
    """`earlier` is the table that this one changes. If that is the current table, the settings stay."""
    if not source.name and len(source.X) < FEW_ROWS:
        initial["min_child_weight"] = 0  # a few rows have a small H, and would not split with the usual 1
    if earlier is None or not is_current(earlier):
        return use_source(source, initial)
    settings = current_settings()
    if (source.task, source.y.name) != (earlier.task, earlier.y.name):
        settings = initial | {name: settings[name] for name in IN_VIEW if name in settings}
    elif isinstance(settings.get("base_score"), tuple):  # one for each class, and the classes may be others
        del settings["base_score"]
    if not source.X.dtypes.map(is_numeric_dtype).equals(earlier.X.dtypes.map(is_numeric_dtype)):
        settings = {name: value for name, value in settings.items() if name not in CONSTRAINT_CONTROLS}
    return use_source(source, settings)


def use_table_of(tab: str, source: Source | None, earlier: Source | None, **initial: Any) -> None:
    """A tab may pass through states that give no table. The settings outlast those too."""
    last_used = visitor().data.last_used
    if earlier and is_current(earlier):
        last_used[tab] = earlier
    if source and use_table(source, last_used.get(tab), **initial):
        last_used[tab] = source
