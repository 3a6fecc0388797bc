"""IPython, for the notebooks that use magics, the output cache or top-level ``await``."""

import __future__

import os
import re
import sys
import tempfile
from functools import cache
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

_PROCESS_MAGICS = frozenset(
    ["bash", "conda", "mamba", "micromamba", "pip", "script", "sh", "sx", "system", "uv", "!"]
)
_TIMEIT_RESULT_OPTION = re.compile(r"(^|\s)-[a-z]*[ov]\b")


class GradingShell(InteractiveShell):
    """A shell with no front end. Commands that start a process do nothing."""

    last_error: BaseException | None = None

    def execute_statement(self, code: str, execution_count: int) -> None:
        """Execute a statement, store its value in ``Out[execution_count]``, and raise its error."""
        self.last_error = None
        self.ast_node_interactivity = "last_expr" if execution_count else "none"
        self.execution_count = execution_count or self.execution_count
        result = self.run_cell(code, store_history=bool(execution_count))
        result.raise_error()
        if self.last_error is not None:  # %run reports the error of a script without raising it.
            raise self.last_error

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        self.last_error = sys.exception()

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if _is_skipped(magic_name, line):
            return None
        # The depth locates the caller's local variables, and this override adds one frame.
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if _is_skipped(magic_name, line):
            return None
        return super().run_cell_magic(magic_name, line, cell)

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def _ignore_call(self, *arguments: Any, **options: Any) -> Any:
        return None

    system = getoutput = enable_gui = ask_exit = _ignore_call


def _is_skipped(magic_name: str, line: str) -> bool:
    """Whether a magic starts a process, or only prints a timing that takes seconds to measure."""
    is_printed_timing = magic_name == "timeit" and not _TIMEIT_RESULT_OPTION.search(line)
    return is_printed_timing or magic_name in _PROCESS_MAGICS


@cache
def get_shell() -> GradingShell:
    """Start the shell on first use, in the notebook's ``__main__`` module."""
    shell = GradingShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        ipython_dir=tempfile.mkdtemp(prefix=".ipython", dir=os.getcwd()),
        user_module=sys.modules["__main__"],
    )
    shell.compile.flags |= __future__.annotations.compiler_flag
    return shell
