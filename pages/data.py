"""Data: a bundled set, a table of one's own, another library's model or a saved run."""

from xgb_app.views.data.bundled_tab import bundled_sets
from xgb_app.views.data.edit_tab import edit_table
from xgb_app.views.data.model_tab import open_model
from xgb_app.views.data.points_tab import draw_points
from xgb_app.views.data.run_summary import current_run_line
from xgb_app.views.data.saved_run_tab import saved_runs
from xgb_app.views.data.table_tabs import paste_table
from xgb_app.views.data.upload_tab import upload_table
from xgb_app.widgets.choosers import tabs

TABS = {
    "bundled": bundled_sets,
    "file": upload_table,
    "paste": paste_table,
    "edit": edit_table,
    "points": draw_points,
    "model": open_model,
    "saved": saved_runs,
}

draw_tab = tabs("data.tab", TABS, "data.which_tab")
current_run_line()
draw_tab()
