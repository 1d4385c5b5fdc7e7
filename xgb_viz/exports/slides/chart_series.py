"""A chart's marks as the series of a PowerPoint chart, with the workbook that holds their numbers."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup
from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from xgb_viz.charts.figure import Json
from xgb_viz.charts.palette import INK, MUTED
from xgb_viz.exports.slides.colour_scales import colour_on
from xgb_viz.exports.slides.drawing_ml import Run, fill, outline, paragraph, setting
from xgb_viz.exports.slides.text_runs import plotly_run
from xgb_viz.text.markup import tag
from xgb_viz.text.numerals import numeral
from xgb_viz.trees.node_text import printable

TEXT = Run("", 12, INK)
POINTS_IN_A_PIXEL = 0.85
SHADES = 9  # steps in a colour scale of dots
SYMBOLS = {"triangle-up": "triangle", "triangle-down": "triangle", "cross": "plus", "line-ew": "dash"}
SYMBOLS |= {"star": "diamond"} | {same: same for same in ("circle", "square", "diamond", "x")}
LABEL_PLACES = {"top": "t", "bottom": "b", "left": "l", "right": "r"}
NOTHING_SHOWN = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


class Sheet:
    """What "Edit Data" opens: a column for each list of values, under its heading."""

    def __init__(self) -> None:
        self.columns: list[list[Any]] = []

    def add(self, heading: str, values: Sequence[Any]) -> tuple[Markup, Markup]:
        """References to the heading and to the values, each with a copy of what it refers to."""
        cells = [printable(each) if isinstance(each, str) else each for each in (heading, *values)]
        self.columns.append(cells)
        column = f"${get_column_letter(len(self.columns))}"
        return reference(f"{column}$1", cells[:1]), reference(f"{column}$2:{column}${len(cells)}", cells[1:])

    def workbook(self) -> bytes:
        workbook, file = Workbook(), io.BytesIO()
        workbook.active.title = "Sheet1"
        for column, values in enumerate(self.columns, 1):
            for row, value in enumerate(values, 1):
                cell = workbook.active.cell(row, column, value)
                if isinstance(value, str):
                    cell.data_type = "s"  # never a formula
        workbook.save(file)
        return file.getvalue()


def reference(cells: str, values: Sequence[Any]) -> Markup:
    kind = "str" if any(isinstance(value, str) for value in values) else "num"
    points = (tag("c:pt", tag("c:v", value), idx=i) for i, value in enumerate(values) if value is not None)
    code = tag("c:formatCode", "General") if kind == "num" else ""
    copy = tag(f"c:{kind}Cache", code, setting("c:ptCount", len(values)), *points)
    return tag(f"c:{kind}Ref", tag("c:f", f"Sheet1!{cells}"), copy)


def at(value: Any, point: int) -> Any:
    """A style is given once for a mark, or for each of its points."""
    return value[point] if isinstance(value, list | tuple) else value


def point_colour(marker: Json, point: int) -> str:
    colour = at(marker.get("color", MUTED), point)
    if isinstance(colour, str):
        return colour
    share = ((colour or 0) - marker["cmin"]) / ((marker["cmax"] - marker["cmin"]) or 1)
    return colour_on(marker["colorscale"], round(share * SHADES), 0, SHADES)


def point_outline(marker: Json, point: int) -> Markup:
    edge = marker.get("line", {})
    return outline(at(edge.get("color"), point), POINTS_IN_A_PIXEL * at(edge.get("width", 0), point))


def marker_markup(marker: Json, point: int) -> Markup:
    symbol, colour = at(marker.get("symbol", "circle"), point), point_colour(marker, point)
    shape, opacity = SYMBOLS.get(symbol.removesuffix("-open"), "circle"), at(marker.get("opacity", 1), point)
    is_hollow = shape in ("x", "plus") or (symbol.endswith("-open") and shape != "dash")
    look = (
        fill(colour, 0.2 if shape == "circle" else 0) + outline(colour, 1.5)
        if is_hollow
        else fill(colour, opacity) + point_outline(marker, point)
    )
    size = min(max(round(POINTS_IN_A_PIXEL * at(marker.get("size", 6), point)), 2), 72)
    return tag("c:marker", setting("c:symbol", shape), setting("c:size", size), tag("c:spPr", look))


def staircase(x: list[Any], y: list[Any]) -> tuple[list[Any], list[Any]]:
    return [each for each in x for _ in range(2)][1:], [each for each in y for _ in range(2)][:-1]


def series_start(index: int, name: Markup) -> Markup:
    return setting("c:idx", index) + setting("c:order", index) + tag("c:tx", name)


def scatter_series(mark: Json, index: int, sheet: Sheet, headings: tuple[str, str]) -> Markup:
    x, y, line = mark["x"], mark["y"], mark.get("line", {})
    x, y = staircase(x, y) if line.get("shape") == "hv" else (x, y)
    # PowerPoint breaks a line at an empty y, but wants a number in every x.
    y = [None if place is None else value for place, value in zip(x, y, strict=True)]
    some_x = next((place for place in x if place is not None), 0)
    _, xs = sheet.add(headings[0], [some_x if place is None else place for place in x])
    name, ys = sheet.add(plotly_run(mark.get("name") or "", TEXT).text or headings[1], y)
    stroke = outline(None)
    if "lines" in mark["mode"]:
        width = POINTS_IN_A_PIXEL * line.get("width", 2)
        stroke = outline(line["color"], width, line.get("dash", "solid"), mark.get("opacity", 1))
    marker = (
        marker_markup(mark["marker"], 0)
        if "markers" in mark["mode"]
        else tag("c:marker", setting("c:symbol", "none"))
    )
    labels = data_labels(mark.get("text", ()) if "text" in mark["mode"] else (), label_place(mark))
    numbers = tag("c:xVal", xs), tag("c:yVal", ys), setting("c:smooth", 0)
    return tag("c:ser", series_start(index, name), tag("c:spPr", stroke), marker, labels, *numbers)


def some_points(style: Json, points: Sequence[int], count: int) -> Json:
    """A mark of `count` points, with only these."""

    def kept(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return some_points(value, points, count)
        is_by_point = isinstance(value, list) and len(value) == count and key != "colorscale"
        return [value[point] for point in points] if is_by_point else value

    return {key: kept(key, value) for key, value in style.items()}


def alike_dots(mark: Json) -> list[Json]:
    """A mark for each look of its dots, since LibreOffice gives all the dots of a series the same."""
    if "lines" in mark["mode"] or "markers" not in mark["mode"]:
        return [mark]
    looks: dict[str, list[int]] = {}
    for point in range(count := len(mark["x"])):
        looks.setdefault(marker_markup(mark["marker"], point), []).append(point)
    first, *others = (some_points(mark, points, count) for points in looks.values())
    return [first, *(other | {"showlegend": False} for other in others)]


def label_place(mark: Json) -> str:
    words = str(at(mark.get("textposition", "top"), 0)).split()
    return next((LABEL_PLACES[word] for word in words if word in LABEL_PLACES), "ctr")


def bar_series(mark: Json, index: int, sheet: Sheet, categories: Markup, heading: str) -> Markup:
    values = mark["x" if mark.get("orientation") == "h" else "y"]
    name, numbers = sheet.add(plotly_run(mark.get("name") or "", TEXT).text or heading, values)
    looks = [
        tag("c:spPr", fill(point_colour(mark["marker"], point)), point_outline(mark["marker"], point))
        for point in range(len(values))
    ]
    upright = setting("c:invertIfNegative", 0)
    others = (
        tag("c:dPt", setting("c:idx", i), upright, own) for i, own in enumerate(looks) if own != looks[0]
    )
    texts = [numeral(value) for value in values] if "texttemplate" in mark else mark.get("text", ())
    data = tag("c:cat", categories), tag("c:val", numbers)
    return tag(
        "c:ser", series_start(index, name), looks[0], upright, *others, data_labels(texts, "outEnd"), *data
    )


def data_labels(texts: Sequence[str], place: str) -> Markup | str:
    def switches(shown: str = "") -> Iterator[Markup]:
        return (setting(f"c:show{name}", int(name == shown)) for name in NOTHING_SHOWN)

    labels = [
        tag(
            "c:dLbl",
            setting("c:idx", i),
            chart_text(plotly_run(text, TEXT)),
            setting("c:dLblPos", place),
            *switches("Val"),
        )
        for i, text in enumerate([texts] if isinstance(texts, str) else texts)
        if text
    ]
    return tag("c:dLbls", *labels, *switches()) if labels else ""


def chart_text(run: Run, **frame: object) -> Markup:
    return tag(
        "c:tx", tag("c:rich", tag("a:bodyPr", wrap="none", **frame), tag("a:lstStyle"), paragraph([run]))
    )
