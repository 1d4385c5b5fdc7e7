"""Decks made and opened again, and their XML searched."""

import io
import zipfile
from functools import cache

from lxml import etree
from pptx import Presentation

from tests.viz.runs import run
from xgb_viz.exports.slides.deck import deck_bytes
from xgb_viz.exports.slides.deck_steps import deck_steps
from xgb_viz.exports.slides.drawing_ml import NAMESPACES
from xgb_viz.trees.diagram_options import DiagramOptions

PREFIXES = NAMESPACES | {"mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}


def content_of(trace, stages=None, language="en", style="data"):
    """The first round or, with `stages`, only the first step of each of those."""
    chosen = deck_steps(trace, range(1))
    if stages:
        firsts = {step.stage: step for step in chosen.steps[::-1]}
        chosen = chosen._replace(steps=[firsts[stage] for stage in stages if stage in firsts])
    return deck_bytes(trace, chosen, DiagramOptions(language=language, style=style))


@cache
def whole_deck(name, language="en", style="data"):
    return content_of(run(name), None, language, style)


def slides_of(content):
    """Without the cover."""
    return list(Presentation(io.BytesIO(content)).slides)[1:]


def found(element, path):
    return etree._Element.xpath(getattr(element, "element", element), path, namespaces=PREFIXES)


def texts(element):
    return ["".join(found(each, ".//a:t/text()")) for each in found(element, ".//a:p[a:r]")]


def charts(slide):
    return [slide.part.related_part(name).chart for name in found(slide, ".//c:chart/@r:id")]


def xml_parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        return {
            name: etree.fromstring(package.read(name)) for name in package.namelist() if name.endswith(".xml")
        }
