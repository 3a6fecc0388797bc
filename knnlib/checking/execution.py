"""Execute source code, capture what it prints, and describe the exceptions that it raises."""

import __future__

import contextlib
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator
from typing import Any

from knnlib.checking.serialization import ExceptionInfo

MAX_OUTPUT_CHARACTERS = 10_000


def execute_code(
    code: str, namespace: dict[str, Any], filename: str = "<cell>", flags: int = 0
) -> None:
    """Execute code, and register its source so that an error message can quote the line."""
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
    # As in Jupyter, `from __future__ import annotations` applies to later cells too.
    if namespace.get("annotations") is __future__.annotations:
        flags |= __future__.annotations.compiler_flag
    exec(compile(code, filename, "exec", flags), namespace)


class _TruncatingBuffer(io.StringIO):
    """Stores the first `MAX_OUTPUT_CHARACTERS` characters and discards the others."""

    def write(self, text: str) -> int:
        remaining_count = MAX_OUTPUT_CHARACTERS - self.tell()
        if remaining_count > 0:
            super().write(text[:remaining_count])
        return len(text)


@contextlib.contextmanager
def capture_output() -> Iterator[io.StringIO]:
    """Redirect stdout and stderr to a buffer, and ignore warnings."""
    buffer = _TruncatingBuffer()
    with (
        contextlib.redirect_stdout(buffer),
        contextlib.redirect_stderr(buffer),
        warnings.catch_warnings(action="ignore"),
    ):
        yield buffer


def describe_exception(error: BaseException) -> ExceptionInfo:
    """Return the exception's type and message, with the innermost line of a cell that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.line and _is_cell_filename(frame.filename)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.text and _is_cell_filename(error.filename or ""):
        message, lines = f"{error.msg} in line {error.lineno}", [error.text.strip()]
    location = f" (at `{lines[-1][:200]}`)" if lines else ""
    type_names = tuple(base.__name__ for base in type(error).__mro__ if base is not object)
    return ExceptionInfo(type_names, message[:300] + location)


def _is_cell_filename(filename: str) -> bool:
    return filename.startswith(("<cell", "<ipython")) or "ipykernel_" in filename
