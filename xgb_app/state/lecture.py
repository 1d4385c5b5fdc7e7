"""The teacher's running order, and how far the lecture has come."""

from dataclasses import dataclass, field, replace
from typing import Any

from xgb_app.state.homes import InBrowser, InVisit
from xgb_core import InputError
from xgb_course.running_order import MOST_VIEWS, LectureView, RunningOrder


@dataclass(slots=True)
class Lecture:
    order: InBrowser[RunningOrder] = field(default_factory=RunningOrder)
    playing: InBrowser[int | None] = None  # the index of the view on show
    first_step: InBrowser[int | None] = None  # where that view begins, as its page counts steps
    from_end: InVisit[bool] = False  # whether that view was reached by going back
    before: InVisit[RunningOrder | None] = None  # what Undo brings back
    turns: InVisit[int] = 0

    @property
    def view(self) -> LectureView | None:
        views = self.order.views
        return views[self.playing] if self.playing is not None and 0 <= self.playing < len(views) else None

    def use(self, order: RunningOrder) -> None:
        self.before, self.order, self.playing = self.order, order, None

    def undo(self) -> None:
        self.order, self.before, self.playing = self.before or self.order, None, None

    def add(self, view: LectureView) -> None:
        if len(self.order.views) >= MOST_VIEWS:
            raise InputError("order_full", views=MOST_VIEWS)
        self.order, self.before = replace(self.order, views=(*self.order.views, view)), None

    def rename(self, title: str) -> None:
        self.order = replace(self.order, title=title)

    def edit(self, index: int, name: str, value: Any) -> None:
        views = (replace(v, **{name: value}) if i == index else v for i, v in enumerate(self.order.views))
        self.order = replace(self.order, views=tuple(views))

    def move(self, index: int, by: int | None) -> None:
        """None removes the view."""
        views = list(self.order.views)
        moved = views[index : index + 1]
        del views[index : index + 1]
        if by is not None:
            views[max(index + by, 0) : max(index + by, 0)] = moved
        self.use(replace(self.order, views=tuple(views)))
