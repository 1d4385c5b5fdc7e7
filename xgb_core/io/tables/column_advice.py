"""Columns that would teach the wrong thing as features: IDs, free text, dates, constants and give-aways."""

import re
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from xgb_core.io.tables.written_numbers import find_numerals
from xgb_core.support.errors import Notice

ENOUGH_ROWS = 20  # in a blackboard table, a column that counts up or never repeats is a fair feature
MANY_VALUES = 250
SAMPLE_ROWS = 5000
NEAR_COPY = 0.999  # correlation with the target

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid)$|^id[\W_]|^(?:index|row[\W_]?(?:names?|num|number|no)?|no\.?|#)$)"
    r"|[a-z](?:Id|ID)$|(?:编号|序号|学号|工号|[^\x00-\x7f]I[Dd])$"
)
# These are no amounts even where they repeat, as a customer's phone number does in a table of orders.
SERIAL_NAME = re.compile(r"(?:身份证|证件|手机|电话|单|卡|账|考|流水)号码?$|^身份证$")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d{1,2}(?::\d\d(?::\d\d(?:\.\d+)?)?|\.\d\d\.\d\d)(?: ?[ap]m)?(?:z| ?[+-]\d\d:?\d\d)?"
DAY = (
    r"\d{4}[-/.年]\d{1,2}(?:月|[-/.月]\d{1,2}日?)?|\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}"
    rf"|\d{{1,2}}[ -]{MONTH}[ -]\d{{2,4}}|{MONTH} \d{{1,2}},? \d{{4}}"
)
DATE = re.compile(rf"(?:{DAY})(?:[ T]{TIME})?|{TIME}", re.IGNORECASE)


class Reason(StrEnum):
    EMPTY = "empty"
    CONSTANT = "constant"
    ID = "id"
    DATE = "date"
    FREE_TEXT = "free_text"
    STRAY_TEXT = "stray_text"
    GIVES_AWAY = "gives_away"


@dataclass(frozen=True)
class Advice:
    column: str
    reason: Reason

    @property
    def left_out(self) -> bool:
        """By default. A give-away stays in, since it may simply be a very good feature."""
        return self.reason is not Reason.GIVES_AWAY

    @property
    def notice(self) -> Notice:
        return Notice(f"column_advice.{self.reason}", column=str(self.column))


def advise(frame: pd.DataFrame, target: str) -> list[Advice]:
    """At most one piece of advice for each column but the target, in the table's order."""
    labelled = frame[frame[target].notna()]
    sample = labelled.sample(SAMPLE_ROWS, random_state=0) if len(labelled) > SAMPLE_ROWS else labelled
    advice = []
    for position, (name, column) in enumerate(frame.items()):
        if name == target:
            continue
        reason = why_unfit(column, may_count_rows=position == 0 and frame.shape[1] > 2)
        if reason is None and _gives_away(sample[name], sample[target]):
            reason = Reason.GIVES_AWAY
        if reason is not None:
            advice.append(Advice(name, reason))
    return advice


def why_unfit(column: pd.Series, may_count_rows: bool = False) -> Reason | None:
    values = column.dropna()
    distinct = values.nunique()
    if distinct == 0:
        return Reason.EMPTY
    # One value among blanks is not constant: a tree can split on whether it is there.
    if distinct == 1:
        return None if column.hasnans else Reason.CONSTANT
    name = str(column.name)
    if SERIAL_NAME.search(name) or (ID_NAME.search(name) and distinct > 0.9 * len(values)):
        return Reason.ID
    if not pd.api.types.is_numeric_dtype(values):
        return _unfit_text(values.astype("str"), distinct)
    if may_count_rows and distinct >= ENOUGH_ROWS:
        steps = values.diff().iloc[1:]  # a deleted row leaves a gap
        counts_rows = values.iloc[0] in (0, 1) and (steps >= 1).all() and (steps == 1).mean() > 0.9
        return Reason.ID if counts_rows else None
    return None


def _unfit_text(values: pd.Series, distinct: int) -> Reason | None:
    sample = values.iloc[:: len(values) // 200 + 1]
    if np.mean([DATE.fullmatch(value) is not None for value in sample]) > 0.9:
        return Reason.DATE
    seldom_repeats = distinct > len(values) / 2
    if distinct > MANY_VALUES or (distinct >= ENOUGH_ROWS and seldom_repeats):
        if _is_mostly_numbers(sample):
            return Reason.STRAY_TEXT
        return (
            Reason.ID if distinct == len(values) and not sample.str.contains(" ").any() else Reason.FREE_TEXT
        )
    return Reason.STRAY_TEXT if distinct >= ENOUGH_ROWS and _is_mostly_numbers(sample) else None


def _is_mostly_numbers(sample: pd.Series) -> bool:
    numerals = find_numerals(sample)
    return numerals is not None and len(numerals.strays) < 0.1 * len(sample)


def _gives_away(column: pd.Series, target: pd.Series) -> bool:
    column, target = column[column.notna()], target[column.notna()]
    outcomes = target.nunique()
    if len(column) < ENOUGH_ROWS or outcomes < 2 or column.nunique() < 2:
        return False
    is_numeric = pd.api.types.is_numeric_dtype(column)
    both_numeric = is_numeric and pd.api.types.is_numeric_dtype(target)
    if both_numeric and abs(column.rank().corr(target.rank())) > NEAR_COPY:
        return True
    if outcomes > len(target) / 4:
        return False
    codes = pd.Series(pd.factorize(target)[0], index=target.index)
    settles_target = codes.groupby(column.to_numpy()).nunique().max() == 1
    if not is_numeric:
        return bool(settles_target and column.nunique() <= len(column) / 4)
    # Sorted by this column, each class is one unbroken run.
    in_order = codes.to_numpy()[np.argsort(column.to_numpy(dtype=float))]
    return bool(settles_target and np.count_nonzero(np.diff(in_order)) == outcomes - 1)
