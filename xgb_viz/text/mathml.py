"""Formulas as MathML, which browsers draw with no script, from a small part of TeX.

    math(r"w = -\\frac{G}{H + λ} = #w", w="1.5")

There are `\\frac`, `\\sqrt`, `\\text`, `\\hat`, `^`, `_`, braces and `\\,`; other symbols are typed as they
are. `#name` takes a value: a number, a numeral, a `Word`, an `Openable` or `Markup`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from xgb_viz.text.markup import button_attributes, tag
from xgb_viz.text.numerals import numeral
from xgb_viz.text.rich import Openable

FUNCTIONS = "ln|log|exp|max|min|sign|clip|argmin"
TOKEN = re.compile(rf"\\text\{{[^}}]*\}}|\\[a-z]+|\\,|#[A-Za-z][A-Za-z0-9]*|\d+(?:\.\d+)?|{FUNCTIONS}|\S")
OPERATORS = {"-": "−", "*": "×", "'": "′"}


class Word(NamedTuple):
    """Words inside a formula."""

    text: object


def math(source: str, /, **values: Any) -> Markup:
    tokens = iter(TOKEN.findall(source))
    return Markup(f'<math displaystyle="true">{group(tokens, values)}</math>')


def group(tokens: Iterator[str], values: Mapping[str, Any]) -> str:
    """Everything up to the closing brace, as one element."""
    atoms: list[dict[str, str]] = []
    for token in tokens:
        if token == "}":
            break
        if token in ("^", "_"):
            atoms[-1][token] = atom(next(tokens), tokens, values)
        else:
            follows = bool(atoms) and not re.fullmatch(r"<mo[^>]*>[^)\]|]</mo>", atoms[-1][""])
            if token in ("-", "+") and not follows:
                atoms.append({"": f'<mo lspace="0" rspace="0">{OPERATORS.get(token, token)}</mo>'})
            else:
                atoms.append({"": atom(token, tokens, values)})
    return f"<mrow>{''.join(map(scripted, atoms))}</mrow>"


def scripted(parts: dict[str, str]) -> str:
    name = "m" + "sub" * ("_" in parts) + "sup" * ("^" in parts)
    inside = parts[""] + parts.get("_", "") + parts.get("^", "")
    return inside if name == "m" else f"<{name}>{inside}</{name}>"


def atom(token: str, tokens: Iterator[str], values: Mapping[str, Any]) -> str:
    def argument() -> str:
        return atom(next(tokens), tokens, values)

    match token:
        case "{":
            return group(tokens, values)
        case r"\frac":
            return f"<mfrac>{argument()}{argument()}</mfrac>"
        case r"\sqrt":
            return f"<msqrt>{argument()}</msqrt>"
        case r"\hat":  # one character, since placing an accent needs a maths font
            return argument().replace("</mi>", "\N{COMBINING CIRCUMFLEX ACCENT}</mi>").replace("y\u0302", "ŷ")
        case r"\,":
            return '<mspace width="0.3em"></mspace>'
        case r"\quad":
            return '<mspace width="1.2em"></mspace>'
    if token.startswith("\\text"):
        return str(value_element(Word(token[6:-1])))
    if token.startswith("\\"):
        raise ValueError(f"Unknown command in a formula: {token}")
    if token.startswith("#"):
        return str(value_element(values[token[1:]]))
    if token[0].isdigit():
        return f"<mn>{token}</mn>"
    if token.isalpha():
        # Upright letters slanted by the style sheet: true maths italics need a font that few machines have.
        slant = ' class="letter"' if len(token) == 1 and token not in "ΣΩΔ" else ""
        return f'<mi mathvariant="normal"{slant}>{token}</mi>'
    tight = ' stretchy="false" lspace="0" rspace="0"' if token in "()[]|‖'" else ""
    return f"<mo{tight}>{escape(OPERATORS.get(token, token))}</mo>"


def value_element(value: Any) -> Markup:
    match value:
        case Markup():
            return value
        case Word(text):
            return tag("mtext", str(text).replace(" ", "\N{NO-BREAK SPACE}"))
        case Openable(content, action):
            return tag("mrow", value_element(content), **button_attributes(action))
    return tag("mn", value if isinstance(value, str) else numeral(value))


def bracketed(value: Any) -> str:
    """A numeral for use after an operator or under a power."""
    text = value if isinstance(value, str) else numeral(value)
    return f"({text})" if text.startswith("−") else text
