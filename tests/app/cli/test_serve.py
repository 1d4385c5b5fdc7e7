"""The launcher, with the server, the browser and the network replaced. test_install.py starts a real one."""

import io
import os
import socket
import threading
import webbrowser
from pathlib import Path
from types import SimpleNamespace

import ifaddr
import pytest
import segno

import xgb_core
from xgb_app.cli import network, serve_command


def adapters(**addresses):
    return lambda: [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name), ifaddr.IP(("fe80::1", 0, 1), 64, name)])
        for name, address in addresses.items()
    ]


@pytest.fixture
def launched(boostlab, monkeypatch):
    seen = SimpleNamespace(server=None, opened=[])

    def start_server(address, port):
        seen.server = address, port
        for thread in threading.enumerate():
            if "announce" in thread.name:
                thread.join(10)

    monkeypatch.setattr(serve_command, "start_server", start_server)
    monkeypatch.setattr(webbrowser, "open", seen.opened.append)
    monkeypatch.setattr(network, "free_port", lambda address, wanted: wanted or 8501)
    monkeypatch.setattr(network, "listens", lambda port: seen.server is not None)
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(
        ifaddr, "get_adapters", adapters(lo="127.0.0.1", docker0="192.0.2.1", wlan0="192.0.2.7")
    )
    return seen


def test_alone_it_serves_this_computer_and_opens_the_browser(boostlab, launched):
    status, out, _ = boostlab("")
    assert (status, launched.server, launched.opened) == (0, ("127.0.0.1", 8501), ["http://127.0.0.1:8501"])
    assert "http://127.0.0.1:8501" in out and "BOOSTLAB_LAN_URL" not in os.environ


def test_lan_prints_the_address_its_code_and_that_there_is_no_login(boostlab, launched):
    out = boostlab("--lan --port 8600 --no-browser").out
    code = io.StringIO()
    segno.make_qr("http://192.0.2.7:8600").terminal(code, compact=True)
    assert (launched.server, launched.opened) == (("0.0.0.0", 8600), [])
    assert os.environ["BOOSTLAB_LAN_URL"] == "http://192.0.2.7:8600"
    assert all(text in out for text in (code.getvalue(), "room: http://192.0.2.7:8600", "no login"))
    assert "try: http://192.0.2.1:8600" in out


def test_lan_shows_an_address_that_the_teacher_gives(boostlab, launched):
    os.environ["BOOSTLAB_LAN_URL"] = "http://teacher.example:8501"
    assert "room: http://teacher.example:8501" in boostlab("--lan").out


def test_lan_needs_a_network(refused, launched, monkeypatch):
    monkeypatch.setattr(ifaddr, "get_adapters", adapters(lo="127.0.0.1", eth0="169.254.3.4"))
    assert "no network" in refused("--lan") and launched.server is None


def test_a_saved_run_is_handed_to_the_app(boostlab, launched):
    xgb_core.fit([[1], [2]], [1, 2], n_estimators=1).save("my run.boostlab")
    assert boostlab("'my run.boostlab'").status == 0
    assert os.environ["BOOSTLAB_RUN"] == str(Path("my run.boostlab").resolve())


def test_a_folder_of_lessons_is_handed_to_the_app(boostlab, refused, launched, tmp_path):
    assert "is not a folder" in refused("--lessons mine") and launched.server is None
    (tmp_path / "mine").mkdir()
    assert boostlab("--lessons mine").status == 0
    assert os.environ["BOOSTLAB_LESSONS"] == str((tmp_path / "mine").resolve())


def test_bad_input_starts_nothing(refused, launched):
    Path("cut.boostlab").write_bytes(b"PK\x03\x04")
    assert "cut short" in refused("cut.boostlab")
    assert "absent.boostlab" in refused("absent.boostlab")
    assert "Did you mean train" in refused("trian")
    assert "Did you mean train" in refused("trian iris --eta 1")
    assert "--prot" in refused("--prot=1")
    assert launched.server is None


def test_a_port_that_is_taken_is_refused_or_passed_over(refused, monkeypatch):
    monkeypatch.setattr(serve_command, "start_server", None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "in use" in refused(f"--port {port}")
        monkeypatch.setattr(network, "USUAL_PORTS", range(port, port + 50))
        assert network.free_port("127.0.0.1", None) > port
    assert "65535" in refused("--port 70000")
