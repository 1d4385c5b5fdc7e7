"""How long Step through takes to appear, beside a Streamlit app that shows one line of text.

Run `python benchmarks/starting.py`. It prints a Markdown table, and fails if a target is missed.

A cold start is timed from the command, `boostlab` or `streamlit run`. Chromium is already open, and asks for
the page as soon as the server listens. A second visitor then comes to that server, which is now warm. Each
has an empty browser cache. The clock stops when the line, or the tree and the charts, have been painted.
"""

import compileall
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median
from time import time

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.fitting import against, markdown
from tests.server import Server, serving, serving_by_command
from xgb_core.support.assets import app_folder

LINKS = {"Dosage": "/?data=dosage", "Breast cancer, depth 4": "/?data=breast_cancer&max_depth=4"}
TARGETS = {"Cold": 2.0, "Warm": 2.5}
LINE = ["[data-testid=stText]"]
STAGE = [".bl-main .node", ".bl-upper .bl-plot"]  # all panels are drawn in one frame
PAINTED = """(selectors) => new Promise((resolve) => {
  const look = () => selectors.every((each) => document.querySelector(each))
    ? setTimeout(() => resolve(Date.now() / 1000)) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""

Start = Callable[[], AbstractContextManager[Server]]


def blank_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-GB")
    page.wait_for_timeout(500)  # so that opening it costs the visit nothing
    return page


def painted_at(page: Page, url: str, shown: list[str]) -> float:
    page.goto(url, wait_until="commit")
    moment = page.wait_for_function(PAINTED, arg=shown, timeout=120_000).json_value()
    page.close()
    return float(moment)


def cold_and_warm(browser: Browser, start: Start, link: str, shown: list[str]) -> tuple[float, float]:
    page, began = blank_page(browser), time()
    with start() as server:
        cold = painted_at(page, server.url + link, shown) - began
        page, began = blank_page(browser), time()
        return cold, painted_at(page, server.url + link, shown) - began


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=5)
    turns = parser.parse_args().turns
    for package in app_folder().glob("xgb_*"):
        compileall.compile_dir(package, quiet=1)  # as an install or a first start does
    visits: list[tuple[Start, str, list[str]]] = [
        (partial(serving, Path(__file__).parent / "one_line.py"), "/", LINE),
        *((serving_by_command, link, STAGE) for link in LINKS.values()),
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        times = [[cold_and_warm(browser, *visit) for visit in visits] for _ in range(turns)]
    lines = []
    for kind, (server, target) in enumerate(TARGETS.items()):
        floor, *ours = (median(turn[visit][kind] for turn in times) for visit in range(len(visits)))
        for name, seconds in zip(LINKS, ours, strict=True):
            lines.append([server, name, f"{seconds:.2f}", f"{floor:.2f}", against(seconds / floor, target)])
    print(table := markdown(["Server", "Run", "Step through, s", "One line, s", "÷ one line"], lines))
    return int("MISSED" in table)


if __name__ == "__main__":
    sys.exit(main())
