"""The lab's notebooks and their solutions, both from the scripts in `assets/lab/`.

A line `# %%` begins a cell of code, and `# %% name` first puts in that text from the language's file. In a
function, the lines from `# solution` to its end are the student's to write.
"""

import json
import re
import tomllib
from typing import Any

from xgb_core.support.assets import asset
from xgb_viz.text.words import Words

NOTEBOOKS = {"build": "1-build-xgboost", "tune": "2-tune-and-explain"}
CELL = re.compile(r"^# %% ?(\w*)\n", re.MULTILINE)
SOLUTION = re.compile(r"^    # solution\n((?:    .*\n|\n(?=    ))+)", re.MULTILINE)
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
    "boostlab": {"lab": 1},
}


def lab_files(language: str, key: bool = False) -> dict[str, bytes]:
    """Each notebook under its file's name."""
    return {
        f"{name}{'-key' * key}.ipynb": json.dumps(
            notebook(script, language, key), ensure_ascii=False, indent=1
        ).encode()
        for script, name in NOTEBOOKS.items()
    }


def notebook(script: str, language: str, key: bool) -> dict[str, Any]:
    gap = f"    raise NotImplementedError  # {Words(language)('lab.your_code')}\n"
    texts = tomllib.loads(asset("lab", f"{language}.toml").read_text("utf-8"))[script]
    source = asset("lab", f"{script}.py").read_text("utf-8").replace('"en"', f'"{language}"')
    _, *pieces = CELL.split(SOLUTION.sub(r"\1" if key else gap, source))
    cells: list[dict[str, Any]] = []
    for name, code in zip(pieces[::2], pieces[1::2], strict=True):
        if name:
            cells.append({"cell_type": "markdown", "source": texts[name].strip()})
        if code.strip():
            cells.append(
                {"cell_type": "code", "source": code.strip(), "outputs": [], "execution_count": None}
            )
    cells = [cell | {"id": f"cell-{i}", "metadata": {}} for i, cell in enumerate(cells)]
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": METADATA, "cells": cells}
