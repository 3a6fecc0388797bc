"""Set the URL of the Binder and repository buttons, or remove them if there is no URL."""

import os
import re
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

# Matches the hosts that both the theme and Binder support. Credentials are not captured.
REMOTE_PATTERN = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?P<host>github\.com|gitlab\.com)(?::\d+(?=/))?[:/]"
    r"(?P<path>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def parse_remote_url(remote: str) -> str:
    """Return the HTTPS URL of a git remote, or "" if it does not match ``REMOTE_PATTERN``.

    Examples
    --------
    >>> parse_remote_url("git@github.com:owner/book.git")
    'https://github.com/owner/book'
    >>> parse_remote_url("../book")
    ''
    """
    match = REMOTE_PATTERN.fullmatch(remote.strip())
    return f"https://{match['host']}/{match['path']}" if match else ""


def resolve_repository_url(configured_url: str, checkout: Path) -> str:
    """Return ``configured_url`` normalised, or if it is empty, the URL of the remote ``origin``."""
    if not configured_url:
        command = ["git", "config", "--get", "remote.origin.url"]
        return parse_remote_url(
            subprocess.run(command, cwd=checkout, capture_output=True, text=True).stdout
        )
    if not parse_remote_url(configured_url):
        # The message omits the value, which may contain an access token.
        raise ValueError(
            "BOOK_REPOSITORY or repository.url must have the form https://HOST/OWNER/NAME, "
            "where HOST is github.com or gitlab.com."
        )
    return parse_remote_url(configured_url)


def configure_buttons(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    configured_url = os.environ.get("BOOK_REPOSITORY") or options["repository_url"]
    options["repository_url"] = resolve_repository_url(configured_url, Path(app.srcdir))
    options["use_repository_button"] = bool(options["repository_url"])
    if not options["repository_url"]:
        options["launch_buttons"] = {}


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure_buttons, priority=400)
