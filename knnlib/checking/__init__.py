"""The student's ``check``: immediate feedback on an exercise, in a notebook or in the page.

A check is JSON data: test cases, their expected outputs and the outputs of typical mistakes.
`evaluate_answer` checks an answer in two steps, and the grader puts a sandbox between them:

1. `outputs` reads the answer's variables or calls its function, while `rules` monitors the call.
2. `evaluation` compares these outputs with the check, using `comparison` or `hashing`, and returns
   a `CheckResult`.

`serialization` converts values to JSON, and `packing` compresses checks for a notebook.
`statements` and `execution` run an answer cell in the same way for the page and the grader.
"""

import contextlib
import inspect
import itertools
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knnlib.checking.data_files import write_missing_files
from knnlib.checking.evaluation import Check, evaluate_outputs
from knnlib.checking.execution import capture_output, describe_exception, execute_code
from knnlib.checking.outputs import collect_outputs, remove_expected_outputs
from knnlib.checking.packing import unpack_checks
from knnlib.checking.result import CheckResult, format_points
from knnlib.checking.statements import (
    Statement,
    evaluate_answer_cell,
    explain_failure,
    normalize_code,
    split_statements,
)

__all__ = ["CheckFailed", "CheckResult", "Checker", "evaluate_answer"]


class CheckFailed(AssertionError):
    """An answer is missing or incorrect."""

    def _render_traceback_(self) -> list[str]:
        # IPython displays these lines instead of a traceback through knnlib's frames.
        return str(self).splitlines()


def evaluate_answer(check: Check, namespace: Mapping[str, Any]) -> CheckResult:
    """Evaluate the answer that ``namespace`` defines."""
    observed = collect_outputs(remove_expected_outputs(check), namespace)
    return evaluate_outputs(check, observed)


def _run_answer_cell(check: Check, code: str) -> tuple[CheckResult, list[str]]:
    """Execute an answer cell in a new namespace, and return the result and the error messages."""
    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    statement_counter = itertools.count()

    def execute_statement(statement: Statement) -> str:
        try:
            execute_code(statement.code, namespace, f"<cell 1.{next(statement_counter)}>")
        except (Exception, SystemExit) as error:
            return repr(describe_exception(error))
        return ""

    try:
        statements = split_statements(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return CheckResult("wrong"), [repr(describe_exception(error))]
    return evaluate_answer_cell(
        statements, check["names"], execute_statement, lambda: evaluate_answer(check, namespace)
    )


class Checker:
    """The checks of one set. A released notebook assigns an instance to ``check``.

    Parameters
    ----------
    name : str
        The name of the set. The grader reads it to identify a renamed notebook.
    packed : str
        The checks, as ``knnlib release`` wrote them.
    """

    def __init__(self, name: str, packed: str) -> None:
        self.name = name
        self.checks, self.data_files = unpack_checks(packed)

    def __call__(self, exercise: str) -> None:
        """Evaluate the answer in the caller's globals: print its points, or raise `CheckFailed`."""
        check = self._get_check(exercise)
        caller_globals = inspect.stack(0)[1].frame.f_globals
        result = evaluate_answer(check, caller_globals)
        if not result.passed:
            raise CheckFailed(result.message)
        print(f"Correct: {format_points(check['points'])}.")

    def write_data_files(self) -> None:
        """Write the set's data files to the working directory. No existing file is replaced."""
        if conflicts := write_missing_files(self.data_files, Path()):
            raise FileExistsError(
                f"{conflicts[0]} already exists and differs from the data file of this set. "
                "Rename or delete it, and run this cell again."
            )

    def attempt(self, exercise: str, code: str, starter: str | None = None) -> dict[str, Any]:
        """Execute code in a new namespace and directory, and check it, as the page does.

        Parameters
        ----------
        exercise, code : str
        starter : str, optional
            The cell as it was released. Code that differs from it never has the status "blank".

        Returns
        -------
        dict
            ``passed``, ``status``, ``points`` earned, the check's ``message``, the ``output``
            that the code printed, and the ``errors`` that its statements raised.
        """
        check = self._get_check(exercise)
        with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
            self.write_data_files()
            with capture_output() as output:
                result, errors = _run_answer_cell(check, code)
        is_attempted = False
        if starter is not None:
            is_attempted = normalize_code(code) not in ("", normalize_code(starter))
        result = explain_failure(result, errors, is_attempted)
        return {
            "passed": result.passed,
            "status": result.status,
            "points": check["points"] if result.passed else 0,
            "message": result.message,
            "output": output.getvalue(),
            "errors": errors,
        }

    def _get_check(self, exercise: str) -> Check:
        if exercise not in self.checks:
            raise ValueError(f"exercise must be one of {', '.join(self.checks)}; got {exercise!r}.")
        return self.checks[exercise]
