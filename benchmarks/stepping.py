"""From a key press to all pictures updated, in Chromium, beside a fragment that changes one line of text.

Run `python benchmarks/stepping.py`. Both pages have the app's server settings, and take turns. The clock runs
inside the page, from the key event until the new frame is painted. Each is timed at a lecture's pace, and
with every press made the moment that the last is painted, which leaves little time to fetch ahead.
"""

import shutil
import sys
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.fitting import against, markdown
from tests.server import serving

HERE = Path(__file__).parent
PAUSES = {"0.5 s apart": 500, "back to back": 0}
TURNS, PRESSES = 4, 20
# Added first, since the stage keeps a key that it uses from all later listeners.
LISTENER = "addEventListener('keydown', (event) => window.onPress?.(event), true)"


def opened(browser: Browser, url: str, shown: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(LISTENER)
    page.goto(url)
    page.locator(shown).wait_for(timeout=120_000)
    page.wait_for_timeout(3000)
    page.evaluate((HERE / "stepping.js").read_text("utf-8"), shown)
    return page


def press(page: Page, pause: int) -> dict[str, Any]:
    page.wait_for_timeout(pause)
    page.evaluate("nextPress()")
    page.keyboard.press("ArrowRight")
    return dict(page.evaluate("window.press"))


def line(pace: str, stage: Page, floor: Page) -> list[str]:
    ours, theirs = [], []
    for _ in range(TURNS):
        ours += [press(stage, PAUSES[pace]) for _ in range(PRESSES)]
        stage.wait_for_timeout(500)
        presses = [press(floor, PAUSES[pace]) for _ in range(PRESSES)]
        theirs += [each["milliseconds"] for each in presses if not each["lost"]]
    times = [each["milliseconds"] for each in ours]
    figures = [f"{value:.0f}" for value in (median(times), quantiles(times, n=20)[-1], median(theirs))]
    counts = (sum(each[fault] for each in ours) for fault in ("lost", "blank", "jumped"))
    faults = [f"{count} (MISSED)" if count else "0" for count in counts]
    return [pace, *figures, against(median(times) / median(theirs), 4), *faults]


def main() -> int:
    with serving() as app, serving(HERE / "one_line.py") as plain, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        stage = opened(
            browser, f"{app.url}/?data=breast_cancer&max_depth=4&n_estimators=30", ".bl-stage[data-index]"
        )
        floor = opened(browser, plain.url, "[data-testid=stText]")
        lines = [line(pace, stage, floor) for pace in PAUSES]
    header = ["Presses", "Median, ms", "95th percentile, ms", "One line, ms", "÷ one line"]
    print(table := markdown([*header, "Lost", "Blank", "Jumped"], lines))
    return int("MISSED" in table)


if __name__ == "__main__":
    sys.exit(main())
