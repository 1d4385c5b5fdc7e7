"""The two constraints as people write them, as one line of text, and as the search needs them.

A setting is kept as text, so that a link, the command line and a saved run hold it as it is:

    monotone_constraints      age:1,bmi:-1      or, by position, [1,0,-1]
    interaction_constraints   age:bmi,bp:s1     or, by position, [[0,2],[3,4]]

Names that would be misread in the short forms are written as JSON too.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from pandas.api.types import is_integer, is_list_like

from xgb_core.extensions.constraints import Constraints
from xgb_core.inputs.encoding import Encoding
from xgb_core.params import Params
from xgb_core.support.errors import InputError, listing

Key = str | int  # a name, or the position of one of the table's columns
MONOTONE, INTERACTION = "monotone_constraints", "interaction_constraints"
DIRECTIONS = {"1": 1, "+1": 1, "0": 0, "-1": -1}


def directions_in(given: Any) -> dict[Key, int]:
    """The features that are not free, each with +1 or −1."""
    value = given
    if isinstance(given, str) and given.lstrip().startswith("{"):
        value = from_json(given, MONOTONE)
    elif isinstance(given, str):
        parts = [part.strip() for part in given.split(",") if part.strip()]
        pairs = (part.rpartition(":") for part in parts)
        by_name = {name.strip(): direction for name, _, direction in pairs}
        value = by_name if ":" in given else re.findall(r"[^\s,()\[\]]+", given)
    if not is_list_like(value):
        raise malformed(MONOTONE, given)
    entries = [(str(n), d) for n, d in value.items()] if isinstance(value, Mapping) else enumerate(value)
    directions: dict[Key, int] = {}
    for key, direction in entries:
        if (text := str(direction).strip().removesuffix(".0")) not in DIRECTIONS:
            raise malformed(MONOTONE, given)
        directions[key] = DIRECTIONS[text]
    return {key: direction for key, direction in directions.items() if direction}


def groups_in(given: Any) -> list[list[Key]] | None:
    """None means no constraint. An empty list of groups lets no two features share a path."""
    value = given
    if isinstance(given, str) and not given.strip():
        return None
    if isinstance(given, str) and given.lstrip().startswith("["):
        value = from_json(given, INTERACTION)
    elif isinstance(given, str):
        value = [[name.strip() for name in group.split(":")] for group in given.split(",")]
    if not is_list_like(value) or not all(map(is_list_like, value := list(value))):
        raise malformed(INTERACTION, given)
    groups = [list(group) for group in value]
    if not all(isinstance(key, str) or is_integer(key) for group in groups for key in group):
        raise malformed(INTERACTION, given)
    return [[str(key) if isinstance(key, str) else int(key) for key in group] for group in groups if group]


def from_json(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise malformed(name, text) from error


def malformed(name: str, given: Any) -> InputError:
    return InputError(f"{name}_form", value=str(given)[:80])


def are_plain(keys: Iterable[Key]) -> bool:
    return all(isinstance(key, str) and re.fullmatch(r"[^\s,:\[{]([^,:]*[^\s,:])?", key) for key in keys)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def monotone_text(given: Any) -> str:
    directions = directions_in(given)
    if are_plain(directions):
        return ",".join(f"{name}:{direction}" for name, direction in directions.items())
    positions = [key for key in directions if isinstance(key, int)]
    return as_json([directions.get(i, 0) for i in range(max(positions) + 1)] if positions else directions)


def interaction_text(given: Any) -> str:
    groups = groups_in(given)
    if groups is None:
        return ""
    if groups and all(map(are_plain, groups)):
        return ",".join(":".join(map(str, group)) for group in groups)
    return as_json(groups)


AS_TEXT = {MONOTONE: monotone_text, INTERACTION: interaction_text}


def constraints_of(params: Params, encoding: Encoding) -> Constraints | None:
    groups = groups_in(params.interaction_constraints)
    if not params.monotone_constraints and groups is None:
        return None
    directions = np.zeros(len(encoding.features), dtype=np.intp)
    for key, direction in directions_in(params.monotone_constraints).items():
        for place in features_called(key, encoding, MONOTONE):
            feature = encoding.features[place]
            if feature.source.kind == "category" or (feature.value is not None and key != feature.name):
                raise InputError("monotone_needs_order", name=feature.source.name)
            directions[place] = direction
    if groups is None:
        return Constraints(params, directions, None)
    members = (
        [at for key in group for at in features_called(key, encoding, INTERACTION)] for group in groups
    )
    return Constraints(params, directions, tuple(map(frozenset, members)))


def features_called(key: Key, encoding: Encoding, parameter: str) -> list[int]:
    """The name of a text column stands for all of its indicators."""
    if isinstance(key, int):
        if not 0 <= key < len(encoding.columns):
            raise InputError("constraint_position", name=parameter, position=key, count=len(encoding.columns))
        key = encoding.columns[key].name
    places = [at for at, each in enumerate(encoding.features) if key in (each.name, each.source.name)]
    if not places:
        names = listing((column.name for column in encoding.columns), most=20)
        raise InputError("constraint_feature", name=parameter, feature=key[:80], names=names)
    return places
