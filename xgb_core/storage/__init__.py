"""Saved runs. docs/saved-runs.md states the format, which every later release must still read."""

from xgb_core.storage.rounds import check_savable
from xgb_core.storage.runs import SUFFIX, load, run_bytes

__all__ = ["SUFFIX", "check_savable", "load", "run_bytes"]
