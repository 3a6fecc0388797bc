"""A directory of JSON results, from which an interrupted command resumes."""

import hashlib
import json
from pathlib import Path
from typing import Any

from knnlib._utils.files import write_file


def compute_fingerprint(*parts: Any) -> str:
    """Hash JSON-serializable values."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


class ResultStore:
    """Store each result as ``<key>.json`` in ``directory``, which the first `save` creates."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def load(self, key: str) -> dict[str, Any] | None:
        """Return a saved result, or None if it is missing or damaged and must be computed again."""
        try:
            value = json.loads(self._get_path(key).read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return None
        return value if isinstance(value, dict) else None

    def save(self, key: str, value: dict[str, Any]) -> None:
        """Write a result atomically, replacing any previous result for ``key``."""
        write_file(self._get_path(key), json.dumps(value))

    def _get_path(self, key: str) -> Path:
        return self.directory / f"{key}.json"
