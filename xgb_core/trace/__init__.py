"""The record of a run. training.py writes it once, and everything else only reads it.

model.py          what predicts: trees, covers, link and names. It needs no rows
records.py        what training knew beyond the model
recorded_run.py   a model with its rows and those records: its margins and its curves
trace.py          the same run, seen as rounds, trees and nodes
recomputed.py     G, H and gains on new rows, for a model that has no record of training
candidates.py     a node's search, repeated for display
contributions.py  why a prediction is what it is: exact SHAP values
metrics.py        how good the predictions are
"""

from xgb_core.trace.trace import Node, Round, Trace, Tree

__all__ = ["Node", "Round", "Trace", "Tree"]
