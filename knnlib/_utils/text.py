"""Normalize, quote and format text."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

_INVISIBLE_CHARACTERS = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# Maps typographic quotes, dashes and the no-break space to ASCII, for str.translate.
ASCII_PUNCTUATION = str.maketrans("‘’“”−–\u00a0", "''\"\"-- ")


def normalize_text(text: str) -> str:
    """Normalize Unicode, case and whitespace. Identifiers and answers are compared in this form.

    Examples
    --------
    >>> normalize_text("  Zoë  O’NEIL ")
    "zoë o'neil"
    """
    normalized = unicodedata.normalize("NFKC", text)
    normalized = normalized.translate(_INVISIBLE_CHARACTERS).translate(ASCII_PUNCTUATION)
    return " ".join(normalized.casefold().split())


def normalize_words(text: str) -> str:
    """Apply `normalize_text` and remove punctuation. Headers are compared in this form.

    Examples
    --------
    >>> normalize_words("Team_Status:")
    'team status'
    """
    return " ".join(re.findall(r"[^\W_]+", normalize_text(text)))


def make_zero_restorer(identifiers: Iterable[str]) -> Callable[[str], str]:
    """Return a function that restores the leading zeros that a spreadsheet removed from a number.

    The function returns the identifier with the same numeric value as its argument. If there is
    no such identifier, or more than one, it returns the argument.

    Examples
    --------
    >>> restore_zeros = make_zero_restorer(["007", "08", "8"])
    >>> restore_zeros("7"), restore_zeros("8"), restore_zeros("9")
    ('007', '8', '9')
    """
    numeric_ids = [identifier for identifier in identifiers if identifier.isdecimal()]
    counts = Counter(identifier.lstrip("0") for identifier in numeric_ids)
    id_by_value = {identifier.lstrip("0"): identifier for identifier in numeric_ids}

    def restore_leading_zeros(text: str) -> str:
        value = text.lstrip("0")
        return id_by_value[value] if text and counts[value] == 1 else text

    return restore_leading_zeros


def sanitize_text(text: str) -> str:
    """Replace line breaks, control characters and bidirectional overrides with spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+", " ", text)


def quote_text(text: str, max_length: int = 60) -> str:
    """Sanitize a user's text for a message, truncate it to ``max_length`` and add quotes."""
    if len(text) > max_length:
        text = text[: max_length - 1] + "…"
    return f'"{sanitize_text(text)}"'


def format_suggestion(text: str, choices: Iterable[str]) -> str:
    """Return a "Did you mean" sentence with the closest of ``choices``, or "" if none is close."""
    choice_by_key = {normalize_text(choice): choice for choice in choices}
    matches = difflib.get_close_matches(normalize_text(text), choice_by_key, n=1, cutoff=0.75)
    return f" Did you mean {quote_text(choice_by_key[matches[0]])}?" if matches else ""


def format_table(
    rows: Sequence[Sequence[str]],
    *,
    align: Literal["left", "right"] = "left",
    separator: str = "  ",
    indent: str = "",
) -> str:
    """Format rows of equal length as padded columns, with no trailing whitespace.

    Parameters
    ----------
    rows : sequence of sequences of str
        The cells, including any header. They are not sanitized.
    align : {"left", "right"}
        The alignment of every column.
    separator : str
        The text between two columns.
    indent : str
        The text before each line.

    Examples
    --------
    >>> print(format_table([["index", "distance"], ["7", "0.25"]], align="right"))
    index  distance
        7      0.25
    """
    if align not in ("left", "right"):
        raise ValueError(f"align must be 'left' or 'right'; got {align!r}.")
    pad_cell = str.ljust if align == "left" else str.rjust
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [indent + separator.join(map(pad_cell, row, widths)) for row in rows]
    return "\n".join(line.rstrip() for line in lines)
