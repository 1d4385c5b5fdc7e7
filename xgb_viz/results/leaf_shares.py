"""Behind one tree's part of a contribution: its leaves, and the share of the row that arrives at each.

The symbols z and o are those of `xgb_core.trace.contributions`.
"""

from itertools import combinations, pairwise
from math import comb, prod
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_core.support.arrays import Floats
from xgb_core.trace import Node, Tree
from xgb_core.trace.contributions import leaf_paths
from xgb_viz.charts.palette import signed_colour
from xgb_viz.results.attribution import AVERAGE, cover_text
from xgb_viz.results.followed_row import leaf_step
from xgb_viz.results.result_tables import split_step
from xgb_viz.results.waterfall import signed
from xgb_viz.text.markup import Cell, TableRow, html_table, link, paragraph, shortened, strong, tag
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.phrases import as_test
from xgb_viz.text.words import Words

MOST_LEAVES_LISTED = 8
MOST_PRODUCTS = 3  # that are written out on one line
OPPOSITES = {"<": "≥", "≤": ">", "=": "≠", "∈": "∉"}


class LeafShare(NamedTuple):
    """How much of a row arrives at a leaf, just before and just after one feature becomes known."""

    leaf: Node
    column: int  # of that feature; for the average, no feature is ever known and only `after` counts
    z: dict[int, float]
    o: dict[int, bool]
    by_known: Floats  # the mean share that passes the other features' tests, when 0, 1, 2, … are known

    @property
    def through_others(self) -> float:
        """The feature is as likely to become known first as second, or in any other place."""
        return float(self.by_known.mean())

    @property
    def before(self) -> float:
        return 0.0 if self.column == AVERAGE else self.z[self.column] * self.through_others

    @property
    def after(self) -> float:
        return prod(self.z.values()) if self.column == AVERAGE else self.o[self.column] * self.through_others

    @property
    def part(self) -> float:
        return self.leaf.value * (self.after - self.before)

    @property
    def reached(self) -> bool:
        return all(self.o.values())


def leaf_shares(tree: Tree, x: Floats, column: int) -> list[LeafShare]:
    """The leaves below a split on the feature, the largest part first. It changes no other leaf's share."""
    shares = []
    for leaf, _, z, passes in leaf_paths(tree.model_tree.nodes, x[None]):
        if column in z or column == AVERAGE:
            o, sums = {j: bool(passed[0]) for j, passed in passes.items()}, np.ones(1)
            for j in (j for j in z if j != column):
                sums = np.convolve(sums, [z[j], o[j]])  # each product so far, with j unknown and known
            ways = np.array([comb(len(sums) - 1, known) for known in range(len(sums))], dtype=float)
            shares.append(LeafShare(Node(tree, leaf), column, z, o, sums / ways))
    return sorted(shares, key=lambda share: (-abs(share.part), share.leaf.id))


def shares_table(shares: list[LeafShare]) -> pd.DataFrame:
    lines = [(s.leaf.id, s.reached, s.leaf.value, s.before, s.after, s.part) for s in shares]
    return pd.DataFrame(lines, columns=["leaf", "reached", "value", "share_before", "share_after", "part"])


def branch_text(node: Node, child: Node, x: Floats, words: Words) -> str:
    """What is true of the rows that go from a node to this child."""
    assert node.split
    value, left = x[node.split.column], child == node.left
    test = as_test(node.tree.trace, node.split, words, value)
    answer, subject = test.left if left else test.right, shortened(test.subject, 24)
    holds = answer.startswith(words("tree.yes"))
    if test.condition == words("tree.is_blank"):
        return words("why.is_missing" if holds else "why.is_present", name=subject)
    condition = test.condition if holds else OPPOSITES[test.condition[0]] + test.condition[1:]
    text = f"{subject} {shortened(condition, 32)}"
    says_missing = answer not in (words("tree.yes"), words("tree.no"))
    takes_missing = says_missing or (np.isnan(value) and left == node.split.missing_left)
    return words("why.or_missing", test=text) if takes_missing else text


def branch_markup(node: Node, child: Node, x: Floats, column: int, words: Words) -> Markup:
    """With a tick if the row goes this way, and in bold if it tests the opened feature."""
    assert node.split
    passes = bool(node.split.goes_left(x[[node.split.column]])[0]) == (child == node.left)
    text = branch_text(node, child, x, words)
    mark = tag("i", "✓" if passes else "✗", class_="bl-passes" if passes else "bl-fails")
    return tag("span", mark, " ", strong(text) if node.split.column == column else text, class_="bl-branch")


def share_markup(share: float) -> Markup:
    return tag("span", numeral(share, 3), class_="bl-share", style=f"--share:{share:.0%}")


def leaves_markup(shares: list[LeafShare], opened: LeafShare, x: Floats, words: Words) -> Markup:
    """A click on a line gives `{"leaf": its id}`. The row's own leaf and the opened one are always listed."""
    column = opened.column
    listed = [s for place, s in enumerate(shares) if place < MOST_LEAVES_LISTED or s.reached or s is opened]
    others, total = len(shares) - len(listed), sum(share.part for share in shares)
    rest = [total - sum(share.part for share in listed)] * bool(others)
    parts = addends([*(share.part for share in listed), *rest], total)
    figures = ("after",) if column == AVERAGE else ("before", "after")
    lines = []
    for share, part in zip(listed, parts.terms, strict=False):
        way = [branch_markup(*pair, x, column, words) for pair in pairwise(share.leaf.lineage)]
        own = [tag("span", words("why.own_leaf"), class_="bl-own")] * share.reached
        cells = [
            Markup(" ").join([*way, *own]),
            link(numeral(share.leaf.value), step=leaf_step(share.leaf)),
            *(share_markup(getattr(share, name)) for name in figures),
            tag("span", signed(part), class_="bl-part", style=f"border-color:{signed_colour(share.part)}"),
        ]
        lines.append(TableRow(cells, {"leaf": share.leaf.id}, "bl-opened" if share is opened else ""))
    wide = len(figures) + 2
    if others:
        lines.append(
            TableRow([Cell(words("why.other_leaves", count=others), span=wide), signed(parts.terms[-1])])
        )
    head = ["way", "value", *(["share"] if column == AVERAGE else figures), "part"]
    footer = [Cell(words("why.tree_total"), span=wide), strong(parts.marked_total)]
    return html_table([words(f"why.head.{name}") for name in head], lines, footer, "bl-list bl-leaves")


def feature_name(share: LeafShare, column: int) -> str:
    return shortened(share.leaf.tree.trace.problem.features[column], 30)


def leaves_sentences(share: LeafShare, words: Words) -> Markup:
    """How to read the table, and why it has leaves that the row never reaches."""
    if share.column == AVERAGE:
        return paragraph(words("why.leaves_of_average"))
    name = feature_name(share, share.column)
    return paragraph(words("why.leaves_of_feature", name=name), words.html("why.unreached", name=name))


def working_markup(share: LeafShare, x: Floats, words: Words) -> Markup:
    """One line of the table of leaves, worked out from the covers."""
    lines = []
    for node, child in pairwise(share.leaf.lineage):
        cover = sum(each.H for each in node.children)
        covers = link(f"{numeral(child.H)} / {numeral(node.H)}", step=split_step(node))
        quotient = covers + f" = {numeral(child.H / cover, 3)}" if cover else numeral(0.5)
        lines.append([branch_markup(node, child, x, share.column, words), quotient])
    cover_name = cover_text(share.leaf.tree.trace, words)
    covers_table = html_table([words("why.head.test"), words("why.head.cover_share")], lines)
    opening = (
        paragraph(words("why.shares_from_covers", cover=cover_name)) + covers_table if lines else Markup()
    )
    value, part = numeral(share.leaf.value), strong(numeral(share.part))
    if share.column == AVERAGE:
        product = " × ".join(numeral(z, 3) for z in share.z.values()) or "1"
        return opening + paragraph(words.html("why.average_part", value=value, product=product, part=part))
    z, o, through = share.z[share.column], int(share.o[share.column]), numeral(share.through_others, 3)
    before, after = numeral(share.before, 3), numeral(share.after, 3)
    times = f" × {through}" if len(share.z) > 1 else ""
    worked = {
        "before": f"{numeral(z, 3)}{times} ≈ {before}" if times else before,
        "after": f"{o}{times} = {after}" if times else after,
        "part": Markup("{} × ({} − {}) ≈ {}").format(value, after, before, part),
    }
    name = feature_name(share, share.column)
    closing = (
        paragraph(words.html(f"why.worked.{key}", name=name, sum=text)) for key, text in worked.items()
    )
    return opening + (orders_markup(share, words) if times else "") + tag("div", *closing, class_="bl-worked")


def orders_markup(share: LeafShare, words: Words) -> Markup:
    """The share that passes the other features' tests, for each number of them that may be known already."""
    others, lines = [j for j in share.z if j != share.column], []
    for count, mean in enumerate(share.by_known):
        worked = numeral(mean, 3)
        if len(others) > 1 and comb(len(others), count) <= MOST_PRODUCTS:
            products = [
                " × ".join(numeral(share.o[j] if j in known else share.z[j], 3) for j in others)
                for known in combinations(others, count)
            ]
            summed = f"({' + '.join(products)}) / {len(products)}" if len(products) > 1 else products[0]
            worked = f"{summed} {'=' if count == len(others) else '≈'} {worked}"
        lines.append([words("why.known_of", count=count, others=len(others)), worked])
    names = words("results.comma").join(feature_name(share, j) for j in others)
    sentence = words("why.orders", name=feature_name(share, share.column), others=names)
    head, footer = ["known", "passing"], [words("why.mean"), strong(numeral(share.through_others, 3))]
    return paragraph(sentence) + html_table([words(f"why.head.{name}") for name in head], lines, footer)
