"""What one step looks like, as typed data: a sentence, formulas with their numbers, and panels.

Each stage has a module with a `VIEW`. A number that is opened borrows the lines and panels of the stage that
worked it out. stage/rendering.py turns a scene into what the browser draws.
"""

from functools import partial

from xgb_core.support.catalogues import catalogue
from xgb_core.trace import Trace
from xgb_viz.charts.panels import Panel
from xgb_viz.formulas.textbooks import AdaBoost, ModelOnly, OtherLibrary, Recomputed, Textbook
from xgb_viz.scenes import (
    adaboost_views,
    base_stage,
    coordinate_stage,
    gradients_stage,
    hidden_answers,
    leaves_stage,
    model_only,
    opened_metric,
    opened_sums,
    prune_stage,
    recomputed_views,
    sample_stage,
    split_stage,
    update_stage,
)
from xgb_viz.scenes.ensemble import ensemble
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.layouts import arranged
from xgb_viz.scenes.tree_panel import tree_panel
from xgb_viz.scenes.view import Explanation, Scene, View
from xgb_viz.steps import Display, Opened, Selection, Stage, Step
from xgb_viz.text.rich import Text

NOTHING, PLAIN = Selection(), Display()

VIEWS: dict[Stage | Opened, View] = {
    Stage.BASE: base_stage.VIEW,
    Stage.GRADIENTS: gradients_stage.VIEW,
    Stage.SAMPLE: sample_stage.VIEW,
    Stage.SPLIT: split_stage.VIEW,
    Stage.PRUNE: prune_stage.VIEW,
    Stage.LEAVES: leaves_stage.VIEW,
    Stage.COORDINATE: coordinate_stage.VIEW,
    Stage.UPDATE: update_stage.VIEW,
    Opened.ROWS: opened_sums.VIEW,
    Opened.LOSS: opened_metric.VIEW,
}
OWN_VIEWS: dict[type[Textbook], dict[Stage | Opened, View]] = {
    AdaBoost: adaboost_views.VIEWS,
    ModelOnly: model_only.VIEWS,
    OtherLibrary: model_only.VIEWS,
    Recomputed: recomputed_views.VIEWS,
}
WORKED_OUT_AT: dict[Stage | Opened, Stage] = {
    Opened.ROW: Stage.GRADIENTS,
    Opened.GAIN: Stage.SPLIT,
    Opened.CANDIDATE: Stage.SPLIT,
    Opened.LEAF: Stage.LEAVES,
}


def view_of(focus: Focus, subject: Stage | Opened) -> View:
    return (VIEWS | OWN_VIEWS.get(type(focus.textbook), {}))[WORKED_OUT_AT.get(subject, subject)]


def explanation(
    trace: Trace, step: Step, selection: Selection = NOTHING, display: Display = PLAIN
) -> Explanation:
    """A scene's words and formulas, without its pictures."""
    return explain(Focus(trace, step, selection, display))


def explain(focus: Focus) -> Explanation:
    stage = focus.step.stage
    if not focus.display.hidden:
        return Explanation(
            view_of(focus, stage).sentence(focus), view_of(focus, focus.opened or stage).lines(focus)
        )
    # While answers are hidden nothing opens, so the stage's own rule is shown.
    if focus.has_tree and focus.opened and stage is not Stage.UPDATE:
        focus = Focus(focus.trace, focus.step, NOTHING, focus.display)
    return hidden_answers.explanation(focus, view_of(focus, stage).lines(focus))


def scene(trace: Trace, step: Step, selection: Selection = NOTHING, display: Display = PLAIN) -> Scene:
    focus = Focus(trace, step, selection, display)
    view = hidden_answers if display.hidden else view_of(focus, focus.opened or step.stage)
    layout, panels = arranged(focus, partial(main_panel, focus), view.panels(focus))
    opened = focus.opened is not None and not display.hidden
    return Scene(*explain(focus), panels, opened, purpose(focus), layout, ensemble(focus))


def purpose(focus: Focus) -> Text:
    key = f"why.{focus.step.stage}"
    own = focus.settings.linear and f"{key}_linear" in catalogue("en")
    return focus.say(f"{key}_linear" if own else key)


def main_panel(focus: Focus) -> Panel:
    if focus.has_tree:
        return tree_panel(focus)
    if focus.display.hidden and focus.step.stage not in (Stage.COORDINATE, Stage.UPDATE):
        return hidden_answers.main_panel(focus)
    main = view_of(focus, focus.step.stage).main
    assert main, "a stage that can occur without a tree needs a main panel"
    return main(focus)
