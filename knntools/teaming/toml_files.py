"""Read and format the versioned TOML files: rules, weights and the settings of a run."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from knnlib._utils.text import ASCII_PUNCTUATION, format_suggestion, quote_text
from knnlib.exceptions import UsageError, import_optional_dependency
from knntools.text import convert_to_snake_case, format_list
from knntools.text_files import decode_text, read_input_file

# The version that is written for each file type. All versions from 1 up to it can be read.
CURRENT_VERSIONS = {"rules": 1, "weights": 1, "settings": 2}


def read_toml_file(path: Path, file_type: str) -> tuple[int, dict[str, Any]]:
    """Return a file's version and its other entries, with the keys in snake case."""
    text, _ = decode_text(path, read_input_file(path))
    if file_type != "settings":  # in settings, curly quotes may be part of a path or a header
        text = text.translate(ASCII_PUNCTUATION)
    try:
        content = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(
            f"{path} is not a {file_type} file in TOML: {error}. "
            'Text needs quotes, as in "s01", and a number needs a decimal point.'
        ) from error
    content = _normalize_keys(path, content)
    version = _validate_version(path, file_type, content.pop("version", None))
    return version, content


def check_keys(
    path: Path, file_type: str, content: Mapping[str, Any], valid_keys: Collection[str]
) -> None:
    """Raise UsageError for a key that is not in ``valid_keys``, because it may be a typo."""
    for key in content:
        if key not in valid_keys:
            hint = format_suggestion(key, valid_keys) or f" Valid keys: {format_list(valid_keys)}."
            raise UsageError(f"{path}: a {file_type} file has no key {quote_text(key)}.{hint}")


def format_toml_file(file_type: str, comment: str, content: Mapping[str, Any]) -> str:
    """Return the text of a file in the current version of ``file_type``."""
    tomli_w = import_optional_dependency("tomli_w", "classroom")
    return f"# {comment}\n" + tomli_w.dumps({"version": CURRENT_VERSIONS[file_type], **content})


def _validate_version(path: Path, file_type: str, value: Any) -> int:
    current_version = CURRENT_VERSIONS[file_type]
    if value is None:
        raise UsageError(
            f"{path}: a {file_type} file starts with the line: version = {current_version}"
        )
    supported_versions = range(1, current_version + 1)
    for version in supported_versions:
        if str(value) in (f"{version}", f"{version}.0"):
            return version
    raise UsageError(
        f"{path} has version {value}; this knnlib reads {file_type} files of version "
        f"{format_list(supported_versions)}."
    )


def _normalize_keys(path: Path, content: dict[str, Any]) -> dict[str, Any]:
    normalized = {}
    for key, value in content.items():
        normalized_key = convert_to_snake_case(key)
        if normalized_key in normalized:
            raise UsageError(f"{path} has the key {quote_text(normalized_key)} in two spellings.")
        is_table = isinstance(value, dict)
        normalized[normalized_key] = _normalize_keys(path, value) if is_table else value
    return normalized
