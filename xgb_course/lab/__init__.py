"""The lab: notebooks in which a student writes XGBoost, and the checks that those notebooks call."""

from xgb_course.lab.checking import Lab, NotYet
from xgb_course.lab.tuning_tasks import bike_tables

__all__ = ["Lab", "NotYet", "bike_tables"]
