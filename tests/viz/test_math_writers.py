"""One parsed formula, written as MathML and as LaTeX, and set in the bundled font."""

import html
import re
import shutil
import subprocess
import unicodedata
from functools import cache
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont

from tests.viz.reading import explanation
from tests.viz.runs import NAMES, run
from xgb_core.support.assets import asset
from xgb_viz.steps import steps_of
from xgb_viz.text.math_style import math_style
from xgb_viz.text.mathml import Word, math
from xgb_viz.text.rich import opens

AWKWARD = r"a_b%c & {d} $e$ #f ^~ \input{x} <λ²|≥"


def latex_of(markup):
    return [html.unescape(each) for each in re.findall(r'data-latex="([^"]*)"', str(markup))]


@cache
def every_stage():
    """The formulas of the first step of each stage, in every kind of run."""
    places = ((run(name), {step.stage: step for step in steps_of(run(name))[::-1]}) for name in NAMES)
    return "".join(explanation(trace, step).lines for trace, steps in places for step in steps.values())


@pytest.mark.parametrize(
    ("source", "values", "expected"),
    [
        (r"w = -\frac{G}{H + λ} = #w", {"w": opens(-1.5, node=1)}, r"w = -\frac{G}{H + \lambda} = -1.5"),
        (r"\sqrt{Σ_i (\hat{y}_i - y_i)^2}", {}, r"\sqrt{\sum_{i}(\hat{y}_{i} - y_{i})^{2}}"),
        (r"ln(\frac{1}{2}) * #x", {"x": 2e-7}, r"\ln \left(\frac{1}{2}\right) \times 2\mathrm{e}{-7}"),
        ("clip(w', ±δ)", {}, r"\operatorname{clip}(w', \pm \delta)"),
        ("#name", {"name": Word("50% of a_b")}, r"\text{50\% of a\_b}"),
        ("#name", {"name": Word(r"\x{} λ")}, r"\backslash \text{x\{\} }\lambda"),
        ("#name", {"name": Word("增益")}, r"\text{增益}"),
    ],
)
def test_latex(source, values, expected):
    assert latex_of(math(source, **values)) == [expected]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_every_formula_compiles(tmp_path):
    formulas = {*latex_of(every_stage()), *latex_of(math("#a = #b^2'", a=Word(AWKWARD), b=AWKWARD))}
    assert len(formulas) > 200
    body = "\n".join(rf"\[{formula}\]" for formula in sorted(formulas))
    document = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(document, "utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-800:]


def test_only_brackets_around_a_fraction_grow():
    brackets = ElementTree.fromstring(math(r"(\frac{a}{b}) (c_1) [d")).iter("mo")
    assert [(each.text, each.get("stretchy")) for each in brackets] == [
        ("(", None),
        (")", None),
        *((bracket, "false") for bracket in "()["),
    ]


def test_users_text_stays_text():
    element = ElementTree.fromstring(math("#name", name=Word('<b>"&')))
    assert "".join(element.itertext()) == '<b>"&'


def test_the_font_has_every_symbol_and_the_italic_of_every_letter():
    fonts = [TTFont(asset("fonts", name)) for name in ("math.woff2", "hats.woff2")]
    assert "MATH" in fonts[0]
    held = {chr(code) for font in fonts for code in font.getBestCmap()}
    formulas = list(ElementTree.fromstring(f"<all>{every_stage()}</all>").iter("math"))
    assert {symbol for formula in formulas for symbol in "".join(formula.itertext())} <= held
    slanted = {each.text for formula in formulas for each in formula.iter("mi") if not each.attrib}
    assert slanted >= {"h", "G", "λ"}
    assert slanted <= {unicodedata.normalize("NFKC", each) for each in held if ord(each) > 0x2100}


def test_a_file_carries_the_font_and_a_page_points_to_it():
    assert math_style().count('url("data:font/woff2;base64,d09GMg') == 2  # "wOF2"
    assert 'url("here/math.woff2")' in math_style("here")
