"""Parse a notebook cell, which may use IPython's syntax or that of a newer Python."""

import ast
import re
from dataclasses import dataclass, replace
from pathlib import Path

from knnlib.checking.statements import Statement, split_statements

_IPYTHON_NAME = re.compile(r"get_ipython|In|Out|_{1,3}|_\d+")
_WRAPPING_MAGICS = ("time", "capture", "prun")


@dataclass(frozen=True)
class ParsedCell:
    """The statements of a cell, and what executing them requires."""

    statements: list[Statement]
    needs_ipython: bool
    has_newer_syntax: bool


def parse_cell(source: str, cell_number: int, execution_count: int) -> ParsedCell:
    """Split a cell into statements that this Python can compile, or raise ``SyntaxError``."""
    has_newer_syntax = False
    if not _is_valid_python(source):
        from knntools.grading.sandbox.runner.shell import get_shell  # Importing IPython is slow.

        source = get_shell().transform_cell(source)
    if not _is_valid_python(source) and (downgraded := _downgrade_source(source)):
        source, has_newer_syntax = downgraded, True
    statements = []
    for statement in split_statements(source, cell_number):
        if (body := _get_wrapped_code(statement)) is None:
            statements.append(statement)
        else:
            inner_cell = parse_cell(body, cell_number, execution_count=0)
            statements += inner_cell.statements
            has_newer_syntax |= inner_cell.has_newer_syntax
    if statements and not source.rstrip().endswith(";"):
        statements[-1] = replace(statements[-1], execution_count=execution_count)
    needs_ipython = any(_needs_ipython(statement.code) for statement in statements)
    return ParsedCell(statements, needs_ipython, has_newer_syntax)


def downgrade_module(path: Path) -> None:
    """Rewrite a submitted module in place if it uses syntax that this Python lacks."""
    source = path.read_text(encoding="utf-8-sig")
    if not _is_valid_python(source) and (downgraded := _downgrade_source(source)):
        path.write_text(downgraded, encoding="utf-8")


def _downgrade_source(source: str) -> str | None:
    # Importing LibCST is slow.
    from knntools.grading.sandbox.runner.downgrade import downgrade_syntax

    downgraded = downgrade_syntax(source)
    return downgraded if downgraded and _is_valid_python(downgraded) else None


def _is_valid_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True


def _get_wrapped_code(statement: Statement) -> str | None:
    """Return the code under ``%time`` or a similar magic, so that its statements run separately."""
    if not statement.code.startswith("get_ipython()"):
        return None
    match ast.parse(statement.code).body:
        case [ast.Expr(ast.Call(ast.Attribute(_, "run_cell_magic" | "run_line_magic"), arguments))]:
            match [getattr(argument, "value", None) for argument in arguments]:
                case [magic, "", str(code)] if magic in _WRAPPING_MAGICS:
                    return code
                case ["time", str(code)]:
                    return code
    return None


def _needs_ipython(code: str) -> bool:
    """Whether a statement awaits, or reads a name that only IPython defines."""
    return any(
        isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith)
        or (
            isinstance(node, ast.Name)
            and isinstance(node.ctx, ast.Load)
            and _IPYTHON_NAME.fullmatch(node.id)
        )
        for node in ast.walk(ast.parse(code))
    )
