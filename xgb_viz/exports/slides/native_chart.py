"""A chart as one of PowerPoint's own, whose data can be edited.

Its axes and its plot area are fixed, so that what PowerPoint cannot chart can be drawn in the right place.
"""

from math import ceil, floor, log10
from typing import NamedTuple

from markupsafe import Markup
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.parts.chart import ChartPart

from xgb_viz.charts.figure import Json, round_step, span
from xgb_viz.charts.marks import line
from xgb_viz.charts.palette import MODEL, MUTED, SOFT_INK
from xgb_viz.exports.slides.canvas import NO_STYLE, Canvas
from xgb_viz.exports.slides.chart_overlays import Plot, draw_behind, draw_over, named_ticks
from xgb_viz.exports.slides.chart_series import (
    TEXT,
    Sheet,
    alike_dots,
    bar_series,
    chart_text,
    scatter_series,
    some_points,
)
from xgb_viz.exports.slides.drawing_ml import DECLARATIONS, RULE, outline, setting, text_style
from xgb_viz.exports.slides.text_runs import plotly_run, text_width
from xgb_viz.text.markup import tag
from xgb_viz.text.numerals import clean_numeral
from xgb_viz.trees.tree_layout import Frame

SOFT_TEXT = TEXT._replace(colour=SOFT_INK)
LINE_HEIGHT, BAR_HEIGHT = 18.0, 19.0
BLANK_LABELS = '" ";" ";" ";" "'  # they keep the room for names
ACROSS, UP = 1, 2  # the ids of the axes


class Scale(NamedTuple):
    """An axis of numbers. PowerPoint counts its ticks from the low end, so both ends are round."""

    low: float
    high: float
    step: float
    title: str
    named: bool  # whether its ticks have names, which are laid over the chart
    reversed: bool


def scale_of(axis: Json, values: list[float], most_ticks: float) -> Scale:
    start, end = axis.get("range") or span([*values, *[0] * (axis.get("rangemode") == "tozero")], pad=0.1)
    low, high = sorted((float(start), float(end)))
    spare = 0.1 * (high - low)  # a range may lose its padding, but no value
    inside = [value for value in values if low <= value <= high]
    needed = min([low + spare, *inside]), max([high - spare, *inside])
    least = max((needed[1] - needed[0]) / max(most_ticks, 2), axis.get("dtick", 0), 1e-30)
    step = round_step(least)
    named = "ticktext" in axis or axis.get("showticklabels") is False
    if not named:
        low, high = floor(needed[0] / step) * step, ceil(needed[1] / step) * step
    return Scale(
        float(f"{low:.12g}"), float(f"{high:.12g}"), float(f"{step:.1g}"), title_of(axis), named, start > end
    )


def title_of(axis: Json) -> str:
    return plotly_run(axis.get("title", {}).get("text", ""), TEXT).text


def values_along(marks: list[Json], name: str) -> list[float]:
    return [value for mark in marks for value in mark.get(name, ()) if value is not None]


def widest(texts: list[str]) -> float:
    return max((1.1 * text_width(plotly_run(text, TEXT).text, TEXT.size) for text in texts), default=0)


def tick_decimals(scale: Scale) -> int:
    return max(0, -floor(log10(scale.step)))


def tick_texts(scale: Scale) -> list[str]:
    return [f"{end:.{tick_decimals(scale)}f}" for end in (scale.low, scale.high)]


def draw_chart(canvas: Canvas, figure: Json, frame: Frame, name: str, focus: int = 0) -> None:
    """If a horizontal bar chart has too many bars to read, only those around `focus` are drawn."""
    layout = figure["layout"]
    marks = [mark for mark in figure["data"] if len(mark.get("x", ())) and "yaxis" not in mark]
    marks.sort(key=lambda mark: (not is_ring(mark), mark.get("zorder", 0)))  # LibreOffice fills rings in
    bars = [mark for mark in marks if mark["type"] == "bar"]
    series = bars or [part for mark in marks if mark["type"] == "scatter" for part in alike_dots(mark)]
    series = series or [line([0], [None], MUTED)]  # a surface alone still needs its axes
    listed = [
        bool(layout.get("showlegend") and mark.get("name") and mark.get("showlegend", True))
        for mark in series
    ]
    keys = sum(
        widest([mark["name"]]) + 36 for mark, is_listed in zip(series, listed, strict=True) if is_listed
    )
    top = max(LINE_HEIGHT * ceil(keys / frame.width) + 6, 8 + 10 * bool(layout.get("annotations")))
    sheet = Sheet()
    if bars:
        plot, body = bar_chart(ringed(bars, marks), layout, frame, top, sheet, focus)
    else:
        plot, body = scatter_chart(series, marks, layout, frame, top, sheet)
    area = tag("c:plotArea", placement(plot.frame, frame, inner=True), body, tag("c:spPr", NO_STYLE))
    key = legend(listed, frame._replace(height=top - 4), frame) if any(listed) else ""
    chart = tag(
        "c:chart",
        setting("c:autoTitleDeleted", 1),
        area,
        key,
        setting("c:plotVisOnly", 1),
        setting("c:dispBlanksAs", "gap"),
    )
    with canvas.group(name, frame):
        draw_behind(canvas, figure, plot, name)
        canvas.graphic(name, frame, "chart", embedded(canvas, chart, sheet))
        draw_over(canvas, layout, plot)


def embedded(canvas: Canvas, chart: Markup, sheet: Sheet) -> Markup:
    font = tag("a:p", tag("a:pPr", text_style("a:defRPr", SOFT_TEXT)), tag("a:endParaRPr"))
    look = tag("c:spPr", NO_STYLE) + tag("c:txPr", tag("a:bodyPr"), tag("a:lstStyle"), font)
    space = tag("c:chartSpace", setting("c:roundedCorners", 0), chart, look, **DECLARATIONS)
    package = canvas.slide.part.package
    name = package.next_partname(ChartPart.partname_template)
    part = ChartPart.load(name, CONTENT_TYPE.DML_CHART, package, space.encode())
    part.chart_workbook.update_from_xlsx_blob(sheet.workbook())
    return tag("c:chart", **{"r:id": canvas.slide.part.relate_to(part, RELATIONSHIP_TYPE.CHART)})


def plot_frame(frame: Frame, top: float, labels: float, titles: tuple[str, str]) -> Frame:
    """The area between the axes. `labels` is the width of the tick labels on the left."""
    left = min(labels + 12 + (LINE_HEIGHT + 4) * bool(titles[1]), frame.width / 2)
    bottom = LINE_HEIGHT + 6 + LINE_HEIGHT * bool(titles[0])
    return Frame(frame.x + left, frame.y + top, frame.width - left - 14, frame.height - top - bottom)


def scatter_chart(
    series: list[Json], marks: list[Json], layout: Json, frame: Frame, top: float, sheet: Sheet
) -> tuple[Plot, Markup]:
    x = scale_of(layout["xaxis"], values_along(marks, "x"), frame.width / 48)
    y = scale_of(layout["yaxis"], values_along(marks, "y"), (frame.height - top - 40) / 22)
    labels = widest(layout["yaxis"].get("ticktext") or tick_texts(y))
    written = (
        scatter_series(mark, i, sheet, (x.title or "x", y.title or "y")) for i, mark in enumerate(series)
    )
    chart = tag(
        "c:scatterChart",
        setting("c:scatterStyle", "lineMarker"),
        setting("c:varyColors", 0),
        *written,
        axis_ids(),
    )
    has_grid, has_zero_line = (layout["yaxis"].get(name, True) for name in ("showgrid", "zeroline"))
    axes = number_axis(x, ACROSS, "b", False, "midCat", "autoZero" if has_zero_line else "min") + number_axis(
        y, UP, "l", has_grid, "midCat"
    )
    area = plot_frame(frame, top, labels, (x.title, y.title))
    names_across, names_up = named_ticks(layout["xaxis"]), named_ticks(layout["yaxis"])
    return Plot(area, ends(x), ends(y), names_across, names_up), chart + axes


def ends(scale: Scale) -> tuple[float, float]:
    return (scale.high, scale.low) if scale.reversed else (scale.low, scale.high)


def is_ring(mark: Json) -> bool:
    return bool(mark.get("marker", {}).get("symbol") == "circle-open")


def ringed(bars: list[Json], marks: list[Json]) -> list[Json]:
    """A bar chart holds no dots, so a bar that has a ring is outlined."""
    rings = {x for mark in marks if is_ring(mark) for x in mark["x"]}
    if not rings:
        return bars
    edges = ({"color": MODEL, "width": [2 * (x in rings) for x in bar["x"]]} for bar in bars)
    return [bar | {"marker": bar["marker"] | {"line": edge}} for bar, edge in zip(bars, edges, strict=True)]


def bar_chart(
    bars: list[Json], layout: Json, frame: Frame, top: float, sheet: Sheet, focus: int
) -> tuple[Plot, Markup]:
    is_flat = bars[0].get("orientation") == "h"
    along, up = ("y", "x") if is_flat else ("x", "y")
    lanes, room = layout[f"{along}axis"], frame.height - top - 40
    if is_flat:
        most = max(1, int(room / BAR_HEIGHT))
        first = max(0, min(focus - most // 2, len(bars[0]["y"]) - most))
        shown = range(len(bars[0]["y"]))[first : first + most]
        bars = [some_points(bar, shown, len(bar["y"])) for bar in bars]
    named = dict(zip(lanes.get("tickvals", ()), lanes.get("ticktext", ()), strict=False))
    names = [plotly_run(named.get(place, clean_numeral(place)), TEXT).text for place in bars[0][along]]
    scale = scale_of(
        layout[f"{up}axis"] | {"rangemode": "tozero"},
        [0, *values_along(bars, up)],
        frame.width / 80 if is_flat else room / 22,
    )
    _, categories = sheet.add(title_of(lanes), names)
    written = (bar_series(bar, i, sheet, categories, scale.title or up) for i, bar in enumerate(bars))
    manner = (
        setting("c:barDir", "bar" if is_flat else "col"),
        setting("c:grouping", "clustered"),
        setting("c:varyColors", 0),
    )
    gap = setting("c:gapWidth", 60 if len(names) < 40 else 0)
    chart = tag("c:barChart", *manner, *written, gap, axis_ids())
    range_ = lanes.get("range", (0, 1))
    downwards = is_flat and range_[0] > range_[1]
    every = 1 if is_flat else ceil(len(names) * (widest(names) + 10) / (frame.width - 70))
    is_labelled = lanes.get("showticklabels", True)
    is_crowded = is_labelled and every > 1  # LibreOffice would skip too few names, and run them together
    title = "" if is_crowded else title_of(lanes)
    axes = lanes_axis(title, is_flat, downwards, is_labelled and not is_crowded) + number_axis(
        scale, UP, "b" if is_flat else "l", True, "between", labels="high" if downwards else "low"
    )
    places = bars[0][along][0] - 0.5, bars[0][along][-1] + 0.5
    if is_flat:
        area = plot_frame(frame, top, widest(names), (scale.title, title_of(lanes)))
        return Plot(area, ends(scale), places[::-1] if downwards else places), chart + axes
    labels = widest(layout["yaxis"].get("ticktext") or tick_texts(scale))
    area = plot_frame(frame, top, labels, (title_of(lanes), scale.title))
    plot = Plot(area, places, ends(scale), names_up=named_ticks(layout["yaxis"]))
    if is_crowded:
        width = (places[1] - places[0]) / len(names)
        ticks = [(places[0] + (i + 0.5) * width, name) for i, name in enumerate(names)]
        plot = plot._replace(names_across=ticks[::every], title_across=title_of(lanes))
    return plot, chart + axes


def axis_ids() -> Markup:
    return setting("c:axId", ACROSS) + setting("c:axId", UP)


def axis_middle(title: str, side: str, number_format: str, colour: str | None, labels: str) -> Markup:
    """What both kinds of axis have, from the title to the line. `labels` says at which end they lie."""
    turned = {"rot": -5_400_000, "vert": "horz"} if side == "l" else {}
    heading = tag("c:title", chart_text(SOFT_TEXT._replace(text=title), **turned), setting("c:overlay", 0))
    digits = tag("c:numFmt", formatCode=number_format, sourceLinked=0)
    ticks = setting("c:majorTickMark", "none") + setting("c:minorTickMark", "none")
    look = setting("c:tickLblPos", labels) + tag("c:spPr", outline(colour, 0.75))
    return (heading if title else Markup()) + digits + ticks + look


def tick_format(scale: Scale) -> str:
    """Ticks are found by adding steps, so "General" can show 0 as 1.1E-16."""
    if scale.named:
        return BLANK_LABELS
    digits = tick_decimals(scale)
    form = "0" + ("." + "0" * digits) * bool(digits)
    return f'{form};"−"{form};0'


def number_axis(
    scale: Scale, own: int, side: str, has_grid: bool, between: str, crosses: str = "min", labels: str = "low"
) -> Markup:
    direction = setting("c:orientation", "maxMin" if scale.reversed else "minMax")
    limits = tag("c:scaling", direction, setting("c:max", scale.high), setting("c:min", scale.low))
    grid = tag("c:majorGridlines", tag("c:spPr", outline(RULE, 0.5))) if has_grid and not scale.named else ""
    start = setting("c:axId", own), limits, setting("c:delete", 0), setting("c:axPos", side), grid
    middle = axis_middle(scale.title, side, tick_format(scale), None if has_grid else MUTED, labels)
    crossing = (
        setting("c:crossAx", ACROSS + UP - own),
        setting("c:crosses", crosses),
        setting("c:crossBetween", between),
    )
    return tag("c:valAx", *start, middle, *crossing, setting("c:majorUnit", scale.step))


def lanes_axis(title: str, is_flat: bool, downwards: bool, has_labels: bool) -> Markup:
    side, direction = "l" if is_flat else "b", setting("c:orientation", "maxMin" if downwards else "minMax")
    start = (
        setting("c:axId", ACROSS),
        tag("c:scaling", direction),
        setting("c:delete", 0),
        setting("c:axPos", side),
    )
    middle = axis_middle(title, side, "General", MUTED, "low" if has_labels else "none")
    crossing = setting("c:crossAx", UP), setting("c:crosses", "autoZero"), setting("c:tickLblSkip", 1)
    return tag("c:catAx", *start, middle, *crossing)


def placement(part: Frame, whole: Frame, inner: bool = False) -> Markup:
    shares = {"x": (part.x - whole.x) / whole.width, "y": (part.y - whole.y) / whole.height}
    shares |= {"w": part.width / whole.width, "h": part.height / whole.height}
    target = setting("c:layoutTarget", "inner") if inner else ""
    modes = setting("c:xMode", "edge"), setting("c:yMode", "edge")
    places = (setting(f"c:{name}", f"{share:.4f}") for name, share in shares.items())
    return tag("c:layout", tag("c:manualLayout", target, *modes, *places))


def legend(listed: list[bool], frame: Frame, whole: Frame) -> Markup:
    left_out = (
        tag("c:legendEntry", setting("c:idx", i), setting("c:delete", 1))
        for i, is_listed in enumerate(listed)
        if not is_listed
    )
    return tag(
        "c:legend", setting("c:legendPos", "t"), *left_out, placement(frame, whole), setting("c:overlay", 0)
    )
