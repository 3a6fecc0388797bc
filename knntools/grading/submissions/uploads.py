"""List the files of a directory or a zip archive. Nothing is extracted to disk."""

import contextlib
import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from knnlib.exceptions import UsageError

MAX_FILE_BYTES = 200 * 2**20
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_SYSTEM_FILES = ("__macosx", "__pycache__", "desktop.ini", "thumbs.db")


class InvalidSubmissionError(Exception):
    """A file that cannot be graded. ``status`` is written to ``grades.csv``."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Upload:
    """A file, with its path relative to the download and its uncompressed size in bytes."""

    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    def read(self, byte_count: int | None = None) -> bytes:
        """Read the first ``byte_count`` bytes, or the whole file if it is within the limit."""
        if byte_count is None and self.size > MAX_FILE_BYTES:
            reason = f"it is larger than {MAX_FILE_BYTES // 2**20} MB"
            raise InvalidSubmissionError("too large", reason)
        try:
            with self.open() as file:
                # An archive can understate a size, so the read is bounded by the stated one.
                return file.read(self.size if byte_count is None else byte_count)
        except _READ_ERRORS as error:
            raise InvalidSubmissionError("unreadable", f"it cannot be read ({error})") from None


@dataclass(frozen=True)
class Download:
    """The files and the directories of a download, in order of path."""

    source: Path
    files: list[Upload]
    directories: list[PurePosixPath]


@contextlib.contextmanager
def open_download(source: Path, excluded_directory: Path) -> Iterator[Download]:
    """Open a directory or a zip archive. ``excluded_directory`` is not listed."""
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            files, directories = _list_directory(source, excluded_directory)
        elif not source.exists():
            raise UsageError(f"There is no directory or zip archive called {source}.")
        else:
            try:
                files, directories = _list_archive(stack.enter_context(zipfile.ZipFile(source)))
            except _READ_ERRORS as error:
                raise UsageError(
                    f"{source} is neither a directory nor a complete zip archive ({error}). "
                    "Download it again, or put the notebooks in a directory."
                ) from None
        yield Download(source, sorted(files, key=lambda file: file.path), sorted(directories))


def list_nested_archive(upload: Upload) -> list[Upload]:
    """List a zip archive that a student submitted. Paths are relative to that archive."""
    try:
        return _list_archive(zipfile.ZipFile(io.BytesIO(upload.read())))[0]
    except _READ_ERRORS as error:
        reason = f"it is not a complete zip archive ({error})"
        raise InvalidSubmissionError("unreadable", reason) from None


def _is_hidden(name: str) -> bool:
    return name.lower() in _SYSTEM_FILES or name.startswith(".")


def _normalize_path(name: str) -> PurePosixPath:
    """Compose accents, which macOS decomposes, and escape bytes that are not valid UTF-8."""
    text = name.encode(errors="backslashreplace").decode()
    return PurePosixPath(unicodedata.normalize("NFC", text))


def _list_directory(
    root: Path, excluded_directory: Path
) -> tuple[list[Upload], list[PurePosixPath]]:
    files, directories, pending_directories = [], [], [root]
    while pending_directories:
        directory = pending_directories.pop()
        try:
            entries = [path for path in directory.iterdir() if not _is_hidden(path.name)]
        except OSError:  # Reading this entry will report the cause in the student's row.
            entries = [directory / "(this directory).ipynb"]
        for path in entries:
            if os.path.realpath(path) == str(excluded_directory):
                continue
            relative_path = _normalize_path(path.relative_to(root).as_posix())
            # Only the instructor can have created a symbolic link at the top level.
            if os.path.isdir(path) and (directory == root or not path.is_symlink()):
                pending_directories.append(path)
                directories.append(relative_path)
            else:
                size = os.path.getsize(path) if os.path.isfile(path) else 0
                files.append(Upload(relative_path, size, partial(_open_regular_file, path)))
    return files, directories


def _open_regular_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():
        raise OSError("it is a symbolic link, or not a regular file")
    return path.open("rb")


def _list_archive(archive: zipfile.ZipFile) -> tuple[list[Upload], list[PurePosixPath]]:
    files, directories = [], set[PurePosixPath]()
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if not parts or any(map(_is_hidden, parts)):
            continue
        path = _normalize_path("/".join(parts))
        directories.update(path.parents[:-1])
        if name.endswith("/"):
            directories.add(path)
        else:
            files.append(Upload(path, member.file_size, partial(_open_member, archive, member)))
    return files, list(directories)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # For other methods, zipfile decompresses without a bound, however few bytes are requested.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError("its compression method is not supported")
    return archive.open(member)
