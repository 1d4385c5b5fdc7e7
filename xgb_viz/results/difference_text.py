"""The first difference between two runs, in words and numbers."""

from math import isnan

from markupsafe import Markup

from xgb_core.gain import LEAST_GAIN
from xgb_core.support.reasons import Stop
from xgb_core.trace import Node, Trace
from xgb_viz.formulas.textbooks import textbook_of
from xgb_viz.results.difference import (
    Cause,
    CutScore,
    alike,
    cause_of,
    cross_scores,
    paired_trees,
)
from xgb_viz.results.result_tables import split_step, tree_name
from xgb_viz.text.markup import html_table, link, paragraph
from xgb_viz.text.numerals import distinct_numerals, numeral
from xgb_viz.text.phrases import test_text
from xgb_viz.text.words import Words


def explain(nodes: tuple[Node, Node], names: tuple[str, str], words: Words) -> Markup:
    """A click on a gain gives `{"step": its step, "run": 0 or 1}`."""
    one, other = nodes
    scores, tree = cross_scores(one, other), one.tree
    cause = cause_of(one, other, scores)
    where = words("compare.at_depth", depth=one.depth) if one.depth else words("compare.at_root")
    sentences = [
        words(
            "compare.first",
            tree=tree_name(tree.trace, tree.round.index, tree.class_index, words),
            where=where,
        )
    ]
    leaf_last = sorted(zip(distinct_tests(nodes, words), names, strict=True), key=lambda pair: not pair[0])
    sentences += [
        words("compare.splits_it" if test else "compare.leaves_it", run=name, test=test)
        for test, name in leaf_last
    ]
    if cause is Cause.STOPPED:
        sentences.append(why_it_stopped(other if one.split else one, words))
    else:
        starts = distinct_numerals(*(float(node.tree.trace.base_margin[tree.class_index]) for node in nodes))
        rates = distinct_numerals(*(node.tree.trace.problem.settings.eta for node in nodes))
        first, second = rates if cause is Cause.OTHER_RATE else starts
        sentences.append(words(f"compare.cause.{cause}", first=first, second=second))
    return paragraph(*sentences) + (gains_table(nodes, scores, names, words) if scores else Markup())


def distinct_tests(nodes: tuple[Node, Node], words: Words) -> list[str]:
    """Each node's test, or nothing for a leaf. The side for missing values is named if only it differs."""
    tests = [test_text(node.tree.trace, node.split, words) if node.split else "" for node in nodes]
    sides = ["left" if node.split and node.split.missing_left else "right" for node in nodes]
    if tests[0] != tests[1] or sides[0] == sides[1]:
        return tests
    return [words(f"compare.missing_{side}", test=tests[0]) for side in sides]


def why_it_stopped(leaf: Node, words: Words) -> str:
    params = leaf.tree.trace.problem.settings
    gain, gamma = distinct_numerals(leaf.best.gain if leaf.best else 0, params.gamma)
    values = {"gain": gain, "gamma": gamma, "H": numeral(leaf.H), "params": params}
    key = textbook_of(leaf.tree.trace).unused_gain(leaf)[0] if leaf.stop is Stop.NO_GAIN else leaf.stop
    return words(
        "compare.because", reason=words(f"compare.stop.{key}", least_gain=numeral(LEAST_GAIN), **values)
    )


def gains_table(
    nodes: tuple[Node, Node], scores: tuple[CutScore, CutScore], names: tuple[str, str], words: Words
) -> Markup:
    """Both cuts as each run scored them."""
    lines, head = [], [words("compare.gain_of"), *distinct_tests(nodes, words)]
    for place, (node, rival, name) in enumerate(zip(nodes, scores, names, strict=True)):
        assert node.split
        if isnan(rival.gain):
            own, others = numeral(node.split.gain), words("compare.no_candidate")
        elif abs(node.split.gain - rival.gain) <= node.tree.trace.algorithm.tie_width(
            rival.gain, node.G, node.H
        ):
            own = others = numeral(node.split.gain)
        else:
            own, others = distinct_numerals(node.split.gain, rival.gain)
        if rival.refused:
            others = words(f"compare.refused.{rival.refused}", gain=others)
        cells = [link(text, step=split_step(node), run=place) for text in (f"★ {own}", others)]
        lines.append([name, *(cells[::-1] if place else cells)])
    return html_table(head, lines)


def no_difference(first: Trace, second: Trace, words: Words) -> Markup:
    """What is left to say when every split is the same."""
    rounds = min(len(first.rounds), len(second.rounds))
    sentences = [words("compare.same_splits", rounds=rounds)]
    ours, theirs = first.problem.train.X, second.problem.train.X
    unlike = (
        one
        for one, other in paired_trees(first, second)
        if not alike(one.output(ours), other.output(theirs), first)
    )
    if tree := next(unlike, None):
        sentences.append(
            words("compare.other_values", tree=tree_name(first, tree.round.index, tree.class_index, words))
        )
    return paragraph(*sentences)
