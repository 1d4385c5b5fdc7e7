"""From a key press to all pictures updated, in Chromium, beside a fragment that changes one line of text.

Run `python benchmarks/stepping.py`. Both pages have the app's server settings, and take turns. The clock runs
inside the page, from the key event until the new frame is painted. With motion off it is timed at a lecture's
pace, and with every press made the moment that the last is painted, which leaves little time to fetch ahead.
With motion on, the clock stops at the motion's first frame, and the frames that it then drops are counted.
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
# Each line of the table: whether the pictures move, and the milliseconds between presses.
PACES = {
    "Motion off, 0.5 s apart": (False, 500),
    "Motion off, back to back": (False, 0),
    "Motion on, 0.5 s after it ends": (True, 500),
}
LINK = "/?data=breast_cancer&max_depth=4&n_estimators=50"  # it has a step for every press
TARGET = 2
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


def press(page: Page, pause: int, moves: bool = False) -> dict[str, Any]:
    page.wait_for_timeout(pause)
    page.evaluate("moves => nextPress(moves)", moves)
    page.keyboard.press("ArrowRight")
    return dict(page.evaluate("window.press"))


def line(pace: str, stage: Page, floor: Page) -> list[str]:
    ours, theirs, (moves, pause) = [], [], PACES[pace]
    stage.emulate_media(reduced_motion="no-preference" if moves else "reduce")
    for _ in range(TURNS):
        ours += [press(stage, pause, moves) for _ in range(PRESSES)]
        stage.wait_for_timeout(500)
        presses = [press(floor, pause) for _ in range(PRESSES)]
        theirs += [each["milliseconds"] for each in presses if not each["lost"]]
    times = [each["milliseconds"] for each in ours]
    figures = [f"{value:.0f}" for value in (median(times), quantiles(times, n=20)[-1], median(theirs))]
    counts = (sum(each[fault] for each in ours) for fault in ("lost", "blank", "jumped"))
    faults = [f"{count} (MISSED)" if count else "0" for count in counts]
    dropped, due = (sum(each[name] for each in ours) for name in ("dropped", "due"))
    frames = f"{dropped} of {due}" if moves else ""
    return [pace, *figures, against(median(times) / median(theirs), TARGET), frames, *faults]


def main() -> int:
    with serving() as app, serving(HERE / "one_line.py") as plain, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        stage = opened(browser, app.url + LINK, ".bl-stage[data-index]")
        floor = opened(browser, plain.url, "[data-testid=stText]")
        lines = [line(pace, stage, floor) for pace in PACES]
    header = ["Presses", "Median, ms", "95th percentile, ms", "One line, ms", "÷ one line"]
    print(table := markdown([*header, "Frames dropped", "Lost", "Blank", "Jumped"], lines))
    return int("MISSED" in table)


if __name__ == "__main__":
    sys.exit(main())
