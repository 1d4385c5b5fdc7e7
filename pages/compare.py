"""Compare: two or more runs on the same rows."""

from xgb_app.views.compare.run_choice import pinned_pair, ready_made, sweep
from xgb_app.views.compare.side_by_side import curves_view, fits_view, longest, trees_view
from xgb_app.widgets.choosers import headline, or_why_not, round_slider, tabs

MODES = {"pin": pinned_pair, "sweep": sweep, "ready": ready_made}
VIEWS = {"curves": curves_view, "fits": fits_view, "trees": trees_view}

top = headline()
with top:
    choose_runs = tabs("compare.mode", MODES)
with or_why_not():
    rivals = choose_runs()
    with top:
        view = tabs("compare.tab", VIEWS)
        rounds = round_slider(longest(rivals))
    view(rivals, rounds)
