"""What pages import: the visitor's language, the current run and the place in it."""

from xgb_app.messages import inert, show_notices, tell
from xgb_app.runs import (
    current_settings,
    current_source,
    current_trace,
    fitted,
    use_dataset,
    use_source,
    use_trace,
)
from xgb_app.source import Source
from xgb_app.visit import open_step, place, words

__all__ = [
    "Source",
    "current_settings",
    "current_source",
    "current_trace",
    "fitted",
    "inert",
    "open_step",
    "place",
    "show_notices",
    "tell",
    "use_dataset",
    "use_source",
    "use_trace",
    "words",
]
