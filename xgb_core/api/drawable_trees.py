"""A model's trees as programs get them, ready to be drawn."""

from typing import Self

from xgb_core.trace import Node, Trace, Tree
from xgb_core.trace.model import Model, ModelTree


class DrawableTree(ModelTree):
    """A model's tree, with the view of it that has its feature names and can be drawn."""

    view: Tree

    @classmethod
    def of(cls, tree: ModelTree, view: Tree) -> Self:
        drawable = cls(*tree)
        drawable.view = view
        return drawable

    def __repr__(self) -> str:
        return repr(self.view)

    def _repr_svg_(self) -> str:
        return self.view._repr_svg_()

    @property
    def root(self) -> Node:
        return self.view.root

    @property
    def leaves(self) -> list[Node]:
        return self.view.leaves


def drawable_trees(model: Model, trace: Trace) -> tuple[ModelTree, ...]:
    """The model's trees in its own order, each with its view in a trace of that model."""
    views = {
        id(tree): view
        for index, each in enumerate(trace.rounds)
        for tree, view in zip(model.trees_of_round(index), each.trees, strict=True)
    }
    return tuple(DrawableTree.of(tree, views[id(tree)]) for tree in model.trees)
