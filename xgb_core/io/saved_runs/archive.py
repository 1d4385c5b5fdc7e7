"""The container: a ZIP of one JSON description and some NumPy arrays. Nothing in it is ever run."""

import io
import json
import math
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_UNPACKED_BYTES

DESCRIPTION = "run.json"
MAX_DESCRIPTION_BYTES = 16 * 2**20  # parsed JSON can take twenty times its length
MAX_ENTRIES = 10_000
ZIP_START, ZIP_ENTRY = b"PK\x03\x04", b"PK\x01\x02"
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)
PART_FAULTS = (
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError),
    *(SyntaxError, TokenError),  # an array's header is a Python literal
)

Arrays = dict[str, NDArray[Any]]


def within(measure: str, amount: float, limit: int) -> None:
    if amount > limit:
        raise InputError(f"run_too_large.{measure}", limit=limit, megabytes=limit // 2**20)


def require(holds: object, part: str) -> None:
    if not holds:
        raise InputError("run_part_invalid", part=part)


@contextmanager
def reading(part: str) -> Iterator[None]:
    """Whatever a wrong type or an absent key trips over, the user is told which part is at fault."""
    try:
        yield
    except InputError as error:
        if error.code.startswith("run_"):
            raise
        raise InputError("run_part_invalid", part=part) from error
    except PART_FAULTS as error:
        raise InputError("run_part_invalid", part=part) from error


def check_sizes(sizes: dict[str, int]) -> None:
    within("unpacked", sum(sizes.values()), MAX_UNPACKED_BYTES)
    within("description", sizes.get(DESCRIPTION, 0), MAX_DESCRIPTION_BYTES)


def pack(description: dict[str, Any], arrays: Arrays) -> bytes:
    text = json.dumps(description, ensure_ascii=False, indent=1)
    entries = {DESCRIPTION: text.encode("utf-8", "backslashreplace")}
    entries |= {f"{name}.npy": npy_bytes(array) for name, array in arrays.items()}
    check_sizes({name: len(content) for name, content in entries.items()})
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in entries.items():
            # A bare ZipInfo carries no clock time, so the same run gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def npy_bytes(array: NDArray[Any]) -> bytes:
    content = io.BytesIO()
    little_endian = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    np.lib.format.write_array(content, little_endian, version=(1, 0), allow_pickle=False)
    return content.getvalue()


class Archive:
    """Its sizes are checked before anything is unpacked."""

    def __init__(self, content: bytes) -> None:
        if not content:
            raise InputError("run_empty")
        if not content.startswith(ZIP_START):
            raise InputError("run_other_kind")
        within("unpacked", len(content), MAX_UNPACKED_BYTES)
        within("entries", content.count(ZIP_ENTRY), MAX_ENTRIES)
        try:
            self.zip = zipfile.ZipFile(io.BytesIO(content))
        except ZIP_FAULTS as error:
            raise InputError("run_cut_short") from error
        self.entries = {entry.filename: entry for entry in self.zip.infolist()}
        if DESCRIPTION not in self.entries:
            raise InputError("run_other_kind")
        check_sizes({name: entry.file_size for name, entry in self.entries.items()})

    def read(self, name: str) -> bytes:
        if name not in self.entries:
            raise InputError("run_part_absent", part=name)
        entry = self.entries[name]
        # zipfile unpacks the other methods without a bound.
        require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), name)
        try:
            with self.zip.open(entry) as file:
                return file.read(entry.file_size)
        except ZIP_FAULTS as error:
            raise InputError("run_part_corrupt", part=name) from error

    def description(self) -> Any:
        with reading(DESCRIPTION):
            return json.loads(self.read(DESCRIPTION))

    def array(self, name: str, dtypes: tuple[DTypeLike, ...], *shape: int | None) -> NDArray[Any]:
        """A read-only array of one of these types and this shape, in which None stands for any length."""
        name = f"{name}.npy"
        content = self.read(name)
        with reading(name):
            header = io.BytesIO(content)
            require(np.lib.format.read_magic(header) == (1, 0), name)
            with warnings.catch_warnings(action="ignore"):  # numpy tries to mend a header that does not parse
                found, column_major, dtype = np.lib.format.read_array_header_1_0(header)
            require(any(dtype == allowed for allowed in dtypes) and not column_major, name)
            require(all(wanted in (None, length) for wanted, length in zip(shape, found, strict=True)), name)
            require(math.prod(found) * dtype.itemsize == len(content) - header.tell(), name)
            return np.frombuffer(content, dtype, offset=header.tell()).reshape(found)
