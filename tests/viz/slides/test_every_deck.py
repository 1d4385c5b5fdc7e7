"""Every kind of run makes a sound file. PowerPoint cannot be run in a test, and it forgives little."""

import copy
import math
import os
from functools import cache
from pathlib import Path

import pytest
from lxml import etree

from tests.viz.runs import NAMES, run
from tests.viz.slides.decks import content_of, found, slides_of, texts, xml_parts
from xgb_viz.exports.slides.drawing_ml import NAMESPACES
from xgb_viz.exports.slides.template import HEIGHT, WIDTH
from xgb_viz.steps import Stage

STYLES = ("data", "numbers", "plain")
# These differ most in what their slides hold. With the schemas at hand, every run is checked.
KINDS = ["pruned", "three classes", "hist", "sampled", "linear", "adaboost", "one leaf", "not replayed"]
SCHEMAS = os.environ.get("OOXML_SCHEMAS")  # a folder with the transitional schemas of ISO/IEC 29500-4
SCHEMA_FILES = {"a": "dml-main", "c": "dml-chart", "m": "shared-math", "p": "pml"}


@cache
def deck_of(name):
    turn = NAMES.index(name)
    return content_of(run(name), list(Stage), ("en", "zh")[turn % 2], STYLES[turn % 3])


@pytest.mark.parametrize("name", KINDS)
def test_every_slide_is_whole_and_holds_its_shapes(name):
    slides = slides_of(deck_of(name))
    assert len(slides) >= 4
    for slide in slides:
        assert slide.shapes.title.text and slide.notes_slide.notes_text_frame.text
        assert found(slide, ".//c:chart | .//a:tbl | .//p:cNvPr[contains(@name, ' 0')]")
        assert not any("{" in each or "<b>" in each or "(template=" in each for each in texts(slide))
        ids = found(slide, ".//p:cNvPr[not(ancestor::mc:Fallback)]/@id")
        assert len(ids) == len(set(ids)) and set(found(slide, ".//a:stCxn/@id | .//a:endCxn/@id")) <= set(ids)
        for corner, size in zip(found(slide, ".//a:off"), found(slide, ".//a:off/../a:ext"), strict=True):
            assert 0 <= int(corner.get("x")) <= int(corner.get("x")) + int(size.get("cx")) <= 12700 * WIDTH
            assert 0 <= int(corner.get("y")) <= int(corner.get("y")) + int(size.get("cy")) <= 12700 * HEIGHT


@pytest.mark.parametrize("name", KINDS)
def test_the_rules_that_powerpoint_has_beyond_the_schemas(name):
    for part in xml_parts(deck_of(name)).values():
        assert all(each.get("Requires") in each.nsmap for each in found(part, ".//mc:Choice"))
        assert not found(part, ".//p:grpSp//a:tbl")
        for table in found(part, ".//a:tbl"):
            widths = {len(found(row, "a:tc")) for row in found(table, "a:tr")}
            assert widths == {len(found(table, ".//a:gridCol"))}
        series = found(part, ".//c:ser/c:idx/@val")
        assert len(set(series)) == len(series) <= 255
        assert all(math.isfinite(float(each)) for each in found(part, ".//c:numCache//c:v/text()"))
        for axis in found(part, ".//c:valAx"):
            low, high, step = (
                float(found(axis, f".//c:{each}/@val")[0]) for each in ("min", "max", "majorUnit")
            )
            assert low < high and step > 0


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    """All in one. They use xml:space, but do not say where it is declared."""
    xml, start = "http://www.w3.org/XML/1998/namespace", '<schema xmlns="http://www.w3.org/2001/XMLSchema"'
    own = tmp_path_factory.mktemp("schemas") / "xml.xsd"
    own.write_text(f'{start} targetNamespace="{xml}"><attribute name="space"/></schema>')
    files = {xml: own} | {
        NAMESPACES[prefix]: Path(SCHEMAS, f"{name}.xsd") for prefix, name in SCHEMA_FILES.items()
    }
    imports = (
        f'<import namespace="{name}" schemaLocation="{file.resolve().as_uri()}"/>'
        for name, file in files.items()
    )
    return etree.XMLSchema(etree.fromstring(f"{start}>{''.join(imports)}</schema>"))


def with_branch(part, branch, schema):
    """As a reader sees it that takes this branch of each alternative. Its equations are checked apart."""
    part = copy.deepcopy(part)
    for either in found(part, ".//mc:AlternateContent"):
        either.getparent().replace(either, found(either, f"mc:{branch}/*")[0])
    for equation in found(part, ".//m:oMathPara"):
        equation.getparent().getparent().remove(equation.getparent())
        for style in found(equation, ".//a:rPr"):  # the schema knows only Word's in its place
            style.getparent().remove(style)
        schema.assertValid(copy.deepcopy(equation))
    return part


@pytest.mark.skipif(not SCHEMAS, reason="OOXML_SCHEMAS does not name a folder of schemas")
@pytest.mark.parametrize("name", NAMES)
def test_every_part_follows_the_standard(name, schema):
    parts = xml_parts(deck_of(name))
    assert sum("charts/chart" in path for path in parts) >= 2
    for part in (part for part in parts.values() if etree.QName(part).namespace in NAMESPACES.values()):
        for branch in ("Choice", "Fallback"):
            schema.assertValid(with_branch(part, branch, schema))
