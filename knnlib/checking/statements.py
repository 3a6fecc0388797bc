"""Split a cell into top-level statements, so that an error in one does not skip the others.

The page and the grader both execute an answer cell with `evaluate_answer_cell`, which is why they
give the same result.
"""

import ast
import copy
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from knnlib.checking.result import CheckResult

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LEADING_SEPARATORS = re.compile(r"(?:[\s;]+|#.*)*")


@dataclass(frozen=True)
class Statement:
    """One top-level statement.

    Attributes
    ----------
    cell_number : int
        The position of its cell in the notebook, from 1.
    code : str
    bound_names : tuple of str
        The global names that it assigns, defines or imports.
    checked_exercise : str
        The argument, if the statement is a call of ``check``.
    execution_count : int
        The index under which IPython stores its value in ``Out``, or 0 if it is not stored.
    """

    cell_number: int
    code: str
    bound_names: tuple[str, ...] = ()
    checked_exercise: str = ""
    execution_count: int = 0

    def binds_any(self, names: Sequence[str]) -> bool:
        return not set(names).isdisjoint(self.bound_names)


def split_statements(source: str, cell_number: int = 1) -> list[Statement]:
    """Split Python source into statements. Invalid source raises ``SyntaxError``.

    Examples
    --------
    >>> [statement.code for statement in split_statements("import os, re; k = 3  # odd")]
    ['import os', 'import re', 'k = 3']
    """
    encoded = source.encode(errors="replace")  # The parser's column offsets count UTF-8 bytes.
    line_offsets = [0, *itertools.accumulate(map(len, encoded.splitlines(keepends=True)))]
    statements, start = [], 0
    for node in ast.parse(encoded.decode(), "<cell>").body:
        assert node.end_lineno is not None and node.end_col_offset is not None
        end = line_offsets[node.end_lineno - 1] + node.end_col_offset
        code = _LEADING_SEPARATORS.sub("", encoded[start:end].decode(), count=1)
        start = end
        match node:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(exercise))])):
                statements.append(Statement(cell_number, "pass", checked_exercise=exercise))
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                # One statement for each name: a missing package must not skip the other imports.
                for alias in aliases:
                    single_import = copy.copy(node)
                    single_import.names = [alias]
                    names = tuple(_find_bound_names(alias))
                    statements.append(Statement(cell_number, ast.unparse(single_import), names))
            case _:
                statements.append(Statement(cell_number, code, tuple(_find_bound_names(node))))
    return statements


def _find_bound_names(root: ast.AST) -> Iterator[str]:
    stack = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, _DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        else:
            stack.extend(ast.iter_child_nodes(node))


def normalize_code(source: str) -> str:
    """Remove white space and comment-only lines, so that cells can be compared."""
    return re.sub(r"(?m)^[ \t]*#.*|\s", "", source)


def evaluate_answer_cell(
    statements: Sequence[Statement],
    answer_names: Sequence[str],
    execute_statement: Callable[[Statement], str],
    evaluate_answer: Callable[[], CheckResult],
) -> tuple[CheckResult, list[str]]:
    """Execute every statement of one cell, and return the result and the error messages.

    The answer is evaluated after its last binding, at the first error (where Jupyter would stop)
    and at the end. It passes if any of these evaluations passes.

    Parameters
    ----------
    execute_statement : callable
        Executes a statement and returns its error message, or "" if it raises none.
    evaluate_answer : callable
        Checks the answer in the current state of the namespace.
    """
    binding_indices = [
        index for index, statement in enumerate(statements) if statement.binds_any(answer_names)
    ]
    evaluation_indices = {*binding_indices[-1:], len(statements) - 1}
    result, errors = None, []
    for index, statement in enumerate(statements):
        if error := execute_statement(statement):
            errors.append(error)
        is_first_error = bool(error) and len(errors) == 1
        is_final = result is not None and result.is_final
        if (is_first_error or index in evaluation_indices) and not is_final:
            result = evaluate_answer()
    return result or evaluate_answer(), errors


def explain_failure(result: CheckResult, errors: Sequence[str], is_attempted: bool) -> CheckResult:
    """Add the errors of an answer's cell to a failed result. An attempt is never "blank"."""
    if result.passed:
        return result
    # The starter of a function raises NotImplementedError, which the result already reports.
    reported_errors = [error for error in errors if not error.startswith("NotImplementedError")]
    lines = [f"Error in your code: {error}" for error in dict.fromkeys(reported_errors)]
    status = "wrong" if result.status == "blank" and (is_attempted or lines) else result.status
    return CheckResult(status, result.hint, "\n".join([*lines[:5], result.detail]).strip())
