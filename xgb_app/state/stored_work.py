"""What a browser keeps of a visitor: every field whose home is the link or the browser.

A record has an entry for each field that has left its default, so damage to one loses no other.
docs/your-work.md states the format.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields
from functools import cache
from typing import Any, NamedTuple

from xgb_app.state.deflated import DAMAGE
from xgb_app.state.homes import Home, StateField, state_fields
from xgb_app.state.stored_parts import Part, checksum, json_bytes
from xgb_app.state.stored_values import Reader, Writer, checked_json, of_type
from xgb_app.state.visitor import Place, Visitor
from xgb_core import Notice
from xgb_core.support.limits import MAX_STORED_BYTES

FORMAT, VERSION = "boostlab work", 1
LONGEST_ENTRY = 1000  # bytes; a longer one becomes a part, since entries travel with every page

Entries = dict[str, dict[str, Any]]


class Work(NamedTuple):
    entries: Entries
    parts: dict[str, Part]
    is_whole: bool  # False if a field was left out for its size


def work_of(state: Visitor) -> Work:
    """The fields take the room in the order of their declaration, so the current run comes first."""
    state.shelve_run()
    writer, entries, is_whole = Writer(state.storage.written), {}, True
    parts: dict[str, Part] = {}
    for path, entry, needed in entries_of(state_fields(state), writer):
        if sum(part.size for part in (parts | needed).values()) <= MAX_STORED_BYTES:
            entries[path], parts = entry, parts | needed
        else:
            is_whole = False
    state.storage.written = writer.written
    return Work(entries, parts, is_whole)


def place_entries(place: Place) -> Entries:
    """The stage changes these without a run of the whole page."""
    return {path: entry for path, entry, _ in entries_of(state_fields(place, "place."), Writer({}))}


def entries_of(
    declared: Iterator[StateField], writer: Writer
) -> Iterator[tuple[str, dict[str, Any], dict[str, Part]]]:
    for each in declared:
        if each.home is Home.VISIT:
            continue
        writer.needed = {}
        data = json_bytes(writer.write(getattr(each.group, each.name)))
        # The language has no default of its own: that comes from the browser.
        if data == default_json(each.group.__class__, each.name) and each.path != "language":
            continue
        entry: dict[str, Any] = {"checksum": checksum(data)}
        if len(data) > LONGEST_ENTRY:
            writer.write_as_part(data)
        else:
            entry["json"] = data.decode()
        yield each.path, entry | {"parts": list(writer.needed)}, writer.needed


@cache
def default_json(group: Any, name: str) -> bytes:
    field = next(field for field in fields(group) if field.name == name)
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return json_bytes(Writer({}).write(default))


def restore(state: Visitor, record_text: Any, parts: Mapping[str, str]) -> Notice | None:
    """Set each field that can be read, and give a notice if any cannot."""
    try:
        record = json.loads(record_text)
        if record["format"] != FORMAT or of_type(int, record["version"]) < 1:
            raise ValueError("not ours")
        if record["version"] > VERSION:
            return Notice("stored_newer")
        entries = of_type(dict, record["fields"])
    except DAMAGE:
        return Notice("stored_unreadable")
    reader, notice = Reader(parts), None
    for each in state_fields(state):
        if each.home is not Home.VISIT and each.path in entries:
            try:
                setattr(each.group, each.name, reader.read(each.kind, entry_data(entries[each.path], reader)))
            except DAMAGE:
                notice = Notice("stored_damaged")
    state.storage.sent = set(reader.contents)
    state.linked_step = {}  # so that the selection is checked against the run, once that is fitted
    return notice


def entry_data(entry: dict[str, Any], reader: Reader) -> Any:
    name = entry["checksum"]
    return checked_json(entry["json"].encode(), name) if "json" in entry else reader.content(name)
