"""The Split stage: a candidate's gain, and why it won or lost."""

from collections.abc import Callable
from typing import Any

import numpy as np

from xgb_core.gain import soft_threshold
from xgb_core.support.reasons import Refusal, Stop
from xgb_core.trace import Node
from xgb_viz.charts.panels import MessagePanel, Panel
from xgb_viz.formulas.formula import equation
from xgb_viz.formulas.textbooks import SIDES, over_sides
from xgb_viz.scenes import category_line, constraint_notes, row_tables
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.gain_curve import curve_panel
from xgb_viz.scenes.heatmap import heatmap_panel
from xgb_viz.scenes.node_search import Search
from xgb_viz.scenes.stop_reasons import why_stopped
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened
from xgb_viz.text.markup import shortened
from xgb_viz.text.mathml import Word, bracketed
from xgb_viz.text.numerals import addends, distinct_numerals, numeral, subtraction
from xgb_viz.text.rich import Openable, Pager, Strong, Text, joined, opens
from xgb_viz.trees.node_states import State

Worth = Callable[[Focus, Search, int], list[Line]]


def waiting(focus: Focus) -> list[Node]:
    """The leaves that have found a split and wait their turn."""
    undecided = (node for node in focus.tree.grown if focus.states[node.id] is State.UNDECIDED)
    return [node for node in undecided if node.best and (node.children or node.stop is Stop.MAX_LEAVES)]


def no_split(focus: Focus, node: Node) -> Text:
    return focus.say("split.none", why=why_stopped(focus, node))


def sentence(focus: Focus) -> Text:
    node = focus.searched_node
    if not node.children or not node.best:
        return no_split(focus, node)
    search = focus.search(node)
    rival = search.runner_up
    gain, other = distinct_numerals(
        *focus.merit(search, np.array([node.best.gain, 0 if rival is None else search.gain[rival]]))
    )
    tied = rival is not None and search.ties_with_winner(rival)
    if tied or rival is None:
        gain = numeral(focus.merit(search, node.best.gain))
    figure = opens(Strong(gain), node=node.id, opened=Opened.GAIN)
    lead = focus.say("split.wins", test=Strong(focus.test(node.best)), gain=figure)
    if node.constraints and (blocked := constraint_notes.blocked_leader(search)) is not None:
        refusal = constraint_notes.blocked_sentence(focus, search, blocked)
        return focus.say("constraint.wins", lead=lead, refusal=refusal)
    if node.best.categories is not None and not node.by_category(node.best.column).one_against_rest:
        return focus.say("category.wins", lead=lead, name=shortened(node.best.feature))
    if rival is None:
        return focus.say("split.alone", lead=lead)
    same_cut = search.column[rival] == node.best.column and search.opposite(rival) == search.winner
    name = focus.words("split.other_way") if same_cut else focus.test(search.split(rival))
    named = opens(name, node=node.id, candidate=rival)
    return focus.say(
        f"split.{tie_kind(focus, search, rival)}" if tied else "split.runner_up",
        lead=lead,
        rival=named,
        gain=other,
    )


def tie_kind(focus: Focus, search: Search, index: int) -> str:
    """The order of the scan settles a tie only if rounding has not."""
    node, best = search.node, float(search.gain[search.winner])
    width = focus.trace.algorithm.tie_width(best, node.G, node.H)
    return "tie" if best - search.gain[index] <= width else "rounded_tie"


def openable(focus: Focus, search: Search, index: int, side: int, text: str) -> Openable:
    """A side's sum opens to its rows: those of the child if the split was made, else those of the node."""
    node = search.node
    made = index == search.winner and node.children and focus.states[node.children[0].id] is not State.ABSENT
    return opens(text, node=node.children[side].id if made and side < 2 else node.id, opened=Opened.ROWS)


def gain_lines(focus: Focus, search: Search, index: int) -> list[Line]:
    textbook = focus.textbook
    algorithm = search.node.algorithm
    settings = focus.settings
    sums = search.sums(index)
    values: dict[str, Any] = {"lam": settings.reg_lambda}
    values |= {"gain": Word(focus.words("formula.gain")), "sim": Word(focus.words("formula.similarity"))}
    for side, (name, (G, H)) in enumerate(zip(SIDES, sums, strict=True)):
        shown, _ = textbook.sums(soft_threshold(G, settings.reg_alpha), H).values()
        values[f"G{name}"] = openable(focus, search, index, side, bracketed(shown))
        values[f"H{name}"] = openable(focus, search, index, side, numeral(H))
    score = textbook.score()
    rule = over_sides(f"{score.symbol}$" if score.symbol else score.rule, subscripts=True)
    worked = [over_sides(score.worked)]
    found: list[Line] = [equation(score.statement, **values)] if score.symbol else []
    if textbook.clips:  # the note gives each w, since the worked scores would be too long to read
        weights = (numeral(algorithm.weight(textbook.without_noise(G, H), H)) for G, H in sums)
        by_side = dict(zip(SIDES, weights, strict=True))
        key = "constraint.read_at" if settings.monotone_constraints else "split.clipped"
        found.append(focus.say(key, limit=settings.max_delta_step, **by_side))
        worked = []
    left, right, parent = (textbook.score_of(G, H, search.node) for G, H in sums)
    gain = search.gain[index] if left or right or parent else 0
    if not textbook.on_paper:
        (a, b, c), total, sign = addends([left, right, -parent], gain)
        values |= {"a": a, "b": b, "c": c.lstrip("−"), "total": total}
        return [
            *found,
            equation(f"#gain = {rule}", *worked, "#a + #b - #c", "#total", **values).ending_in(sign),
        ]
    gamma = settings.gamma / 2
    (a, b, c, cost), total, sign = addends([left / 2, right / 2, -parent / 2, -gamma], gain / 2 - gamma)
    values |= {"a": a, "b": b, "c": c.lstrip("−"), "cost": cost.lstrip("−"), "gamma": gamma, "total": total}
    halved = [f"½ [{part}] - #gamma" for part in worked]
    chain = equation(f"#gain = ½ [{rule}] - γ", *halved, "#a + #b - #c - #cost", "#total", **values)
    found.append(chain.ending_in(sign))
    return [*found, focus.say("split.paper_gamma", gamma=settings.gamma)] if gamma else found


def lines(focus: Focus, worth: Worth = gain_lines) -> list[Line]:
    """`worth` works out what a candidate is worth."""
    node, search, index = focus.node, focus.search(focus.node), focus.candidate
    if index is None:
        return [no_split(focus, node)]
    heading = [verdict(focus, search, index)] if focus.opened or not node.children else []
    return [*heading, *worth(focus, search, index), *notes(focus, search, index)]


def verdict(focus: Focus, search: Search, index: int) -> Text:
    """What became of a candidate, with links to its neighbours along the feature."""
    node, settings = search.node, focus.settings
    refused = search.frame["refused"].iat[index]
    if refused in constraint_notes.BY_CONSTRAINT:
        why = focus.say("constraint.refused", why=constraint_notes.why_refused(focus, search, index))
    elif not search.allowed[index]:
        H, least = distinct_numerals(min(H for _, H in search.sums(index)[:2]), settings.min_child_weight)
        why = focus.say(f"lost.{Refusal(refused)}", H=H, least=least, settings=settings)
    elif index == search.winner:
        why = (
            focus.say("lost.won")
            if node.split or node.pruned
            else focus.say("lost.best", why=why_stopped(focus, node))
        )
    elif search.winner is None:
        why = focus.say("lost.unsearched", why=why_stopped(focus, node))
    else:
        own, best = distinct_numerals(*focus.merit(search, search.gain[[index, search.winner]]))
        winner = opens(focus.test(search.split(search.winner)), node=node.id, opened=Opened.GAIN)
        key = f"lost.{tie_kind(focus, search, index)}" if search.ties_with_winner(index) else "lost.gain"
        why = focus.say(key, own=own, best=best, winner=winner)
    text = focus.say("lost.verdict", test=Strong(focus.test(search.split(index))), why=why)
    along = search.along(index).tolist()
    back, forward = (
        {"node": node.id, "candidate": along[(along.index(index) + by) % len(along)]} for by in (-1, 1)
    )
    return joined(Pager(back, forward), text) if len(along) > 1 else text


def notes(focus: Focus, search: Search, index: int) -> list[Line]:
    """What else bears on this split: constraints, categories, L1, missing values, bins and its turn."""
    node, found = search.node, constraint_notes.split_notes(focus, search, index)
    if search.is_set[index]:
        found += category_line.notes(focus, search, index)
    if focus.settings.reg_alpha and not focus.textbook.clips:
        found.append(focus.say("split.l1", alpha=focus.settings.reg_alpha))
    blanks, opposite = search.blanks(search.column[index]), search.opposite(index)
    if blanks and opposite is not None:
        ways = (index, opposite) if search.missing_left[index] else (opposite, index)
        first, second = focus.merit(search, search.gain[list(ways)])
        gains = distinct_numerals(first, first if np.isclose(first, second, rtol=1e-6, atol=0) else second)
        left, right = (opens(gain, node=node.id, candidate=at) for gain, at in zip(gains, ways, strict=True))
        found.append(focus.say("split.blanks", count=blanks, left=left, right=right))
    binned = node.tree.edges is not None and not search.is_set[index]
    if binned and index == search.winner and (best := search.exact.leader) is not None:
        finest, own = focus.merit(search, np.array([search.exact.gain[best], search.gain[index]]))
        (exact, _), loss, _ = subtraction(max(finest, own), own)
        test = focus.test(search.exact.split(best))
        counts = {"binned": len(search.gain), "all": len(search.exact.gain)}
        key = "no_loss" if loss == "0" else focus.settings.tree_method
        found.append(focus.say(f"split.{key}", test=test, exact=exact, loss=loss, **counts))
    if not focus.opened and node.children and (queue := waiting(focus)):
        older = [other for other in queue if other.parent != node]
        if older and (focus.settings.grow_policy == "lossguide" or focus.settings.max_leaves):
            found.append(focus.say(f"split.{focus.settings.grow_policy}", count=len(older)))
    return found


def panels(focus: Focus) -> list[Panel]:
    search, index = focus.search(focus.node), focus.candidate
    if index is None:
        message = MessagePanel(focus.words("scene.no_candidates"), focus.words("panel.heatmap"))
        return [message, row_tables.node_rows_panel(focus)]
    return [heatmap_panel(focus, search, index), curve_panel(focus, search, index)]


VIEW = View(sentence, lines, panels)
