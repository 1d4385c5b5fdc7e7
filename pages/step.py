"""Step through: the current run, one step at a time."""

from xgb_app.state.current_run import current_trace
from xgb_app.views.step.live_stage import stage

stage(current_trace())
