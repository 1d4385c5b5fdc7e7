"""Retakes the pictures in this folder, in both languages. It needs Chromium and a Chinese font.

python -m docs.images.retake [round step lesson row tree]
"""

import io
import shutil
import sys
from pathlib import Path

import pandas as pd
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import xgb_core
import xgb_viz
from tests.server import serving
from xgb_app.links.table_field import packed
from xgb_app.runs.source import Source
from xgb_course.opening import opening_run

FOLDER = Path(__file__).parent
STILLS = {
    "step": "/?data=breast_cancer&stage=leaves&select=0&open=gain",
    "lesson": "/lessons?lesson=2",
    "row": "/row?data=penguins",
}
COLUMNS = {"en": ("hour", "bikes"), "zh": ("小时", "租车量")}
FRAME, MOTION, PAUSE = 80, 960, 1700  # milliseconds
# From here on the page's time passes only when it is told to, so every frame is sharp and evenly spaced.
STOP_THE_CLOCK = """() => {
  const waiting = [];
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  window.showTime = (time) => {
    for (const draw of waiting.splice(0)) draw(time);
    for (const each of document.getAnimations()) Object.assign(each, { playbackRate: 0, currentTime: time });
  };
}"""
STEP = """() => {
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  showTime(0);
}"""


def visit(page: Page, address: str) -> None:
    page.set_default_timeout(120_000)
    page.goto(address)
    page.locator(".bl svg").first.wait_for()
    page.locator('[data-test-script-state="notRunning"]').wait_for()
    page.wait_for_timeout(2000)


def picture(page: Page, top: int = 0) -> Image.Image:
    whole = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return whole.crop((0, top, *whole.size))


def take_round(page: Page, server: str, language: str) -> None:
    """The second round on the opening's table, from its gradients to its update."""
    rows, (feature, target) = opening_run().problem.train, COLUMNS[language]
    table = packed(Source(pd.DataFrame({feature: rows.X[:, 0]}), pd.Series(rows.y[:, 0], name=target), None))
    settings = "n_estimators=8&max_depth=2&eta=0.7&reg_lambda=0&round=2&stage=gradients"
    page.set_viewport_size({"width": 1200, "height": 740})
    visit(page, f"{server}/?table={table}&{settings}&present=1&lang={language}")
    page.evaluate(STOP_THE_CLOCK)
    top = page.locator(".bl-stage").evaluate("stage => Math.round(stage.getBoundingClientRect().top) - 4")
    frames, durations = [picture(page, top)], [PAUSE]
    while page.locator(".bl-stage").get_attribute("data-layout") != "sum":
        page.wait_for_timeout(1500)  # for the next scene to arrive
        page.evaluate(STEP)
        for time in range(FRAME, MOTION + 1, FRAME):
            page.evaluate("time => showTime(time)", time)
            frames.append(picture(page, top))
            durations.append(PAUSE if time == MOTION else FRAME)
        page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
    durations[-1] *= 2
    # One palette for all frames, so that what stands still is stored once.
    pauses = [frame for frame, duration in zip(frames, durations, strict=True) if duration > FRAME]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(pauses)))
    for i, frame in enumerate(pauses):
        sheet.paste(frame, (0, i * frame.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        FOLDER / f"round-{language}.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def take_trees() -> None:
    for name in ("diabetes", "breast_cancer"):
        tree = xgb_core.fit(*xgb_core.load_dataset(name), n_estimators=1, max_depth=3).rounds[0].trees[0]
        xgb_viz.save_tree(tree, FOLDER / f"tree-{name.replace('_', '-')}.svg", style="data")


def main(names: list[str]) -> None:
    if "tree" in names:
        take_trees()
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        for language in COLUMNS:
            for name in names:
                with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
                    if name == "round":
                        take_round(page, server.url, language)
                    elif name in STILLS:
                        visit(page, f"{server.url}{STILLS[name]}&lang={language}")
                        still = picture(page).quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
                        still.save(FOLDER / f"{name}-{language}.png", optimize=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["round", *STILLS, "tree"])
