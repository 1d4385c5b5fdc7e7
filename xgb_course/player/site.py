"""The course as a static site. The app serves these same files, so both show a lesson alike."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from string import Template

from markupsafe import Markup

from xgb_core.support.assets import asset, browser_code
from xgb_core.support.catalogues import LANGUAGES
from xgb_course import opening
from xgb_course.lessons.lesson import Lesson
from xgb_course.player.course import Course
from xgb_viz.exports.replay import REPLAY_SCRIPTS, run_json
from xgb_viz.exports.save_buttons import SAVE_SCRIPTS
from xgb_viz.stage import packing
from xgb_viz.steps import Display
from xgb_viz.text.markup import tag
from xgb_viz.text.math_style import math_style
from xgb_viz.text.words import Words

PLAYER = (
    *("pictures.css", "tree.css", "course/course.css", "course/lesson.css", "pictures.js", "address.js"),
    *("course/course_data.js", "course/course_place.js", "course/progress.js", "course/typed_answer.js"),
    *("course/shown_step.js", "course/lesson_figure.js", "course/question_box.js", "course/lesson_view.js"),
    *("course/contents_list.js", "course/player.js"),
)
BUNDLES = {
    "course": (*PLAYER, *opening.SCRIPTS, *SAVE_SCRIPTS, "course/site.css", "course/site.js"),
    "replay": REPLAY_SCRIPTS,
}
SHARED = ("index.html", "plotly.min.js", *(f"{name}.{end}" for name in BUNDLES for end in ("css", "js")))
MOST_REPLAYED_STEPS = 150  # a longer run is cut at the end of a round, to keep the site small


def site_files(own_folder: Path | None = None) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content."""
    yield from ((path, shared_file(path)) for path in SHARED)
    for language in LANGUAGES:
        course = Course(Words(language), own_folder)
        replays = (f"{stem}/replay.html" for stem, _ in course.readable_lessons())
        yield from (
            (f"{language}/{path}", course_file(course, path)) for path in (*course.data_paths(), *replays)
        )


def site_file(path: str, own_folder: Path | None = None) -> bytes:
    """Raises `LookupError` for a path that the site does not have."""
    if path in SHARED:
        return shared_file(path)
    language, _, below = path.partition("/")
    if language not in LANGUAGES:
        raise LookupError(path)
    return course_file(Course(Words(language), own_folder), below)


def course_file(course: Course, path: str) -> bytes:
    if not path.endswith("/replay.html"):
        return course.data_script(path)
    file = course.by_stem[path.removesuffix("/replay.html")]
    return replay_page(file.read(course.words), file.heading(course.words).title, course.words)


@cache
def shared_file(path: str) -> bytes:
    if path == "index.html":
        notes = (tag("p", Words(language)("lesson.needs_scripts"), lang=language) for language in LANGUAGES)
        return page("en", Words()("lesson.site_title"), "course", tag("noscript", *notes))
    if path == "plotly.min.js":
        return files("plotly").joinpath("package_data", path).read_bytes()
    bundle, _, end = path.partition(".")
    text = browser_code(BUNDLES[bundle], f".{end}")
    if end == "css":
        return (math_style() + text).encode()
    # A page that was opened from a folder may not load a module, so a function gives the script its scope.
    start = '"use strict";\nconst ROUTES = new URL(".", document.currentScript.src).href.slice(0, -1);'
    return f"(async () => {{\n{start}\n{text}\n}})();\n".encode()


def page(language: str, title: str, shared: str, body: Markup) -> bytes:
    template = Template(asset("browser", "course", "site.html").read_text("utf-8"))
    return template.substitute(
        language=language, title=Markup.escape(title), shared=shared, body=body
    ).encode()


@lru_cache(maxsize=64)
def replay_page(lesson: Lesson, title: str, words: Words) -> bytes:
    """The run that the lesson's ending opens."""
    picture = lesson.steps[lesson.explore_step - 1].picture
    trace = picture.view(picture.start, Words(lesson.language), False).run.trace
    ends = packing.outline(trace).starts[1:]
    rounds = max(sum(end <= MOST_REPLAYED_STEPS for end in ends), min(len(ends), 1))
    run = packing.gzipped_base64(run_json(trace, Display(words.language), rounds))
    data = tag("script", run, id="run", type="application/octet-stream")
    return page(words.language, title, "../../replay", data)
