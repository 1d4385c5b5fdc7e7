"""The shapes of one slide, in the order that they are painted."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from markupsafe import Markup

from xgb_viz.exports.slides.drawing_ml import Run, emu, fill, outline, paragraph, parsed, text_body
from xgb_viz.text.markup import tag
from xgb_viz.trees.node_text import printable, width_of
from xgb_viz.trees.shapes import Point
from xgb_viz.trees.tree_layout import Frame

TOP, LEFT, BOTTOM, RIGHT = range(4)  # the places on a rectangle to which a connector can be attached
NO_STYLE = fill(None) + outline(None)
FIRST_ID = 100  # above those of the placeholders


class Site(NamedTuple):
    """Where a connector ends."""

    shape: int
    side: int
    at: Point


def site(shape: int, frame: Frame, side: int) -> Site:
    middle = frame.y + frame.height / 2
    places = (frame.middle, frame.y), (frame.x, middle), (frame.middle, frame.bottom), (frame.right, middle)
    return Site(shape, side, places[side])


def around(points: Iterable[Point]) -> Frame:
    xs, ys = zip(*points, strict=True)
    return Frame(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def corner_and_size(frame: Frame, offset: str = "a:off", extent: str = "a:ext") -> Markup:
    return tag(offset, x=emu(frame.x), y=emu(frame.y)) + tag(
        extent, cx=emu(frame.width), cy=emu(frame.height)
    )


def preset(name: str, *adjustments: Markup) -> Markup:
    return tag("a:prstGeom", tag("a:avLst", *adjustments), prst=name)


class Canvas:
    def __init__(self, slide: Any) -> None:
        self.slide, self.ids = slide, count(FIRST_ID)
        self.shapes: list[Markup] = []

    def finish(self) -> None:
        self.slide.shapes.element.extend(map(parsed, self.shapes))

    def identity(self, name: str, shape: int | None = None, description: str = "") -> Markup:
        return tag(
            "p:cNvPr", id=shape or next(self.ids), name=printable(name) or "·", descr=printable(description)
        )

    def shape_markup(
        self, name: str, frame: Frame, look: Markup, text: Markup | str = "", shape: int | None = None
    ) -> Markup:
        """`look` is its geometry, its fill and its outline."""
        kind = tag("p:cNvSpPr", txBox=1 if text and look.endswith(NO_STYLE) else None)
        names = tag("p:nvSpPr", self.identity(name, shape), kind, tag("p:nvPr"))
        return tag("p:sp", names, tag("p:spPr", tag("a:xfrm", corner_and_size(frame)), look), text)

    def box(
        self,
        name: str,
        frame: Frame,
        style: Markup,
        radius: float = 0,
        text: Markup | str = "",
        shape: int | None = None,
    ) -> None:
        share = min(50_000, round(100_000 * radius / max(min(frame.width, frame.height), 1)))
        form = preset("roundRect", tag("a:gd", name="adj", fmla=f"val {share}")) if radius else preset("rect")
        self.shapes.append(self.shape_markup(name, frame, form + style, text, shape))

    def text(self, frame: Frame, runs: Sequence[Run], align: str = "l", anchor: str = "ctr") -> None:
        name = "".join(run.text for run in runs)[:40]
        self.box(name, frame, NO_STYLE, text=text_body([paragraph(runs, align)], anchor))

    def label(self, at: Point, run: Run, align: str = "ctr") -> None:
        """One line, with its start, its middle or its end at a point."""
        width, height = (1.1 * width_of(run.text) + 0.6) * run.size, 1.25 * run.size
        left = at[0] - width * {"l": 0, "ctr": 0.5, "r": 1}[align]
        self.text(Frame(left, at[1] - height / 2, width, height), [run], align)

    def lines(self, name: str, lines: Sequence[Sequence[Point]], style: Markup, closed: bool = False) -> None:
        """Many lines or polygons as one free form."""
        frame = around(point for line in lines for point in line)
        steps = []
        for line in lines:
            first, *others = (tag("a:pt", x=emu(x - frame.x), y=emu(y - frame.y)) for x, y in line)
            steps += [tag("a:moveTo", first), *(tag("a:lnTo", each) for each in others)]
            steps += [tag("a:close")] * closed
        self.free_form(name, frame, steps, style)

    def dots(self, name: str, centres: Sequence[Point], radius: float, style: Markup) -> None:
        frame = around((x + way, y + way) for x, y in centres for way in (-radius, radius))
        circle = tag("a:arcTo", wR=emu(radius), hR=emu(radius), stAng=0, swAng=21_600_000) + tag("a:close")
        starts = (tag("a:pt", x=emu(x + radius - frame.x), y=emu(y - frame.y)) for x, y in centres)
        self.free_form(
            name, frame, [tag("a:moveTo", start) + circle for start in starts], style, separate=True
        )

    def free_form(
        self, name: str, frame: Frame, steps: list[Markup], style: Markup, separate: bool = False
    ) -> None:
        """Parts that may overlap must be kept `separate`, or they cut holes in each other."""
        size = {"w": max(emu(frame.width), 1), "h": max(emu(frame.height), 1)}
        paths = (
            [tag("a:path", step, **size) for step in steps] if separate else [tag("a:path", *steps, **size)]
        )
        form = tag("a:custGeom", tag("a:avLst"), tag("a:pathLst", *paths))
        self.shapes.append(self.shape_markup(name, frame, form + style))

    def connector(self, name: str, start: Site, end: Site, line: Markup) -> None:
        """Straight or, if it leaves by a side, a quarter of an ellipse."""
        ends = tag("a:stCxn", id=start.shape, idx=start.side) + tag("a:endCxn", id=end.shape, idx=end.side)
        names = tag("p:nvCxnSpPr", self.identity(name), tag("p:cNvCxnSpPr", ends), tag("p:nvPr"))
        place = corner_and_size(around([start.at, end.at]))
        flipped = tag("a:xfrm", place, flipH=int(end.at[0] < start.at[0]))
        form = preset("straightConnector1" if start.side == BOTTOM else "curvedConnector2")
        self.shapes.append(tag("p:cxnSp", names, tag("p:spPr", flipped, form, line)))

    def graphic(self, name: str, frame: Frame, kind: str, content: Markup) -> None:
        """A table or a chart."""
        names = tag(
            "p:nvGraphicFramePr",
            self.identity(name, description=name),
            tag("p:cNvGraphicFramePr"),
            tag("p:nvPr"),
        )
        data = tag("a:graphicData", content, uri=f"http://schemas.openxmlformats.org/drawingml/2006/{kind}")
        self.shapes.append(
            tag("p:graphicFrame", names, tag("p:xfrm", corner_and_size(frame)), tag("a:graphic", data))
        )

    def picture(self, name: str, frame: Frame, image: Any) -> None:
        _, relation = self.slide.part.get_or_add_image_part(image)
        names = tag("p:nvPicPr", self.identity(name, description=name), tag("p:cNvPicPr"), tag("p:nvPr"))
        content = tag(
            "p:blipFill", tag("a:blip", **{"r:embed": relation}), tag("a:stretch", tag("a:fillRect"))
        )
        place = tag("p:spPr", tag("a:xfrm", corner_and_size(frame)), preset("rect"))
        self.shapes.append(tag("p:pic", names, content, place))

    @contextmanager
    def group(self, name: str, frame: Frame) -> Iterator[None]:
        """What is drawn inside moves as one. A single shape needs no group."""
        start = len(self.shapes)
        yield
        if len(members := self.shapes[start:]) > 1:
            names = tag("p:nvGrpSpPr", self.identity(name), tag("p:cNvGrpSpPr"), tag("p:nvPr"))
            place = tag("a:xfrm", corner_and_size(frame), corner_and_size(frame, "a:chOff", "a:chExt"))
            self.shapes[start:] = [tag("p:grpSp", names, tag("p:grpSpPr", place), *members)]
