"""The static course, opened from a folder."""

import gzip
import random
import re
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.course.lessons import CHOSEN, SLID, TYPED
from tests.course.own_lessons import OWN_LESSON, RELEASED
from xgb_core.support.assets import asset
from xgb_course.marking import Slip, Verdict, mark_number
from xgb_course.player.course import MARKING_RULES, Course
from xgb_course.player.site import SHARED, site_file
from xgb_viz.text.words import Words

PHONE = {"viewport": {"width": 390, "height": 800}}
# Only these have their sliders worked out, since the whole course takes a minute.
WITH_FRAMES = ("15/", "7/", "13/2-", "30/")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The address of its front page. It has two lessons of a teacher's, one of them in format 1."""
    folder, own = tmp_path_factory.mktemp("a site"), tmp_path_factory.mktemp("own")
    (own / "30-lambda.toml").write_text(OWN_LESSON, "utf-8")
    (own / "31-old.toml").write_bytes((RELEASED / "en" / "15-my-lesson.toml").read_bytes())
    english = [p for p in Course(Words(), own).data_paths() if "/" not in p or p.startswith(WITH_FRAMES)]
    for path in (*SHARED, *(f"en/{p}" for p in english), "en/7/replay.html", "zh/contents.js", "zh/7.js"):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(site_file(path, own))
    return (folder / "index.html").as_uri()


@pytest.fixture
def open_site(new_page, site):
    def opened(query="", **options):
        page = new_page(reduced_motion="reduce", **options)
        page.goto(f"{site}?{query}")
        return page

    return opened


def current(page):
    return page.locator(".bl-step.bl-current")


def test_a_student_starts_at_the_front_page_and_is_remembered(open_site, site):
    page = open_site()
    page.locator("[data-way=learn]").click()
    for heading in ("How much ice cream?", "One guess for every day"):
        expect(current(page).locator("h2")).to_have_text(heading)
        expect(page.locator(".bl-course")).to_have_attribute("aria-busy", "false")
        page.keyboard.press("ArrowRight")
    expect(page.locator("figcaption")).to_contain_text("squared error is 198")
    page.get_by_role("slider").fill("3")
    expect(page.locator("figcaption")).to_contain_text("squared error is 54")
    for given, verdict in (("abc", "number"), ("21", "Day 4 sold 8")):
        current(page).get_by_label("Your answer").fill(given)
        page.keyboard.press("Enter")
        expect(current(page).get_by_role("status")).to_contain_text(verdict)
    expect(current(page).locator(".bl-solution")).to_be_empty()

    page.goto(site)
    expect(page.locator(".bl-contents a").first).to_have_attribute("data-status", "tried")
    page.get_by_role("link", name="Continue the course").click()
    expect(current(page).locator("h2")).to_have_text("Ask one question")
    page.go_back()
    page.get_by_role("link", name="Glossary").click()
    expect(page.locator(".bl-reference")).to_contain_text("Hessian")


def test_a_first_lesson_loads_under_two_and_a_half_megabytes_compressed(new_page, site):
    page, addresses = new_page(), set()
    page.on("request", lambda request: addresses.add(request.url))
    page.goto(f"{site}?lesson=15")
    expect(page.locator(".bl-chart .main-svg").first).to_be_visible()
    paths = [Path(url2pathname(urlsplit(each).path)) for each in addresses if each.startswith("file:")]
    assert {"plotly.min.js", "15.js"} <= {path.name for path in paths}
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths) < 2.5e6


# Each returns what the question's box then says. No chart is scrolled to, so none has to be drawn.
ANSWER = """([step, given]) => {
  const box = document.querySelector(`[data-step="${step}"] .bl-ask`), input = box.querySelector("input");
  if (input) Object.assign(input, { value: given }).form.requestSubmit();
  else box.querySelectorAll("form button")[given].click();
  const [verdict, solution] = [".bl-verdict", ".bl-solution"].map((part) => box.querySelector(part));
  const why = verdict.querySelector("div")?.textContent;
  return { verdict: verdict.dataset.verdict, why, solved: !!solution.textContent };
}"""
SOLVED = {"verdict": "right", "why": None, "solved": True}


def test_every_question_is_answered_wrongly_and_then_rightly(open_site):
    page = open_site("lesson=glossary", **PHONE)
    page.evaluate("window.plotlyLoading = new Promise(() => {}); 0")  # marking needs no charts
    places = sorted(TYPED | CHOSEN | SLID)
    for number in sorted({number for number, _ in places}):
        page.evaluate(
            "(n) => { history.pushState(0, '', `?lesson=${n}`); dispatchEvent(new Event('popstate')) }",
            number,
        )
        page.wait_for_function("(n) => document.querySelector('.bl-lesson:not([data-seen])')", arg=number)
        page.locator(".bl-lesson").evaluate("(lesson) => (lesson.dataset.seen = 1)")
        for place in (place for place in places if place[0] == number):
            section = page.locator(f'[data-step="{place[1]}"]')

            def answer(given, place=place, section=section):
                if place in SLID:
                    section.get_by_role("slider").fill(str(given - 1))
                return page.evaluate(ANSWER, [place[1], 0 if place in SLID else given])

            if place in CHOSEN:
                options = section.locator(".bl-options span").all_text_contents()
                (right,) = (i for i, text in enumerate(options) if plain(text).startswith(CHOSEN[place]))
                wrong, why = set(range(len(options))) - {right}, ""
            else:
                right, mistaken, why = TYPED.get(place) or (*SLID[place], "It comes early")
                wrong = [mistaken]
            for given in wrong:
                told = answer(given)
                assert (told["verdict"], told["solved"]) == ("wrong", False), place
                assert told["why"].strip() and why in plain(told["why"]), place
            assert answer(right) == SOLVED, place
    page.get_by_role("button", name="Contents").click()
    expect(page.locator(".bl-contents [data-status=right]")).to_have_count(21)


def plain(text):
    return " ".join(text.split())


def test_the_browser_marks_typed_numbers_as_python_does(new_page):
    page, chance = new_page(), random.Random(0)
    page.add_script_tag(path=asset("browser", "course", "typed_answer.js"))
    texts = [
        "",
        "abc",
        "1/0",
        "2²",
        "1e999",
        "¾",
        "1½",
        "－０．７５",
        "w = -3/4",
        "(0.75)",
        "75%",
        "1,234",
        "1 234",
    ]
    cases = [(text, right, 1.5) for text in texts for right in (0.75, -0.75, 1.234, 1234)]
    for _ in range(300):
        right, slip = (chance.uniform(-1, 1) * 10 ** chance.randint(-2, 2) for _ in range(2))
        near = chance.choice([right, -right, slip]) * chance.choice([1, 1, 1.004, 1.03])
        cases.append((f"{near:.{chance.randint(0, 4)}f}".replace(".", chance.choice(".,")), right, slip))
    found = page.evaluate(
        """([cases, rules]) => cases.map(([text, right, slip]) => {
          const slips = [{ value: slip, why: "half" }, { value: -right, why: "sign" }];
          const { verdict, why } = markNumber(text, { right, slips, allowance: null }, rules);
          return why ?? verdict;
        })""",
        [cases, MARKING_RULES],
    )
    markings = (mark_number(text, right, {Slip.HALF: slip}) for text, right, slip in cases)
    assert found == [each.slip or each.verdict for each in markings]
    assert {Verdict.RIGHT, Verdict.WRONG, Verdict.UNREADABLE, Slip.HALF, Slip.ROUGH} <= set(found)


def test_a_released_link_the_other_language_and_the_replay(open_site):
    page = open_site("lesson=7&moves=cut:25")
    expect(page.locator("h1")).to_have_text("Why this split?")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "25")
    page.get_by_role("button", name="Put the controls back").click()
    page.get_by_role("button", name="中文").click()
    expect(page.locator("h1")).to_contain_text("分裂")
    page.get_by_role("button", name="EN", exact=True).click()
    page.get_by_role("link", name="Step through this run").click()
    expect(page.locator(".bl-stage")).to_be_visible()


def test_a_teacher_s_lessons_of_both_formats(open_site):
    page = open_site("lesson=30")
    expect(current(page).locator(".bl-numbers")).to_have_text("8+4−0=12")
    page.get_by_role("slider").fill("1")
    expect(current(page).locator(".bl-numbers")).to_have_text("12+12−0=24")
    page.get_by_role("link", name=re.compile("^Next:")).click()
    expect(page).to_have_url(re.compile("lesson=31"))
    expect(page.locator(".bl-ending")).to_be_hidden()
    page.get_by_role("button", name="Show the solution").click()
    expect(page.locator(".bl-ending")).to_be_visible()


def test_a_picture_is_embedded_in_another_page(open_site, tmp_path):
    page = open_site("lesson=7&step=3")
    page.get_by_role("button", name="Embed").click()
    (tmp_path / "blog.html").write_text(page.locator("textarea").input_value(), "utf-8")
    page.goto((tmp_path / "blog.html").as_uri())
    frame = page.frame_locator("iframe")
    frame.get_by_role("slider").fill("3")
    expect(frame.locator("figcaption")).to_contain_text("The gain is 160")
    expect(frame.locator(".bl-steps")).to_be_hidden()
    page.locator("iframe").evaluate("(frame) => (frame.src = frame.src.replace('step=3', 'step=4'))")
    expect(frame.locator("figcaption")).to_contain_text("The gain is 135")  # with no box, nothing is hidden


def test_a_lesson_prints_with_its_pictures_and_solutions(open_site):
    page = open_site("lesson=7&only=notes")
    expect(page.get_by_role("button", name="Print")).to_be_enabled()
    text = plain(" ".join(sheet.extract_text() for sheet in PdfReader(BytesIO(page.pdf(format="A4"))).pages))
    assert "Nothing cancels inside either child" in text and "Embed" not in text
    assert "30.6" in text  # a label of the gain curve


@pytest.mark.parametrize("name", ["12", "comparison", "glossary", "parameters"])
def test_nothing_runs_off_a_phone(open_site, name):
    page = open_site(f"lesson={name}", **PHONE)
    expect(page.locator("h1")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
