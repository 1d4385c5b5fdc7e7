"""Constraints at work: a cut that is refused, the bound that a split leaves, and a leaf that it holds."""

import numpy as np

from xgb_core.support.reasons import Refusal
from xgb_core.trace import Node
from xgb_viz.formulas.bounds import MIDDLE, Bound, bounds_of
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.node_search import Search
from xgb_viz.scenes.view import Line
from xgb_viz.steps import Opened
from xgb_viz.text.markup import shortened
from xgb_viz.text.mathml import bracketed
from xgb_viz.text.numerals import distinct_numerals, numeral
from xgb_viz.text.rich import Text, joined, opens

BY_CONSTRAINT = (Refusal.MONOTONE, Refusal.INTERACTION)


def blocked_leader(search: Search) -> int | None:
    """The cut that would have won, had a constraint not refused it."""
    index = search.best_of(search.refused_for(*BY_CONSTRAINT))
    if index is None:
        return None
    return index if search.gain[index] > 1.001 * search.gain[search.allowed].max(initial=1e-6) else None


def way_of(node: Node, column: int) -> str:
    assert node.constraints
    return "rising" if node.constraints.directions[column] > 0 else "falling"


def path_names(node: Node) -> list[str]:
    """The features of the splits above a node, from the root down."""
    return list(dict.fromkeys(shortened(above.best.feature) for above in node.lineage[:-1] if above.best))


def why_refused(focus: Focus, search: Search, index: int) -> Text:
    node, column = search.node, int(search.column[index])
    name = shortened(focus.trace.problem.features[column])
    if search.refused_for(Refusal.INTERACTION)[index]:
        path = focus.words("category.comma").join(path_names(node))
        return focus.say("constraint.no_group", name=name, path=path)
    left, right = distinct_numerals(*search.weights(index)[:2])
    return focus.say(f"constraint.not_{way_of(node, column)}", name=name, left=left, right=right)


def blocked_sentence(focus: Focus, search: Search, index: int) -> Text:
    test = opens(focus.test(search.split(index)), node=search.node.id, candidate=index)
    gain = numeral(focus.merit(search, search.gain[index]))
    return focus.say("constraint.blocked", test=test, gain=gain, why=why_refused(focus, search, index))


def bound_text(focus: Focus, bound: Bound) -> Text:
    value = opens(numeral(bound.value), node=bound.source.id, opened=Opened.GAIN)
    return focus.say(f"constraint.{bound.end}", value=value)


def bounds_note(focus: Focus, node: Node) -> list[Text]:
    if not (bounds := [bound_text(focus, bound) for bound in bounds_of(node)]):
        return []
    return [focus.say("constraint.bounds", bounds=joined(*bounds, by=focus.words("constraint.and")))]


def split_notes(focus: Focus, search: Search, index: int) -> list[Line]:
    """A split on a constrained feature hands a bound down to each side."""
    node, column = search.node, int(search.column[index])
    found: list[Line] = [*bounds_note(focus, node)]
    if not (node.constraints and node.constraints.directions[column]):
        return found
    if index != search.winner or not node.children:
        return found
    left, right, _ = search.weights(index)
    middle = 0.0 if np.isclose(left, -right, rtol=1e-6, atol=0) else (left + right) / 2
    bound = MIDDLE.filled(middle, L=numeral(left, 5), R=bracketed(numeral(right, 5)))
    return [*found, bound, focus.say(f"constraint.hands_down_{way_of(node, column)}", bound=numeral(middle))]


def held_note(focus: Focus, leaf: Node, bound: Bound) -> Text:
    assert bound.source.best
    free = distinct_numerals(focus.trace.algorithm.weight(leaf.G, leaf.H), bound.value)[0]
    test = opens(focus.test(bound.source.best), node=bound.source.id, opened=Opened.GAIN)
    return focus.say("constraint.held", free=free, bound=bound_text(focus, bound), test=test)
