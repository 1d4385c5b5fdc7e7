"""Our feature names in the library's files, and its features in a user's table."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xgb_core.inputs.encoding import Column, DerivedColumn, Encoding, as_frame, as_pandas
from xgb_core.io.models.opened_model import numbered, spellings_of, tidied
from xgb_core.io.xgboost.model_reader import XgboostModel
from xgb_core.support.errors import InputError, Notice, listing
from xgb_core.support.limits import check_cells, check_size

LOOKALIKES = str.maketrans("[]<", "()＜")


class Arrangement(NamedTuple):
    """How a table, or held-out rows like it, becomes one that encodes to the model's features in order."""

    encoding: Encoding
    names: Sequence[str] = ()  # the model's own, for a table whose columns are matched by position

    def table(self, rows: Any) -> pd.DataFrame:
        matched = self.encoding.matched(rows)
        return matched.set_axis(self.names, axis=1) if self.names else matched


def numbers_named(names: Sequence[str], derived: Iterable[DerivedColumn]) -> Arrangement:
    return Arrangement(Encoding(tuple(Column(name, "number") for name in names), derived=tuple(derived)))


def safe_names(names: Sequence[str]) -> list[str]:
    """The library refuses [, ] and <, and cannot read control characters back. Other names are kept."""
    taken, safe = set(names), []
    for name in names:
        changed = re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", name.translate(LOOKALIKES))
        while changed != name and changed in taken:
            changed += "_"
        taken.add(changed)
        safe.append(changed)
    return safe


def arrangement(model: XgboostModel, X: Any, notices: list[Notice]) -> Arrangement:
    X = as_pandas(X)
    frame = as_frame(X)
    if frame.empty:
        raise InputError("empty_table")
    check_size(*frame.shape)
    check_cells(len(frame), model.width)
    if model.names and isinstance(X, pd.DataFrame | pd.Series | dict):
        # The library joins the levels of a column's name with spaces.
        levels = [name for name in getattr(X, "columns", ()) if isinstance(name, tuple)]
        ours = {" ".join(map(str, name)): str(name) for name in levels}
        return by_name([ours.get(name, name) for name in model.names], frame, notices)
    names = numbered(model.width)
    if not model.names and set(frame) < set(names) and is_libsvm(X, frame):
        return numbers_named(names, map(DerivedColumn, names))
    encoding = Encoding.of(frame)
    if len(encoding.features) != model.width:
        raise InputError("feature_count", found=len(encoding.features), expected=model.width)
    return Arrangement(encoding, model.names if len(model.names) == frame.shape[1] else ())


def is_libsvm(X: Any, frame: pd.DataFrame) -> bool:
    """Such a table has gaps, and no column for a feature that none of its rows has."""
    return isinstance(X, pd.DataFrame) and ("f0" not in frame or bool(frame.isna().any(axis=None)))


def unused_columns(names: Sequence[str], frame: pd.DataFrame) -> list[str]:
    """The columns that none of these features comes from. A model's target is among them."""
    spellings = {
        column: {safe, *spellings_of(column)}
        for column, safe in zip(frame, safe_names(list(frame)), strict=True)
    }
    features = set(map(tidied, names))
    indicators = features.difference(*spellings.values())

    def is_used(column: str) -> bool:
        stems = tuple(spelling + joint for spelling in spellings[column] for joint in "=_")
        return bool(spellings[column] & features) or any(name.startswith(stems) for name in indicators)

    return [column for column in frame if not is_used(column)]


def by_name(names: Sequence[str], frame: pd.DataFrame, notices: list[Notice]) -> Arrangement:
    """A text column may stand for indicators named as ours are, city=A, or as pandas names them, city_A."""
    spellings = {*names, *map(tidied, names)}
    sources = [
        column
        for column, safe in zip(frame, safe_names(list(frame)), strict=True)
        if any(name.startswith((column, safe.rstrip("_"))) for name in spellings)
    ]
    encoding = Encoding.of(frame[sources]) if sources else Encoding(())
    ours = [feature.name for feature in encoding.features]
    of_pandas = [f"{feature.source.name}_{feature.value}" for feature in encoding.features]
    known = {name: i for spelling in (of_pandas, safe_names(ours), ours) for i, name in enumerate(spelling)}
    names = [name if name in known else tidied(name) for name in names]
    if absent := [name for name in names if name not in known]:
        if as_text := [name for name in absent if name in frame]:
            raise InputError("model_needs_numbers", names=listing(as_text))
        raise InputError("feature_absent", names=listing(absent))

    places = [known[name] for name in names]
    features = tuple(encoding.features[place] for place in places)
    used = Encoding(tuple(dict.fromkeys(feature.source for feature in features)))
    if unused := [column for column in frame if column not in {source.name for source in used.columns}]:
        notices.append(Notice("model_unused_columns", names=listing(unused)))
    # pandas gives a blank 0 in every indicator, where we give it a missing value.
    zeroed = [name == of_pandas[place] for name, place in zip(names, places, strict=True)]
    if used.features == features and not np.isnan(used.encode(frame)[:, zeroed]).any():
        return Arrangement(used)
    notices.append(Notice("model_indicators"))
    derived = (
        DerivedColumn(name, feature.source.name, feature.value, as_zero)
        for name, feature, as_zero in zip(names, features, zeroed, strict=True)
    )
    return numbers_named(names, derived)
