"""The key's second page: each step worked in the sentences, formulas and trees of Step through."""

from markupsafe import Markup

from xgb_course.worksheets.exercise import ROUNDS
from xgb_course.worksheets.sheet import Sheet
from xgb_viz.scenes import explanation
from xgb_viz.stage.rendering import html, lines_html
from xgb_viz.steps import Display, Selection, Stage, Step
from xgb_viz.text.markup import tag
from xgb_viz.trees.diagram import DiagramOptions, tree_svg

FIRST_ROW = Selection(row=0)


def worked_page(sheet: Sheet) -> Markup:
    rounds = (worked_round(sheet, index) for index in range(ROUNDS))
    return tag("section", sheet.heading(), worked_step(sheet, Step()), *rounds, class_="page worked")


def worked_round(sheet: Sheet, index: int) -> Markup:
    tree = sheet.trace.rounds[index].trees[0]
    gradients, split, leaves, update = (
        Step(index, stage=stage) for stage in (Stage.GRADIENTS, Stage.SPLIT, Stage.LEAVES, Stage.UPDATE)
    )
    # AdaBoost's weights are worked in the update before, and its α once for the whole stump.
    adaboost = sheet.table.kind == "adaboost"
    nodes = [Selection(node=leaf.id) for leaf in (tree.leaves[:1] if adaboost else tree.leaves)]
    parts = [
        tag("h2", sheet.say("round", number=index + 1)),
        tag("figure", Markup(tree_svg(tree, DiagramOptions(language=sheet.words.language)))),
        Markup() if adaboost else worked_step(sheet, gradients, FIRST_ROW),
        worked_step(sheet, split),
        worked_step(sheet, leaves, *nodes),
        worked_step(sheet, update, FIRST_ROW),
    ]
    return Markup().join(parts)


def worked_step(sheet: Sheet, step: Step, *selections: Selection) -> Markup:
    display = Display(sheet.words.language)
    told = [explanation(sheet.trace, step, selection, display) for selection in selections or [Selection()]]
    return tag(
        "div",
        tag("p", html(told[0].sentence)),
        *(tag("div", lines_html(each.lines)) for each in told),
        class_="step",
    )
