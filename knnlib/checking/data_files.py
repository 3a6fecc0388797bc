"""The files that an answer reads, as a mapping from relative path to Base64 text."""

import base64
from collections.abc import Mapping
from pathlib import Path


def encode_files(contents: Mapping[str, bytes]) -> dict[str, str]:
    """Encode file contents as Base64, so that JSON can store them."""
    return {name: base64.b64encode(content).decode() for name, content in contents.items()}


def write_missing_files(files: Mapping[str, str], directory: Path) -> list[str]:
    """Write the files that do not exist, and return the paths of those that exist and differ."""
    conflicts = []
    for name, encoded in files.items():
        path, content = directory / name, base64.b64decode(encoded)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        elif not path.is_file() or path.read_bytes() != content:
            conflicts.append(name)
    return conflicts
