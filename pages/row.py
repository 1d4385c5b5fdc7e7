"""Follow a row: one row's way through the model."""

from xgb_app.results.row_choice import row_choice
from xgb_app.results.row_views import change_view, hardest_view, history_view, paths_view, sum_view
from xgb_app.results.widgets import headline, or_why_not, round_slider, tabs
from xgb_app.session import current_trace

VIEWS = {
    "sum": sum_view,
    "paths": paths_view,
    "history": history_view,
    "change": change_view,
    "hardest": hardest_view,
}

trace = current_trace()
with headline():
    view = tabs("row.tab", VIEWS)
    rounds = round_slider(len(trace.records))
journey, class_index = row_choice(trace, rounds)
with or_why_not():
    view(journey, rounds, class_index)
