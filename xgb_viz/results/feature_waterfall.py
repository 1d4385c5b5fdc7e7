"""One row's margin as a sum over its features, and one feature's contribution as a sum over the trees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from markupsafe import Markup

from xgb_core.support.arrays import Floats
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, figure, label, lanes_axis, span
from xgb_viz.charts.palette import MODEL, MUTED, signed_colour
from xgb_viz.results.attribution import (
    AVERAGE,
    contributions_of,
    cover_text,
    parts_by_tree,
    scale_name,
    value_text,
)
from xgb_viz.results.by_round import round_axis
from xgb_viz.results.followed_row import FollowedRow
from xgb_viz.results.waterfall import signed
from xgb_viz.steps import Step
from xgb_viz.text.markup import link, paragraph, strong, tag
from xgb_viz.text.numerals import addends, numeral
from xgb_viz.text.words import Words

MOST_BARS = 8


@dataclass(frozen=True, eq=False)
class ExplainedRow:
    followed: FollowedRow
    rounds: int
    k: int

    @cached_property
    def values(self) -> Floats:
        """Each feature's contribution, and last the bias."""
        return contributions_of(self.followed.trace, self.followed.x[None], self.rounds, self.k)[0]

    @cached_property
    def ranked(self) -> list[int]:
        """The features' columns, the largest contribution first."""
        return np.argsort(-np.abs(self.values[:-1]), kind="stable").tolist()

    @property
    def drawn(self) -> list[int]:
        """Those that have a bar of their own. The others share one."""
        if len(self.ranked) <= MOST_BARS:
            return self.ranked
        return [column for column in self.ranked[: MOST_BARS - 1] if self.values[column]]

    @cached_property
    def shown_sum(self) -> tuple[list[str], str]:
        """The bias and each bar, and then the margin, in the digits that the chart and the sentence share."""
        rest = [self.values[self.ranked[len(self.drawn) :]].sum()] * (self.drawn != self.ranked)
        margin = float(self.followed.margins[self.rounds, self.k])
        return addends([self.values[AVERAGE], *self.values[self.drawn], *rest], margin)[:2]

    def by_tree(self, column: int) -> Floats:
        """What each round's tree gives to one contribution."""
        trees = parts_by_tree(self.followed.trace, self.followed.x[None], self.rounds, self.k)
        return np.array([values[0, columns == column % len(self.values)].sum() for columns, values in trees])

    def name(self, column: int, words: Words, longest: int = 60) -> str:
        trace = self.followed.trace
        if column == AVERAGE:
            return words("why.start_linear" if trace.params.linear else "why.average")
        return value_text(trace, column, self.followed.x[column], words, longest)


def features_table(row: ExplainedRow) -> pd.DataFrame:
    names = ["(bias)", *(row.followed.trace.problem.features[column] for column in row.ranked)]
    values, cells = row.values[[AVERAGE, *row.ranked]], np.r_[np.nan, row.followed.x[row.ranked]]
    table = pd.DataFrame({"feature": names, "value": cells.astype(row.followed.x.dtype)})
    return table.assign(contribution=values, sum=values.cumsum())


def features_sentence(row: ExplainedRow, words: Words) -> Markup:
    (average, *bars), total = row.shown_sum
    figures = {"average": strong(average), "scale": scale_name(row.followed.trace, row.k, words)}
    if not row.values[first := row.ranked[0]]:
        return paragraph(words.html("why.nothing_moves", **figures))
    key = "why.pushes_up" if row.values[first] > 0 else "why.pushes_down"
    most = words.html(key, feature=strong(row.name(first, words)), size=bars[0].lstrip("−"))
    return paragraph(words.html("why.from_average", total=strong(total), **figures), most)


def features_chart(row: ExplainedRow, words: Words, opened: int | None = None) -> Json:
    """From the average down to the margin. A click gives `{"feature": its column}`."""
    trace, (texts, total), rest = row.followed.trace, row.shown_sum, row.ranked[len(row.drawn) :]
    values = np.array([*row.values[row.drawn], *[row.values[rest].sum()] * bool(rest)])
    sums = row.values[AVERAGE] + np.r_[0, values.cumsum()]
    columns, lanes = [*row.drawn, *rest[:1]], list(range(1, len(values) + 1))
    names = [row.name(column, words, 18) for column in (AVERAGE, *row.drawn)]
    names += [words("why.other_features", count=len(rest))] * bool(rest) + [words("why.this_row")]
    bars = marks.bars(values.tolist(), lanes, [*map(signed_colour, values)], orientation="h", width=0.7)
    bars |= {"base": sums[:-1].tolist()}
    # Each figure stands to the right of its bar, whichever way the bar points, so that none meets a name.
    right = [sums[0], *np.maximum(sums[:-1], sums[1:]), sums[-1]]
    figures = [texts[0], *map(signed, texts[1:]), f"<b>{total}</b>"]
    notes = [marks.note(x, y, figures[y], **marks.beside("right", 7)) for y, x in enumerate(right)]
    down = [y for lane in range(len(sums)) for y in (lane, lane + 1, None)]
    joints = marks.line([x for end in sums.tolist() for x in (end, end, None)], down, MUTED, width=1)
    ends = marks.dots([sums[0], sums[-1]], [0, len(sums)], [MUTED, MODEL], size=11, hoverinfo="skip")
    # Unseen points make the whole of each lane open its feature, however short its bar is.
    targets = marks.dots(right[:-1], [0, *lanes], MUTED, marker={"opacity": 0}, hoverinfo="none")
    low, high = span(sums, row.followed.margins[:, row.k])
    x = axis(scale_name(trace, row.k, words), [low, high + 0.28 * (high - low)], zeroline=False)
    shapes = []
    if opened is not None:
        lane = 0 if opened == AVERAGE else min(row.ranked.index(opened), len(row.drawn)) + 1
        shapes = [marks.band(0, 1, MODEL, 0.12, (lane - 0.5, lane + 0.5)) | {"xref": "paper"}]
    data = [joints, bars, ends, marks.clickable(targets, "feature", [AVERAGE, *columns])]
    y, margin = lanes_axis([label(name) for name in names]), {"l": 10, "r": 10, "t": 4, "b": 38}
    return figure(data, x, y, notes, shapes=shapes, hovermode="y", margin=margin)


def trees_chart(row: ExplainedRow, column: int, opened: int, words: Words) -> Json:
    """A bar for each tree. A click gives `{"tree": its round, from 0}`."""
    values, total = row.by_tree(column), len(row.followed.trace.rounds)
    rounds = list(range(1, len(values) + 1))
    bars = marks.bars(rounds, values.tolist(), [*map(signed_colour, values)], hoverinfo="text", width=0.8)
    bars["hovertext"] = [
        f"{words('results.round_number', rounds=count)}: {numeral(value, signed=True)}"
        for count, value in zip(rounds, values, strict=True)
    ]
    x = round_axis(words, total, range=[0.4, total + 0.6], showgrid=False)
    y = axis(words("why.part"), span(values, [0]))
    chosen = marks.band(opened + 0.5, opened + 1.5, MODEL, 0.15)
    data, margin = [marks.clickable(bars, "tree", range(len(values)))], {"l": 52, "r": 10, "t": 4, "b": 38}
    return figure(data, x, y, shapes=[chosen], hovermode="x", margin=margin)


def trees_sum(row: ExplainedRow, column: int, words: Words) -> Markup:
    """The trees' parts, each of which opens as a bar does. The average starts from the base margin."""
    parts = row.by_tree(column)
    actions: list[Json] = [{"tree": index} for index in np.flatnonzero(parts).tolist()]
    terms = parts[parts != 0].tolist()
    if column == AVERAGE:
        actions, terms = [{"step": Step()}, *actions], [row.followed.trace.base_margin[row.k], *terms]
    if not terms:
        return paragraph(words("why.no_tree"))
    texts, total, sign = addends(terms, row.values[column])
    texts[1:] = (f"{text[0]} {text[1:]}" for text in map(signed, texts[1:]))
    links = Markup(" ").join(link(text, **action) for text, action in zip(texts, actions, strict=True))
    return paragraph(tag("span", strong(total), f" {sign} ", links, class_="bl-sum"))


def trees_sentence(row: ExplainedRow, column: int, words: Words) -> str:
    if column == AVERAGE:
        return words("why.trees_of_average", cover=cover_text(row.followed.trace, words))
    return words("why.trees_of_feature", count=np.count_nonzero(row.by_tree(column)), trees=row.rounds)
