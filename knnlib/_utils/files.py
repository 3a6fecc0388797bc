"""Write output files: CSV that is safe from formula injection, atomic writes and backups."""

import csv
import io
import itertools
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

BACKUP_DIRECTORY_NAME = "earlier"
# A spreadsheet evaluates a cell that starts with one of these signs, or with its full-width form.
_FORMULA_PREFIX = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def escape_cell(text: str) -> str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula.

    Examples
    --------
    >>> escape_cell("=1+1"), escape_cell("-0.5"), escape_cell("Ana")
    ("'=1+1", '-0.5', 'Ana')
    """
    is_formula = _FORMULA_PREFIX.match(text) and not _NEGATIVE_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def unescape_cell(text: str) -> str:
    """Invert `escape_cell`, so that one command can read the output of another."""
    return text[1:] if text.startswith("'") and escape_cell(text[1:]) == text else text


def format_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Format a table as CSV with every string escaped. ``None`` is an empty cell."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in itertools.chain([header], rows):
        writer.writerow([escape_cell(cell) if isinstance(cell, str) else cell for cell in row])
    return buffer.getvalue()


def encode_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Encode `format_csv` as UTF-8. Non-ASCII text gets the byte-order mark that Excel requires."""
    text = format_csv(header, rows)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write each content to a temporary file, and rename these once all are synced to disk.

    Text is encoded as UTF-8. Missing directories are created, and a replaced file keeps its
    permissions.
    """
    temporary_paths: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if path.is_dir():
                raise IsADirectoryError(f"{path} is a directory; expected a file path.")
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary_path = path.with_name(f".{uuid.uuid4().hex}.part")
            temporary_paths[path] = temporary_path
            with temporary_path.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, temporary_path)
                file.write(_encode_content(content))
                file.flush()
                os.fsync(file.fileno())
        for path, temporary_path in temporary_paths.items():
            temporary_path.replace(path)
    finally:
        for temporary_path in temporary_paths.values():
            temporary_path.unlink(missing_ok=True)


def write_file(path: str | Path, content: str | bytes) -> None:
    """Write one file atomically: a reader sees either the old content or the new content."""
    write_files({Path(path): content})


def create_backup_directory(output_directory: Path) -> Path:
    """Create ``earlier/N`` in ``output_directory``, with the next unused N."""
    parent = output_directory / BACKUP_DIRECTORY_NAME
    used_numbers = [int(path.name) for path in parent.glob("*") if path.name.isdecimal()]
    directory = parent / str(max(used_numbers, default=0) + 1)
    directory.mkdir(parents=True)
    return directory


def write_files_with_backup(contents: Mapping[Path, str | bytes]) -> Path | None:
    """Write files into one directory, after copying those that they replace to ``earlier/N/``.

    Returns the backup directory, or ``None`` if the content of no existing file changes.
    """
    encoded_contents = {path: _encode_content(content) for path, content in contents.items()}
    existing_paths = [path for path in contents if path.is_file()]
    backup_directory = None
    if any(path.read_bytes() != encoded_contents[path] for path in existing_paths):
        backup_directory = create_backup_directory(existing_paths[0].parent)
        for path in existing_paths:
            shutil.copy2(path, backup_directory)
    write_files(encoded_contents)
    return backup_directory


def _encode_content(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
