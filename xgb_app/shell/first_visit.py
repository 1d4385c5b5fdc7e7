"""Who is shown the opening unasked."""

from xgb_app.links.read_link import KNOWN, Fields
from xgb_app.runs.launch import saved_run
from xgb_app.shell.keeper import browser_has_work
from xgb_app.state.visitor import visitor


def is_first_visit(link: Fields) -> bool:
    """The bare address or the opening's own, with no work to go back to.

    Messaging apps add fields that mean nothing here.
    """
    names_a_place = visitor().page not in ("step", "welcome") or link.keys() & KNOWN - {"lang"}
    return not (names_a_place or browser_has_work() or saved_run() or visitor().pending_notices)
