"""Reading and writing a user's file."""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from xgb_core.support.errors import InputError

FilePath = str | os.PathLike[str]
PATH_ERRORS = (OSError, TypeError, ValueError, RuntimeError)  # the last comes from ~ with an unknown user


def reason_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)


def read_capped(path: FilePath, limit: int, error_code: str) -> bytes:
    """At most one byte more than the limit, so that the caller can refuse a huge file without holding it."""
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(limit + 1)
    except PATH_ERRORS as error:
        raise InputError(error_code, path=str(path)[:300], reason=reason_of(error)) from error


def write_whole(path: FilePath, content: bytes) -> None:
    """Write beside the file and then swap, so that a failed write leaves the old file whole."""
    try:
        target = Path(path).expanduser()
        if target.exists() and not target.is_file():
            target.write_bytes(content)  # a pipe or a device must not be replaced; a folder raises
        else:
            swap_in(target.resolve(), content)
    except PATH_ERRORS as error:
        raise InputError("cannot_write", path=str(path), reason=reason_of(error)) from error


def swap_in(target: Path, content: bytes) -> None:
    draft = target.with_name(f".boostlab-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)  # a private file stays private
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def zip_bytes(
    files: Iterable[tuple[str, str | bytes]], comment: bytes = b"", level: int | None = None
) -> bytes:
    """A ZIP file of these names and contents. Level 1 packs fastest."""
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=level) as archive:
        archive.comment = comment
        for name, data in files:
            archive.writestr(name, data)
    return content.getvalue()
