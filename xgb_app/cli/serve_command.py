"""`boostlab [RUN]`: start the app."""

import os
import threading
import time
import webbrowser
from argparse import Namespace
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

import segno

from xgb_app.cli import network
from xgb_app.cli.console import COMMANDS, Parser, lessons_folder
from xgb_core import InputError
from xgb_core.support.assets import app_folder
from xgb_viz.text.words import Words


def read_arguments(parser: Parser, arguments: list[str]) -> Namespace:
    near = get_close_matches(arguments[0], COMMANDS, 1) if arguments and arguments[0].isalpha() else []
    if near and not Path(arguments[0]).exists():
        raise InputError("cli_misspelt", name=arguments[0], near=near[0])
    parser.add("run", nargs="?", metavar="RUN")
    parser.add("--port", type=int)
    parser.add("--no-browser", action="store_true")
    parser.add("--lan", action="store_true")
    parser.add("--lessons", metavar="FOLDER")
    parser.add("--version", action="store_true")
    return parser.parse_args(arguments)


def run(given: Namespace, words: Words) -> int:
    if given.version:
        print("boostlab", version("boostlab"))
        return 0
    if given.run:
        os.environ["BOOSTLAB_RUN"] = checked_run(given.run)
    if own_folder := lessons_folder(given.lessons):
        os.environ["BOOSTLAB_LESSONS"] = str(own_folder)
    address = network.EVERY_ADDRESS if given.lan else network.LOOPBACK
    hosts = network.room_addresses() if given.lan else []
    port = network.free_port(address, given.port)
    if given.lan:
        os.environ.setdefault("BOOSTLAB_LAN_URL", f"http://{hosts[0]}:{port}")
    threading.Thread(target=announce, args=(port, hosts, not given.no_browser, words), daemon=True).start()
    start_server(address, port)
    return 0


def checked_run(name: str) -> str:
    """A bad file is reported here, in one line, and not later on every visitor's page."""
    from xgb_core.io.any_model import read_run_or_model  # slow to import, and the server listens first

    read_run_or_model(name)
    return str(Path(name).expanduser().resolve())


def announce(port: int, hosts: list[str], open_browser: bool, words: Words) -> None:
    while not network.listens(port):
        time.sleep(0.03)
    url = f"http://{network.LOOPBACK}:{port}"
    if hosts:
        show_room_address(os.environ["BOOSTLAB_LAN_URL"], [f"http://{host}:{port}" for host in hosts], words)
    print(words("cli.serve.running", url=url), flush=True)
    if open_browser:
        webbrowser.open(url if words.language == "en" else f"{url}/?lang={words.language}")


def show_room_address(url: str, known: list[str], words: Words) -> None:
    segno.make_qr(url).terminal(compact=True)
    print(words("cli.serve.room", url=url))
    if others := [other for other in known if other != url]:
        print(words("cli.serve.other_addresses", urls="  ".join(others)))
    print(words("cli.serve.no_login"))


def start_server(address: str, port: int) -> None:
    from streamlit import net_util  # Streamlit is slow to import, and a bad argument need not wait for it
    from streamlit.web import cli

    # Asked by a page of another site, Streamlit would look up this computer's addresses on the internet.
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    options = [
        f"--server.address={address}",
        f"--server.port={port}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        "--logger.hideWelcomeMessage=true",
        "--logger.level=warning",
    ]
    if address == network.LOOPBACK:  # so that no other site can pose as this one
        options += [f"--server.allowedHosts={host}" for host in (network.LOOPBACK, "localhost")]
    arguments = [str(app_folder() / "app.py"), *options]
    with cli.main_run.make_context(
        "run", arguments
    ) as context:  # `cli.main` would wrap Ctrl-C in an error of its own
        cli.main_run.invoke(context)
