"""Follow a row: one row's way through the model."""

from xgb_app.state.current_run import current_trace
from xgb_app.views.row.row_choice import row_choice
from xgb_app.views.row.row_tabs import change_view, hardest_view, history_view, paths_view, sum_view
from xgb_app.widgets.choosers import round_slider, tabs, toolbar
from xgb_app.widgets.notices import or_show_reason
from xgb_app.widgets.possible_views import possible_views

VIEWS = {
    "sum": sum_view,
    "paths": paths_view,
    "history": history_view,
    "change": change_view,
    "hardest": hardest_view,
}

trace = current_trace()
views = possible_views(trace, VIEWS, ["hardest"])
with toolbar("center"):
    view = tabs("row.tab", views)
    rounds = round_slider(len(trace.rounds))
row, class_index = row_choice(trace, rounds)
with or_show_reason():
    view(row, rounds, class_index)
