"""The examples of each page run in order, in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from tests.course.homework.students import hand_in
from tests.course.own_lessons import OWN_LESSON
from xgb_app.cli import main
from xgb_app.cli.console import COMMANDS
from xgb_core.support.catalogues import LANGUAGES, catalogue
from xgb_course.lessons import files

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# Without a subcommand it starts the app, and does not end by itself.
COMMAND = re.compile(
    rf"^\s*(?:\$ )?(?:boostlab|python3 run\.py) ((?:{'|'.join(COMMANDS)}) .*)$", re.MULTILINE
)
# The docs speak of the reader's own table by this name.
HOUSES = "area,rooms,city,price\n" + "".join(
    f"{40 + 7 * i % 90},{1 + i % 4},{'ABC'[i % 3]},{100 + 31 * i % 250}\n" for i in range(60)
)


def examples_in(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    return [
        (kind, re.sub(f"(?m)^{indent}", "", text))
        for indent, kind, text in blocks
        if kind == "python" or COMMAND.search(text)
    ]


def run_commands(text):
    for line in COMMAND.findall(text.replace("\\\n", " ")):
        if line.startswith("mark "):  # by now the class has answered the homework that was set above
            hand_in("homework-key.html", "handed-in")
        assert main(shlex.split(line, comments=True)) == 0, line


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("houses.csv").write_text(HOUSES)
    Path("class.csv").write_text("Name,ID\nAda King,1\nNan Li,2\n")
    Path("my-lessons").mkdir()
    Path("my-lessons/30-lambda.toml").write_text(OWN_LESSON, "utf-8")
    monkeypatch.setattr(files, "FOLDER", tmp_path / "no-lessons")  # the course's own take a minute to draw


@pytest.mark.parametrize("page", list(filter(examples_in, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page):
    names = {"__name__": "__main__"}
    for kind, text in examples_in(page):
        if kind == "python":
            exec(compile(text, page.name, "exec"), names)
        else:
            run_commands(text)


def test_the_examples_in_the_help_run():
    texts = [[catalogue(language)[f"cli.{name}.examples"] for name in COMMANDS] for language in LANGUAGES]
    english, chinese = ("\n".join(each) for each in texts)
    assert COMMAND.findall(english) == COMMAND.findall(chinese) != []
    run_commands(english)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_other_files_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
