"""What must hold of every step of every kind of run."""

import json
import re
from itertools import pairwise

import pytest

from tests.viz.reading import actions, chains, clicked, explanation, scene, text, worked_out
from tests.viz.runs import NAMES, run
from xgb_core.support.assets import asset
from xgb_viz.steps import ANSWERS, Convention, Display, Selection, Stage, steps_of
from xgb_viz.text.numerals import BLANK


def last_round(trace):
    return [
        step for step in steps_of(trace) if step.stage is Stage.BASE or step.round == len(trace.rounds) - 1
    ]


def clicks_in(shown):
    panels = [panel for panel in shown["panels"].values() if panel]
    found = actions(shown["sentence"]) + actions(shown["lines"])
    for panel in panels:
        found += [a for a in actions(panel.get("svg", "")) if a["node"] in panel["states"]]
        found += actions(panel.get("markup", ""))[:2]
    return {clicked(action) for action in found}


def assert_formulas_hold(shown):
    """Worked on a calculator from the figures on show, each link after a formula's rule gives the next."""
    tables = [panel["markup"] for panel in shown["panels"].values() if panel and "markup" in panel]
    assert BLANK not in text(" ".join([shown["sentence"], shown["lines"], *tables])), "a figure is NaN"
    l1 = re.search(r"T moves its argument towards 0 by n·α = (\S+)\.( |$)", text(shown["lines"]))
    checked = 0
    for _, *links in chains(shown):
        if links and links[0].startswith("f("):  # only the user's own function can work this out
            continue
        if l1:
            links = [re.sub(r"T\((.*)\)\)/", rf"((\1)-clip(\1,{l1[1]})))/", link) for link in links]
        values = [(link, worked_out(link)) for link in links if not link.endswith("+…")]
        for (link, value), (later, next_value) in pairwise(values):
            plain_sum = re.fullmatch(r"[-+\d.]+", later)
            terms = map(float, re.findall(r"[\d.]+", later)) if plain_sum else [abs(next_value)]
            # The figures have four digits, and a difference of large terms keeps their rounding.
            assert value == pytest.approx(next_value, rel=3e-3, abs=3e-3 * max(*terms, 0.05)), (link, links)
            checked += 1
    return checked


@pytest.mark.parametrize("name", NAMES)
def test_every_formula_is_true_and_every_number_opens_to_one(name):
    trace, checked = run(name), 0
    for step in last_round(trace):
        shown = scene(trace, step)
        assert re.search(r"\d", text(shown["sentence"])) and text(shown["lines"])
        checked += assert_formulas_hold(shown)
        for selection in clicks_in(shown):
            opened = scene(trace, step, selection)
            json.dumps(opened, allow_nan=False)
            assert text(opened["lines"])
            assert not re.search(
                r"\b(nan|inf|None(?! of))\b|(?<!∈ )\{|^[^∈]*\}", text(opened["sentence"] + opened["lines"])
            )
            checked += assert_formulas_hold(opened)
    assert checked >= 3


@pytest.mark.parametrize("name", NAMES)
def test_charts_use_only_the_marks_that_the_stage_can_draw(name):
    """The stage has no plotly.js, and would draw any other symbol as a circle, and any other dash solid."""
    script = asset("browser", "plot_marks.js").read_text("utf-8")
    symbols = re.findall(r'^  "?([\w-]+)"?: (?:corners|CROSS)', script, re.MULTILINE)
    dashes = re.findall(r"(\w+): \[", re.search("const DASHES = .*", script)[0])
    panels = [each for step in last_round(run(name)) for each in scene(run(name), step)["panels"].values()]
    marks = [mark for panel in filter(None, panels) for mark in panel.get("data", ())]
    assert marks
    for mark in marks:
        assert mark["type"] in ("scatter", "bar", "heatmap")
        assert mark.get("marker", {}).get("symbol", "circle").removesuffix("-open") in ("circle", *symbols)
        assert mark.get("line", {}).get("dash", "solid") in ("solid", *dashes)
        assert mark.get("line", {}).get("shape", "linear") in ("linear", "hv")


@pytest.mark.parametrize("convention", [Convention.PAPER, Convention.SIMILARITY])
@pytest.mark.parametrize("name", ["dosage", "held", "penalties", "two classes", "clipped", "hist"])
def test_the_formulas_hold_in_the_other_conventions(name, convention):
    trace, display = run(name), Display(convention=convention)
    assert sum(assert_formulas_hold(scene(trace, step, display=display)) for step in steps_of(trace)) > 5


@pytest.mark.parametrize("name", NAMES)
def test_chinese_gives_the_same_numbers_in_its_own_words(name):
    trace = run(name)
    for step in last_round(trace):
        english, chinese = (explanation(trace, step, display=Display(language)) for language in ("en", "zh"))
        assert re.search("[一-鿿]", chinese.sentence)
        figures = [set(re.findall(r"\d+\.\d+", text(" ".join(each)))) for each in (english, chinese)]
        assert figures[0] == figures[1]


@pytest.mark.parametrize("name", ["adaboost", "residual", "gbdt", "huber"])
def test_the_ancestors_do_not_speak_of_what_xgboost_added(name):
    trace = run(name)
    for step in last_round(trace):
        shown = scene(trace, step)
        panels = [panel for panel in shown["panels"].values() if panel]
        parts = [shown["sentence"], shown["lines"], *(p.get("svg") or p.get("markup") or "" for p in panels)]
        assert not re.search(r"λ|γ|\b[gh] =|\bH=|curvature", text(" ".join(parts).replace("><", "> <")))


@pytest.mark.parametrize("name", NAMES)
def test_a_selection_from_another_run_is_harmless(name):
    trace = run(name)
    stale = Selection(node=999, row=999, feature=999, candidate=99_999, page=99)
    for step in last_round(trace):
        assert scene(trace, step, stale)["sentence"] == scene(trace, step)["sentence"]


@pytest.mark.parametrize("name", NAMES)
def test_hidden_answers_leave_only_the_rule(name):
    trace = run(name)
    for step in last_round(trace):
        if hidden := ANSWERS[step.stage]:
            for selection in {Selection(), *clicks_in(scene(trace, step))}:
                shown = scene(trace, step, selection, Display(hidden=hidden))
                assert text(shown["sentence"]).endswith("?")
                assert all(chain[1:] in ([], ["?"]) for chain in chains(shown))
