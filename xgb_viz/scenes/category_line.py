"""A categorical feature in a node: its categories lined up by weight, and the cuts of that line."""

from collections.abc import Iterable
from typing import Any

from xgb_core.extensions.categories import CategorySums
from xgb_core.gain import soft_threshold
from xgb_viz.charts import marks
from xgb_viz.charts.figure import Json, axis, compact, figure, label, span
from xgb_viz.charts.palette import GAIN, HELD_OUT, MODEL, MUTED, faded, signed_colour
from xgb_viz.scenes.focus import Focus
from xgb_viz.scenes.node_search import Search
from xgb_viz.scenes.view import Line
from xgb_viz.steps import Opened
from xgb_viz.text.markup import shortened
from xgb_viz.text.numerals import numeral
from xgb_viz.text.phrases import as_test
from xgb_viz.text.rich import opens

MOST_NAMED = 16
MOST_LISTED = 5


def names_of(focus: Focus, sums: CategorySums) -> tuple[str, ...]:
    return focus.trace.problem.encoding.features[sums.column].source.values


def shown_weights(focus: Focus, sums: CategorySums) -> list[float]:
    return [
        float(w) * bool(focus.textbook.without_noise(G, H))
        for w, (G, H) in zip(sums.weights, sums.sums, strict=True)
    ]


def line_chart(focus: Focus, search: Search, index: int) -> Json:
    """Bars for the weights, the highest first, as on side L. Above each gap is the gain of its cut."""
    sums = search.by_category(index)
    names, weights = names_of(focus, sums), shown_weights(focus, sums)
    codes = [code for code in sums.order[::-1].tolist() if sums.sums[code, 1] > 0]
    places, heights = list(range(len(codes))), [weights[code] for code in codes]

    def gap(candidate: int) -> float:
        right = search.split(candidate).categories or ()
        return sum(code not in right for code in codes) - 0.5

    # The bars keep to the lower part of the chart, and the gains to the upper.
    low, high = span([0], heights, pad=0.08)
    data = [
        marks.bars(places, compact(heights), [signed_colour(w) for w in heights], width=0.7, hoverinfo="y")
    ]
    own = search.along(index)
    own = own[(search.missing_left[own] == search.missing_left[index]) | (not search.blanks(sums.column))]
    gains = focus.merit(search, search.gain)
    size = 9 if len(own) <= MOST_NAMED else 5
    styles: list[tuple[Any, str, str, int, str]] = [
        (own[search.allowed[own]], GAIN, focus.merit_name, size, "circle"),
        (own[~search.allowed[own]], MUTED, focus.words("legend.refused"), 7, "x"),
        (
            [index],
            *((MODEL, "", 16, "star") if index == search.winner else (HELD_OUT, "", 15, "circle-open")),
        ),
    ]
    for among, colour, name, size, symbol in styles:
        if len(among):
            gaps = [gap(at) for at in among]
            dots = marks.dots(gaps, compact(gains[among]), colour, name, size, symbol, yaxis="y2")
            data.append(marks.clickable(dots, "candidate", among) | {"hoverinfo": "y"})
    least, most = span([0], gains[own], pad=0.15)
    named = places[:: -(-len(places) // MOST_NAMED)]
    longest = max(4, 56 // len(named))
    x = axis(
        focus.words("category.axis", name=shortened(focus.trace.problem.features[sums.column], 20)),
        [-0.7, len(codes) - 0.3],
        tickvals=named,
        ticktext=[label(names[codes[place]], longest) for place in named],
        showgrid=False,
        zeroline=False,
    )
    ticks = sorted({0.0, min(heights), max(heights)} - {w for w in heights if 0 < abs(w) < (high - low) / 4})
    y = axis("w", [low, high + 0.6 * (high - low)], tickvals=ticks, ticktext=[numeral(w, 3) for w in ticks])
    cut = marks.vertical_rule(gap(index), faded(MODEL if index == search.winner else HELD_OUT, 0.8))
    y2 = {"overlaying": "y", "visible": False, "range": [most - 2.6 * (most - least), most]}
    return figure(data, x, y, shapes=[cut], yaxis2=y2, showlegend=True)


def listed(focus: Focus, names: Iterable[str]) -> str:
    every = [shortened(name, 20) for name in names]
    first = focus.words("category.comma").join(every[:MOST_LISTED])
    more = len(every) - MOST_LISTED
    return (
        focus.words("category.more", names=first, count=more)
        if more > 0
        else first or focus.words("category.none")
    )


def notes(focus: Focus, search: Search, index: int) -> list[Line]:
    """Which categories each side holds, and how the search came to try that cut."""
    sums, settings, right = search.by_category(index), focus.settings, search.split(index).categories or ()
    names, (G, H) = names_of(focus, sums), sums.sums.T
    codes = [code for code in sums.order[::-1].tolist() if H[code] > 0]
    sides = {
        "left": listed(focus, (names[code] for code in codes if code not in right)),
        "right": listed(focus, (names[code] for code in codes if code in right)),
    }
    test = as_test(focus.trace, search.split(index), focus.words)
    found: list[Line] = [focus.say("category.sides", left_answer=test.left, right_answer=test.right, **sides)]
    if sums.one_against_rest:
        return [*found, focus.say("category.single", count=len(H), limit=settings.max_cat_to_onehot)]
    heavy = [code for code in codes if H[code] >= focus.trace.params.min_child_weight]
    if heavy:
        top, _ = focus.textbook.sums(soft_threshold(G[heavy[0]], settings.reg_alpha), H[heavy[0]]).values()
        figures = {"G": opens(top, node=search.node.id, opened=Opened.ROWS), "H": H[heavy[0]]}
        weight = shown_weights(focus, sums)[heavy[0]]
        found += [
            focus.say("category.weighed", name=shortened(names[heavy[0]])),
            focus.textbook.leaf().filled(
                weight, lam=settings.reg_lambda, limit=settings.max_delta_step, **figures
            ),
        ]
    if len(heavy) < len(codes):
        light = listed(focus, (names[code] for code in codes if code not in heavy))
        found.append(focus.say("category.light", names=light))
    if len(H) > settings.max_cat_threshold:
        found.append(focus.say("category.ends_only", limit=settings.max_cat_threshold))
    elif 3 < len(codes) <= 40:
        ways = f"{2 ** (len(codes) - 1) - 1:,}"
        found.append(focus.say("category.saving", count=len(codes), cuts=len(codes) - 1, ways=ways))
    return found
