"""Errors and notices are a code with its values, so that each language can word them."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from xgb_core.support.catalogues import catalogue


class Worded(Exception):
    section: ClassVar[str]

    def __init__(self, code: str, /, **values: Any) -> None:
        self.code = code
        self.values = values
        super().__init__(self.worded("en"))

    def worded(self, language: str) -> str:
        """A value called `causes` holds codes, which are worded too."""
        messages = catalogue(language)
        causes = "".join(messages[f"cause.{code}"] for code in str(self.values.get("causes", "")).split())
        return messages[f"{self.section}.{self.code}"].format(**self.values | {"causes": causes})

    def __reduce__(self) -> tuple[Any, ...]:
        # scikit-learn's parallel searches send errors between processes.
        return partial(type(self), self.code, **self.values), ()


class InputError(Worded, ValueError):
    """Bad data, a bad file or a bad parameter. The message names the cause and the remedy."""

    section = "error"


class Notice(Worded, UserWarning):
    """Something that was assumed, renamed or left out on the user's behalf."""

    section = "notice"


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items, for a message to name."""
    texts = [str(item) for item in items]
    return ", ".join(texts[:most] + ["…"] * (len(texts) > most))
