"""Talking to the xgboost library: checking against it, and opening and saving its models.

It is an optional extra, imported only in training.py, and it never trains for us.
"""

from xgb_core.library.checking import Report, check
from xgb_core.library.opening import from_xgboost, open_model
from xgb_core.library.promises import Promise
from xgb_core.library.saving import model_bytes, save_xgboost
from xgb_core.library.scripting import script
from xgb_core.library.training import installed

__all__ = [
    "Promise",
    "Report",
    "check",
    "from_xgboost",
    "installed",
    "model_bytes",
    "open_model",
    "save_xgboost",
    "script",
]
