"""From a trace to pictures, sentences and files."""

from typing import TYPE_CHECKING

from xgb_core.support.lazy_names import lazy_names

if TYPE_CHECKING:
    from xgb_viz.exports.replay import save_replay
    from xgb_viz.notebook.overview import summary
    from xgb_viz.notebook.stepping import show
    from xgb_viz.plots import (
        plot_beeswarm,
        plot_confusion,
        plot_contributions,
        plot_curves,
        plot_cv,
        plot_dependence,
        plot_fit,
        plot_gain_by_round,
        plot_importance,
        plot_objective,
        plot_partial_dependence,
        plot_residuals,
        plot_roc,
        plot_row,
        plot_waterfall,
    )
    from xgb_viz.trees.diagram import save_tree

__all__ = [
    "plot_beeswarm",
    "plot_confusion",
    "plot_contributions",
    "plot_curves",
    "plot_cv",
    "plot_dependence",
    "plot_fit",
    "plot_gain_by_round",
    "plot_importance",
    "plot_objective",
    "plot_partial_dependence",
    "plot_residuals",
    "plot_roc",
    "plot_row",
    "plot_waterfall",
    "save_replay",
    "save_tree",
    "show",
    "summary",
]

__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "exports.replay": ["save_replay"],
        "notebook.overview": ["summary"],
        "notebook.stepping": ["show"],
        "plots": [name for name in __all__ if name.startswith("plot_")],
        "trees.diagram": ["save_tree"],
    },
)
