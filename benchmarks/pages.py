"""Opening Results, Follow a row and Compare, and changing their round, beside switching to an empty page.

Run `python benchmarks/pages.py`. It prints a Markdown table, and fails if a target is missed.

A copy of the app, in which two pages are left empty, serves bike sharing with 100 rounds to Chromium. For
each view of each page, a new λ is fitted while an empty page is on show, so that nothing about the run is
cached. Then three things are timed inside the page (see pages.js): going to the other empty page, going from
there to the view, and moving its round back by one. Compare has a pinned run beside the new one. Cross-
validation is left out, since it trains. The figures are medians.
"""

import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.fitting import against, markdown
from tests.server import serving
from xgb_core.support.assets import app_folder
from xgb_viz.text.words import Words

BY_FEATURE = "feature"  # the sum's other half, behind a switch of its own
VIEWS = {
    "results": ("curves", "fit", "errors", "importance", "contributions", "dependence"),
    "row": ("sum", BY_FEATURE, "paths", "history", "change", "hardest"),
    "compare": ("curves", "fits", "trees"),
}
EMPTY = ("data", "export")
TARGET = 5
CLOCK = Path(__file__).with_suffix(".js").read_text("utf-8")
PENALTIES = count(2)
words = Words()


def app_with_empty_pages(folder: Path) -> Path:
    shutil.copytree(app_folder() / "pages", folder / "pages")
    for name in EMPTY:
        (folder / "pages" / f"{name}.py").write_text("")
    return Path(shutil.copy(app_folder() / "app.py", folder))


def timed(page: Page, action: Callable[[], None]) -> float:
    page.evaluate(CLOCK)
    action()
    return float(page.evaluate("window.timing"))


def go_to(page: Page, name: str) -> float:
    return timed(page, page.get_by_role("link", name=words(f"page.{name}"), exact=True).click)


def one_turn(page: Page, name: str) -> tuple[float, float, float]:
    """In milliseconds: the empty page, opening the view, and changing its round."""
    go_to(page, EMPTY[0])
    penalty = page.locator(".st-key-set_reg_lambda input")
    penalty.fill(str(next(PENALTIES)))
    timed(page, lambda: penalty.press("Enter"))
    empty, opening = go_to(page, EMPTY[1]), go_to(page, name)
    slider = page.locator(".st-key-rounds").get_by_role("slider")
    return empty, opening, timed(page, lambda: slider.press("ArrowLeft"))


def title_of(name: str, view: str) -> str:
    return words("why.by.feature" if view == BY_FEATURE else f"{name}.tab.{view}")


def view_times(page: Page, name: str, view: str, turns: int) -> list[tuple[float, float, float]]:
    chooser = ".st-key-row-sum_by" if view == BY_FEATURE else f".st-key-{name}-tab"
    tab = page.locator(chooser).get_by_text(title_of(name, view), exact=True)
    if view != VIEWS[name][0]:
        timed(page, tab.click)
    return [one_turn(page, name) for _ in range(turns)]


def table(page: Page, names: list[str], turns: int) -> str:
    times = {}
    for name in names:
        go_to(page, name)
        if name == "compare":
            timed(page, page.get_by_role("button", name=words("compare.pin")).click)
        for view in VIEWS[name]:
            title = words(f"page.{name}") + ": " + title_of(name, view)
            times[title] = view_times(page, name, view, turns)
    lines = []
    for title, turns_taken in times.items():
        empty, *ours = map(median, zip(*turns_taken, strict=True))
        ratios = [against(each / empty, TARGET) for each in ours]
        lines.append([title, *(f"{each:.0f}" for each in (empty, *ours)), *ratios])
    header = ["View", "Empty page, ms", "Opening, ms", "New round, ms", "Opening ÷ empty", "Round ÷ empty"]
    return markdown(header, lines)


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=5, help="how often each view is timed")
    parser.add_argument("--only", choices=VIEWS, help="time one page")
    given = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        serving(app_with_empty_pages(Path(folder))) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/?data=bike_sharing&n_estimators=100&lang=en")
        page.locator(".bl-stage[data-index]").wait_for(timeout=120_000)
        print(result := table(page, [given.only] if given.only else list(VIEWS), given.turns))
    return int("MISSED" in result)


if __name__ == "__main__":
    sys.exit(main())
