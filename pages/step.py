"""Step through: the current run, one step at a time."""

from xgb_app.links.lecture_views import enter_step_view
from xgb_app.state.current_run import current_trace
from xgb_app.views.step.live_stage import stage

trace = current_trace()
enter_step_view(trace)
stage(trace)
