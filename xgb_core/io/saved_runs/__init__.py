"""Saved runs. docs/saved-runs.md states the format, which every later release must still read."""

from xgb_core.io.saved_runs.run_file import SUFFIX, read_run, run_bytes
from xgb_core.io.saved_runs.stored_rounds import check_savable

__all__ = ["SUFFIX", "check_savable", "read_run", "run_bytes"]
