"""Data: a bundled set, a table of one's own, a real xgboost model or a saved run."""

from xgb_app.data.bundled import bundled_sets
from xgb_app.data.editor import edit_table
from xgb_app.data.models import open_xgboost
from xgb_app.data.points import draw_points
from xgb_app.data.saved import saved_runs
from xgb_app.data.tables import paste_table, upload_table
from xgb_app.data.ways import choose_way, current_run_line

PANELS = {
    "bundled": bundled_sets,
    "file": upload_table,
    "paste": paste_table,
    "edit": edit_table,
    "points": draw_points,
    "model": open_xgboost,
    "saved": saved_runs,
}

way = choose_way(list(PANELS))
current_run_line()
PANELS[way]()
