"""What is shown of a model without a record of training: what the model itself holds, and no more.

It has no g and h, so it has no working behind its gains and leaves, and no rival splits.
"""

from xgb_viz.charts.panels import MessagePanel, Panel
from xgb_viz.formulas.formula import equation
from xgb_viz.scenes import leaves_stage, opened_sums, split_stage
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened, Stage
from xgb_viz.text.mathml import Word
from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import Strong, Text, opens

WHY = "scene.not_replayed"


def split_sentence(focus: Focus) -> Text:
    node = focus.searched_node
    if not node.children or not node.best:
        return split_stage.no_split(focus, node)
    gain = opens(Strong(numeral(node.best.gain)), node=node.id, opened=Opened.GAIN)
    return focus.say("split.from_model", test=Strong(focus.test(node.best)), gain=gain)


def split_lines(focus: Focus) -> list[Line]:
    best, name = focus.node.best, Word(focus.words("formula.gain"))
    return [*([equation("#name", "#gain", name=name, gain=best.gain)] if best else []), focus.say(WHY)]


def split_panels(focus: Focus) -> list[Panel]:
    return [MessagePanel(focus.words(WHY), focus.words("panel.heatmap"))]


def leaves_sentence(focus: Focus) -> Text:
    return leaves_stage.summary(focus, "leaves.model")


def leaves_lines(focus: Focus) -> list[Line]:
    return [equation("η w", "#value", value=focus.node.value), focus.say(WHY)]


def leaves_panels(focus: Focus) -> list[Panel]:
    missing = MessagePanel(focus.words(WHY), focus.words("panel.objective", node=focus.node.id))
    return [leaves_stage.table_panel(focus, sums=slice(1, None)), missing]


def sums_lines(focus: Focus) -> list[Line]:
    return [opened_sums.heading(focus), focus.say(WHY)]


VIEWS: dict[Stage | Opened, View] = {
    Stage.SPLIT: View(split_sentence, split_lines, split_panels),
    Stage.LEAVES: View(leaves_sentence, leaves_lines, leaves_panels),
    Opened.ROWS: opened_sums.VIEW._replace(lines=sums_lines),
}
