"""A formula of math_parser.py as one line of plain text, as a student would type it into a calculator."""

import re
from collections.abc import Iterable, Iterator

from xgb_viz.text.math_parser import OPERATORS, TOKEN


def plain_math(source: str, /, **values: str) -> str:
    """`#name` takes its value if one is given. Otherwise it becomes `{name}`, to be filled in later."""
    text = group(iter(TOKEN.findall(source.replace(r"\hat{y}", "ŷ"))))
    text = re.sub(r"±(#[A-Za-z0-9]+)", r"−\1, \1", text)
    return re.sub(r"#([A-Za-z0-9]+)", lambda found: values.get(found[1], f"{{{found[1]}}}"), text)


def plain_working(parts: Iterable[str], /, **values: str) -> str:
    """The parts of a formula, joined by equals signs."""
    return " = ".join(plain_math(part, **values) for part in parts if part)


def group(tokens: Iterator[str]) -> str:
    """Everything up to the closing brace."""
    text = ""
    for token in tokens:
        if token == "}":
            break
        if token == "^":
            power = atom(next(tokens), tokens)
            if text.endswith("e") and power != "2":
                text = f"{text.removesuffix('e')}exp({power})"
            else:
                text += "²" if power == "2" else f"^({power})"
        elif token in "+-*=≥" and text and text[-1] not in "([ ":
            text += f" {OPERATORS.get(token, token)} "
        elif text.endswith("ln") and token != "(":
            text += f"({atom(token, tokens)})"
        else:
            text += " × " * text.endswith("½") + atom(token, tokens)
    return text


def atom(token: str, tokens: Iterator[str]) -> str:
    if token == "{":
        return group(tokens)
    if token == r"\frac":
        return "/".join(as_one_term(atom(next(tokens), tokens)) for _ in range(2))
    if token == r"\sqrt":
        return f"√({atom(next(tokens), tokens)})"
    if token.startswith(r"\text"):
        return token[6:-1]
    if token.startswith("\\"):
        raise ValueError(f"A command with no plain form: {token}")
    return ", " if token == "," else OPERATORS.get(token, token)


def as_one_term(text: str) -> str:
    """In brackets, if it has a sum outside any brackets."""
    outside, count = text, 1
    while count:
        outside, count = re.subn(r"\([^()]*\)", "", outside)
    return f"({text})" if re.search(" [+−] ", outside) else text
