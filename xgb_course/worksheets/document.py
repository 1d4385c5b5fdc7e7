"""A web page that needs no other file and no network."""

from functools import cache

from markupsafe import Markup

from xgb_core.support.assets import asset
from xgb_viz.text.math_style import math_style
from xgb_viz.text.words import Words

DOCUMENT = Markup(
    '<!doctype html>\n<html lang="{language}"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>{title}</title><style>{style}</style></head>\n"
    '<body class="bl bl-inert">\n{body}\n</body></html>\n'
)


def document(title: str, body: Markup, words: Words, *style_sheets: str) -> str:
    return str(DOCUMENT.format(language=words.language, title=title, style=style(*style_sheets), body=body))


@cache
def style(*names: str) -> Markup:
    sheets = (asset("browser", name).read_text("utf-8") for name in ("pictures.css", *names))
    return Markup("".join(sheets) + math_style())
