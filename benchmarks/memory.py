"""The server's memory over 5,000 steps and 300 different fits.

Run `python benchmarks/memory.py`, on Linux or macOS. It prints a Markdown table, and fails if the target is
missed.

A websocket client (simulated_visitor.py) sets a λ that has not been used before, takes its share of the steps
through the new run, and repeats. The data is breast cancer at depth 4. At each tenth of the way `ps` reads
the server's resident memory. It has levelled off if the second half adds no more than 5%.
"""

import asyncio
import subprocess
import sys
from argparse import ArgumentParser

from benchmarks.classroom import LINK
from benchmarks.fitting import against, markdown
from benchmarks.simulated_visitor import visiting
from tests.server import Server, serving

READINGS, TARGET = 10, 1.05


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
    return int("MISSED" in growth)


if __name__ == "__main__":
    sys.exit(main())
