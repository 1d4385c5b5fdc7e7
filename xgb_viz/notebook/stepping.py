"""`show`, which finds the notebook's widget."""

from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from xgb_core.api.other_models import LoadedModel
from xgb_core.support.errors import InputError
from xgb_core.trace import Trace
from xgb_viz.steps import Convention, Display, TreeStyle
from xgb_viz.text.words import Words

LEAST_HEIGHT = 580  # pixels; in less, the stage would have to scroll


def show(
    trace: Trace | LoadedModel,
    *,
    language: str = "en",
    convention: str = "library",
    style: str = "data",
    height: int = 620,
) -> Any:
    """Step through, as a notebook's widget. Make it the last line of a cell. `height` is in pixels."""
    words = Words(language)
    display = Display(language, Convention.named(convention), tree_style=TreeStyle.named(style))
    trace = trace.trace if isinstance(trace, LoadedModel) else trace
    if not isinstance(trace, Trace):
        raise InputError("not_a_trace_or_model")
    if not (isinstance(height, int) and height >= LEAST_HEIGHT):
        raise InputError("widget_height", least=LEAST_HEIGHT)
    if not find_spec("anywidget"):
        raise ImportError(words("notebook.needs_anywidget"), name="anywidget")
    # The stage asks questions, which belong to the layer above this one. So it is found only by name.
    return resolve_name("xgb_course.stage.widget:StageWidget")(trace, display, height)
