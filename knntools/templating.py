"""Load the HTML templates of an application."""

from typing import Any

from knnlib.exceptions import import_optional_dependency


def load_html_templates(package: str, extra: str) -> Any:
    """Return a Jinja environment for ``package``'s templates, which escapes every value."""
    jinja2 = import_optional_dependency("jinja2", extra)
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
