"""A formula as a tree, read from a small part of TeX. MathML, LaTeX and slides are all written from it.

    parse(r"w = -\\frac{G}{H + λ} = #w", {"w": "1.5"})

There are `\\frac`, `\\sqrt`, `\\text`, `\\hat`, `^`, `_`, braces, `\\,` and `\\quad`; other symbols are
typed as they are. `#name` takes a value: a number, a numeral, a `Word`, or an `Openable` around one of those.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import Action, Openable

FUNCTIONS = "ln|log|exp|max|min|sign|clip|argmin"
TOKEN = re.compile(rf"\\text\{{[^}}]*\}}|\\[a-z]+|\\,|#[A-Za-z][A-Za-z0-9]*|\d+(?:\.\d+)?|{FUNCTIONS}|\S")
OPERATORS = {"-": "−", "*": "×", "'": "′"}
BRACKETS = {"(": ")", "[": "]", "⌊": "⌋", "⌈": "⌉"}
HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"


class Word(NamedTuple):
    """Words inside a formula."""

    text: object


class Kind(Enum):
    LETTER = auto()
    NUMBER = auto()
    WORDS = auto()
    FUNCTION = auto()  # ln, max and the like, and Σ
    OPERATOR = auto()  # with space on both sides
    MARK = auto()  # with none: a sign, a prime, a bar, or a bracket that has no partner


class Atom(NamedTuple):
    kind: Kind
    text: str


class Space(NamedTuple):
    ems: float


class Row(NamedTuple):
    parts: tuple["Part", ...]


class Fraction(NamedTuple):
    top: "Part"
    bottom: "Part"


class Root(NamedTuple):
    inside: "Part"


class Scripted(NamedTuple):
    base: "Part"
    below: "Part | None" = None
    above: "Part | None" = None


class Bracketed(NamedTuple):
    opening: str
    inside: Row
    closing: str


class Clickable(NamedTuple):
    inside: "Part"
    action: Action


Part = Atom | Space | Row | Fraction | Root | Scripted | Bracketed | Clickable


def parse(source: str, values: Mapping[str, Any]) -> Row:
    return group(iter(TOKEN.findall(source)), values)


def group(tokens: Iterator[str], values: Mapping[str, Any]) -> Row:
    """Everything up to the closing brace."""
    parts: list[Part] = []
    unclosed: list[tuple[int, str]] = []  # the place of each opening bracket, and the bracket
    for token in tokens:
        if token == "}":
            break
        if token in ("^", "_"):
            base, script = parts.pop(), term(next(tokens), tokens, values)
            base = base if isinstance(base, Scripted) else Scripted(base)
            parts.append(base._replace(above=script) if token == "^" else base._replace(below=script))
        elif unclosed and token == BRACKETS[unclosed[-1][1]]:
            start, opening = unclosed.pop()
            parts[start:] = [Bracketed(opening, Row(tuple(parts[start + 1 :])), token)]
        elif token in "-+±" and not (parts and ends_a_term(parts[-1])):
            parts.append(Atom(Kind.MARK, OPERATORS.get(token, token)))
        else:
            unclosed += [(len(parts), token)] * (token in BRACKETS)
            parts.append(term(token, tokens, values))
    return Row(tuple(parts))


def ends_a_term(part: Part) -> bool:
    """Whether a minus after it subtracts, and is not a sign."""
    return not isinstance(part, Atom) or (part.kind is not Kind.OPERATOR and part.text not in "([⌊⌈−+±/")


def term(token: str, tokens: Iterator[str], values: Mapping[str, Any]) -> Part:
    def argument() -> Part:
        return term(next(tokens), tokens, values)

    match token:
        case "{":
            return group(tokens, values)
        case r"\frac":
            return Fraction(argument(), argument())
        case r"\sqrt":
            return Root(argument())
        case r"\hat":
            return hatted(argument())
        case r"\,":
            return Space(0.3)
        case r"\quad":
            return Space(1.2)
    if token.startswith("\\text"):
        return Atom(Kind.WORDS, token[6:-1])
    if token.startswith("\\"):
        raise ValueError(f"Unknown command in a formula: {token}")
    if token.startswith("#"):
        return value_part(values[token[1:]])
    if token[0].isdigit() or token in "½∞":
        return Atom(Kind.NUMBER, token)
    if token.isalpha():
        return Atom(Kind.FUNCTION if len(token) > 1 or token == "Σ" else Kind.LETTER, token)
    return Atom(Kind.MARK if token in "()[]⌊⌋⌈⌉|‖'!/∂" else Kind.OPERATOR, OPERATORS.get(token, token))


def hatted(part: Part) -> Part:
    match part:
        case Row((only,)):
            return hatted(only)
        case Row(parts):
            return Row(tuple(map(hatted, parts)))
        case Atom(Kind.LETTER, letter):
            return Atom(Kind.LETTER, unicodedata.normalize("NFC", letter + HAT))
    return part


def value_part(value: Any) -> Part:
    match value:
        case Word(text):
            return Atom(Kind.WORDS, str(text))
        case Openable(content, action):
            return Clickable(value_part(content), action)
    return Atom(Kind.NUMBER, value if isinstance(value, str) else numeral(value))


def is_tall(part: Part) -> bool:
    """Whether brackets around it must grow."""
    match part:
        case Row(parts):
            return any(map(is_tall, parts))
        case Root(inside) | Scripted(inside) | Bracketed(_, inside):
            return is_tall(inside)
    return isinstance(part, Fraction)


def without_hat(letter: str) -> str | None:
    """The letter under a hat, if there is one."""
    decomposed = unicodedata.normalize("NFD", letter)
    return decomposed[0] if decomposed[1:] == HAT else None
