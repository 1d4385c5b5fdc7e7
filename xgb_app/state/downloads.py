"""Files on their way to a visitor.

Streamlit's own button makes its file from the values of the page's last run, and the clean-up after any
visitor's next run may delete that file before it is fetched. These files belong to the one who asked.
"""

from collections import deque
from dataclasses import dataclass, field
from secrets import token_urlsafe
from weakref import WeakValueDictionary

MOST_WAITING = 8


@dataclass
class OfferedFile:
    name: str
    content: bytes
    mime: str | None
    token: str = field(default_factory=token_urlsafe)  # its address, which no other visitor can guess
    is_fetched: bool = False


OFFERED: WeakValueDictionary[str, OfferedFile] = WeakValueDictionary()  # by token


@dataclass
class Downloads:
    wanted: set[str] = field(default_factory=set)  # the keys of the buttons that were pressed
    files: deque[OfferedFile] = field(default_factory=lambda: deque(maxlen=MOST_WAITING))

    def offer(self, key: str, file: OfferedFile) -> None:
        """An interrupted run of the page and the next one may both make the file. It is offered once."""
        if key in self.wanted:
            self.wanted.discard(key)
            OFFERED[file.token] = file
            self.files.append(file)

    def waiting(self) -> list[str]:
        """The tokens of the files that the browser has yet to fetch. The others are let go."""
        for file in [file for file in self.files if file.is_fetched]:
            self.files.remove(file)
        return [file.token for file in self.files]
