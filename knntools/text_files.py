"""Read and decode the input files that a user names."""

from pathlib import Path

from knnlib.exceptions import UsageError, import_optional_dependency

MAX_FILE_BYTES = 50_000_000
_BYTE_ORDER_MARK_BYTES = b"\xef\xbb\xbf\xff\xfe"  # UTF-8 and UTF-16


def read_input_file(path: Path) -> bytes:
    """Return a file's content. Raise UsageError if it is missing, empty or too large."""
    if not path.exists() or path.is_dir():
        raise UsageError(f"There is no file {path}.")
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if not data.strip(_BYTE_ORDER_MARK_BYTES):
        raise UsageError(f"{path} is empty.")
    return data


def decode_text(path: Path, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the decoded ``data`` and the name of its encoding. ``path`` is for error messages."""
    decoded = import_optional_dependency("bs4.dammit", "classroom").UnicodeDammit(
        data, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"]
    )
    if decoded.contains_replacement_characters or "\0" in decoded.unicode_markup:
        raise UsageError(f"{path} is not readable text. Save it as UTF-8, or a table as xlsx.")
    return decoded.unicode_markup, decoded.original_encoding or "utf-8"
