"""Formulas as LaTeX, for use in math mode with amsmath."""

import re
import unicodedata
from itertools import groupby

from xgb_viz.text.math_parser import (
    Atom,
    Bracketed,
    Clickable,
    Fraction,
    Kind,
    Part,
    Root,
    Row,
    Scripted,
    Space,
    is_tall,
    without_hat,
)

GREEK = "αβγδζηθικλμνξπρστυχψωΓΔΘΛΞΠΣΦΨΩ"
COMMANDS = {
    "×": "times", "·": "cdot", "±": "pm", "≈": "approx", "≠": "neq", "≤": "leq", "≥": "geq", "∈": "in",
    "∉": "notin", "∂": "partial", "∞": "infty", "‖": "Vert", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil",
    "⌉": "rceil", "→": "to", "←": "leftarrow", "⇒": "Rightarrow", "…": "ldots", "∇": "nabla", "∑": "sum",
    "∏": "prod", "★": "star", "∝": "propto", "∪": "cup", "∩": "cap", "⊆": "subseteq", "∅": "emptyset",
    "ε": "varepsilon", "φ": "varphi", "ϕ": "phi", "\\": "backslash",
}  # fmt: skip
# What pdfLaTeX has only in math mode, even where it stands among words.
SYMBOLS = {"−": "-", "∗": "*", "′": "'", "½": r"\tfrac{1}{2}", "<": "<", ">": ">", "|": "|"}
SYMBOLS |= {"²": "{}^{2}", "³": "{}^{3}", "₊": "{}_{+}", "₋": "{}_{-}"}
SYMBOLS |= {digit: f"{{}}_{{{value}}}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
SYMBOLS |= {symbol: f"\\{command} " for symbol, command in COMMANDS.items()}
ESCAPES = {special: f"\\{special}" for special in "#$%&_{}"}
ESCAPES |= {"^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "–": "--"}
BUILT_IN_FUNCTIONS = ("ln", "log", "exp", "max", "min")


def latex(formula: Part) -> str:
    """Of the spaces that end commands, only those before a letter are needed."""
    return re.sub(r"(\\[A-Za-z]+) (?=[ _^}),\]]|$)", r"\1", written(formula)).strip()


def written(part: Part) -> str:
    match part:
        case Atom():
            return written_atom(part)
        case Space(ems):
            return r"\quad " if ems > 1 else r"\,"
        case Row(parts):
            return re.sub(r"(?<=\})'", "{}'", "".join(map(written, parts)))  # or it is a second superscript
        case Fraction(top, bottom):
            return rf"\frac{braced(top)}{braced(bottom)}"
        case Root(inside):
            return rf"\sqrt{braced(inside)}"
        case Scripted(base, below, above):
            scripts = (f"{sign}{braced(each)}" for sign, each in (("_", below), ("^", above)) if each)
            return (braced(base) if isinstance(base, Row) else written(base)) + "".join(scripts)
        case Bracketed(opening, inside, closing):
            left, right = (r"\left", r"\right") if is_tall(inside) else ("", "")
            return f"{left}{symbols(opening)}{written(inside)}{right}{symbols(closing)}"
        case Clickable(inside):
            return written(inside)


def braced(part: Part) -> str:
    return f"{{{written(part).strip()}}}"


def written_atom(atom: Atom) -> str:
    kind, text = atom
    match kind:
        case Kind.FUNCTION if text == "Σ":
            return r"\sum "
        case Kind.FUNCTION:
            return f"\\{text} " if text in BUILT_IN_FUNCTIONS else rf"\operatorname{{{text}}}"
        case Kind.LETTER if letter := without_hat(text):
            return rf"\hat{{{symbols(letter)}}}"
        case Kind.NUMBER:
            return re.sub(r"(?<=\d)e(-?\d+)", r"\\mathrm{e}{\1}", symbols(text))
        case Kind.WORDS:
            return symbols(text, as_words=True)
        case Kind.OPERATOR:
            return ", " if text == "," else f" {symbols(text).strip()} "
    return symbols(text)


def symbols(text: str, as_words: bool = False) -> str:
    """Any text, with no character left that LaTeX would obey."""
    pieces = [piece(character, as_words) for character in re.sub(r"\s", " ", text)]
    runs = ((is_text, "".join(each for _, each in run)) for is_text, run in groupby(pieces, lambda p: p[0]))
    return "".join(rf"\text{{{run}}}" if is_text else run for is_text, run in runs)


def piece(character: str, as_words: bool) -> tuple[bool, str]:
    """Whether a character needs text mode, and how it is written there."""
    if character in GREEK:
        *_, case, _, name = unicodedata.name(character).lower().replace("lamda", "lambda").split()
        return False, f"\\{name.title() if case == 'capital' else name} "
    if character in SYMBOLS:
        return False, SYMBOLS[character]
    if character in ESCAPES:
        return True, ESCAPES[character]
    return as_words or not character.isascii(), character * character.isprintable()
