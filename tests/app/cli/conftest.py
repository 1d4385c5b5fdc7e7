import os
import shlex
from typing import NamedTuple
from unittest import mock

import pytest

from xgb_app.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def boostlab(capsys, tmp_path, monkeypatch):
    """`boostlab("train iris")`, in an empty folder."""

    def run(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ):
        yield run


@pytest.fixture
def refused(boostlab, tmp_path):
    """Bad input gives one line on standard error, in either language, and leaves every file as it was."""

    def line_for(line):
        before = {file: file.read_bytes() for file in tmp_path.iterdir()}
        outcomes = [boostlab(line), boostlab(f"--lang zh {line}")]
        for status, out, err in outcomes:
            assert (status, out, err.count("\n")) == (2, "", 1), err
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
        return outcomes[0].err

    return line_for
