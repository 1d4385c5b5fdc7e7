"""Text in the reader's language, from the message catalogues."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from xgb_core.support.catalogues import LANGUAGES, catalogue
from xgb_core.support.errors import InputError


@dataclass(frozen=True)
class Words:
    language: str = "en"

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise InputError(
                "not_a_choice", name="language", value=self.language, choices=", ".join(LANGUAGES)
            )

    def __call__(self, key: str, /, **values: Any) -> str:
        return catalogue(self.language)[key].format(**values)

    def html(self, key: str, /, **values: Any) -> Markup:
        """The same as HTML. Values are escaped, unless they are already `Markup`."""
        return escape(catalogue(self.language)[key]).format(**values)
