"""How a split's test, a class and a cell of the table are put into words."""

from typing import Any, NamedTuple

import numpy as np

from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_core.tree import Split
from xgb_viz.text.numerals import cell_numeral, cut_numeral, inequality
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered


class Test(NamedTuple):
    """A split as a yes-or-no question."""

    subject: str
    condition: str
    left: str  # the answer that leads left, with a word on blanks if the column has any
    right: str


@remembered(256)
def column_values(trace: Trace, column: int) -> tuple[Floats, bool]:
    """A feature's distinct training values, and whether it has blanks."""
    values = np.unique(trace.problem.train.X[:, column])
    return values[~np.isnan(values)], bool(np.isnan(values[-1]))


def as_test(trace: Trace, split: Split, words: Words) -> Test:
    feature = trace.problem.encoding.features[split.column]
    values, has_blanks = column_values(trace, split.column)
    yes, no = words("tree.yes"), words("tree.no")
    if has_blanks and len(values) and (split.goes_left(values) != split.missing_left).all():
        answers = (yes, no) if split.missing_left else (no, yes)
        return Test(feature.source.name, words("tree.is_blank"), *answers)
    parts_no_from_yes = split.goes_left(np.array([0.0, 1.0])).tolist() == [True, False]
    if feature.source.kind == "number" or not parts_no_from_yes:
        test = Test(feature.name, inequality(split.threshold, values), yes, no)
    else:
        value = words("tree.true") if feature.value is None else feature.value
        test = Test(feature.source.name, f"= {value}", no, yes)
    if not has_blanks:
        return test
    if split.missing_left:
        return test._replace(left=words("tree.or_blank", answer=test.left))
    return test._replace(right=words("tree.or_blank", answer=test.right))


def test_text(trace: Trace, split: Split, words: Words) -> str:
    test = as_test(trace, split, words)
    return f"{test.subject} {test.condition}"


def threshold_text(trace: Trace, split: Split) -> str:
    return cut_numeral(split.threshold, column_values(trace, split.column)[0])


def exact_test_text(split: Split, words: Words) -> str:
    """The test as the model stores it: every digit, and the side for missing values."""
    key = "check.split_left" if split.missing_left else "check.split_right"
    return words(key, feature=split.feature, threshold=cell_numeral(split.threshold))


def class_name(trace: Trace, k: int) -> str:
    """The class that output k scores: of two classes, the positive one."""
    classes: list[Any] = trace.classes or []
    return str(classes[-1 if len(classes) == 2 and trace.problem.outputs == 1 else k])


def cell_text(trace: Trace, row: int, column: int, words: Words) -> str:
    """A training row's entry in the table column that a feature comes from."""
    source = trace.problem.encoding.features[column].source
    value = trace.problem.train.X[row, column]
    if np.isnan(value):
        return words("tree.blank")
    return (
        cell_numeral(value) if source.kind == "number" else str(trace.problem.train.table[source.name][row])
    )
