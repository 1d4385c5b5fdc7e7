"""In a saved run of another library's model, what tells of that library."""

from typing import Any

from xgb_core.io.saved_runs.archive import reading, require
from xgb_core.trace import Trace
from xgb_core.trace.model import Origin

FAMILIES = ("boosting", "dart", "forest")


def write_origin(trace: Trace) -> dict[str, Any]:
    if trace.model.origin is None:
        return {}
    facts = {"float64": trace.problem.encoding.exact, "labelled": trace.has_labels}
    return {"origin": trace.model.origin._asdict(), **facts}


def read_origin(description: dict[str, Any]) -> Origin | None:
    """Where an opened model came from. Only a run with an origin may lack rows or labels."""
    if "origin" not in description:
        require("labelled" not in description, "labelled")
        return None
    with reading("origin"):
        origin = Origin(**description["origin"])
        require(list(map(type, origin)) == [str, str, str, int] and origin.parallel > 0, "origin")
        require(origin.family in FAMILIES and description["replayed"] is False, "origin")
        require(type(description["labelled"]) is type(description["float64"]) is bool, "origin")
        return origin
