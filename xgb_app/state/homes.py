"""Where each field of a visitor's state belongs. A field declares it in its type: `step: InLink[Step]`."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints


class Home(Enum):
    LINK = auto()  # whoever opens the link should see it too; the browser keeps it as well
    BROWSER = auto()  # it is the visitor's own, and should outlast a reload
    VISIT = auto()  # it can be worked out again, or matters only for a moment


Value = TypeVar("Value")
InLink = Annotated[Value, Home.LINK]
InBrowser = Annotated[Value, Home.BROWSER]
InVisit = Annotated[Value, Home.VISIT]


class StateField(NamedTuple):
    path: str  # such as "results.threshold"
    home: Home
    kind: Any  # its type
    group: Any  # its value is `getattr(group, name)`
    name: str


@cache
def declarations(kind: Any) -> dict[str, tuple[Any, Home | None]]:
    """The type of each field of a class, and its home if it says."""
    return {
        name: get_args(hint) if get_origin(hint) is Annotated else (hint, None)
        for name, hint in get_type_hints(kind, include_extras=True).items()
    }


def state_fields(group: object, prefix: str = "") -> Iterator[StateField]:
    """Every field of a visitor. One with no home must be a group of fields."""
    if not is_dataclass(group):
        raise TypeError(f"{prefix.rstrip('.')} does not say where it belongs")
    owner: Any = type(group)
    for name, (kind, home) in declarations(owner).items():
        if home:
            yield StateField(prefix + name, home, kind, group, name)
        else:
            yield from state_fields(getattr(group, name), f"{prefix}{name}.")
