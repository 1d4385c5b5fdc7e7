"""A lesson's Markdown as HTML, with its figures and formulas. It can hold no HTML and no image."""

import re
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

from xgb_core.support.errors import InputError
from xgb_course.lessons.configured_picture import figure_text
from xgb_course.lessons.placeholders import PLACEHOLDER, Figures, formula_line, sentence
from xgb_viz.text.markup import tag
from xgb_viz.text.words import Words

# As in Pandoc, so that "$5 and $10" is no formula.
FORMULA = re.compile(r"\$(?!\s)([^$\n]+)(?<![\s\\])\$(?!\d)")
CODE_OR_FORMULA = re.compile(rf"(```.*?```|`[^`\n]+`|{FORMULA.pattern.replace('([', '(?:[')})", re.DOTALL)
BOLD = re.compile(r"\*\*(?![\s*])(.+?)(?<!\s)\*\*(?!\*)", re.DOTALL)


@dataclass(frozen=True)
class Prose:
    """Writes the texts of one step."""

    figures: Figures
    words: Words
    version: int = 2
    secret: frozenset[str] = frozenset()  # the figures that these texts must not give away

    def block(self, text: str) -> Markup:
        return Markup(MARKDOWN.render(self.filled(text), {"prose": self}))

    def inline(self, text: str) -> Markup:
        return Markup(MARKDOWN.renderInline(self.filled(text), {"prose": self}))

    def plain(self, text: str) -> str:
        return sentence(self.keeping_secrets(text), self.figures, self.words)

    def keeping_secrets(self, text: str) -> str:
        for name in self.secret:
            if re.search(rf"\{{{name}\}}|#{name}\b", text):
                raise InputError("lesson_gives_away", name=name)
        return text

    def filled(self, text: str) -> str:
        pieces = CODE_OR_FORMULA.split(self.keeping_secrets(text))
        return "".join(self.literal(piece) if i % 2 else self.plain(piece) for i, piece in enumerate(pieces))

    def literal(self, text: str) -> str:
        """Code and formulas have braces of their own. Format 1 also had figures in the braces of formulas."""

        def figure(found: re.Match[str]) -> str:
            return figure_text(self.figures[found[1]], self.words) if found[1] in self.figures else found[0]

        return text if text.startswith("$") and self.version > 1 else PLACEHOLDER.sub(figure, text)

    def formula(self, source: str) -> Markup:
        try:
            return Markup(str(formula_line(source, self.figures)).replace(' displaystyle="true"', ""))
        except InputError:
            if self.version > 1:
                raise
            return tag("code", source)  # format 1 allowed any TeX here


def formula_rule(state: StateInline, silent: bool) -> bool:
    found = FORMULA.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = str(state.env["prose"].formula(found[1]))
    state.pos = found.end()
    return True


def bold_rule(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside bold text that ends in punctuation, and Chinese has no spaces."""
    found = BOLD.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        end = state.posMax
        state.push("strong_open", "strong", 1)
        state.pos, state.posMax = found.span(1)
        state.md.inline.tokenize(state)
        state.push("strong_close", "strong", -1)
        state.posMax = end
    state.pos = found.end()
    return True


def link_start(renderer: Any, tokens: Any, index: int, *_: object) -> str:
    address = str(escape(tokens[index].attrs["href"]))
    if address.startswith("lesson:"):
        name = address.removeprefix("lesson:")
        return f'<a href="?lesson={name}" data-lesson="{name}">'
    return f'<a href="{address}" target="_blank" rel="noopener noreferrer">'


MARKDOWN = MarkdownIt("js-default").disable("image")
MARKDOWN.inline.ruler.before("emphasis", "formula", formula_rule)
MARKDOWN.inline.ruler.before("emphasis", "bold", bold_rule)
MARKDOWN.add_render_rule("link_open", link_start)
