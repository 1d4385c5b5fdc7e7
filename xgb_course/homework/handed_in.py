"""The files that a class handed in: a folder, with its subfolders and any ZIP files in them."""

from collections.abc import Collection, Iterable, Iterator
from io import BytesIO
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from xgb_core.io.saved_runs.archive import ZIP_FAULTS
from xgb_core.support.errors import InputError
from xgb_core.support.limits import MAX_FILE_BYTES, MAX_HANDED_IN_FILES, MAX_UNPACKED_BYTES
from xgb_core.support.user_files import read_capped
from xgb_course.homework.answer_file import Fault
from xgb_course.homework.hand_out import OWN_ARCHIVE

HEAD_BYTES = 2**19  # an answer file, or the start of a key with its class list, fits in this many
DEEPEST = 2  # a site's ZIP file may hold a student's own
LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")
UNPACKING_FAULTS = (*ZIP_FAULTS, OSError, LZMAError)

File = tuple[str, bytes | Fault]  # a name, and the content or the reason that there is none


def is_litter(name: str) -> bool:
    return any(part.startswith(".") or part in LITTER for part in PurePosixPath(name).parts)


def is_archive(name: str) -> bool:
    """By its name, since Word's and Excel's files are ZIP files too."""
    return name.lower().endswith(".zip")


def bytes_needed(name: str) -> int:
    return MAX_FILE_BYTES if is_archive(name) else HEAD_BYTES


def files_at(path: Path, but: Collection[Path] = ()) -> Iterator[File]:
    """`path` is a folder or one file. `but` names files to pass over, such as last time's gradebook."""
    if not path.exists():
        raise InputError("homework_not_found", path=str(path))
    files = {path.name: path}
    if path.is_dir():
        files = {}
        for file in path.rglob("*"):
            if file.is_file() and not is_litter(name := file.relative_to(path).as_posix()):
                files[name] = file
                check_count(len(files))
    for name, file in sorted(files.items()):
        if file.resolve() not in but:
            try:
                yield name, read_capped(file, bytes_needed(name), "table_cannot_open")
            except InputError:
                yield name, Fault.DAMAGED


def check_count(files: int) -> None:
    if files > MAX_HANDED_IN_FILES:
        raise InputError("homework_too_many_files", limit=MAX_HANDED_IN_FILES)


def unpacked(files: Iterable[File]) -> Iterator[File]:
    """Each ZIP file gives way to the files in it."""
    count = 0
    for file in files:
        for each in Unpacker().files(*file):
            check_count(count := count + 1)
            yield each


class Unpacker:
    def __init__(self) -> None:
        self.room = MAX_UNPACKED_BYTES

    def files(self, name: str, content: bytes | Fault, depth: int = 0) -> Iterator[File]:
        if isinstance(content, Fault) or not is_archive(name) or depth == DEEPEST:
            yield name, content if isinstance(content, Fault) else content[:HEAD_BYTES]
            return
        if isinstance(archive := opened(content), Fault):
            yield name, archive
            return
        for entry in archive.infolist():
            inner = entry.filename
            is_ours = archive.comment == OWN_ARCHIVE and inner[:3].isdigit() and inner.endswith(".html")
            if entry.is_dir() or is_litter(inner) or is_ours:
                continue
            self.room -= min(entry.file_size, bytes_needed(inner))
            if self.room < 0:
                yield name, Fault.TOO_LARGE
                return
            try:
                with archive.open(entry) as file:
                    content = file.read(bytes_needed(inner) + 1)
            except UNPACKING_FAULTS:
                content = Fault.DAMAGED
            yield from self.files(f"{name}/{inner}", content, depth + 1)


def opened(content: bytes) -> ZipFile | Fault:
    try:
        if len(content) <= MAX_FILE_BYTES:
            archive = ZipFile(BytesIO(content))
            return archive if len(archive.infolist()) <= MAX_HANDED_IN_FILES else Fault.TOO_LARGE
    except UNPACKING_FAULTS:
        return Fault.DAMAGED
    return Fault.TOO_LARGE
