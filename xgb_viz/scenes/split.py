"""The Split stage: a candidate's gain, and why it won or lost."""

from typing import Any

import numpy as np
from markupsafe import Markup

from xgb_core.gain import soft_threshold
from xgb_core.support.reasons import Refusal, Stop
from xgb_core.trace import Node
from xgb_viz.charts.figure import Json
from xgb_viz.scenes import rows
from xgb_viz.scenes.gain_curve import curve_panel
from xgb_viz.scenes.heatmap import heatmap_panel
from xgb_viz.scenes.parts import Line, equation, link, message_panel, strong
from xgb_viz.scenes.search import Search
from xgb_viz.scenes.spot import Spot
from xgb_viz.scenes.stops import on_paper, why_stopped
from xgb_viz.steps import Convention, Opened
from xgb_viz.text.mathml import bracketed, opens, word
from xgb_viz.text.numerals import addends, apart, numeral
from xgb_viz.text.phrases import sums_of, test_text
from xgb_viz.trees.node_states import State

SIDES = ("L", "R", "P")


def waiting(spot: Spot) -> list[Node]:
    """The leaves that have found a split and wait their turn."""
    buds = (node for node in spot.tree.grown if spot.states[node.id] is State.UNDECIDED)
    return [node for node in buds if node.best and (node.children or node.stop is Stop.MAX_LEAVES)]


def sentence(spot: Spot) -> Markup:
    node, words = Node(spot.tree, spot.step.node), spot.words
    if not node.children or not node.best:
        return words.html("split.none", why=why_stopped(spot, node))
    test = strong(test_text(spot.trace, node.best, words))
    opener = {"node": node.id, "opened": Opened.GAIN}
    if not spot.trace.replayed:
        return words.html("split.from_model", test=test, gain=link(strong(numeral(node.best.gain)), **opener))
    search = spot.search(node)
    rival = search.runner_up
    gain, other = apart(
        *spot.shown(search, np.array([node.best.gain, 0 if rival is None else search.gain[rival]]))
    )
    tied = rival is not None and np.isclose(search.gain[rival], node.best.gain, rtol=1e-6, atol=0)
    if tied or rival is None:
        gain = numeral(spot.shown(search, node.best.gain))
    lead = words.html(f"split.wins_{spot.dialect}", test=test, gain=link(strong(gain), **opener))
    if rival is None:
        return words.html("split.alone", lead=lead)
    named = link(test_text(spot.trace, search.split(rival), words), node=node.id, candidate=rival)
    if search.column[rival] == node.best.column and search.twin(rival) == search.winner:
        named = link(words("split.other_way"), node=node.id, candidate=rival)
    return words.html("split.tie" if tied else "split.runner_up", lead=lead, rival=named, gain=other)


def lines(spot: Spot) -> list[Line]:
    node, words = spot.node, spot.words
    if not spot.trace.replayed:
        held = (
            [equation("#name", "#gain", name=word(words("formula.gain")), gain=node.best.gain)]
            if node.best
            else []
        )
        return [*held, words.html("scene.not_replayed")]
    search, index = spot.search(node), spot.candidate
    if index is None:
        return [words.html("split.none", why=why_stopped(spot, node))]
    formula = error_formula if spot.dialect == "adaboost" else gain_formula
    heading = [verdict(spot, search, index)] if spot.opened or not node.children else []
    return [*heading, *formula(spot, search, index), *notes(spot, search, index)]


def openable(spot: Spot, search: Search, index: int, side: int, text: str) -> Markup:
    """A side's sum opens to its rows: those of the child if the split was made, else those of the node."""
    node = search.node
    made = index == search.winner and node.children and spot.states[node.children[0].id] is not State.ABSENT
    return opens(text, node=node.children[side].id if made and side < 2 else node.id, opened=Opened.ROWS)


def gain_formula(spot: Spot, search: Search, index: int) -> list[Line]:
    trace, settings, sums = spot.trace, spot.settings, search.sums(index)
    with np.errstate(all="ignore"):
        left, right, parent = (float(trace.algorithm.score(np.float64(G), np.float64(H))) for G, H in sums)
    (a, b, c), total = addends([left, right, -parent], search.gain[index])
    values: dict[str, Any] = {
        "a": a,
        "b": b,
        "c": c.lstrip("−"),
        "total": total,
        "lambda": settings.reg_lambda,
    }
    values |= {"gain": word(spot.words("formula.gain")), "sim": word(spot.words("formula.similarity"))}
    similarity = spot.dialect == "xgboost" and spot.display.convention is Convention.SIMILARITY
    for side, (name, (G, H)) in enumerate(zip(SIDES, sums, strict=True)):
        shown, _ = sums_of(trace, soft_threshold(G, settings.reg_alpha), H, spot.display.convention).values()
        values[f"G{name}"] = openable(spot, search, index, side, bracketed(shown))
        values[f"H{name}"] = openable(spot, search, index, side, numeral(H))
        values[f"w{name}"] = bracketed(trace.algorithm.weight(G, H))

    def three(term: str) -> str:
        """Left + right − parent. In `term`, @ is the side's name and $ its subscript."""
        terms = [term.replace("@", name).replace("$", "" if name == "P" else f"_{name}") for name in SIDES]
        return "{} + {} - {}".format(*terms)

    top = "T(G$)^2" if settings.reg_alpha else "G$^2"
    rule, worked = three(rf"\frac{{{top}}}{{H$ + λ}}"), [three(r"\frac{#G@^2}{#H@ + #lambda}")]
    before: list[Line] = []
    if spot.dialect == "gbdt":
        rule, worked = three(r"\frac{(Σ r$)^2}{n$}"), [three(r"\frac{#G@^2}{#H@}")]
    elif settings.max_delta_step:
        before = [
            equation("S = -(2 G w + (H + λ) w^2)"),
            spot.words.html(
                "split.clipped",
                limit=settings.max_delta_step,
                **{name: values[f"w{name}"].strip("()") for name in SIDES},
            ),
        ]
        rule, worked = three("S$"), []
    elif similarity:
        shrunk = "T(Σ r)" if settings.reg_alpha else "(Σ r)"
        before, rule = [equation(rf"#sim = \frac{{{shrunk}^2}}{{Σ h + λ}}", **values)], three("#sim$")
    if not on_paper(spot):
        return [*before, equation(f"#gain = {rule}", *worked, "#a + #b - #c", "#total", **values)]
    gamma = settings.gamma / 2
    (a, b, c, cost), result = addends(
        [left / 2, right / 2, -parent / 2, -gamma], search.gain[index] / 2 - gamma
    )
    values |= {"a": a, "b": b, "c": c.lstrip("−"), "cost": cost.lstrip("−"), "gamma": gamma, "total": result}
    halved = [f"½ [{part}] - #gamma" for part in worked]
    paper = equation(f"#gain = ½ [{rule}] - γ", *halved, "#a + #b - #c - #cost", "#total", **values)
    return [*before, paper, *([spot.words.html("split.paper_gamma", gamma=settings.gamma)] if gamma else [])]


def error_formula(spot: Spot, search: Search, index: int) -> list[Line]:
    sides = [list(sums_of(spot.trace, G, H, Convention.LIBRARY).values()) for G, H in search.sums(index)[:2]]
    values: dict[str, Any] = {
        f"{sign}{name}": openable(spot, search, index, side, numeral(weight))
        for side, name in enumerate("LR")
        for sign, weight in zip("pn", sides[side], strict=True)
    }
    (a, b), total = addends([min(side) for side in sides])
    rule, worked = "e = min(W_{+}, W_{-})_L + min(W_{+}, W_{-})_R", "min(#pL, #nL) + min(#pR, #nR)"
    return [
        equation(rule, worked, "#a + #b", "#e", a=a, b=b, e=total, **values),
        spot.words.html("split.majority"),
    ]


def verdict(spot: Spot, search: Search, index: int) -> Markup:
    """What became of a candidate, with links to its neighbours along the feature."""
    node, words, settings = search.node, spot.words, spot.settings
    refused = search.frame["refused"].iat[index]
    if not search.allowed[index]:
        H, least = apart(min(H for _, H in search.sums(index)[:2]), settings.min_child_weight)
        why = words.html(f"lost.{Refusal(refused)}", H=H, least=least, settings=settings)
    elif index == search.winner:
        why = (
            words.html("lost.won")
            if node.split or node.pruned
            else words.html("lost.best", why=why_stopped(spot, node))
        )
    elif search.winner is None:
        why = words.html("lost.unsearched", why=why_stopped(spot, node))
    else:
        own, best = apart(*spot.shown(search, search.gain[[index, search.winner]]))
        winner = link(
            test_text(spot.trace, search.split(search.winner), words), node=node.id, opened=Opened.GAIN
        )
        tied = np.isclose(search.gain[index], search.gain[search.winner], rtol=1e-6, atol=0)
        key = "tie" if tied else "error" if spot.dialect == "adaboost" else "gain"
        why = words.html(f"lost.{key}", own=own, best=best, winner=winner)
    along = np.flatnonzero(search.column == search.column[index])
    along = along[np.argsort(search.threshold[along], kind="stable")].tolist()
    at = along.index(index)
    steps = [
        link(sign, node=node.id, candidate=along[(at + by) % len(along)])
        for sign, by in (("‹", -1), ("›", 1))
    ]
    test = strong(test_text(spot.trace, search.split(index), words))
    pager = Markup('<span class="bl-pager">{}{}</span> ').format(*steps) if len(along) > 1 else Markup()
    return pager + words.html("lost.verdict", test=test, why=why)


def notes(spot: Spot, search: Search, index: int) -> list[Markup]:
    """What else bears on this split: L1, blanks, bins, and the order of growth."""
    words, node, found = spot.words, search.node, []

    def figure(of: Search, at: int) -> str:
        return numeral(spot.shown(of, of.gain[at]))

    if spot.settings.reg_alpha and not spot.settings.max_delta_step:
        found.append(words.html("split.l1", alpha=spot.settings.reg_alpha))
    blanks, twin = search.blanks(search.column[index]), search.twin(index)
    if blanks and twin is not None:
        ways = (index, twin) if search.missing_left[index] else (twin, index)
        left, right = (link(figure(search, at), node=node.id, candidate=at) for at in ways)
        found.append(words.html("split.blanks", count=blanks, left=left, right=right))
    if node.tree.edges is not None and index == search.winner and (best := search.exact.leader) is not None:
        gains = spot.shown(search, np.array([search.exact.gain[best], search.gain[index]]))
        (exact, _), loss = addends([max(gains), -gains[1]])
        test = test_text(spot.trace, search.exact.split(best), words)
        counts = {"binned": len(search.gain), "all": len(search.exact.gain)}
        key = "no_loss" if loss == "0" else spot.settings.tree_method
        found.append(words.html(f"split.{key}", test=test, exact=exact, loss=loss, **counts))
    if not spot.opened and node.children and (queue := waiting(spot)):
        older = [other for other in queue if other.parent != node]
        if older and (spot.settings.grow_policy == "lossguide" or spot.settings.max_leaves):
            found.append(words.html(f"split.{spot.settings.grow_policy}", count=len(older)))
    return found


def panels(spot: Spot) -> list[Json]:
    words, title = spot.words, spot.words("panel.heatmap")
    if not spot.trace.replayed:
        return [message_panel(title, words("scene.not_replayed"))]
    search, index = spot.search(spot.node), spot.candidate
    if index is None:
        return [message_panel(title, words("scene.no_candidates")), rows.node_rows_panel(spot)]
    return [heatmap_panel(spot, search, index), curve_panel(spot, search, index)]
