"""`boostlab course`, with a teacher's lesson and none of the course's own, which take a minute to draw."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.course.own_lessons import OWN_LESSON
from xgb_course.lessons import files
from xgb_course.player.publishing import MANIFEST, zipped_site


@pytest.fixture
def own(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(files, "FOLDER", tmp_path_factory.mktemp("bundled"))
    lesson = tmp_path_factory.mktemp("own") / "30-lambda.toml"
    lesson.write_text(OWN_LESSON, "utf-8")
    return lesson


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_command_and_the_download_write_the_same_site(boostlab, own):
    status, out, err = boostlab(f"course --lessons '{own.parent}'")
    assert (status, out) == (0, "") and str(Path("course", "index.html")) in err
    written = files_in("course")
    assert {"index.html", "en/30.js", "zh/30.js", "en/30/replay.html", MANIFEST} <= written.keys()
    archive = ZipFile(BytesIO(zipped_site(own.parent)))
    del written[MANIFEST]
    assert {name: archive.read(name) for name in archive.namelist()} == written


def test_a_second_run_drops_a_removed_lesson_and_keeps_the_teacher_s_other_files(boostlab, own):
    boostlab(f"course --lessons '{own.parent}' -o site")
    Path("site/en/handout.txt").write_text("mine")
    own.rename(own.with_name("31-lambda.toml"))
    assert boostlab(f"course --lessons '{own.parent}' -o site").status == 0
    names = files_in("site").keys()
    assert {"en/handout.txt", "en/31.js"} <= names and not any(name.startswith("en/30") for name in names)


def test_bad_input_writes_nothing(refused, own):
    Path("index.html").write_text("my home page")
    assert "would replace" in refused("course -o .")
    assert "is a file" in refused("course -o index.html")
    assert "is not a folder" in refused("course --lessons absent")
    own.write_text(OWN_LESSON.replace("{rows}", "{rows"), "utf-8")
    assert "30-lambda.toml cannot be used. In step 1" in refused(f"course --lessons '{own.parent}'")
