"""Execute the code of an exercise's author, which is trusted and runs without a sandbox."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from knnlib.checking.execution import capture_output, describe_exception, execute_code
from knnlib.exceptions import UsageError


@contextlib.contextmanager
def guard_author_code(path: Path, description: str) -> Iterator[None]:
    """Enter the directory of the exercise file ``path``, and convert exceptions to `UsageError`.

    The message gives the file, the line, and ``description``: the code that was running.
    """
    try:
        with contextlib.chdir(path.parent):
            yield
    except UsageError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line_numbers = [frame.lineno for frame in frames if frame.filename == str(path)]
        location = f"{path}, line {line_numbers[-1]}" if line_numbers else path
        raise UsageError(f"{location}: {description} raised {describe_exception(error)}") from error


def execute_answer(code: str) -> dict[str, Any]:
    """Execute an answer cell in a new namespace, and return the namespace."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with capture_output():
        execute_code(code, namespace)
    return namespace
