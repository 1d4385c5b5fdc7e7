"""Step through: the current run, one step at a time."""

from xgb_app.session import current_trace
from xgb_app.stage import stage

stage(current_trace())
