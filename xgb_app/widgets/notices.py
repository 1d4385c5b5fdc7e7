"""Errors and notices on the page, in the visitor's language."""

import re
from collections.abc import Iterable

import streamlit as st

from xgb_app.state.visitor import visit, words
from xgb_core import InputError
from xgb_core.support.errors import Worded

WORD_JOINER = "\u2060"  # has no width, and allows no line break


def inert(text: object) -> str:
    """Text that Streamlit's Markdown shows as it is: no link, image, formula, colour or emoji."""
    plain = re.sub(r"\s+", " ", str(text)).strip()
    # Addresses, :directives: and arrows are found after escapes are read, so those are also broken up.
    plain = re.sub(r"(?i)(:(?=\S)|@|www(?=\.)|<(?=[-=])|[->~](?=[-=>]))", rf"\1{WORD_JOINER}", plain)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", plain)


def show_notices(notices: Iterable[Worded]) -> None:
    """Each `Notice` or `InputError` once."""
    for text, notice in {notice.worded(words().language): notice for notice in notices}.items():
        if isinstance(notice, InputError):
            st.error(inert(text), icon=":material/error:")
        else:
            st.info(inert(text), icon=":material/info:")


def tell(message: Worded) -> None:
    """Show a message at the top of the page that is drawn next. For callbacks."""
    visit().messages.append(message)


def show_told() -> None:
    show_notices(visit().messages)
    visit().messages.clear()


def show_failure(error: Exception) -> bool:
    """What stands in place of a traceback. Streamlit still writes that to the server's log."""
    show_notices([error if isinstance(error, InputError) else InputError("unexpected")])
    return True
