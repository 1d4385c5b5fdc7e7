"""Install outside the checkout, and start the real command there. The libraries are borrowed, for speed."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tarfile
import time
import venv
from pathlib import Path

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.server import listens

ROOT = Path(__file__).resolve().parents[1]
# Loaded by the new environment's Python. It notes every address that is used, and stops any but our own.
WATCH = """
import os, sys

def watch(event, details):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = details[0] if event == "socket.getaddrinfo" else details[1][0]
        with open(os.environ["ADDRESSES"], "a") as file:
            print(host, file=file)
        if host != "127.0.0.1":
            raise OSError(f"{event} {host}")

if "ADDRESSES" in os.environ:
    sys.addaudithook(watch)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """A source archive, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return folder


def git_url(dist, folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    (repository,) = folder.iterdir()
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "Everything"]):
        run("git", *command, cwd=repository)
    return f"git+{repository.as_uri()}"


def installed(requirement, folder):
    """The folder of the programs of a new environment."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    Path(paths["purelib"], "watch.py").write_text(WATCH)
    Path(paths["purelib"], "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport watch\n")
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(Path(paths["scripts"], "python"), "-m", "pip", "install", *options, requirement, cwd=folder)
    return Path(paths["scripts"])


def opened_stream(port, origin):
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    return connect(address, subprotocols=["streamlit"], origin=origin, max_size=None, proxy=None)


def elements_at(port, page, query):
    """What a browser is sent when it opens this link."""
    with opened_stream(port, f"http://127.0.0.1:{port}") as stream:
        request = BackMsg(rerun_script={"page_name": page, "query_string": query})
        stream.send(request.SerializeToString())
        elements = []
        while not (message := ForwardMsg.FromString(stream.recv(120))).HasField("script_finished"):
            assert not message.HasField("page_not_found")
            elements.append(message.delta.new_element)
        return elements


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_serves_a_deep_link_and_keeps_to_this_computer(source, dist, tmp_path):
    requirement = next(dist.glob("*.whl")) if source == "wheel" else git_url(dist, tmp_path / "git")
    programs = installed(requirement, tmp_path / "environment")
    home = {"HOME": str(tmp_path), "ADDRESSES": str(tmp_path / "addresses"), "PYTHONPATH": ""}
    outside = {"cwd": tmp_path, "env": os.environ | home}
    where = run(programs / "python", "-c", "import xgb_core; print(xgb_core.__file__)", **outside)
    assert Path(where.strip()).is_relative_to(tmp_path)
    run(programs / "boostlab", "train", "iris", "--n-estimators", "7", **outside)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [programs / "boostlab", "iris.boostlab", "--port", str(port), "--no-browser"]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, encoding="utf-8", **streams, **outside) as server:
        try:
            while not listens(port):
                assert server.poll() is None, server.stdout.read()
                time.sleep(0.1)
            elements = elements_at(port, "export", "lang=zh")
            with pytest.raises(InvalidStatus), opened_stream(port, "http://another.invalid"):
                pass
        finally:
            server.terminate()
        output = server.stdout.read()

    assert not [element for element in elements if element.HasField("exception") or element.HasField("alert")]
    assert "PNG" in [element.button.label for element in elements]
    assert any(element.slider.max == 7 and "轮" in element.slider.label for element in elements)
    assert f"http://127.0.0.1:{port}" in output and "email" not in output.lower()
    assert set((tmp_path / "addresses").read_text().split()) == {"127.0.0.1"}
