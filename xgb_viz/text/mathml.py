"""Formulas as MathML, which browsers draw with no script. math_parser.py says how they are typed.

math(r"w = -\\frac{G}{H + λ} = #w", w="1.5")
"""

from typing import Any

from markupsafe import Markup, escape

from xgb_viz.text.latex import latex
from xgb_viz.text.markup import button_attributes, tag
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
    Word,
    ends_a_term,
    is_tall,
    parse,
    without_hat,
)
from xgb_viz.text.numerals import numeral

__all__ = ["Word", "bracketed", "math"]

UPRIGHT = "ΓΔΘΛΞΠΦΨΩ"  # as in TeX
THIN = "0.17em"


def math(source: str, /, **values: Any) -> Markup:
    """The element carries its own LaTeX, for whoever wants to copy it."""
    formula = parse(source, values)
    return Markup(
        f'<math displaystyle="true" data-latex="{escape(latex(formula))}">{element(formula)}</math>'
    )


def element(part: Part, before: Part | None = None, after: Part | None = None) -> str:
    """A function's name is set off from its neighbours, so it needs to know them."""
    match part:
        case Atom(Kind.FUNCTION, name):
            left = THIN if before is not None and ends_a_term(before) else "0"
            following = after.base if isinstance(after, Scripted) else after
            right = "0" if following is None or isinstance(following, Bracketed | Space) else THIN
            style = ' class="sum"' * (name == "Σ")
            return f'<mo lspace="{left}" rspace="{right}" movablelimits="false"{style}>{name}</mo>'
        case Atom():
            return atom_element(part)
        case Space(ems):
            return f'<mspace width="{ems}em"></mspace>'
        case Row(parts):
            return f"<mrow>{''.join(map(element, parts, (None, *parts), (*parts[1:], None)))}</mrow>"
        case Fraction(top, bottom):
            return f"<mfrac>{element(top)}{element(bottom)}</mfrac>"
        case Root(inside):
            return f"<msqrt>{element(inside)}</msqrt>"
        case Scripted(base, below, above):
            name = "m" + "sub" * (below is not None) + "sup" * (above is not None)
            scripts = "".join(element(script) for script in (below, above) if script is not None)
            return f"<{name}>{element(base, before, after)}{scripts}</{name}>"
        case Bracketed(opening, inside, closing):
            start = "<mo>" if is_tall(inside) else '<mo stretchy="false">'
            return f"<mrow>{start}{opening}</mo>{element(inside)}{start}{closing}</mo></mrow>"
        case Clickable(inside, action):
            return str(tag("mrow", Markup(element(inside)), **button_attributes(action)))


def atom_element(atom: Atom) -> str:
    text = escape(atom.text)
    match atom.kind:
        case Kind.LETTER if without_hat(atom.text):
            return f'<mi class="hat">{text}</mi>'
        case Kind.LETTER:
            return f'<mi mathvariant="normal">{text}</mi>' if text in UPRIGHT else f"<mi>{text}</mi>"
        case Kind.NUMBER:
            return f"<mn>{text}</mn>"
        case Kind.WORDS:
            return "<mtext>{}</mtext>".format(text.replace(" ", "\N{NO-BREAK SPACE}"))
        case Kind.MARK:
            return f'<mo stretchy="false" lspace="0" rspace="0">{text}</mo>'
    return f"<mo>{text}</mo>"


def bracketed(value: Any) -> str:
    """A numeral for use after an operator or under a power."""
    text = value if isinstance(value, str) else numeral(value)
    return f"({text})" if text.startswith("−") else text
