"""Escape plain-text formulas in docstrings that reStructuredText would parse as markup."""

from typing import Any

from sphinx.application import Sphinx


def escape_vertical_bars(
    _app: Sphinx, _what: str, _name: str, _obj: Any, _opts: Any, lines: list[str]
) -> None:
    """Escape ``|`` outside doctests, so that |x| is not parsed as a substitution reference."""
    in_doctest = False
    for i, line in enumerate(lines):
        in_doctest = bool(line.strip()) and (in_doctest or line.lstrip().startswith(">>>"))
        if not in_doctest:
            lines[i] = line.replace("|", r"\|")


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", escape_vertical_bars)
