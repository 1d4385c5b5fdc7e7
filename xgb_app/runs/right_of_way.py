"""Steps go before fits. Python runs one thread at a time, and a student notices a slow step the most."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

LONGEST_WAIT = 0.03  # seconds, so that a stream of steps cannot stop a fit


class RightOfWay:
    def __init__(self) -> None:
        self.holders, self.changed = 0, Condition()

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self.changed:
            self.holders += 1
        try:
            yield
        finally:
            with self.changed:
                self.holders -= 1
                self.changed.notify_all()

    def give_way(self) -> None:
        with self.changed:
            self.changed.wait_for(lambda: not self.holders, LONGEST_WAIT)


STEPS = RightOfWay()
