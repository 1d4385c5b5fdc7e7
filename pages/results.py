"""Results: how the trained model does."""

from xgb_app.results.curves import curves_view, folds_view
from xgb_app.results.errors import errors_view
from xgb_app.results.fit import fit_view
from xgb_app.results.importance import importance_view
from xgb_app.results.opening import step_button
from xgb_app.results.widgets import headline, or_why_not, round_slider, tabs
from xgb_app.session import current_trace

VIEWS = {
    "curves": curves_view,
    "fit": fit_view,
    "errors": errors_view,
    "importance": importance_view,
    "folds": folds_view,
}

trace = current_trace()
with headline():
    view = tabs("results.tab", VIEWS)
    rounds = round_slider(len(trace.records))
    step_button(trace, rounds)
with or_why_not():
    view(trace, rounds)
