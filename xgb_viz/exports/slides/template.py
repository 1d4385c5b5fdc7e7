"""An empty 16:9 deck in Boostlab's colours, made from the 4:3 one that python-pptx starts with."""

import copy
import re
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE

from xgb_viz.charts.palette import MUTED
from xgb_viz.exports.slides.drawing_ml import THEME, Run, emu, paragraph, parsed, setting
from xgb_viz.text.markup import tag
from xgb_viz.trees.node_text import printable
from xgb_viz.trees.tree_layout import Frame

WIDTH, HEIGHT, MARGIN = 960, 540, 36
TITLE = Frame(MARGIN, 35, WIDTH - 2 * MARGIN, 60)
BODY = Frame(MARGIN, 104, WIDTH - 2 * MARGIN, 408)
TITLE_SIZE = 26
COVER, TITLE_AND_TEXT, TITLE_ONLY = "Title Slide", "Title and Content", "Title Only"
PLACES = {
    PP_PLACEHOLDER.TITLE: TITLE,
    PP_PLACEHOLDER.BODY: BODY,
    PP_PLACEHOLDER.FOOTER: Frame(MARGIN, 518, 640, 16),
    PP_PLACEHOLDER.DATE: Frame(700, 518, 140, 16),
    PP_PLACEHOLDER.SLIDE_NUMBER: Frame(WIDTH - MARGIN - 60, 518, 60, 16),
}
COVER_PLACES = {
    PP_PLACEHOLDER.CENTER_TITLE: Frame(64, 110, 390, 160),
    PP_PLACEHOLDER.SUBTITLE: Frame(64, 300, 410, 170),
}
SCHEME_NAMES = {"tx1": "dk1", "bg1": "lt1", "tx2": "dk2", "bg2": "lt2"}
CHINESE_FONT = "Microsoft YaHei"


def empty_deck(title: str) -> Any:
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = emu(WIDTH), emu(HEIGHT)
    del deck.element.sldSz.attrib["type"]
    for layout in list(deck.slide_layouts):
        if layout.name not in (COVER, TITLE_AND_TEXT, TITLE_ONLY):
            deck.slide_layouts.remove(layout)
    arrange(deck.slide_master, PLACES)
    arrange(deck.slide_layouts.get_by_name(COVER), COVER_PLACES)
    (titles,) = deck.slide_master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    titles.set("algn", "l")
    titles[-1].set("sz", str(100 * TITLE_SIZE))
    set_theme(deck.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME))
    list_notes_master(deck)
    describe(deck, title)
    return deck


def arrange(layout: Any, places: dict[PP_PLACEHOLDER, Frame]) -> None:
    for shape in layout.placeholders:
        kind = shape.placeholder_format.type
        if kind in places:
            shape.left, shape.top, shape.width, shape.height = map(emu, places[kind])
            text = shape.text_frame
            text.margin_left = text.margin_right = text.margin_top = text.margin_bottom = 0
            for first_level in shape.element.xpath(".//a:lvl1pPr[@algn='ctr']"):
                first_level.set("algn", "l")


def set_theme(theme: Any) -> None:
    colours = {SCHEME_NAMES.get(role, role): colour for role, colour in THEME.items()}
    colours |= {"hlink": THEME["accent3"], "folHlink": THEME["accent1"]}
    entries = (tag(f"a:{name}", setting("a:srgbClr", colour[1:].upper())) for name, colour in colours.items())
    scheme: Markup = tag("a:clrScheme", *entries, name="Boostlab")
    text = re.sub("<a:clrScheme.*</a:clrScheme>", str(scheme), theme.blob.decode(), flags=re.S)
    theme.blob = re.sub(
        '(<a:ea|script="Hans") typeface="[^"]*"', rf'\1 typeface="{CHINESE_FONT}"', text
    ).encode()


def list_notes_master(deck: Any) -> None:
    """python-pptx makes one, but leaves it out of the deck's list."""
    relation = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    deck.element.insert(1, parsed(tag("p:notesMasterIdLst", tag("p:notesMasterId", **{"r:id": relation}))))


def describe(deck: Any, title: str) -> None:
    """Set the deck's own properties, in place of those of python-pptx's template."""
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = (
        printable(title)[:255],
        "Boostlab",
        "Boostlab",
        "",
    )
    about.created = about.modified = datetime.now(UTC).replace(tzinfo=None)
    stale = (
        RELATIONSHIP_TYPE.THUMBNAIL,
        RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
        RELATIONSHIP_TYPE.PRINTER_SETTINGS,
    )
    for relations in (deck.part.rels, deck.part.package._rels):
        for name in [name for name, relation in relations.items() if relation.reltype in stale]:
            relations.pop(name)


def add_slide(deck: Any, layout_name: str, footer: str = "") -> Any:
    """A slide that has a footer also gets its number."""
    layout = deck.slide_layouts.get_by_name(layout_name)
    slide = deck.slides.add_slide(layout)
    for shape in layout.placeholders if footer else ():
        if shape.placeholder_format.type in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
            slide.shapes.element.append(copy.deepcopy(shape.element))
    for shape in slide.placeholders:
        if shape.placeholder_format.type == PP_PLACEHOLDER.FOOTER:
            write_in(shape, paragraph([Run(footer, 10, MUTED)], "l"))
    return slide


def write_in(placeholder: Any, *paragraphs: Markup) -> None:
    body = placeholder.text_frame._txBody
    body.clear_content()
    body.extend(map(parsed, paragraphs))
