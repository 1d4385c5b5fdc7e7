"""Two trees with the same number of leaves: one grown level by level, one by the largest gain."""

from xgb_core.objectives import SquaredError
from xgb_core.trace import Node
from xgb_course.lessons.day_table import day_table
from xgb_course.lessons.example import BY_HAND, Example
from xgb_course.lessons.kiosk import SALES
from xgb_course.lessons.picture import Control, LessonPanel, Picture, Position, View, whole_numbers
from xgb_course.lessons.tree_outline import Outline, outline_panel
from xgb_viz.charts.palette import signed_colour
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.text.words import Words

POLICIES, MOST_LEAVES = ("depthwise", "lossguide"), 6


def controls(example: Example) -> list[Control]:
    return [Control("max_leaves", whole_numbers(2, MOST_LEAVES), 4)]


def outline(node: Node) -> Outline:
    """Children get their ids at the moment of the split, so the ids tell its turn."""
    if not node.split:
        return Outline(clean_numeral(node.value, 2, signed=True), (), signed_colour(node.value))
    label = f"<b>#{node.children[1].id // 2}</b> · {clean_numeral(node.split.gain, 3)}"
    return Outline(label, tuple(map(outline, node.children)))


def show(example: Example, at: Position, words: Words, hidden: bool) -> View:
    runs = {policy: example.with_params(grow_policy=policy, **at) for policy in POLICIES}
    trees = {policy: run.first_split.tree for policy, run in runs.items()}
    largest = runs["lossguide"].with_params(max_leaves=MOST_LEAVES).first_split.tree
    depth = max(leaf.depth for leaf in largest.leaves)
    panels: list[LessonPanel] = [
        outline_panel([outline(trees[name].root)], words, depth=depth)._replace(
            title=words(f"picture.growth.{name}")
        )
        for name in POLICIES
    ]
    totals = {name: sum(node.split.gain for node in trees[name].nodes if node.split) for name in POLICIES}
    return View(
        [[day_table(example, words)], panels], runs["lossguide"], {"leaves": at["max_leaves"], **totals}
    )


PICTURE = Picture(
    Example.of(
        range(1, 13),
        (0, 1, 0, 2, 1, 2, 14, 14, 20, 20, 25, 31),
        objective=SquaredError.name,
        tree_method="hist",
        n_estimators=3,
        **BY_HAND | {"max_depth": 6},
    ),
    controls,
    show,
    course_example=SALES.with_params(tree_method="hist", max_depth=6),
)
