"""Lessons as a teacher has them: the manual's example, and files that version 0.1 read."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "course.md").read_text("utf-8")
OWN_LESSON = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
RELEASED = Path(__file__).parent / "released_lessons"
