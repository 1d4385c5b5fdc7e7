"""A model of xgboost that could not be replayed: its own figures, beside those of the rows supplied.

Every figure that does not come from the model is called recomputed, wherever it is shown.
"""

import numpy as np

from xgb_core.gain import soft_threshold
from xgb_core.trace.recomputed import RecomputedNode
from xgb_viz.charts.panels import MessagePanel, Panel, TablePanel
from xgb_viz.formulas.textbooks import SUMS
from xgb_viz.scenes import gradients_stage, leaves_stage, model_only, opened_sums, row_tables, split_stage
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.gain_curve import curve_panel
from xgb_viz.scenes.node_search import Search
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened, Stage
from xgb_viz.text.markup import TableRow
from xgb_viz.text.numerals import distinct_numerals, numeral
from xgb_viz.text.rich import Strong, Text, joined, opens

MOST_RIVALS = 6


def marked(focus: Focus, panel: Panel) -> Panel:
    return panel._replace(title=focus.say("recomputed.title", title=panel.title))


def gradients_sentence(focus: Focus) -> Text:
    return joined(Strong(focus.words("recomputed.lead")), gradients_stage.sentence(focus))


def gradients_lines(focus: Focus) -> list[Line]:
    return [*gradients_stage.lines(focus), focus.say("recomputed.gradients")]


def gradients_panels(focus: Focus) -> list[Panel]:
    return [marked(focus, panel) for panel in gradients_stage.panels(focus)]


def gradients_main(focus: Focus) -> Panel:
    return marked(focus, gradients_stage.main_panel(focus))


def models_candidate(search: Search) -> int | None:
    """The candidate that parts these rows as the model's split does, if that leaves rows on both sides."""
    node = search.node
    assert isinstance(node, RecomputedNode)
    if not node.split:
        return None
    on_feature, sums = search.column == node.split.column, search.frame[["G_left", "H_left"]].to_numpy()
    reach = 1e-6 * np.array([np.abs(node.tree.g[node.rows]).sum() / max(len(node.rows), 1), node.H / 1000])
    # A set of categories may be listed with its sides the other way round.
    for side in node.sides[: 1 if node.split.categories is None else 2]:
        if (same := on_feature & (abs(sums - [side.G, side.H]) <= reach).all(axis=1)).any():
            return search.best_of(same)
    return None


def shown_candidate(focus: Focus, search: Search) -> int | None:
    own, selection = models_candidate(search), focus.selection
    return focus.candidate if own is None or (selection.candidate, selection.feature) != (None, None) else own


def split_sentence(focus: Focus) -> Text:
    node, stated = focus.searched_node, model_only.split_sentence(focus)
    search = focus.search(node)
    own, best = models_candidate(search), search.winner
    if best is None:
        return joined(stated, focus.say("recomputed.no_candidates"))
    rival = opens(focus.test(search.split(best)), node=node.id, candidate=best)
    gain, other = distinct_numerals(*focus.merit(search, search.gain[[best if own is None else own, best]]))
    if own is None:
        return joined(stated, focus.say("recomputed.only_rival", rival=rival, best=other))
    key = "recomputed.still_best" if search.ties_with_winner(own) else "recomputed.beaten"
    shown = opens(Strong(gain), node=node.id, candidate=own)
    return joined(stated, focus.say(key, gain=shown, rival=rival, best=other))


def split_lines(focus: Focus) -> list[Line]:
    search = focus.search(focus.node)
    if (index := shown_candidate(focus, search)) is None:
        return model_only.split_lines(focus)
    split = focus.node.split if index == models_candidate(search) else None
    heading = focus.say("recomputed.gain_of", test=Strong(focus.test(split or search.split(index))))
    return [heading, *split_stage.gain_lines(focus, search, index)]


def split_panels(focus: Focus) -> list[Panel]:
    search = focus.search(focus.node)
    index = shown_candidate(focus, search)
    curve = [] if index is None else [marked(focus, curve_panel(focus, search, index))]
    return [rivals_panel(focus, search, index), *curve]


def rivals_panel(focus: Focus, search: Search, shown: int | None) -> Panel:
    """The model's split as it states it, the same split on these rows, and each feature's best."""
    node, words, own = focus.node, focus.words, models_candidate(search)

    def candidate_row(kind: str, test: str, index: int) -> TableRow:
        covers = (numeral(H) for _, H in search.sums(index)[:2])
        cells = [words(f"recomputed.{kind}"), test, numeral(focus.merit(search, search.gain[index])), *covers]
        return TableRow(cells, {"node": node.id, "candidate": index}, "chosen" * (index == shown))

    rows = []
    if node.split:
        figures = [
            numeral(focus.textbook.gain(node.split.gain)),
            *(numeral(side.H) for side in node.children),
        ]
        stated = [words("recomputed.stated"), focus.test(node.split), *figures]
        rows.append(TableRow(list(map(Strong, stated))))
        rows += [] if own is None else [candidate_row("same", focus.test(node.split), own)]
    rivals = [at for _, at in search.ranking if at >= 0 and at != own and search.allowed[at]]
    rows += [candidate_row("rival", focus.test(search.split(at)), at) for at in rivals[:MOST_RIVALS]]
    if not rows:
        return MessagePanel(words("scene.no_candidates"), words("recomputed.rivals"))
    sides = (words(f"table.{side}", name="H") for side in ("left", "right"))
    return TablePanel(["", words("table.cut"), focus.merit_name, *sides], rows, words("recomputed.rivals"))


def leaves_lines(focus: Focus) -> list[Line]:
    leaf, settings = RecomputedNode.of(focus.node), focus.settings
    stated, *_ = model_only.leaves_lines(focus)
    if not leaf.H or focus.trace.algorithm.line_search:
        return [stated]
    G, H = focus.textbook.sums(leaf.G, leaf.H).values()
    sums = {"G": soft_threshold(G, settings.reg_alpha), "H": H}
    links = {name: leaves_stage.rows_link(leaf, value) for name, value in sums.items()}
    weight = focus.textbook.leaf().filled(
        leaf.weight, lam=settings.reg_lambda, limit=settings.max_delta_step, **links
    )
    return [stated, focus.say("recomputed.weight_of", node=leaf.id), weight]


def leaves_panels(focus: Focus) -> list[Panel]:
    words, textbook, leaves = focus.words, focus.textbook, model_only.shown_leaves(focus)
    tree = RecomputedNode.of(focus.node).tree
    has_weights = not focus.trace.algorithm.line_search  # which come from G and H

    def table(head: list[str], cells: list[list[object]], title: str) -> Panel:
        rows = [
            TableRow([leaf.id, *own], {"node": leaf.id}, "chosen" * (leaf == focus.node))
            for leaf, own in zip(leaves, cells, strict=True)
        ]
        return TablePanel([words("table.node"), *head], rows, words(title))

    def recomputed_cells(leaf: RecomputedNode) -> list[object]:
        sums = [
            leaves_stage.rows_link(leaf, numeral(each)) for each in textbook.sums(leaf.G, leaf.H).values()
        ]
        return [*sums, *[numeral(leaf.weight)] * has_weights]

    stated: list[list[object]] = [[numeral(n.H), numeral(n.weight), Strong(numeral(n.value))] for n in leaves]
    again = [recomputed_cells(RecomputedNode(tree, leaf.id)) for leaf in leaves]
    return [
        table(["H", "w", words("opened.value")], stated, "recomputed.stated_leaves"),
        table([*textbook.sums(0, 0), *["w"] * has_weights], again, "recomputed.leaves"),
    ]


def sums_lines(focus: Focus) -> list[Line]:
    node, (g, h) = RecomputedNode.of(focus.node), focus.gradients
    terms, sums = {"G": g, "Σr": -g}, focus.textbook.sums(node.G, node.H).items()
    heading = focus.say("recomputed.sums", node=node.id, count=len(node.rows), cover=numeral(focus.node.H))
    return [
        heading,
        *(opened_sums.written_sum(SUMS[n], node.rows, terms.get(n, h), total) for n, total in sums),
    ]


VIEWS: dict[Stage | Opened, View] = model_only.VIEWS | {
    Stage.GRADIENTS: View(gradients_sentence, gradients_lines, gradients_panels, gradients_main),
    Stage.SPLIT: View(split_sentence, split_lines, split_panels),
    Stage.LEAVES: View(model_only.leaves_sentence, leaves_lines, leaves_panels),
    Opened.ROWS: View(
        model_only.sums_sentence, sums_lines, lambda focus: [marked(focus, row_tables.node_rows_panel(focus))]
    ),
}
