"""The verdict, one tree's nodes beside the library's, and the script."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from xgb_app.state.visitor import message, visitor, words
from xgb_app.widgets.buttons import run_download
from xgb_app.widgets.click_through import open_node
from xgb_app.widgets.components import picture
from xgb_app.widgets.notices import escaped, refusal_of
from xgb_core.io.xgboost import Promise, Report, script
from xgb_core.io.xgboost.node_pairs import Figures, Pair
from xgb_core.io.xgboost.script import check_scriptable
from xgb_core.trace import Trace
from xgb_viz.results import check_text
from xgb_viz.text.markup import html_table, link, strong, tiles
from xgb_viz.trees.titles import tree_title

COLUMNS = ("node", "ours", "theirs", "result")
MOST_NODES = 255
MOST_CELLS_SHOWN = 25_000
BANNERS = {True: (st.success, "check_circle"), False: (st.error, "cancel"), None: (st.info, "info")}


def summary(trace: Trace, report: Report) -> None:
    (promised, reason), verdict = check_text.promise(report, words()), check_text.verdict(report, words())
    banner, icon = BANNERS[report.passed]
    banner(f"**{verdict}** {promised}" if verdict else promised, icon=f":material/{icon}:")
    st.caption(reason)
    if counts := list(check_text.counts(report, words())):
        picture(tiles(counts), "check_counts")
    if findings := list(check_text.findings(trace, report, words())):
        st.markdown("  \n".join(map(escaped, findings)))


def node_by_node(trace: Trace, report: Report) -> None:
    """It opens on the tree with the first difference."""
    if not report.pairs:
        return
    first = report.first_difference or report.pairs[0]
    trees = {(tree.round.index, tree.class_index): tree for each in trace.rounds for tree in each.trees}
    differing = {(pair.round, pair.class_index) for pair in report.pairs if pair.fault}
    titles = {at: f"{'✗' if at in differing else '✓'} {tree_title(trees[at], words())}" for at in trees}
    label, index = message("check.page.which_tree"), list(trees).index((first.round, first.class_index))
    chosen = st.selectbox(
        label, list(trees), index, titles.__getitem__, label_visibility="collapsed", width=280
    )
    pairs = [pair for pair in report.pairs if (pair.round, pair.class_index) == chosen]
    if len(pairs) > MOST_NODES:
        st.caption(message("check.page.some_nodes", shown=MOST_NODES, total=len(pairs)))
        pairs = sorted(pairs, key=lambda pair: not pair.fault)[:MOST_NODES]
    head = (message(f"check.page.{name}", version=report.version) for name in COLUMNS)
    table = html_table(head, (line_of(trace, pair, report) for pair in pairs))
    picture(table, "check_nodes", on_open=lambda action: open_node(trees[chosen], action["node"]))


def line_of(trace: Trace, pair: Pair, report: Report) -> list[object]:
    in_our_tree = report.promise is Promise.STRICT and pair.ours  # otherwise the id is xgboost's
    agrees = f"✓\u00a0{message('check.page.agrees')}"
    result = strong("✗ " + message(f"check.fault.{pair.fault}")) if pair.fault else agrees
    number = link(pair.node, node=pair.node) if in_our_tree else pair.node
    return [number, cell_of(trace, pair.ours), cell_of(trace, pair.theirs), result]


def cell_of(trace: Trace, node: Figures | None) -> Markup:
    return Markup("{}<br><small>{}</small>").format(*check_text.node_parts(trace, node, words()))


def script_panel(trace: Trace) -> None:
    st.markdown(f"**{message('check.script.title')}**")
    if refusal := refusal_of(check_scriptable, trace):
        st.caption(refusal)
        return
    st.caption(message("check.script.about"))
    make = partial(script, trace, visitor().language)
    if sum(rows.table.size for rows in trace.problem.row_sets) <= MOST_CELLS_SHOWN:
        st.code(make(), "python", height=520)
    else:
        st.caption(message("check.script.too_long"))
    run_download(message("check.script.download"), make, "_xgboost.py", "script")
