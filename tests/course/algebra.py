"""The MathML that a lesson shows, read into sympy as a student would read it."""

import re
from xml.etree import ElementTree

import sympy

FUNCTIONS = ("l", "f", "Q")
ENDS_A_TERM = ("+", "−", "=", "≈", ",", ")", "]", "")


def logistic_loss(y, margin):
    p = 1 / (1 + sympy.exp(-margin))
    return -y * sympy.log(p) - (1 - y) * sympy.log(1 - p)


def text_of(element):
    return "".join(element.itertext())


def tokens_of(element):
    """A subscript, a star and a round such as (t) are part of a name. So is all of a derivative."""
    parts = list(element)
    if element.tag == "mfrac":
        if "∂" in text_of(element):
            return ["/".join(map(text_of, parts))]
        return ["(", "(", *tokens_of(parts[0]), ")", "/", "(", *tokens_of(parts[1]), ")", ")"]
    if element.tag in ("msub", "msup", "msubsup"):
        *before, name = tokens_of(parts[0])
        name += f"_{text_of(parts[1])}" if "sub" in element.tag else ""
        above = text_of(parts[-1]) if "sup" in element.tag else ""
        return [*before, name, "^", above] if above.isdigit() else [*before, name + above]
    if element.tag == "mn":
        return re.findall(r"[\d.]+|\S", element.text)
    return [token for part in parts for token in tokens_of(part)] if parts else [element.text]


def equations(markup, leaves, row=1):
    """Each equation as a list of its sides. `leaves` lists each leaf's rows; i is `row` and j is 1."""
    found = []
    for line in ElementTree.fromstring(f"<p>{markup}</p>"):
        tokens = tokens_of(line)
        found.append(found.pop() + tokens if tokens[0] in ("=", "≈", "+") else tokens)
    return [Reader(tokens, leaves, row).sides() for tokens in found]


class Reader:
    def __init__(self, tokens, leaves, row):
        self.tokens, self.leaves, self.at, self.indices = [*tokens, ""], leaves, 0, {"i": row, "j": 1}

    def take(self, *wanted):
        token = self.tokens[self.at]
        if wanted and token not in wanted:
            return None
        self.at += 1
        return token

    def sides(self):
        sides = [self.sum()]
        while self.take("=", "≈"):
            sides.append(self.sum())
        assert self.tokens[self.at :] == [""], self.tokens
        return sides

    def sum(self):
        total = -self.term() if self.take("−") else self.term()
        while sign := self.take("+", "−"):
            total += self.term() * (1 if sign == "+" else -1)
        return total

    def term(self):
        product = self.power()
        while self.tokens[self.at] not in ENDS_A_TERM:
            product *= 1 / self.power() if self.take("×", "/") == "/" else self.power()
        return product

    def power(self):
        base = self.atom()
        return base ** self.atom() if self.take("^") else base

    def atom(self):
        token = self.take()
        if token in "([":
            inside = self.sum()
            assert self.take(")" if token == "(" else "]"), self.tokens
            return inside
        if token in ("exp", "ln"):
            return (sympy.exp if token == "exp" else sympy.log)(self.atom())
        if token.startswith("Σ"):
            return self.sigma(token)
        if token in FUNCTIONS and self.take("("):
            arguments = [self.sum()]
            while self.take(",", ")") == ",":
                arguments.append(self.sum())
            return logistic_loss(*arguments) if token == "l" else self.symbol({"f": "f_i"}.get(token, token))
        return sympy.Rational(token) if token[0].isdigit() else self.symbol(token)

    def symbol(self, name):
        return sympy.Symbol(re.sub("_([ij])", lambda index: f"_{self.indices[index[1]]}", name))

    def sigma(self, token):
        values = {
            "Σ_i": [row for leaf in self.leaves for row in leaf],
            "Σ_j": range(1, len(self.leaves) + 1),
        }[token]
        start, outer, total = self.at, self.indices, 0
        for value in values:
            self.at, self.indices = start, outer | {token[2]: value}
            total += self.term()
        self.indices = outer
        return total
