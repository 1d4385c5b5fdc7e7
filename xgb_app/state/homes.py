"""Where each field of a visitor's state belongs. A field declares it in its type: `step: InLink[Step]`."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from enum import Enum, auto
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints


class Home(Enum):
    LINK = auto()  # whoever opens the link should see it too
    BROWSER = auto()  # it is the visitor's own, and should outlast a reload
    VISIT = auto()  # it can be worked out again, or matters only for a moment


Value = TypeVar("Value")
InLink = Annotated[Value, Home.LINK]
InBrowser = Annotated[Value, Home.BROWSER]
InVisit = Annotated[Value, Home.VISIT]


class StateField(NamedTuple):
    path: str  # such as "results.threshold" or "lessons.progress.7.revealed"
    home: Home
    kind: Any  # its type
    group: object  # its value is `getattr(group, name)`
    name: str


def state_fields(group: object, prefix: str = "") -> Iterator[StateField]:
    """Every field of a visitor. One with no home must be a group of fields, or a dictionary of groups."""
    if not is_dataclass(group):
        raise TypeError(f"{prefix.rstrip('.')} does not say where it belongs")
    for name, hint in get_type_hints(type(group), include_extras=True).items():
        if get_origin(hint) is Annotated:
            kind, home = get_args(hint)
            yield StateField(prefix + name, home, kind, group, name)
        elif get_origin(hint) is dict and is_dataclass(get_args(hint)[1]):
            for key, member in getattr(group, name).items():
                yield from state_fields(member, f"{prefix}{name}.{key}.")
        else:
            yield from state_fields(getattr(group, name), f"{prefix}{name}.")
