"""Compare, sort and format the text that the applications read from users' files."""

import re
from collections.abc import Iterable, Sequence

from knnlib._utils.text import format_table, normalize_text, normalize_words, sanitize_text


def normalize_label(text: str) -> str:
    """Return the key by which section and team names are compared. Number formats are ignored.

    Examples
    --------
    >>> normalize_label("01"), normalize_label("1.0"), normalize_label("Lab 02")
    ('1', '1', 'lab2')
    """
    key = re.sub(r"^([0-9]+)[.,]0+$", r"\1", normalize_text(text))  # "1.0" -> "1"
    key = re.sub(r"(?<![0-9.])0+(?=[0-9])", "", key)  # "lab 02" -> "lab 2"
    return re.sub(r"(?<=\D) (?=[0-9])", "", key)  # "lab 2" -> "lab2"


def convert_to_snake_case(text: str) -> str:
    """Return the canonical spelling of a setting, field or axis name.

    Examples
    --------
    >>> convert_to_snake_case("Night owl")
    'night_owl'
    """
    return normalize_words(text).replace(" ", "_")


def keep_alphanumeric(text: str) -> str:
    """Return the normalized letters and digits of ``text``, without spaces or punctuation."""
    return normalize_words(text).replace(" ", "")


def get_natural_sort_key(text: str) -> tuple[str, str]:
    """Return a sort key that compares digits as numbers, so that s2 precedes s10."""
    normalized = normalize_text(text)
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), normalized), normalized


def format_list(items: Iterable[object], limit: int | None = None) -> str:
    """Join at most ``limit`` items with commas and "and".

    Examples
    --------
    >>> format_list("abc"), format_list("abcd", limit=2)
    ('a, b and c', 'a, b and 2 more')
    """
    texts = [sanitize_text(str(item)) for item in items]
    if limit is not None and len(texts) > limit:
        texts[limit:] = [f"{len(texts) - limit} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def format_terminal_table(rows: Iterable[Sequence[str]], indent: str = "") -> str:
    """Format a left-aligned table, without any control characters that its cells contain."""
    sanitized_rows = [list(map(sanitize_text, row)) for row in rows]
    return format_table(sanitized_rows, separator="   ", indent=indent)
