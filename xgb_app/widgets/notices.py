"""Errors and notices on the page, in the visitor's language."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from xgb_app.state.visitor import visitor
from xgb_core import InputError
from xgb_core.support.errors import Worded
from xgb_core.trace import Trace

WORD_JOINER = "\u2060"  # has no width, and allows no line break


def escaped(text: object) -> str:
    """Text that Streamlit's Markdown shows as it is: no link, image, formula, colour or emoji."""
    plain = re.sub(r"\s+", " ", str(text)).strip()
    # Addresses, :directives: and arrows are found after escapes are read, so those are also broken up.
    plain = re.sub(r"(?i)(:(?=\S)|@|www(?=\.)|<(?=[-=])|[->~](?=[-=>]))", rf"\1{WORD_JOINER}", plain)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", plain)


def worded(notice: Worded) -> str:
    """A notice or an error as Markdown, in the visitor's language."""
    return escaped(notice.worded(visitor().language))


def show_notices(notices: Iterable[Worded]) -> None:
    """Each `Notice` or `InputError` once."""
    for text, notice in {worded(notice): notice for notice in notices}.items():
        if isinstance(notice, InputError):
            st.error(text, icon=":material/error:")
        else:
            st.info(text, icon=":material/info:")


def show_pending_notices() -> None:
    show_notices(visitor().pending_notices)
    visitor().pending_notices.clear()


@contextmanager
def or_show_reason(**look: Any) -> Iterator[None]:
    """A view that does not apply gives way to the reason, and the rest of the page carries on."""
    try:
        yield
    except InputError as error:
        st.info(worded(error), **look)


def refusal_of(check: Callable[[Trace], None], trace: Trace) -> str | None:
    """The reason that a check gives against this run, if any."""
    try:
        check(trace)
    except InputError as error:
        return worded(error)
    return None


def show_failure(error: Exception) -> bool:
    """What stands in place of a traceback. Streamlit still writes that to the server's log."""
    show_notices([error if isinstance(error, InputError) else InputError("unexpected")])
    return True
