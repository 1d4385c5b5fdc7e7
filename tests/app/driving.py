"""Reading and driving pages under AppTest."""

import json
import re


def run_of(app):
    return app.session_state["visitor"].run


def upload(app, key, name, content):
    content = content.encode() if isinstance(content, str) else content
    return app.file_uploader(key=key).set_value((name, content, "application/octet-stream")).run()


def page_text(app):
    """The text of the page, as a visitor reads it."""
    kinds = ("markdown", "caption", "info", "success", "warning", "error")
    text = "\n".join(element.value for kind in kinds for element in getattr(app.main, kind))
    return re.sub(r"\\(.)", r"\1", text).replace("\u2060", "")


def pictures(app):
    """What each chart or picture on the page was sent, by key."""
    parts = (part.proto for part in app.main.get("bidi_component"))
    return {
        part.id.split("-", 2)[2]: json.loads(part.json) for part in parts if part.component_name == "picture"
    }


def shown_table(app):
    """The preview, column by column."""
    return [cells.tolist() for _, cells in app.dataframe[0].value.items()]


def open_tab(open_page, tab, **link):
    return open_page("data", **link).button_group(key="data.tab").set_value(tab).run()
