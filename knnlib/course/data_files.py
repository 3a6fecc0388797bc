"""Select the files of a set's directory that students receive.

A file is released only if the public text of an exercise names it. Other files in the directory,
such as an answer key or an editor's backup, stay private.
"""

import ast
import os
import re
from pathlib import Path

from knnlib.exceptions import UsageError

MAX_DATA_BYTES = 10 * 2**20


def read_data_files(directory: Path, public_text: str) -> dict[str, bytes]:
    """Read the files that ``public_text`` names, by their path relative to ``directory``."""
    candidates = [
        path.relative_to(directory)
        for path in sorted(directory.rglob("*.*"))
        if path.is_file() and path.suffix != ".py" and path.name != "README.md"
    ]
    paths = [path for path in candidates if _is_path_in_text(path, public_text)]
    if sum((directory / path).stat().st_size for path in paths) > MAX_DATA_BYTES:
        raise UsageError(
            f"{directory}: the data files {', '.join(map(str, paths))} exceed the limit of "
            f"{MAX_DATA_BYTES // 2**20} MB for one exercise."
        )
    return {path.as_posix(): (directory / path).read_bytes() for path in paths}


def _is_path_in_text(relative_path: Path, text: str) -> bool:
    """Whether ``text`` has the whole path, as in ``data/a.csv`` or ``Path("data") / "a.csv"``."""
    path_pattern = r"""["')\s]*[/,][\s"']*""".join(map(re.escape, relative_path.parts))
    return bool(re.search(rf"(?<![\w.-])(?<!\w/){path_pattern}(?![\w-]|\.\w)", text))


def find_absolute_paths(source: str) -> list[str]:
    """Return the string literals of ``source`` that are absolute paths of existing files."""
    constants = [node.value for node in ast.walk(ast.parse(source)) if type(node) is ast.Constant]
    strings = [constant for constant in constants if isinstance(constant, str)]
    return [text for text in strings if os.path.isabs(text) and os.path.isfile(text)]
