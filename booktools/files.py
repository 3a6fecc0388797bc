"""Source paths, and content hashing for cache invalidation."""

import hashlib
from pathlib import Path

import knnlib

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = Path(knnlib.__file__).parent
WEB_SOURCES = ROOT / "booktools/web"
NODE_MODULES = ROOT / "node_modules"


def list_files(path: Path) -> list[Path]:
    """Return the files under ``path``, sorted and without bytecode, or ``[path]`` for a file."""
    candidates = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [file for file in candidates if file.is_file() and "__pycache__" not in file.parts]


def hash_files(*paths: Path) -> str:
    """Return a truncated SHA-256 digest of the names and contents of the files in ``paths``."""
    digest = hashlib.sha256()
    for path in paths:
        for file in list_files(path):
            digest.update(file.relative_to(path.parent).as_posix().encode())
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]


def write_if_changed(path: Path, text: str) -> None:
    """Write ``text`` only if it differs, because Sphinx rereads files with a newer mtime."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
