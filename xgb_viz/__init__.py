"""From a trace to pictures, sentences and files."""

from xgb_viz.diagram import save_tree

__all__ = ["save_tree"]
