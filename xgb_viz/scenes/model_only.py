"""What is shown of a model without a record of training: what the model itself holds, and no more.

It may have rows, with or without labels. It has no g and h, so no working behind its gains and leaves.
"""

from xgb_core.trace import Node
from xgb_viz.charts import marks
from xgb_viz.charts.figure import axis, compact, figure, label, lanes_axis
from xgb_viz.charts.palette import GAIN, MODEL, signed_colour
from xgb_viz.charts.panels import ChartPanel, Panel, TablePanel
from xgb_viz.formulas.formula import equation
from xgb_viz.scenes import base_stage, leaves_stage, opened_metric, row_tables
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.view import Line, View
from xgb_viz.steps import Opened, Stage
from xgb_viz.text.markup import TableRow, shortened
from xgb_viz.text.mathml import Word
from xgb_viz.text.model_words import origin_text
from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import Strong, Text, opens

MOST_FEATURES = 200
MOST_GAINS = 8
MOST_NAMED = 16  # leaves whose ids fit along an axis


def cover_note(focus: Focus) -> Text:
    """What a cover counts, and what more rows would show."""
    origin = focus.trace.model.origin
    if origin and not origin.is_xgboost:
        return focus.say("opened.cover_counts", library=origin.library)
    return focus.say("opened.cover_sums" if focus.trace.has_labels else "opened.cover_needs_rows")


def base_sentence(focus: Focus) -> Text:
    origin = focus.trace.model.origin
    in_first_tree = origin and origin.library == "LightGBM" and origin.family != "forest"
    score = Strong(", ".join(numeral(score) for score in focus.trace.base_score))
    return focus.say("opened.start_in_tree" if in_first_tree else "opened.start", score=score)


def base_lines(focus: Focus) -> list[Line]:
    start = equation(f"{focus.textbook.margin_symbol}_0", "#margin", margin=focus.trace.base_margin[0])
    return [start, *([opened_metric.summary(focus)] if focus.trace.has_labels else [])]


def base_panels(focus: Focus) -> list[Panel]:
    trace, words = focus.trace, focus.words
    nodes = [node for tree in trace.model.trees for node in tree.nodes]
    facts = {
        "trees": len(trace.model.trees),
        "leaves": sum(not node.split for node in nodes),
        "depth": max(node.depth for node in nodes),
        "features": len(trace.problem.features),
    }
    rows = [TableRow([words(f"opened.count_{name}"), f"{count:,}"]) for name, count in facts.items()]
    title = origin_text(trace.model.origin, words) if trace.model.origin else ""
    return [TablePanel([words("opened.the_model"), ""], rows, title)]


def base_main(focus: Focus) -> Panel:
    if focus.trace.has_labels:
        return base_stage.main_panel(focus)
    words, columns = focus.words, focus.trace.problem.encoding.columns
    rows = [
        TableRow(
            [shortened(column.name), shortened(", ".join(column.values[:20]), 60) or words("opened.number")]
        )
        for column in columns[:MOST_FEATURES]
    ]
    return TablePanel([words("axis.feature"), words("opened.values")], rows, words("opened.count_features"))


def split_sentence(focus: Focus) -> Text:
    node = focus.searched_node
    if not node.split:
        return focus.say("opened.no_split")
    gain = opens(Strong(numeral(focus.textbook.gain(node.split.gain))), node=node.id, opened=Opened.GAIN)
    return focus.say("split.from_model", test=Strong(focus.test(node.split)), gain=gain)


def split_lines(focus: Focus) -> list[Line]:
    split, name = focus.node.split, Word(focus.words("formula.gain"))
    gain = [equation("#name", "#gain", name=name, gain=focus.textbook.gain(split.gain))] if split else []
    return [*gain, cover_note(focus)]


def size_head(focus: Focus) -> list[str]:
    names = ("opened.cover", "opened.share", *["opened.your_rows"] * focus.trace.has_rows)
    return [focus.words(name) for name in names]


def size_cells(node: Node, whole: Node) -> list[object]:
    share = f"{node.H / whole.H:.0%}" if whole.H else ""
    count = opens(node.count, node=node.id, opened=Opened.ROWS) if node.tree.trace.has_rows else None
    return [numeral(node.H), share, *([count] if count else [])]


def split_panels(focus: Focus) -> list[Panel]:
    """How the split shares out its node's cover, and the rows that were supplied."""
    node, words = focus.node, focus.words
    rows = [
        TableRow([each.id, *size_cells(each, node)], {"node": each.id}) for each in (node, *node.children)
    ]
    sizes = TablePanel([words("table.node"), *size_head(focus)], rows, words("opened.sides", node=node.id))
    return [sizes, row_tables.node_rows_panel(focus) if focus.trace.has_labels else gains_panel(focus)]


def gains_panel(focus: Focus) -> Panel:
    """How the split ranks among the tree's strongest."""
    gains = {node: focus.textbook.gain(node.split.gain) for node in focus.tree.nodes if node.split}
    nodes = sorted(gains, key=lambda node: (node != focus.node, -gains[node]))[:MOST_GAINS]
    nodes.sort(key=lambda node: -gains[node])
    colours = [MODEL if node == focus.node else GAIN for node in nodes]
    widths, lanes = compact([gains[node] for node in nodes]), list(range(len(nodes)))
    bars = marks.bars(widths, lanes, colours, orientation="h", hoverinfo="x")
    names = lanes_axis([label(focus.test(node.split), 28) for node in nodes if node.split], MOST_GAINS)
    chart = figure(
        [marks.clickable(bars, "node", [node.id for node in nodes])], axis(focus.merit_name), names
    )
    return ChartPanel(chart, focus.words("opened.strongest_splits"))


def leaves_sentence(focus: Focus) -> Text:
    return (
        leaves_stage.summary(focus, "leaves.model") if focus.tree.root.split else focus.say("opened.one_leaf")
    )


def leaves_lines(focus: Focus) -> list[Line]:
    value = Strong(numeral(focus.node.value, 6, signed=True))
    return [focus.say("opened.leaf_adds", node=focus.node.id, value=value), cover_note(focus)]


def shown_leaves(focus: Focus) -> list[Node]:
    """The leaves to list. Of very many, only those around the one in focus are listed."""
    most = leaves_stage.MOST_LEAVES
    start = focus.leaves.index(focus.node) // most * most
    return focus.leaves[start : start + most]


def leaves_panels(focus: Focus) -> list[Panel]:
    words, leaves = focus.words, shown_leaves(focus)
    rows = [
        TableRow(
            [leaf.id, *size_cells(leaf, focus.tree.root), Strong(numeral(leaf.value))],
            {"node": leaf.id},
            "chosen" * (leaf == focus.node),
        )
        for leaf in leaves
    ]
    head = [words("table.node"), *size_head(focus), words("opened.value")]
    places = list(range(len(leaves)))
    values = [leaf.value for leaf in leaves]
    ids = [leaf.id for leaf in leaves]
    bars = marks.bars(places, compact(values), [*map(signed_colour, values)], hoverinfo="y")
    x = axis(words("table.node"), tickvals=places, ticktext=ids, showticklabels=len(ids) <= MOST_NAMED)
    chart = figure([marks.clickable(bars, "node", ids)], x, axis(words("opened.value")))
    table = TablePanel(head, rows, words("panel.leaves", count=len(focus.leaves)))
    return [table, ChartPanel(chart, words("opened.leaf_values"))]


def sums_sentence(focus: Focus) -> Text:
    node = focus.node
    key = "opened.node_with_rows" if focus.trace.has_rows else "opened.node"
    return focus.say(key, node=node.id, cover=numeral(node.H), count=node.count)


def sums_panels(focus: Focus) -> list[Panel]:
    return [row_tables.node_rows_panel(focus)] if focus.trace.has_labels else split_panels(focus)


VIEWS: dict[Stage | Opened, View] = {
    Stage.BASE: View(base_sentence, base_lines, base_panels, base_main),
    Stage.SPLIT: View(split_sentence, split_lines, split_panels),
    Stage.LEAVES: View(leaves_sentence, leaves_lines, leaves_panels),
    Opened.ROWS: View(sums_sentence, lambda focus: [sums_sentence(focus), cover_note(focus)], sums_panels),
}
