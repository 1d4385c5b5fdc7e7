"""What a tree is called above its diagram."""

from xgb_core.trace import Tree
from xgb_viz.text.phrases import class_name
from xgb_viz.text.words import Words


def tree_title(tree: Tree, words: Words) -> str:
    key = "export.title" if tree.trace.problem.outputs == 1 else "export.class_title"
    name = class_name(tree.trace, tree.class_index) if tree.trace.classes else ""
    return words(key, round=tree.round.index + 1, name=name)
