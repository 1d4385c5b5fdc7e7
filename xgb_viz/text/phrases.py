"""How a split's test, a class and a cell of the table are put into words."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from xgb_core.inputs.encoding import Column
from xgb_core.support.arrays import Floats
from xgb_core.trace import Trace
from xgb_core.tree import Split
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import at_most, cell_numeral, cut_numeral, inequality
from xgb_viz.text.words import Words
from xgb_viz.trace_cache import remembered

MOST_NAMED = 12  # categories, in a test that also lists all their codes


class Test(NamedTuple):
    """A split as a yes-or-no question."""

    subject: str
    condition: str
    left: str  # the answer that leads left, with a word on blanks if the column has any
    right: str

    @property
    def text(self) -> str:
        return f"{shortened(self.subject)} {shortened(self.condition)}"

    @property
    def whole_text(self) -> str:
        """For a file, which has room for any name."""
        return f"{self.subject} {self.condition}"


@remembered(256)
def column_values(trace: Trace, column: int) -> tuple[Floats, bool]:
    """A feature's distinct training values, and whether it has blanks. With no rows, it may have."""
    values = np.unique(trace.problem.train.X[:, column])
    return values[~np.isnan(values)], bool(np.isnan(values[-1:]).all())


@remembered(256)
def known_values(trace: Trace, column: int) -> Floats:
    """The same for all rows, since a test must also read true of those that are held out."""
    values = np.unique(np.concatenate([rows.X[:, column] for rows in trace.problem.row_sets]))
    return values[~np.isnan(values)]


def as_test(trace: Trace, split: Split, words: Words, typed: float = np.nan) -> Test:
    """`typed` is one more value of which the test must read true."""
    feature = trace.problem.encoding.features[split.column]
    values, has_blanks = known_values(trace, split.column), column_values(trace, split.column)[1]
    if not np.isnan(typed):
        values = np.append(values, values.dtype.type(typed))
    yes, no = words("tree.yes"), words("tree.no")
    # Other rows than the model's own may all lie on one side by chance.
    possible = values if trace.replayed else np.array([-1e38, 1e38, *(split.categories or ())])
    if has_blanks and len(possible) and (split.goes_left(possible) != split.missing_left).all():
        answers = (yes, no) if split.missing_left else (no, yes)
        return Test(feature.source.name, words("tree.is_blank"), *answers)
    origin = trace.model.origin
    parts_no_from_yes = split.goes_left(np.array([0.0, 1.0])).tolist() == [True, False]
    if split.categories is not None:
        test = category_test(feature.source, split.categories, bool((values < 0).any() or origin), words)
    elif origin and not origin.is_xgboost:
        test = Test(feature.name, at_most(split.threshold, values), yes, no)
    elif feature.source.kind == "number" or not parts_no_from_yes:
        test = Test(feature.name, inequality(split.threshold, values), yes, no)
    else:
        value = words("tree.true") if feature.value is None else feature.value
        test = Test(feature.source.name, f"= {value}", no, yes)
    if not has_blanks:
        return test
    if split.missing_left:
        return test._replace(left=words("tree.or_blank", answer=test.left))
    return test._replace(right=words("tree.or_blank", answer=test.right))


def category_test(column: Column, right: frozenset[int], has_unseen: bool, words: Words) -> Test:
    """Name the side with fewer categories. A category that training never saw goes left, and has no code."""
    yes, no = words("tree.yes"), words("tree.no")
    left = set(range(len(column.values))) - right
    if 0 < len(left) < len(right) and not has_unseen:
        return Test(column.name, membership(column, left), yes, no)
    return Test(column.name, membership(column, right), no, yes)


def membership(column: Column, codes: Iterable[int], most: int | None = None) -> str:
    names = [column.values[code] if code < len(column.values) else str(code) for code in sorted(codes)]
    if most and len(names) > most:
        names[most:] = ["…"]
    return f"= {names[0]}" if len(names) == 1 else f"∈ {{{', '.join(names)}}}"


def test_text(trace: Trace, split: Split, words: Words) -> str:
    return as_test(trace, split, words).text


def threshold_text(trace: Trace, split: Split) -> str:
    return cut_numeral(split.threshold, column_values(trace, split.column)[0])


def exact_test_text(trace: Trace, split: Split, words: Words) -> str:
    """The test as the model stores it: every digit or code, and the side for missing values."""
    if split.categories is not None:
        key = "check.codes_left" if split.missing_left else "check.codes_right"
        column = trace.problem.encoding.features[split.column].source
        codes = ", ".join(map(str, sorted(split.categories)))
        names = membership(column, split.categories, MOST_NAMED)
        return words(key, feature=shortened(split.feature), names=names, codes=codes)
    key = "check.split_left" if split.missing_left else "check.split_right"
    return words(key, feature=shortened(split.feature), threshold=cell_numeral(split.threshold))


def class_name(trace: Trace, k: int) -> str:
    """The class that output k scores: of two classes, the positive one."""
    classes: list[Any] = trace.classes or []
    return shortened(classes[-1 if len(classes) == 2 and trace.problem.outputs == 1 else k])


def cell_text(trace: Trace, row: int, column: int, words: Words) -> str:
    """A training row's entry in the table column that a feature comes from."""
    source = trace.problem.encoding.features[column].source
    value = trace.problem.train.X[row, column]
    if np.isnan(value):
        return words("tree.blank")
    return (
        cell_numeral(value)
        if source.kind == "number"
        else shortened(trace.problem.train.table[source.name][row])
    )
