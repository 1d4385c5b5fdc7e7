"""A check's report in words, for the page and the command line alike."""

from collections.abc import Iterator

from xgb_core.io.xgboost import Promise, Report
from xgb_core.io.xgboost.node_pairs import Figures
from xgb_core.trace import Trace
from xgb_viz.text.numerals import cell_numeral, numeral
from xgb_viz.text.phrases import exact_test_text
from xgb_viz.text.words import Words
from xgb_viz.trees.titles import tree_title

DIGITS = 7  # all that float32 has


def verdict(report: Report, words: Words) -> str:
    """Empty where nothing is promised."""
    return "" if report.passed is None else words("check.passed" if report.passed else "check.failed")


def promise(report: Report, words: Words) -> tuple[str, str]:
    """What is promised, and why."""
    promised = words(f"check.promise.{report.promise}", version=report.version)
    return promised, words(f"check.ground.{report.ground}")


def counts(report: Report, words: Words) -> Iterator[tuple[str, str]]:
    """Only those that the promise speaks of."""
    found = {
        "nodes": (report.agreeing, len(report.pairs)),
        "trees": (len(report.identical_trees), report.trees),
        "rows": (report.agreeing_rows, len(report.gaps)),
    }
    promised = {Promise.STRICT: tuple(found), Promise.TIE_PROOF: ("nodes",), Promise.PREDICTIONS: ("rows",)}
    for name in promised.get(report.promise, ()):
        yield words(f"check.{name}"), words("check.count", agreeing=found[name][0], total=found[name][1])


def findings(trace: Trace, report: Report, words: Words) -> Iterator[str]:
    if report.metrics:
        ours, theirs = (numeral(value, DIGITS - 1) for value in report.metrics)
        yield words("check.metric", metric=trace.params.eval_metric[-1], ours=ours, theirs=theirs)
    if report.base_scores and report.passed is False and not report.starts_agree:
        ours, theirs = (", ".join(map(cell_numeral, scores)) for scores in report.base_scores)
        yield words("check.other_start", ours=ours, theirs=theirs)
    if pair := report.first_difference:
        tree = tree_title(trace.rounds[pair.round].trees[pair.class_index], words)
        sides = {"ours": node_text(trace, pair.ours, words), "theirs": node_text(trace, pair.theirs, words)}
        yield words(
            "check.difference", tree=tree, node=pair.node, fault=words(f"check.fault.{pair.fault}"), **sides
        )
    if report.only_ties:
        yield words("check.only_ties")


def node_text(trace: Trace, node: Figures | None, words: Words) -> str:
    test, figures = node_parts(trace, node, words)
    return words("check.node", test=test, figures=figures) if figures else test


def node_parts(trace: Trace, node: Figures | None, words: Words) -> tuple[str, str]:
    """What the node does, and its figures."""
    if node is None:
        return words("check.absent"), ""
    split, cover = node.split, numeral(node.cover, DIGITS)
    if split is None:
        value = numeral(node.value, DIGITS)
        return words("check.leaf"), words("check.leaf_figures", value=value, cover=cover)
    test = exact_test_text(trace, split, words)
    return test, words("check.split_figures", gain=numeral(split.gain, DIGITS), cover=cover)
