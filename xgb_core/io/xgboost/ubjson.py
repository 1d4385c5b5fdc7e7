"""The part of Universal Binary JSON that model files use.

The library's own reader trusts the lengths in a file, so a damaged upload could end the whole server.
"""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

NUMBERS = {b"i": ">b", b"U": ">B", b"I": ">h", b"l": ">i", b"L": ">q", b"d": ">f", b"D": ">d"}
ARRAYS = {"int8": b"i", "uint8": b"U", "int16": b"I", "int32": b"l", "int64": b"L", "float32": b"d"}
CONSTANTS = {b"Z": None, b"T": True, b"F": False}


def loads(content: bytes) -> Any:
    """Raises ValueError for a damaged file, as `json.loads` does."""
    reader = Reader(content)
    return reader.value(reader.take(1))


class Reader:
    def __init__(self, content: bytes) -> None:
        self.content, self.at = content, 0

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self.content) - self.at:
            raise ValueError("cut short")
        self.at += count
        return self.content[self.at - count : self.at]

    def skip(self, marker: bytes) -> bool:
        found = self.content.startswith(marker, self.at)
        self.at += found
        return found

    def value(self, marker: bytes) -> Any:
        if marker in NUMBERS:
            return struct.unpack(NUMBERS[marker], self.take(struct.calcsize(NUMBERS[marker])))[0]
        if marker in CONSTANTS:
            return CONSTANTS[marker]
        if marker == b"S":
            return self.text()
        if marker == b"{":
            return {self.text(): self.value(self.take(1)) for _ in self.items(b"}")}
        if marker == b"[" and self.skip(b"$"):
            return self.typed_array()
        if marker == b"[":
            return [self.value(self.take(1)) for _ in self.items(b"]")]
        raise ValueError("unknown marker")

    def length(self) -> int:
        marker = self.take(1)
        if marker not in b"iUIlL":
            raise ValueError("not a length")
        return int(self.value(marker))

    def text(self) -> str:
        return self.take(self.length()).decode()

    def items(self, closing: bytes) -> Iterator[Any]:
        """One turn for each item of a container, which has either a count or a closing mark."""
        return iter(range(self.length())) if self.skip(b"#") else iter(lambda: self.skip(closing), True)

    def typed_array(self) -> Any:
        marker = self.take(1)
        if marker not in NUMBERS or not self.skip(b"#"):
            raise ValueError("not an array of numbers")
        kind = np.dtype(NUMBERS[marker])
        return np.frombuffer(self.take(self.length() * kind.itemsize), kind)


def dumps(value: Any) -> bytes:
    match value:
        case dict():
            return b"{" + b"".join(dumps(key)[1:] + dumps(item) for key, item in value.items()) + b"}"
        case list():
            return b"[#" + dumps(len(value)) + b"".join(map(dumps, value))
        case np.ndarray():
            marker = ARRAYS[value.dtype.name]
            return b"[$" + marker + b"#" + dumps(len(value)) + value.astype(NUMBERS[marker]).tobytes()
        case str():
            return b"S" + dumps(len(value.encode())) + value.encode()
    return b"L" + struct.pack(">q", value)
