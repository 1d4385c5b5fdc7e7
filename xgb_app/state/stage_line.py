"""The line from a stage or a lesson player to its visitor's state, which a plain route finds by its token."""

from collections.abc import Callable
from secrets import token_urlsafe
from typing import Any
from weakref import WeakValueDictionary


class StageLine:
    reply: Callable[[Any], dict[str, Any]]

    def __init__(self) -> None:
        self.token = token_urlsafe()  # its address, which no other visitor can guess

    def open(self, reply: Callable[[Any], dict[str, Any]]) -> None:
        """It stays open for as long as the visit is kept."""
        self.reply = reply
        OPEN_LINES[self.token] = self


OPEN_LINES: WeakValueDictionary[str, StageLine] = WeakValueDictionary()  # by token
