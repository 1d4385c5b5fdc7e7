"""From a trace to pictures, sentences and files."""

from xgb_viz.exports.replay import save_replay
from xgb_viz.plots import (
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
from xgb_viz.trees.diagram import save_tree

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
