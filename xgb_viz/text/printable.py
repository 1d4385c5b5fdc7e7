"""Users' text without the characters that a file or a terminal cannot take."""

import re


def printable(text: str) -> str:
    """Control characters are not allowed in SVG."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)
