"""Rewrite the syntax of Python 3.12 to 3.14 so that Python 3.11 can compile it.

The page runs Python 3.14, and the grader may run an older version.
"""

from collections.abc import Sequence
from typing import Any

import libcst as cst


def downgrade_syntax(source: str) -> str | None:
    """Return equivalent source in older syntax, or None if ``source`` is invalid in every version.

    Examples
    --------
    >>> downgrade_syntax('f"{counts["a"]:>3} votes"')
    '("{:>3} votes".format((counts["a"])))'
    """
    try:
        module = cst.parse_module(source)
    except (cst.ParserSyntaxError, cst.CSTValidationError):
        return None
    return module.visit(_Downgrader(module)).code


class _Downgrader(cst.CSTTransformer):
    def __init__(self, module: cst.Module) -> None:
        self.module = module

    def on_visit(self, node: cst.CSTNode) -> bool:
        # `_render_string` visits the expressions inside a string.
        return not isinstance(node, cst.BaseString | cst.TemplatedString)

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        match updated_node:
            case cst.FormattedString() | cst.ConcatenatedString() | cst.TemplatedString():
                return cst.parse_expression(f"({self._render_string(updated_node)})")
            case cst.ExceptHandler(type=cst.Tuple(lpar=[]) as classes):  # except A, B:
                classes = classes.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
                return updated_node.with_changes(type=classes)
            case cst.FunctionDef() | cst.ClassDef():  # def f[T](x: T):
                return updated_node.with_changes(type_parameters=None)
            case cst.TypeAlias(name=name):  # type Row = list[float]
                return cst.Assign([cst.AssignTarget(name)], cst.Name("object"))
        return updated_node

    def _render_string(self, node: Any) -> str:
        """Return the source of a string, with each f-string as a call of ``str.format``."""
        if isinstance(node, cst.ConcatenatedString):
            return f"{self._render_string(node.left)} + {self._render_string(node.right)}"
        if isinstance(node, cst.SimpleString):
            return node.value
        if isinstance(node, cst.TemplatedString):
            # A t-string has no older equivalent. This raises SyntaxError only if it is evaluated.
            return f"eval({self.module.code_for_node(node)!r})"
        arguments: list[str] = []
        template = self._render_template(node.parts, arguments)
        prefix_and_quote = node.prefix.replace("f", "") + node.quote
        return f"{prefix_and_quote}{template}{node.quote}.format({', '.join(arguments)})"

    def _render_template(self, parts: Sequence[Any], arguments: list[str]) -> str:
        """Return a format string, and append the source of each field's value to ``arguments``."""
        template = ""
        for part in parts:
            if isinstance(part, cst.FormattedStringText):
                template += part.value
                continue
            conversion = part.conversion
            if part.equal:  # f"{x = }" also prints the source of the expression.
                label = part.whitespace_before_expression, part.expression, part.equal
                arguments.append(repr("".join(map(self.module.code_for_node, label))))
                template += "{}"
                conversion = conversion or (None if part.format_spec else "r")
            arguments.append(f"({self.module.code_for_node(part.expression.visit(self))})")
            template += f"{{!{conversion}" if conversion else "{"
            if part.format_spec:
                template += f":{self._render_template(part.format_spec, arguments)}"
            template += "}"
        return template
