"""Bytes as short text, for a link or a browser's storage: deflated, in URL-safe Base64 without padding."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

# What reading damaged content can trip over, from inflating it to building a table of it.
DAMAGE = (zlib.error, ValueError, TypeError, LookupError, AttributeError, RecursionError, ArithmeticError)


def deflated(data: bytes, level: int) -> str:
    return urlsafe_b64encode(zlib.compress(data, level)).decode().rstrip("=")


def inflated(text: str, most: int) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(urlsafe_b64decode(text + "=="), most + 1)
    if not inflater.eof or len(data) > most:
        raise ValueError("cut short, or too long")
    return data
