"""Writing the static course into a folder, or into a zip file."""

from collections.abc import Callable
from pathlib import Path

from xgb_core.support.catalogues import LANGUAGES
from xgb_core.support.errors import InputError
from xgb_core.support.user_files import PATH_ERRORS, reason_of, zip_bytes
from xgb_course.lessons.files import lesson_files
from xgb_course.player.site import site_files
from xgb_viz.text.words import Words

MANIFEST = "boostlab-files.txt"  # what an earlier run wrote, and so what the next may replace


def check_lessons(words: Words, own_folder: Path | None) -> None:
    """A faulty lesson is named before any work is done, and never published."""
    for language in LANGUAGES:
        for file in lesson_files(language, own_folder).values():
            if not file.bundled:
                file.read(words)


def write_site(folder: Path, own_folder: Path | None, begun: Callable[[str], object]) -> int:
    """Gives the site's size in bytes. A file that the course did not write is never replaced or removed.

    `begun` is told of each language as its turn comes.
    """
    try:
        manifest = folder / MANIFEST
        ours = set(manifest.read_text("utf-8").splitlines()) if manifest.is_file() else set()
        files = {}
        for path, content in site_files(own_folder):
            if path not in ours and (folder / path).exists():
                raise InputError("course_would_replace", path=str(folder / path))
            files[path] = content
            if path.endswith("/contents.js"):
                begun(path.partition("/")[0])
        folder.mkdir(parents=True, exist_ok=True)
        # Listed first, in case the writing is cut short.
        manifest.write_text("\n".join(sorted(ours | files.keys())), "utf-8")
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        for language in LANGUAGES:
            for old in (folder / language).rglob("*"):
                if old.relative_to(folder).as_posix() in ours - files.keys():
                    old.unlink()
        manifest.write_text("\n".join(files), "utf-8")
    except InputError:
        raise
    except PATH_ERRORS as error:
        raise InputError("cannot_write", path=str(folder), reason=reason_of(error)) from error
    return sum(map(len, files.values()))


def zipped_site(own_folder: Path | None) -> bytes:
    return zip_bytes(site_files(own_folder), level=1)
