"""Reading lesson files of both formats, and finding a teacher's beside the course's own."""

import re
import shutil

import pytest

from tests.course.own_lessons import OWN_LESSON, RELEASED
from xgb_core import InputError
from xgb_course.lessons import files
from xgb_course.lessons.files import lesson_files
from xgb_course.lessons.lesson_reader import read_lesson
from xgb_course.lessons.prose import Prose
from xgb_course.player.frames import Parts, reels_of
from xgb_viz.text.words import Words

RELEASED_LESSON = (RELEASED / "en" / "15-my-lesson.toml").read_text("utf-8")
ORDER = [str(n) for n in (15, 2, 3, 16, 13, 4, 9, 5, 6, 7, 8, 10, 17, 11, 18, 12, 19, 20, 21, 1, 14)]


def numbers_in(step, reel="open", **moves):
    """The numerals of the step's second formula, at a position."""
    shown, parts = reels_of(step, Words())[reel], Parts()
    frame = shown.frame(shown.picture.start | moves, parts)
    return re.findall(r"<mn>(.*?)</mn>", parts.values[frame["formulas"][1]])


def test_the_course_has_its_order_and_released_numbers_keep_their_lessons():
    found = lesson_files("en")
    assert list(found) == list(lesson_files("zh")) == ORDER
    assert [found[number].heading(Words()).title for number in ("7", "13")] == [
        "Why this split?",
        "When do we stop?",
    ]


def test_every_text_of_the_course_is_in_both_languages_and_its_links_lead_somewhere():
    for file in lesson_files("en").values():
        source = file.source()
        assert re.findall(r"(\w+)\.en =", source) == re.findall(r"(\w+)\.zh =", source) != []
        assert set(re.findall(r"\(lesson:(\w+)\)", source)) <= {
            *ORDER,
            "glossary",
            "comparison",
            "parameters",
        }


def test_the_lesson_in_the_manual():
    first, second, third, last = read_lesson(OWN_LESSON, Words()).steps
    # From the mean 5, g = 4, 2, −2, −4. The first cut scores 16/2 + 16/4, and the second 36/3 + 36/3.
    assert numbers_in(first) == ["8", "4", "0", "12"]
    assert numbers_in(first, cut=2.5) == ["12", "12", "0", "24"]
    assert second.question.answer.right == 24
    assert [slip.value for slip in second.question.answer.slips] == [12, 12, 36, -24]
    assert "left side alone" in second.question.answer.slips[0].why
    assert [option.right for option in third.question.answer] == [True, False]
    assert last.picture.start == {"cut": 2.5} and "It is 12." in last.mistake.fact


def test_an_open_question_hides_its_answer_and_stops_the_scan_there():
    source = OWN_LESSON.replace("at = { cut = 2.5 }", "at = { cut = 2.5 }\nnumbers = '#gain'")
    step = read_lesson(source, Words()).steps[1]
    assert [numbers_in(step, "asking"), numbers_in(step, "asking", cut=1.5)] == [["?"], ["12"]]
    assert [reel.picture.position_count for reel in reels_of(step, Words()).values()] == [3, 2]


def test_a_text_in_two_languages_is_chosen_and_one_in_one_is_shown_to_all():
    source = OWN_LESSON.replace(
        'heading = "Three scores"', 'heading.en = "Three scores"\nheading.zh = "三项分数"'
    )
    english, chinese = (read_lesson(source, Words(language)).steps[0] for language in ("en", "zh"))
    assert (english.heading, chinese.heading, chinese.text) == ("Three scores", "三项分数", english.text)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**残差（residual）**是", "<strong>残差（residual）</strong>是"),
        ("**a *b* c**", "<strong>a <em>b</em> c</strong>"),
        ("$5 and $10", "$5 and $10"),
        ('`{"depth": {n}}`', "<code>{&quot;depth&quot;: 3}</code>"),
        ("<img src=x onerror=y>", "&lt;img src=x onerror=y&gt;"),
        ("[a](javascript:b)", "[a](javascript:b)"),
        ("[a](lesson:7)", '<a href="?lesson=7" data-lesson="7">a</a>'),
    ],
)
def test_markdown(text, html):
    assert Prose({"n": 3}, Words()).inline(text) == html


def test_a_lesson_loads_no_image_and_a_formula_s_text_stays_text():
    html = Prose({}, Words()).block(r"![a](https://example.org/a.png) $\text{<b>}$")
    assert "<img" not in html and "<b>" not in html and "<math" in html


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_released_lesson_replaces_the_one_it_was_copied_from(language):
    found = lesson_files(language, RELEASED)
    lesson = found["7"].read(Words(language))
    assert (list(found).index("7"), lesson.language, lesson.waits_for_answer) == (
        ORDER.index("7"),
        language,
        True,
    )
    assert lesson.steps[0].question.answer.right == 54
    assert numbers_in(lesson.steps[5]) == ["27", "27", "0", "54"]
    assert lesson.steps[-1].picture.name == "importance"


def test_a_copy_of_the_one_lesson_whose_file_was_renamed_replaces_it_too(tmp_path):
    (tmp_path / "11-blanks.toml").write_text(RELEASED_LESSON, "utf-8")
    found = lesson_files("en", tmp_path)
    assert list(found) == ORDER and found["11"].path.name == "11-blanks.toml"


def test_an_ending_opens_the_run_of_the_step_that_it_names():
    assert read_lesson(OWN_LESSON, Words()).explore_step == 4
    assert read_lesson(f"explore_step = 2\n{OWN_LESSON}", Words()).explore_step == 2
    with pytest.raises(InputError, match=r"explore_step.*1–4"):
        read_lesson(f"explore_step = 5\n{OWN_LESSON}", Words())


def test_a_teacher_s_released_lesson_15_keeps_its_number_wherever_it_is_kept(tmp_path, monkeypatch):
    apart = lesson_files("zh", RELEASED)
    monkeypatch.setattr(files, "FOLDER", shutil.copytree(files.FOLDER, tmp_path / "lessons"))
    shutil.copytree(RELEASED, files.FOLDER, dirs_exist_ok=True)
    for found in (apart, lesson_files("zh")):
        assert list(found) == ["15-one-tree", *ORDER[1:], "15"]
        own = found["15"].read(Words("zh"))
        assert (own.language, own.steps[0].question.answer.right) == ("en", 24)


def test_a_teacher_s_lesson_takes_the_place_that_it_names(tmp_path):
    source = OWN_LESSON.replace("version = 2", 'version = 2\npart = "mathematics"\nplace = 10.5')
    (tmp_path / "30-lambda.toml").write_text(source, "utf-8-sig")  # as Notepad saves it
    assert list(lesson_files("en", tmp_path))[9:12] == ["7", "30", "8"]


FAULTS = [
    ('title = "', "title = ", "not valid TOML"),
    ("version = 2", "version = 3", "newer Boostlab"),
    ("version = 2", "", "version = 2"),
    ("version = 2", 'version = 2\npart = "end"', "idea, mathematics"),
    ("version = 2", "version = 2\nplace = nan", "place must be a number"),
    ("goal =", "aim =", "aim, which is not known"),
    ("goal =", "goal.fr =", "goal.en and goal.zh"),
    ('picture = "scan"', "", "In step 1: step.picture is missing"),
    ('picture = "scan"', 'picture = "scam"', "no picture “scam”"),
    ("[example.scan]", "[example]", "no picture “x”"),
    ("{cut}", "{cutt}", "In step 2: Its picture computes no figure “cutt”"),
    ("{cut}", "{cut", "A brace does not enclose"),
    ("{cut}", "cut}", "A brace does not enclose"),
    ("{cut}", "{gain}", "“gain” is hidden"),
    ("left side alone", "{score_left}", "“score_left” is hidden"),
    ('answer = "gain"', 'answer = "gains"', "no figure “gains”"),
    ('answer = "gain"', "", "either answer"),
    (", right = true", "", "exactly one"),
    ('why = "Compare H with H + λ when H is large."', "right = false", "option.why is missing"),
    (r"\frac", r"\fraction", "formula cannot be read"),
    ("{H_L + λ}", "{H_L + λ", "formula cannot be read"),
    ("G^2/(H + λ)", r"\frac{G^2}{H}", r"between double quotes, where TOML changes its meaning: \frac"),
    ("G^2/(H + λ)", r"\text{a}", r"meaning: \text"),
    ("G^2/(H + λ)", r"\sqrt{G}", "between double quotes"),
    ("[1, 3, 7, 9]", "[1, 3, 7]", "4 values of x but 3 of y"),
    ("[1, 3, 7, 9]", '[1, 3, 7, "9"]', "example.y must be a list"),
    ("[1, 3, 7, 9]", "[1, 3, 7, nan]", "example.y must be a list"),
    ("[1, 3, 7, 9]", "[5, 5, 5, 5]", "makes no split"),
    ("[1, 2, 3, 4]", "[1, 3, 2, 4]", "above the one before"),
    ("reg_lambda = 1", "reg_lambda = -1", "reg_lambda"),
    ("reg_lambda = 1", "max_depth = 3", "example.max_depth"),
    ("cut = 2.5", "cut = 2.6", "1.5, 2.5, 3.5"),
    ("cut = 2.5", "round = 2", "at.round"),
    ("at = { cut = 2.5 }", 'controls = ["eta"]', "controls"),
    ("at = { cut = 2.5 }", "show = [1]", "show"),
]
RELEASED_FAULTS = [
    ("question =", "title =", "title"),
    ('["scan"]', '"scan"', "pictures must be a list"),
    ('["scan"]', "[]", "pictures is missing"),
    ('["scan"]', "[[1]]", "no picture"),
    ('answer = "gain"', 'answer = "G"', "does not hide “G”"),
    ("[[mistake]]", "[mistake]", "mistake must be a list"),
    ("cut = 2.5", "round = 2", "start.round"),
    ("{rows}", "{rows", "A brace does not enclose"),
    ('numbers = "', r'numbers = "\frac{1}{2}', "between double quotes"),
]


@pytest.mark.parametrize(
    ("source", "old", "new", "cause"),
    [*((OWN_LESSON, *fault) for fault in FAULTS), *((RELEASED_LESSON, *fault) for fault in RELEASED_FAULTS)],
    ids=lambda text: text[:16],
)
def test_a_fault_is_named(source, old, new, cause):
    assert old in source
    with pytest.raises(InputError, match=re.escape(cause)):
        read_lesson(source.replace(old, new), Words())
    with pytest.raises(InputError) as caught:
        read_lesson(source.replace(old, new), Words("zh"))
    assert re.search("[一-龥]", caught.value.worded("zh"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.toml", OWN_LESSON.encode(), "begin with the lesson's number"),
        ("7-again.toml", OWN_LESSON.encode(), "taken by 07-split.toml"),
        ("30-mine.toml.txt", OWN_LESSON.encode(), "must end in .toml"),
        ("30-mine.tml", OWN_LESSON.encode(), "must end in .toml"),
        ("30-gbk.toml", 'title = "分裂增益"'.encode("gbk"), "UTF-8"),
        ("30-long.toml", b"#" * 200_000, "larger than"),
    ],
    ids=["no number", "number taken", "hidden ending", "misspelt ending", "encoding", "size"],
)
def test_a_broken_file_is_listed_and_spoils_no_other(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "README.md").write_text("Not a lesson.")
    *bundled, broken = lesson_files("en", tmp_path).values()
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        broken.read(Words())
    assert bundled == list(lesson_files("en").values())
