"""Talking to the xgboost library: checking against it, and opening and saving its models.

It is an optional extra, imported only in library.py, and it never trains for us.

    Files      model_source.py and ubjson.py get a file's content, and model_reader.py makes a model of it;
               model_writer.py writes one; feature_names.py matches its features with a table's columns
    Replaying  model_replay.py sends rows down a model's trees; rival_splits.py searches each node again
    Checking   agreement.py trains the library; promises.py says what must agree, and node_pairs.py
               whether it does; script.py writes the same run as a script
    Opening    model_opening.py starts; the recover_*.py files find the settings that a file leaves out;
               replayed_trace.py then makes the trace
"""

from xgb_core.io.xgboost.agreement import Report, check
from xgb_core.io.xgboost.library import installed
from xgb_core.io.xgboost.model_opening import open_model
from xgb_core.io.xgboost.model_writer import model_bytes, model_notices, save_xgboost
from xgb_core.io.xgboost.promises import Promise
from xgb_core.io.xgboost.script import script

__all__ = [
    "Promise",
    "Report",
    "check",
    "installed",
    "model_bytes",
    "model_notices",
    "open_model",
    "save_xgboost",
    "script",
]
