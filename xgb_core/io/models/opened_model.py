"""A model that another library trained, and how a user's table is matched with its features."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from xgb_core.inputs.encoding import (
    Column,
    DerivedColumn,
    as_frame,
    as_numbers,
    as_pandas,
    cell_as_text,
    is_sparse,
)
from xgb_core.io.models.file_trees import demand
from xgb_core.link import LOG, LOGIT, Link, sigmoid
from xgb_core.support.arrays import Features, Floats
from xgb_core.support.errors import InputError, listing
from xgb_core.support.limits import MAX_MODEL_CATEGORIES, check_cells, check_size
from xgb_core.trace.model import Model, ModelTree, Origin

XGBOOST, LIGHTGBM, SKLEARN = "xgboost", "LightGBM", "scikit-learn"
Remnant = tuple[tuple[int, ...], bytes]  # of a list of names: the length of each, and their first bytes


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class OpenedModel(Model):
    """Its trees keep the library's order. A forest of xgboost has several for each round and class."""

    origin: Origin
    objective: str  # our loss with the same task and link, which gives the metrics
    names: tuple[str, ...]  # empty if it was trained on an array
    classes: tuple[Any, ...] | None = None  # a file does not name them
    best_round: int | None = None  # from 0, if it stopped early
    stops_at_best: bool = True  # whether the source would predict with the rounds up to that one
    slope: float = 1.0  # the probability is sigmoid(slope · margin)
    averages: bool = False  # whether its prediction is the mean of its trees, and not their sum
    coded: Mapping[str, Remnant | None] = field(default_factory=dict)  # category columns that lack names
    loose_categories: tuple[tuple[str, ...], ...] = ()  # names that LightGBM ties to no certain column
    prepare: Callable[[Any], Any] | None = None  # the earlier steps of a pipeline

    @property
    def width(self) -> int:
        return len(self.encoding.columns)

    @property
    def library_rounds(self) -> int:
        return self.round_count // self.origin.parallel

    def trees_of_round(self, index: int) -> tuple[ModelTree, ...]:
        """A trace has one tree for each output in a round, so each of a forest's trees is a round to it."""
        parallel = self.origin.parallel
        start = index // parallel * parallel * self.outputs
        return self.trees[start + index % parallel : start + parallel * self.outputs : parallel]

    def rounds_used(self, rounds: int | None) -> int:
        if rounds is None and self.best_round is not None and self.stops_at_best:
            rounds = self.best_round + 1
        return self.checked_rounds(rounds, self.library_rounds) * self.origin.parallel

    def margins(self, X: Features, rounds: int) -> Floats:
        margin = super().margins(X, rounds)
        if self.averages and 0 < rounds < self.round_count:  # the mean of the first trees
            return self.base_margin + (margin - self.base_margin) * (self.round_count / rounds)
        return margin

    def encode(self, X: Any) -> Features:
        return self.encoding.matrix(self.table(self.given_frame(X)))

    def given_frame(self, X: Any) -> "GivenRows":
        X = as_pandas(self.prepare(X) if self.prepare else X)
        frame = as_frame(X)
        if is_sparse(X) and self.origin.library != XGBOOST:  # only xgboost takes a gap as missing
            frame = pd.DataFrame(X.toarray(), columns=frame.columns)
        check_size(*frame.shape)
        check_cells(len(frame), self.width)
        return GivenRows(frame, isinstance(X, pd.DataFrame | pd.Series | dict))

    def table(self, given: "GivenRows") -> pd.DataFrame:
        """The model's columns in its order, with each category under its name."""
        frame, names = given.frame, [column.name for column in self.encoding.columns]
        if self.names and given.has_names:
            made = {each.name: each.cells(frame) for each in self.derived_columns(frame)}
            frame = pd.DataFrame({name: made[name] if name in made else frame[name] for name in names})
        elif frame.shape[1] != self.width:
            raise InputError("feature_count", found=frame.shape[1], expected=self.width)
        frame = self.loose_as_codes(frame.set_axis(names, axis=1))
        for column in self.encoding.columns:
            if column.kind == "category":
                frame[column.name] = self.category_cells(column, frame[column.name], given.has_names)
        return frame

    def derived_columns(self, frame: pd.DataFrame) -> list[DerivedColumn]:
        """The features that the table spells in another way, or has as text to be one-hot encoded."""
        spellings = {spelling: name for name in frame for spelling in spellings_of(name)}
        texts = {spelling: name for spelling, name in spellings.items() if not is_numeric_dtype(frame[name])}
        derived, absent = [], []
        for name in (name for name in self.names if name not in frame):
            joints = [at.start() for at in re.finditer("[=_]", name) if name[: at.start()] in texts]
            if tidied(name) in spellings:
                derived.append(DerivedColumn(name, spellings[tidied(name)]))
            elif joints:
                source, value = texts[name[: joints[-1]]], name[joints[-1] + 1 :]
                values = (text for text in map(cell_as_text, frame[source].dropna().unique()))
                value = next((text for text in values if value in spellings_of(text)), value)
                derived.append(DerivedColumn(name, source, value, name[joints[-1]] == "_"))
            else:
                absent.append(name)
        if absent:
            raise InputError("feature_absent", names=listing(absent))
        return derived

    def loose_as_codes(self, frame: pd.DataFrame) -> pd.DataFrame:
        """LightGBM pairs its lists of names with a table's category columns in their order."""
        named = [name for name in frame if not is_numeric_dtype(frame[name])] if self.loose_categories else []
        if len(named) == len(self.loose_categories):
            for name, values in zip(named, self.loose_categories, strict=True):
                codes = Column(name, "category", values).codes(named_cells(frame[name]))
                frame[name] = np.where(codes < 0, np.nan, codes)
        return frame

    def category_cells(self, column: Column, cells: pd.Series, in_frame: bool) -> pd.Series:
        """xgboost and LightGBM take plain numbers as codes. scikit-learn takes them as the names."""
        holds_numbers = is_numeric_dtype(cells) or (cells.dtype == object and cells.isna().all())
        if column.name in self.coded and not holds_numbers:
            codes = pd.Categorical(cells, self.names_in(column.name, cells)).codes
            return names_of_codes(column, np.where(codes < 0, np.nan, codes))
        by_name = in_frame and column.name not in self.coded and any(map(is_literal, column.values))
        if by_name or not holds_numbers or self.origin.library == SKLEARN:
            return named_cells(cells)
        numbers = as_numbers(column.name, cells)
        if self.origin.library == LIGHTGBM:
            return names_of_codes(column, np.trunc(numbers))
        return names_of_codes(column, np.floor(np.where(numbers == self.encoding.missing, np.nan, numbers)))

    def names_in(self, name: str, cells: pd.Series) -> pd.Index:
        """The names that a table gives to a column's codes, unless they contradict the model."""
        remnant, found = self.coded[name], cells.astype("category").cat.categories
        if remnant is None and cells.dtype == "category":
            return found
        texts = category_names(found)
        if (
            remnant
            and tuple(map(len, texts)) == remnant[0]
            and "".join(texts).encode().startswith(remnant[1])
        ):
            return found
        raise InputError("model_lost_names" if remnant else "model_needs_codes", name=name)


@dataclass(frozen=True)
class GivenRows:
    frame: pd.DataFrame
    has_names: bool  # an array's columns go by position


def tidied(name: str) -> str:
    """As `read_table` gives it. A model keeps the padding and the loose accents that pandas read."""
    return unicodedata.normalize("NFC", name).strip()


def spellings_of(name: str) -> set[str]:
    """LightGBM writes _ for a space."""
    return {name, tidied(name), name.replace(" ", "_")}


def is_literal(name: str) -> bool:
    return bool(re.fullmatch(r"-?[\d.]+|True|False", name))


def category_name(cell: Any) -> str:
    """To us an empty text is a missing value, but to the libraries it is a category like any other."""
    text = cell_as_text(cell)
    return text if text.strip() else f"“{text}”"


def category_names(cells: Iterable[Any]) -> tuple[str, ...]:
    return tuple(map(category_name, cells))


def named_cells(cells: pd.Series) -> pd.Series:
    return cells.astype(object).map(category_name, na_action="ignore").astype("str")


def names_of_codes(column: Column, codes: Floats) -> pd.Series:
    def name(code: float) -> str:
        return column.values[int(code)] if 0 <= code < len(column.values) else f"#{code:.0f}"

    return pd.Series(codes).map(name, na_action="ignore").astype("str")


def numbered(width: int) -> list[str]:
    return [f"f{column}" for column in range(width)]


def model_columns(
    features: Sequence[str], categories: Mapping[int, Sequence[str]], trees: Iterable[ModelTree]
) -> tuple[Column, ...]:
    """`categories` has an entry for each categorical feature. An empty one gets codes for names."""
    counts = dict.fromkeys(categories, 1)
    for split in (node.split for tree in trees for node in tree.nodes if node.split):
        if split.categories is not None:
            demand(split.column in counts and min(split.categories, default=0) >= 0, "categories")
            counts[split.column] = max(counts[split.column], max(split.categories, default=0) + 1)
    if sum(counts.values()) > MAX_MODEL_CATEGORIES:
        raise InputError("model_too_many_categories", limit=MAX_MODEL_CATEGORIES)
    columns = [Column(name, "number") for name in features]
    for column, count in counts.items():
        values = tuple(categories[column] or map(str, range(count)))
        demand(len(set(values)) == len(values) >= count, "categories")
        columns[column] = Column(features[column], "category", values)
    demand(len(set(features)) == len(features) > 0, "feature_names")
    return tuple(columns)


def score_of(link: Link, margin: Floats) -> Floats:
    """The base score that stands for this base margin."""
    return link.prediction(margin) if link.name in (LOGIT.name, LOG.name) else margin


def sloped(link: Link, slope: float) -> Link:
    if slope == 1:
        return link
    forward, back = partial(sloped_sigmoid, slope), partial(sloped_logit, slope)
    return link._replace(prediction=forward, base_margin=back)


def sloped_sigmoid(slope: float, margin: Floats) -> Floats:
    return sigmoid(slope * margin)


def sloped_logit(slope: float, p: Floats) -> Floats:
    return LOGIT.base_margin(p) / slope
