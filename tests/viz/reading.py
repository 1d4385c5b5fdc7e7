"""Scenes read as a student reads them: the words, the tables, and the formulas on a calculator."""

import html
import json
import math
import re
import unicodedata
from xml.etree import ElementTree

from xgb_viz import scenes
from xgb_viz.stage import rendering
from xgb_viz.steps import Opened, Selection

CALCULATOR = {
    "ln": math.log,
    "e": math.e,
    "min": min,
    "max": max,
    "sign": lambda x: (x > 0) - (x < 0),
    "clip": lambda x, limit: max(-limit, min(limit, x)),
}
SYMBOLS = {"−": "-", "×": "*", "½": "0.5*", "[": "(", "]": ")", "±": "", "≥": ">="}


def scene(*place, **options):
    """A scene as the browser gets it."""
    return rendering.scene_json(scenes.scene(*place, **options))


def explanation(*place, **options):
    sentence, lines = scenes.explanation(*place, **options)
    return scenes.Explanation(rendering.html(sentence), rendering.lines_html(lines))


def text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", re.sub("</(p|div)>", " ", str(markup)))).split())


def pdf_text(page):
    """Without spaces and ligatures, both of which depend on the font that drew the page."""
    return plain(page.extract_text())


def plain(words):
    return "".join(unicodedata.normalize("NFKC", words).split())


def number(shown):
    return float(shown.replace("−", "-"))


def actions(markup):
    return [json.loads(html.unescape(action)) for action in re.findall(r'data-open="([^"]*)"', str(markup))]


def clicked(action):
    """The selection that the stage makes of a click."""
    opened = action.get("opened") or next((kind for kind in ("row", "candidate") if kind in action), None)
    return Selection(**action | {"opened": opened and Opened(opened)})


def cells(panel):
    """A table's lines, as dictionaries by heading. The footer, if there is one, comes last."""
    header, *lines = (
        ["".join(cell.itertext()) for cell in line]
        for line in ElementTree.fromstring(panel["markup"]).iter("tr")
    )
    return [dict(zip(map(str.strip, header), line, strict=True)) for line in lines]


def typed_in(element):
    """MathML as Python."""
    parts = [typed_in(child) for child in element]
    match element.tag:
        case "mfrac":
            return "(({})/({}))".format(*parts)
        case "msup":
            return "{}**({})".format(*parts)
        case "msqrt":
            return f"({parts[0]})**0.5"
        case "msub" | "msubsup":
            return "_".join(parts)
    written = "".join(parts) + "".join(SYMBOLS.get(letter, letter) for letter in element.text or "")
    return re.sub(r"ln([\d.]+)", r"ln(\1)", written) if element.tag == "math" else written


def chains(scene):
    """Each formula of a scene, as the links between its equals signs."""
    blocks = ElementTree.fromstring(f"<all>{scene['lines']}</all>").findall("div")
    return [[typed_in(link).lstrip("=≈") for link in block] for block in blocks]


def worked_out(link):
    """The value of a link that holds only numbers. Any other link raises, so that none goes unchecked."""
    value = float(eval(link, {"__builtins__": {}}, dict(CALCULATOR)))
    assert math.isfinite(value), link
    return value
