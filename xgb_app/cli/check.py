"""`boostlab check`: train the real library on a saved run, and compare."""

from argparse import Namespace
from collections.abc import Iterator

import xgb_core
from xgb_app.cli.console import Parser
from xgb_core import library
from xgb_core.library import Promise, Report
from xgb_core.library.comparison import Figures
from xgb_viz.dot import printable
from xgb_viz.exports.bundles import tree_title
from xgb_viz.words import Words

STATUS = {True: 0, False: 1, None: 3}  # the promise is kept, is broken, or none was made; 2 is bad input


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    parser.add("run", metavar="RUN")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    trace = xgb_core.load(given.run)
    report = library.check(trace)
    print(*map(printable, report_lines(trace, report, words)), sep="\n")
    return STATUS[report.passed]


def report_lines(trace: xgb_core.Trace, report: Report, words: Words) -> Iterator[str]:
    yield words(f"cli.check.promise.{report.promise}", version=report.version)
    if report.pairs:
        yield words("cli.check.nodes", agreeing=report.agreeing, nodes=len(report.pairs), trees=report.trees)
    if report.promise in (Promise.STRICT, Promise.PREDICTIONS):
        yield words("cli.check.rows", agreeing=report.agreeing_rows, rows=len(report.gaps))
    if report.metrics:
        ours, theirs = report.metrics
        yield words("cli.check.metric", metric=trace.params.eval_metric[-1], ours=ours, theirs=theirs)
    if pair := report.first_difference:
        tree = tree_title(trace.rounds[pair.round].trees[pair.class_index], words)
        sides = {"ours": node_text(pair.ours, words), "theirs": node_text(pair.theirs, words)}
        yield words("cli.check.difference", tree=tree, node=pair.node, **sides)
    if report.only_ties:
        yield words("cli.check.only_ties")
    if report.passed is not None:
        yield words("cli.check.passed" if report.passed else "cli.check.failed")


def node_text(node: Figures | None, words: Words) -> str:
    if node is None:
        return words("cli.check.absent")
    if node.split is None:
        return words("cli.check.leaf", value=node.value, cover=node.cover)
    side = words("cli.check.left" if node.split.missing_left else "cli.check.right")
    return words("cli.check.split", side=side, cover=node.cover, **node.split._asdict())
