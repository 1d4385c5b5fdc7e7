"""A table on its way to becoming a run. A fault is kept as a value, so that it can be corrected."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from xgb_app.runs.source import Source
from xgb_core import InputError, Notice
from xgb_core.inputs.target import class_codes
from xgb_core.io.tables.column_advice import Advice, advise
from xgb_core.io.tables.examples import TARGET_NAMES, Examples, split_table, suggest_target, suggest_task
from xgb_core.io.tables.read_options import Options
from xgb_core.io.tables.reader import Reading, binary_format, read_bytes, read_pasted
from xgb_core.io.tables.workbook import sheet_names

USUAL_HELD_OUT = 0.2
FEW_ROWS = 50  # a smaller table is for working by hand, and keeps every row


@dataclass(frozen=True, eq=False)
class Document:
    """A file's bytes or pasted text, with the visitor's corrections to how it is read."""

    name: str
    content: bytes | str
    options: Options = field(default_factory=Options)

    @property
    def is_file(self) -> bool:
        return isinstance(self.content, bytes)

    @property
    def format(self) -> str:
        """That of a file with a fault too, as far as its first bytes tell."""
        if isinstance(self.reading, Reading):
            return self.reading.format
        return binary_format(self.content) or "text" if isinstance(self.content, bytes) else "text"

    @cached_property
    def sheets(self) -> tuple[str, ...]:
        if isinstance(self.reading, Reading):
            return self.reading.sheets
        return sheet_names(self.content) if isinstance(self.content, bytes) and self.format == "xlsx" else ()

    @cached_property
    def reading(self) -> Reading | InputError:
        try:
            if isinstance(self.content, bytes):
                return read_bytes(self.content, self.name, self.options)
            return read_pasted(self.content, self.name, self.options)
        except InputError as error:
            return without_traceback(error)


def without_traceback(error: InputError) -> InputError:
    """A traceback would keep the half-read table in memory."""
    return InputError(error.code, **error.values)


@dataclass(frozen=True)
class Roles:
    """What the visitor chose. None leaves it to be suggested."""

    target: str | None = None
    task: str | None = None
    positive: Any = None
    features: tuple[str, ...] | None = None
    held_out: float | None = None


@dataclass(frozen=True, eq=False)
class Draft:
    document: Document
    roles: Roles = Roles()
    edited: pd.DataFrame | None = None  # it stands in for what was read

    @property
    def table(self) -> pd.DataFrame:
        return self.as_read if self.edited is None else self.edited

    @property
    def as_read(self) -> pd.DataFrame:
        reading = self.document.reading
        return reading.frame if isinstance(reading, Reading) else pd.DataFrame()

    @cached_property
    def target(self) -> str:
        return self.roles.target or suggest_target(self.table)

    @cached_property
    def task(self) -> str:
        return self.roles.task or suggest_task(self.table[self.target])

    @cached_property
    def guesses(self) -> list[Notice]:
        """What was chosen for the visitor on little evidence."""
        guesses = []
        if self.roles.target is None and self.target.lower() not in TARGET_NAMES:
            guesses.append(Notice("draft_target", column=self.target))
        if self.roles.task is None and (codes := class_codes(self.table[self.target])):
            guesses.append(Notice("draft_class_codes", column=self.target, codes=codes))
        return guesses

    @cached_property
    def advice(self) -> list[Advice]:
        return advise(self.table, self.target)

    @cached_property
    def features(self) -> list[str]:
        if self.roles.features is not None:
            return [name for name in self.table if name in self.roles.features]
        unfit = {self.target, *(each.column for each in self.advice if each.left_out)}
        return [name for name in self.table if name not in unfit]

    @property
    def held_out(self) -> float:
        usual = USUAL_HELD_OUT if len(self.table) >= FEW_ROWS else 0.0
        return usual if self.roles.held_out is None else self.roles.held_out

    @cached_property
    def examples(self) -> Examples | InputError:
        if isinstance(self.document.reading, InputError):
            return self.document.reading
        try:
            positive = self.roles.positive
            return split_table(self.table, self.target, self.features, task=self.task, positive=positive)
        except InputError as error:
            return without_traceback(error)

    @cached_property
    def source(self) -> Source | None:
        examples, document = self.examples, self.document
        if isinstance(examples, InputError):
            return None
        return Source(
            examples.X,
            examples.y,
            held_out=self.held_out,
            objective=examples.objective,
            title=document.name if document.is_file else "",
            uploaded=document.is_file,
        )

    def with_options(self, **options: Any) -> "Draft":
        """Read again. The roles stay as long as the columns do."""
        if "sheet" in options:
            options["header_line"] = None
        document = replace(self.document, options=replace(self.document.options, **options))
        return self.with_document(document)

    def with_document(self, document: Document) -> "Draft":
        fresh = Draft(document)
        if not fresh.table.columns.equals(self.table.columns):
            return fresh
        return Draft(document, self.roles).with_possible_classes()

    def with_cells(self, edited: pd.DataFrame | None) -> "Draft":
        """What was suggested for the table is settled, so that no edit changes what is learnt."""
        roles = replace(
            self.roles,
            target=self.target,
            task=self.task,
            features=tuple(self.features),
            held_out=self.held_out,
        )
        return Draft(self.document, roles, edited).with_possible_classes()

    def with_possible_classes(self) -> "Draft":
        return self if self.source else self.with_roles(positive=None)

    def with_roles(self, **roles: Any) -> "Draft":
        """A new target has its own task, and a new task its own classes."""
        if "target" in roles:
            roles |= {"task": None, "features": None}
        if "task" in roles:
            roles["positive"] = None
        return replace(self, roles=replace(self.roles, **roles))
