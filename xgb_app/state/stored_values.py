"""A value of the visitor's state as JSON, and back.

Reading follows the type that the field declares, so stored content never chooses what is built from it.
"""

import json
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np
import pandas as pd

from xgb_app.runs.chosen_run import Run
from xgb_app.runs.launch import saved_run
from xgb_app.runs.settings import params_of
from xgb_app.runs.source import Source
from xgb_app.state.deflated import DAMAGE, inflated
from xgb_app.state.homes import Home, declarations
from xgb_app.state.stored_parts import FORMS, Part, checksum, json_bytes, part_of, written_part
from xgb_core.io.saved_runs.stored_table import json_value
from xgb_core.support.errors import InputError, Notice, Worded
from xgb_core.support.limits import MAX_STORED_BYTES
from xgb_core.trace import Trace

SCALARS = (NoneType, bool, int, float, str)
WORDED = {kind.section: kind for kind in (InputError, Notice)}

# By the id of a value, which is held so that no other takes its id; or by the checksum of a long text.
WrittenParts = dict[int | str, tuple[object, Part]]


def has_fields(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def kept_fields(kind: type) -> dict[str, Any]:
    return {name: hint for name, (hint, home) in declarations(kind).items() if home is not Home.VISIT}


class Writer:
    """No large value is ever changed in place, so one that was written `earlier` is not written again."""

    def __init__(self, earlier: WrittenParts) -> None:
        self.earlier = earlier
        self.written: WrittenParts = {}
        self.needed: dict[str, Part] = {}

    def write(self, value: Any) -> Any:
        if type(value) in SCALARS:
            return value
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Worded):
            values = {name: json_value(each) for name, each in value.values.items()}
            return {"section": value.section, "code": value.code, "values": values}
        if isinstance(value, Source) and (value.name or value.served):
            return {"bundled": value.name, "fingerprint": value.fingerprint, "held_out": value.held_out}
        if isinstance(value, Run) and (value.source.served or not value.opened):
            value = replace(value, trace=None)  # the server can make it again
        for holds, form in FORMS.items():
            if isinstance(value, form.kind):
                part = self.known(id(value)) or written_part(value, form)
                return {"holds": holds, "part": self.needs(id(value), value, part)}
        if has_fields(type(value)):
            return {name: self.write(getattr(value, name)) for name in kept_fields(type(value))}
        if isinstance(value, dict):
            return [[self.write(key), self.write(each)] for key, each in value.items()]
        if isinstance(value, list | tuple):
            return [self.write(each) for each in value]
        raise TypeError(f"A browser cannot keep a {type(value).__name__}")

    def write_as_part(self, data: bytes) -> None:
        self.needs(checksum(data), None, self.known(checksum(data)) or part_of(data))

    def known(self, key: int | str) -> Part | None:
        found = self.written.get(key) or self.earlier.get(key)
        return found[1] if found else None

    def needs(self, key: int | str, value: object, part: Part) -> str:
        self.written[key], self.needed[part.name] = (value, part), part
        return part.name


class Reader:
    """It raises one of `DAMAGE` for anything that a `Writer` would not have written for that type."""

    def __init__(self, parts: Mapping[str, str]) -> None:
        self.parts, self.room = parts, MAX_STORED_BYTES
        self.contents: dict[str, Any] = {}
        self.built: dict[tuple[Any, bytes], Any] = {}

    def content(self, name: str) -> Any:
        if name not in self.contents:
            data = inflated(self.parts[name], self.room)
            self.room -= len(data)
            self.contents[name] = checked_json(data, name)
        return self.contents[name]

    def read(self, kind: Any, data: Any) -> Any:
        origin, inner = get_origin(kind), get_args(kind)
        if kind is Any:
            return self.read(Union[*SCALARS, tuple[Any, ...], np.ndarray, pd.Series], data)
        if origin in (Union, UnionType):
            return self.read_one_of(inner, data)
        if origin is Literal:
            return inner[inner.index(data)]
        if origin in (list, tuple, dict):
            return self.read_collection(origin, inner, of_type(list, data))
        if kind in SCALARS:
            return float(data) if (kind, type(data)) == (float, int) else of_type(kind, data)
        if issubclass(kind, Enum):
            return kind(data)
        if issubclass(kind, Worded):
            return of_type(kind, WORDED[data["section"]](data["code"], **data["values"]))
        if kind not in (Source, Trace) and has_fields(kind):
            return self.read_fields(kind, data)
        # What was one table before is one table again.
        if (key := (kind, json_bytes(data))) not in self.built:
            self.built[key] = self.read_source(data) if kind is Source else self.read_part(kind, data)
        return self.built[key]

    def read_one_of(self, kinds: tuple[Any, ...], data: Any) -> Any:
        if type(data) in kinds and type(data) in SCALARS:
            return data
        for kind in kinds:
            try:
                return self.read(kind, data)
            except DAMAGE:
                continue
        raise TypeError(kinds)

    def read_collection(self, origin: Any, inner: tuple[Any, ...], items: list[Any]) -> Any:
        if origin is dict:
            return dict(self.read_collection(tuple, inner, of_type(list, pair)) for pair in items)
        kinds = inner[:1] * len(items) if origin is list or inner[-1] is ... else inner
        return origin(self.read(kind, item) for kind, item in zip(kinds, items, strict=True))

    def read_part(self, kind: type, data: Any) -> Any:
        form = FORMS[data["holds"]]
        if kind is not form.kind:
            raise TypeError(kind)
        return form.read(self.content(data["part"]))

    def read_fields(self, kind: Any, data: Any) -> Any:
        """A field that was added since has its default, and one that was dropped is passed over."""
        hints, data = kept_fields(kind), of_type(dict, data)
        value = kind(**{name: self.read(hints[name], data[name]) for name in hints if name in data})
        if isinstance(value, Run):
            params_of(value.source, value.settings)  # raises for settings that cannot be
            if value.opened and value.source.served and (saved := saved_run()):
                value.trace = saved.trace
        return value

    def read_source(self, data: Any) -> Source:
        """Fits of a named source are shared among visitors, so its rows come from this server alone."""
        if "bundled" not in data:
            source: Source = self.read_fields(Source, data | {"name": None, "served": False})
            return source
        share, saved = self.read(float, data["held_out"]), saved_run()
        if data["bundled"]:
            return Source.bundled(data["bundled"], share)
        if saved and (source := replace(saved.source, held_out=share)).fingerprint == data["fingerprint"]:
            return source
        raise ValueError("the server was started with another saved run")


def of_type(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise TypeError(kind)
    return value


def checked_json(data: bytes, name: str) -> Any:
    if checksum(data) != name:
        raise ValueError("the checksum differs")
    return json.loads(data)
