"""Checksums that detect manual edits to generated files."""

import codecs
import hashlib
from pathlib import Path

from knnlib._utils.files import write_file


def compute_checksum(data: bytes) -> str:
    """Hash a file's content, ignoring its line endings and a UTF-8 byte-order mark."""
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines()
    return hashlib.sha256(b"\n".join(lines)).hexdigest()


def save_checksum(path: Path, content: bytes) -> None:
    """Record the checksum of the ``content`` written to ``path``, in a hidden file beside it."""
    write_file(_get_checksum_path(path), f"{compute_checksum(content)}\n")


def matches_saved_checksum(path: Path) -> bool:
    """Return whether a file is unchanged since `save_checksum`. Without a record, it is not."""
    checksum_path = _get_checksum_path(path)
    if not checksum_path.is_file():
        return False
    return checksum_path.read_bytes().strip() == compute_checksum(path.read_bytes()).encode()


def _get_checksum_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.checksum")
