"""The server's memory over 5,000 steps and 300 different fits, and for one upload with much text.

Run `python benchmarks/memory.py`, on Linux or macOS. It prints a Markdown table, and fails if the target is
missed.

A simulated visitor sets a λ that has not been used before, takes its share of the steps
through the new run, and repeats. The data is breast cancer at depth 4. At each tenth of the way `ps` reads
the server's resident memory. It has levelled off if the second half adds no more than 5%.

Chromium then uploads 4,900 rows of 20 text columns with 200 values each to a new server, after a tiny file,
and leaves. The rise in memory is set against the table as the trees see it, at 4 bytes a cell.
"""

import asyncio
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.classroom import LINK
from benchmarks.fitting import against, markdown
from benchmarks.simulated_visitor import PATIENCE, visiting
from tests.server import Server, serving
from xgb_app.departures import SECONDS_BETWEEN_SWEEPS

READINGS, TARGET = 10, 1.05
ROWS, COLUMNS, VALUES = 4900, 20, 200
MOST_PER_MATRIX, MOST_LEFT = 3.0, 0.5


def megabytes(server: Server) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])) / 1024


async def readings(server: Server, fits: int, steps: int) -> list[tuple[int, int, float]]:
    """The fits and steps so far, and the memory."""
    async with visiting(server.url, LINK) as visitor:
        taken, found = 0, [(0, 0, megabytes(server))]
        for fit in range(1, fits + 1):
            await visitor.change(reg_lambda=1 + fit / fits)
            while taken < steps * fit // fits:
                await visitor.step()
                taken += 1
            if fit * READINGS >= len(found) * fits:
                found.append((fit, taken, megabytes(server)))
    return found


def text_file(rows: int, columns: int, values: int) -> bytes:
    codes = np.random.default_rng(0).integers(values, size=(rows, columns))
    table = pd.DataFrame(codes).map("v{}".format).add_prefix("text").assign(y=codes[:, :3].sum(axis=1))
    return table.to_csv(index=False).encode()


def upload_readings(server: Server) -> tuple[float, float, float]:
    """The memory before the upload, at its highest, and after the visitor has left."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(locale="en-GB")
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{server.url}/data")
        page.get_by_text("Upload a table").click()
        picker = page.locator(".st-key-file input[type=file]")
        picker.set_input_files({"name": "first.csv", "mimeType": "text/csv", "buffer": text_file(60, 2, 3)})
        page.get_by_text(
            "Current run: first.csv"
        ).wait_for()  # the libraries that any upload needs are now loaded
        before = highest = megabytes(server)
        content = text_file(ROWS, COLUMNS, VALUES)
        picker.set_input_files({"name": "text.csv", "mimeType": "text/csv", "buffer": content})
        deadline = time.monotonic() + 5 * PATIENCE
        while not page.get_by_text("Current run: text.csv").count():
            if time.monotonic() > deadline:
                raise TimeoutError("The upload grew no tree.")
            highest = max(highest, megabytes(server))
            time.sleep(0.2)
    time.sleep(2 * SECONDS_BETWEEN_SWEEPS)
    return before, highest, megabytes(server)


def upload_report() -> str:
    with serving(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as server:
        before, highest, after = found = upload_readings(server)
    matrix = ROWS * COLUMNS * VALUES * 4 / 2**20
    ratios = (
        against((highest - before) / matrix, MOST_PER_MATRIX),
        against((after - before) / (highest - before), MOST_LEFT),
    )
    header = ["Before, MB", "Highest, MB", "After leaving, MB", "Rise ÷ encoded table", "Left ÷ rise"]
    return markdown(header, [[*(f"{memory:.0f}" for memory in found), *ratios]])


def main() -> int:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fits", type=int, default=300)
    parser.add_argument("--steps", type=int, default=5000)
    given = parser.parse_args()
    with serving() as server:
        found = asyncio.run(readings(server, given.fits, given.steps))
    lines = [[str(fits), f"{steps:,}", f"{memory:.0f}"] for fits, steps, memory in found]
    later = [memory for _, _, memory in found[len(found) // 2 :]]
    growth = against(max(later) / later[0], TARGET)
    print(markdown(["Fits", "Steps", "Memory, MB"], lines))
    print(f"The most in the second half ÷ that at halfway: {growth}")
    print(upload := upload_report())
    return int("MISSED" in growth + upload)


if __name__ == "__main__":
    sys.exit(main())
