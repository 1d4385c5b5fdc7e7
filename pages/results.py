"""Results: how the trained model does."""

from xgb_app.state.current_run import current_trace
from xgb_app.views.results.contribution_tabs import beeswarm_view, dependence_view
from xgb_app.views.results.curves_tabs import curves_view, folds_view
from xgb_app.views.results.errors_tab import errors_view
from xgb_app.views.results.fit_tab import fit_view
from xgb_app.views.results.importance_tab import importance_view
from xgb_app.widgets.choosers import round_slider, tabs, toolbar
from xgb_app.widgets.click_through import step_button
from xgb_app.widgets.notices import or_show_reason
from xgb_app.widgets.possible_views import possible_views

VIEWS = {
    "curves": curves_view,
    "fit": fit_view,
    "errors": errors_view,
    "importance": importance_view,
    "contributions": beeswarm_view,
    "dependence": dependence_view,
    "folds": folds_view,
}

trace = current_trace()
views = possible_views(trace, VIEWS, ("curves", "fit", "errors", "folds"), ("contributions", "dependence"))
with toolbar("center"):
    view = tabs("results.tab", views)
    rounds = round_slider(len(trace.rounds))
    step_button(trace, rounds)
with or_show_reason():
    view(trace, rounds)
