"""Which panels a step shows, and how they are laid out. Each stage shows only what it is about."""

from collections.abc import Callable

from xgb_viz.charts.panels import ChartPanel, Panel
from xgb_viz.scenes import fit_panels
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Layout, Panels
from xgb_viz.steps import Opened, Stage


def arranged(focus: Focus, main: Callable[[], Panel], details: list[Panel]) -> tuple[Layout, Panels]:
    """`details` are the one or two panels of the stage's own view, or of the number that is opened."""
    stage, hidden, features = focus.step.stage, focus.display.hidden, fit_panels.drawn_over(focus)
    upper, lower = details[0], details[1] if len(details) > 1 else None
    is_searched = focus.trace.replayed and focus.opened in (None, Opened.GAIN, Opened.CANDIDATE)
    if stage is Stage.UPDATE and not hidden and focus.opened in (None, Opened.LOSS):
        return update_layout(focus, main, upper, lower)
    if stage is Stage.BASE and not hidden and focus.trace.has_labels:
        return Layout.FIT, Panels(main(), upper, fit=fit_panels.fit_panel(focus))
    if stage is Stage.GRADIENTS and hidden:
        return Layout.SINGLE, Panels(main(), fit_panels.fit_panel(focus))
    if stage is Stage.GRADIENTS and len(features) == 1:
        if gradients_are_residuals(focus):  # the fit's sticks then show what the bars would
            return Layout.FIT, Panels(main(), lower=lower, fit=fit_panels.fit_panel(focus))
        return Layout.FIT_AND_PAIR, Panels(main(), upper, lower, fit_panels.fit_panel(focus))
    if stage is Stage.SPLIT and is_searched and not hidden and isinstance(lower, ChartPanel):
        lower = fit_panels.with_sweeping_cut(focus, lower)
        if features:
            return Layout.STACK, Panels(main(), upper, lower, fit_panels.fit_panel(focus))
    return Layout.PAIR if lower else Layout.SINGLE, Panels(main(), upper, lower)


def gradients_are_residuals(focus: Focus) -> bool:
    return focus.textbook.loss.g.worked == "#p - #y" and focus.trace.algorithm.weights is None


def update_layout(
    focus: Focus, main: Callable[[], Panel], upper: Panel, lower: Panel | None
) -> tuple[Layout, Panels]:
    """A view with a second panel of its own, as AdaBoost has for its new weights, takes the loss's place."""
    panels = Panels(
        None, upper, lower, fit_panels.fit_panel(focus), None if lower else fit_panels.loss_panel(focus)
    )
    if not fit_panels.drawn_over(focus):
        return Layout.UPDATE, panels._replace(main=main())
    sum_of = {"before": fit_panels.old_fit_panel(focus), "correction": fit_panels.correction_panel(focus)}
    return Layout.SUM, panels._replace(**sum_of)
