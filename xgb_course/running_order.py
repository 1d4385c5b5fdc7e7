"""A running order: the views of the app that a lecture goes through, with the teacher's notes."""

from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import tomli_w

from xgb_core.support.assets import asset
from xgb_core.support.errors import InputError
from xgb_course.toml_tables import Holds, checked, decoded, toml_table

FORMAT, VERSION = "boostlab running order", 1
SHIPPED = ("one-lecture", "two-lectures")
PAGES = ("step", "lessons", "results", "row", "compare", "data", "check", "export", "welcome")
MOST_BYTES, MOST_VIEWS = 2_000_000, 60
LONGEST = {"title": 120, "notes": 2000, "link": 20_000}
LARGEST = {"minutes": 600, "steps": 999}
ORDER = {"format": Holds.NAME, "version": Holds.NUMBER, "title": Holds.TEXT, "view": Holds.LIST}
VIEW = {"link": Holds.NAME, "title": Holds.TEXT, "notes": Holds.TEXT} | dict.fromkeys(LARGEST, Holds.NUMBER)


@dataclass(frozen=True)
class LectureView:
    link: str  # with no server's name, so that it opens on any
    title: str = ""
    notes: str = ""
    minutes: int = 0
    steps: int = 0  # how many to click through; 0 stands for the rest of a lesson, and for one elsewhere

    @property
    def page(self) -> str:
        return urlsplit(self.link).path.rpartition("/")[2] or "step"

    @property
    def fields(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.link).query, keep_blank_values=True))

    @property
    def has_steps(self) -> bool:
        return self.page in ("step", "lessons")


@dataclass(frozen=True)
class RunningOrder:
    title: str = ""
    views: tuple[LectureView, ...] = ()

    @property
    def minutes(self) -> int:
        return sum(view.minutes for view in self.views)


def order_bytes(order: RunningOrder) -> bytes:
    """Each view is a section of its own, which is easier to edit than one long line."""
    head = tomli_w.dumps({"format": FORMAT, "version": VERSION, "title": order.title})
    views = ({key: value for key, value in asdict(view).items() if value} for view in order.views)
    return "\n[[view]]\n".join([head, *(tomli_w.dumps(v, multiline_strings=True) for v in views)]).encode()


def shipped_order(name: str, language: str) -> RunningOrder:
    return read_order(asset("lectures", f"{name}.toml").read_bytes(), language)


def read_order(content: bytes, language: str) -> RunningOrder:
    if len(content) > MOST_BYTES:
        raise InputError("order_too_large", views=MOST_VIEWS, megabytes=MOST_BYTES // 10**6)
    table = toml_table(decoded(content))
    if table.get("format") != FORMAT:
        raise InputError("order_format", format=FORMAT)
    if table.get("version") != VERSION:
        raise InputError("lesson_version", version=VERSION)
    table = within_limits(checked(table, "", ORDER, "view", language))
    if len(table["view"]) > MOST_VIEWS:
        raise InputError("order_too_large", views=MOST_VIEWS, megabytes=MOST_BYTES // 10**6)
    views = (read_view(entry, number, language) for number, entry in enumerate(table["view"], 1))
    return RunningOrder(table.get("title", ""), tuple(views))


def read_view(entry: Any, number: int, language: str) -> LectureView:
    try:
        entry = within_limits(checked(entry, "view.", VIEW, "link", language))
        return LectureView(**entry | {"link": own_link(entry["link"])})
    except InputError as error:
        raise InputError("order_view", number=number, cause=error.worded(language)) from error


def within_limits(table: dict[str, Any]) -> dict[str, Any]:
    for key, value in table.items():
        if key in LONGEST and len(value) > LONGEST[key]:
            raise InputError("order_text_long", key=key, most=LONGEST[key])
        if key in LARGEST and not (type(value) is int and 0 <= value <= LARGEST[key]):
            raise InputError("order_number", key=key, most=LARGEST[key])
    return table


def own_link(link: str) -> str:
    """A link that was copied from any server means the same view on this one."""
    try:
        view, query = LectureView(link.strip()), urlsplit(link.strip()).query
        if view.page not in PAGES:
            raise ValueError(link)
    except ValueError as error:
        raise InputError("order_link", link=link[:60]) from error
    return f"/{'' if view.page == 'step' else view.page}?{query}".removesuffix("?")
