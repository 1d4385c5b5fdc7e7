"""Talking to the xgboost library: checking against it, and opening and saving its models.

It is an optional extra, imported only in training.py, and it never trains for us.

    Files      sources.py and ubjson.py read one into model.py's records; saving.py writes one;
               columns.py matches its feature names with a table's
    Following  replay.py sends rows down a model's trees; rivals.py repeats our search at each node
    Checking   checking.py trains the library; promises.py says what must agree, and comparison.py
               whether it does; scripting.py writes the same run as a script
    Opening    opening.py starts; explaining.py looks for the settings that a file leaves out, in
               penalties.py (η, λ, α), cuts.py (method and bins) and growth.py (limits);
               restoring.py then makes the trace
"""

from xgb_core.io.xgboost.agreement import Report, check
from xgb_core.io.xgboost.library import installed
from xgb_core.io.xgboost.model_writer import model_bytes, save_xgboost
from xgb_core.io.xgboost.open_model import from_xgboost, open_model
from xgb_core.io.xgboost.promises import Promise
from xgb_core.io.xgboost.script import script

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
