"""What a view may need of a run. Each check raises an `InputError` that says why the view does not apply."""

from xgb_core.support.errors import InputError
from xgb_core.trace import Trace


def require_trees(*traces: Trace) -> None:
    if any(trace.params.linear for trace in traces):
        raise InputError("view_needs_trees")


def require_settings(trace: Trace) -> None:
    """The settings of an opened model are known only if training with them gives that model again."""
    if not trace.replayed:
        raise InputError("view_needs_settings")
