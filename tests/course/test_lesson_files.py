"""The bundled lesson files, and those that a teacher writes."""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.course.lessons import ANSWERS, lesson
from xgb_core import InputError
from xgb_course.lessons import files
from xgb_course.lessons.files import lesson_files
from xgb_course.lessons.lesson_reader import configured, read_lesson
from xgb_course.lessons.pictures import PICTURES
from xgb_course.marking import RIGHT, Slip, slipped
from xgb_viz.text.words import Words

MANUAL = (Path(__file__).parents[2] / "docs" / "course.md").read_text("utf-8")
OWN_LESSON = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the lessons, which the app reads in their place."""
    monkeypatch.setattr(files, "FOLDER", shutil.copytree(files.FOLDER, tmp_path / "lessons"))
    return files.FOLDER


def texts_of(value, key=""):
    if isinstance(value, str):
        return {key: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: text for part, inner in parts for name, text in texts_of(inner, f"{key}.{part}").items()}


def texts_in(number, language):
    return texts_of(tomllib.loads(lesson_files(language)[str(number)].source()))


@pytest.mark.parametrize("number", ANSWERS)
def test_both_languages_have_the_same_parts_with_the_same_figures(number):
    english, chinese = (
        {key: set(re.findall(r"\{\w+\}", text)) for key, text in texts_in(number, language).items()}
        for language in ("en", "zh")
    )
    assert english == chinese
    assert lesson_files("zh")[str(number)].language == "zh"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("number", ANSWERS)
def test_no_figure_is_typed_in(number, language):
    """Only 0, 1 and 2 belong to formulas, such as 2p(1 − p). Lessons refer to one another by number."""
    for key, text in texts_in(number, language).items():
        numerals = re.findall(r"\d+(?:\.\d+)?", re.sub(r"lesson \d+|第 \d+ 课|float32", "", text))
        assert set(numerals) <= {"0", "1", "2"}, key


def test_the_lessons_use_every_picture_once():
    assert sorted(shown.name for number in ANSWERS for shown in lesson(number).pictures) == sorted(PICTURES)


def test_the_manual_lists_every_picture_with_what_it_offers():
    for name, picture in PICTURES.items():
        shown = configured(name, {}, {})
        answers = shown.view(shown.start, Words(), False).answers
        cells = re.search(rf"(?m)^\| `{name}` (.*)\|$", MANUAL)[1].split("|")[-3:]
        listed = [re.findall(r"`(\w+)`", cell) for cell in cells]
        assert listed == [list(shown.start), list(picture.adjustable), list(answers)]


def test_the_lesson_in_the_manual_works(folder):
    (folder / "en" / "15-my-own.toml").write_text(OWN_LESSON, "utf-8-sig")  # as Notepad saves it
    assert list(lesson_files("en")) == list(lesson_files("zh")) == [str(n) for n in range(1, 16)]
    # From the mean 5, g = 4, 2, −2, −4. So G = ±6 and H = 2 on each side, and the gain is 2 × 36/(2 + 1).
    own = lesson(15, "zh")
    assert [own.prediction.mark(text) for text in ("24", "36")] == [RIGHT, slipped(Slip.NO_LAMBDA)]
    assert "**24**" in own.prediction.explanation
    assert "<mn>24</mn>" in own.derivation[0].numbers
    assert "<mn>24</mn>" not in own.derivation[0].hidden_numbers


def test_the_figures_follow_an_edited_example(folder):
    assert "the mean, 6." in lesson(2).text
    with (folder / "en" / "02-residuals.toml").open("a", encoding="utf-8") as file:
        file.write("\n[example]\ny = [20, 40, 30, 90, 80, 100]\n")
    assert "the mean, 60." in lesson(2).text
    assert lesson(2).prediction.mark("7.5") == RIGHT


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('question = "', "question = ", "not valid TOML"),
        ("question =", "title =", "title"),
        ('["scan"]', '"scan"', "pictures must be a list"),
        ('["scan"]', "[]", "pictures is missing"),
        ('["scan"]', '["scam"]', "no picture “scam”"),
        ('["scan"]', "[[1]]", "no picture"),
        ("{cut}", "{cutt}", "no figure “cutt”"),
        ("{cut}", "{gain}", "“gain” is hidden"),
        ('answer = "gain"', 'answer = "G"', "does not hide “G”"),
        ('answer = "gain"', "answer = 24", "prediction.answer must be text"),
        ("[[mistake]]", "[mistake]", "mistake must be a list"),
        (r"\frac", r"\fraction", "formula cannot be read"),
        ("{H_L + λ}", "{H_L + λ", "formula cannot be read"),
        ("[1, 3, 7, 9]", "[1, 3, 7]", "4 values of x but 3 of y"),
        ("[1, 3, 7, 9]", '[1, 3, 7, "9"]', "example.y must be a list"),
        ("[1, 3, 7, 9]", "[1, 3, 7, nan]", "example.y must be a list"),
        ("[1, 3, 7, 9]", "[5, 5, 5, 5]", "makes no split"),
        ("[1, 2, 3, 4]", "[1, 3, 2, 4]", "above the one before"),
        ("reg_lambda = 1", "reg_lambda = -1", "reg_lambda"),
        ("reg_lambda = 1", 'reg_lambda = "big"', "reg_lambda"),
        ("reg_lambda = 1", "max_depth = 3", "example.max_depth"),
        ("cut = 2.5", "cut = 2.6", "1.5, 2.5, 3.5"),
        ("cut = 2.5", "round = 2", "start.round"),
    ],
)
def test_a_fault_is_named(old, new, cause):
    assert old in OWN_LESSON
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        read_lesson(OWN_LESSON.replace(old, new), Words())
    assert caught.value.worded("zh") != caught.value.worded("en")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.toml", OWN_LESSON.encode(), "begin with the lesson's number"),
        ("7-again.toml", OWN_LESSON.encode(), "same number"),
        ("15-gbk.toml", 'question = "分裂增益"'.encode("gbk"), "UTF-8"),
        ("15-long.toml", b"#" * 200_000, "larger than"),
    ],
    ids=["no number", "number taken", "encoding", "size"],
)
def test_a_broken_file_is_listed_and_spoils_no_other(folder, name, content, cause):
    (folder / "en" / name).write_bytes(content)
    *bundled, broken = lesson_files("en").values()
    with pytest.raises(InputError, match=f"en/{name}.*{cause}"):
        broken.read(Words())
    assert len([file.read(Words()) for file in bundled]) == len(ANSWERS)
