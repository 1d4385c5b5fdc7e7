"""Ctrl-C and a full disk end a command with no traceback. These need a real process."""

import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

import xgb_core

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
BOOSTLAB = [sys.executable, "-m", "xgb_app.cli"]


def test_ctrl_c_stops_the_server_quietly():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [*BOOSTLAB, "--no-browser", f"--port={port}"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as server:
        assert str(port) in server.stdout.readline()
        health = HTTPConnection("127.0.0.1", port)
        health.request("GET", "/_stcore/health")
        assert health.getresponse().status == 200
        health.close()
        server.send_signal(signal.SIGINT)
        _, errors = server.communicate()
    assert (server.returncode, errors) == (130, "")


@pytest.mark.parametrize("line", ["train dosage -o {folder}/run.boostlab", "--version"])
def test_a_full_disk_under_standard_output(line, tmp_path):
    command = [*BOOSTLAB, *(word.format(folder=tmp_path) for word in line.split())]
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert ended.returncode == 2
    assert "No space left" in ended.stderr.splitlines()[-1] and "Traceback" not in ended.stderr


def test_a_full_disk_under_the_temporary_files_that_trees_are_drawn_in(tmp_path):
    no_room = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "sh"]
    command = [*no_room, *BOOSTLAB, "worksheet", "-o", str(tmp_path / "sheet.html")]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.returncode, "Traceback" in ended.stderr, list(tmp_path.iterdir())) == (2, False, [])


@pytest.mark.parametrize("ending", ["svg", "png", "dot", "pdf", "zip", "html", "csv", "json", "ubj", "py"])
def test_a_full_disk_under_an_exported_file(boostlab, ending):
    xgb_core.fit([[1], [2]], [1, 2], n_estimators=1).save("run.boostlab")
    Path(f"full.{ending}").symlink_to("/dev/full")
    status, _, errors = boostlab(f"export run.boostlab -o full.{ending}")
    assert (status, errors.count("\n"), "No space left" in errors) == (2, 1, True)
