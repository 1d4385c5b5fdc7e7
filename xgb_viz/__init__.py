"""From a trace to pictures, sentences and files."""

from xgb_viz.diagram import save_tree
from xgb_viz.replay import save_replay
from xgb_viz.results.notebook import (
    plot_confusion,
    plot_curves,
    plot_cv,
    plot_fit,
    plot_gain_by_round,
    plot_importance,
    plot_objective,
    plot_residuals,
    plot_roc,
    plot_row,
    plot_waterfall,
)

__all__ = [
    "plot_confusion",
    "plot_curves",
    "plot_cv",
    "plot_fit",
    "plot_gain_by_round",
    "plot_importance",
    "plot_objective",
    "plot_residuals",
    "plot_roc",
    "plot_row",
    "plot_waterfall",
    "save_replay",
    "save_tree",
]
