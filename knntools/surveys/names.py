"""Find students' names in a table, and build the names that the class may see."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from knnlib._utils.text import normalize_text, normalize_words
from knntools.surveys.tables import SPREADSHEET_ERRORS, Row, Table

MISSING_NAME = "(no name)"
_QUESTION_PREFIX = r"(?:q?\d+ )?(?:please )?(?:what is |what s |enter |type |write )?(?:your )?"
_POSSESSIVE_PREFIX = r"(?:student s |student |recipient )?"
# In order of precedence. A header such as "Team name" or "Name of a partner" matches none.
_FULL_NAME_PATTERNS = (
    "name",
    "full name",
    "(?:preferred|display)(?: full)? name",
    "first (?:name )?(?:and )?(?:last name|surname)|name (?:and )?surname",
    "last name first name|name of (?:the )?student",
)
_FIRST_NAME_PATTERN = "(?:first|given) ?names?|forenames?"
_LAST_NAME_PATTERN = "(?:last|family) ?name|surname"


def find_name_columns(table: Table, available_columns: Collection[int]) -> list[int]:
    """Return the column of full names, the first and last name columns, or an empty list.

    The candidate with the most non-empty cells is chosen, because forms add empty name columns.
    """

    def match_headers(pattern: str) -> list[int]:
        regex = re.compile(f"{_QUESTION_PREFIX}{_POSSESSIVE_PREFIX}(?:{pattern})")
        columns = [
            j for j in available_columns if regex.fullmatch(normalize_words(table.header[j]))
        ]
        stems = {
            j: normalize_words(re.sub(r"[(\[].*", "", table.header[j])) for j in available_columns
        }
        return columns or [j for j, stem in stems.items() if regex.fullmatch(stem)]

    def count_nonempty_rows(columns: Sequence[int]) -> int:
        return sum(any(row.cells[j] for j in columns) for row in table.rows)

    candidates = [[j] for pattern in _FULL_NAME_PATTERNS for j in match_headers(pattern)]
    part_columns = [match_headers(pattern) for pattern in (_FIRST_NAME_PATTERN, _LAST_NAME_PATTERN)]
    candidates.append(
        [
            max(columns, key=lambda j: count_nonempty_rows([j]))
            for columns in part_columns
            if columns
        ]
    )
    candidates += [[j] for j in available_columns if normalize_words(table.header[j]) == "student"]
    return max(filter(None, candidates), key=count_nonempty_rows, default=[])


def read_name(row: Row, name_columns: Sequence[int], id_column: int) -> str:
    """Join the name cells of a row, without any identifier or email address typed into them."""
    cells = [
        row.cells[j] for j in name_columns if normalize_text(row.cells[j]) not in SPREADSHEET_ERRORS
    ]
    tokens = " ".join(cells).split()
    name = " ".join(tokens)
    # If students are identified by name, the identifier is not removed from it.
    identifier = "" if id_column in name_columns else normalize_text(row.cells[id_column])
    if name.islower() and name == identifier.partition("@")[0]:  # a username
        return ""
    public_tokens = [token for token in tokens if not _is_identifier(token, identifier)]
    return name if public_tokens == tokens else " ".join(public_tokens).strip(" ,;:/-–")


def create_public_names(students: Sequence[tuple[str, str]], show_ids: bool) -> list[str]:
    """Return a display name for each (identifier, name) pair.

    Students with the same name are numbered in the given order. With ``show_ids``, the end of the
    identifier distinguishes them instead, and the identifier replaces a missing name.
    """
    names = [name or (identifier if show_ids else MISSING_NAME) for identifier, name in students]
    indices_by_name = defaultdict(list)
    for index, (_, name) in enumerate(students):
        if name:
            indices_by_name[normalize_text(name)].append(index)
    for indices in indices_by_name.values():
        if len(indices) > 1:
            suffixes = [str(number) for number in range(1, len(indices) + 1)]
            if show_ids:
                suffixes = _create_id_suffixes([students[index][0] for index in indices])
            for index, suffix in zip(indices, suffixes, strict=True):
                names[index] += f" ({suffix})"
    return names


def _create_id_suffixes(identifiers: Sequence[str]) -> list[str]:
    """Return the shortest distinct endings of at least 3 characters, ignoring email domains."""
    local_parts = [identifier.partition("@")[0] for identifier in identifiers]
    length = next(
        (n for n in range(3, 20) if len({part[-n:] for part in local_parts}) == len(local_parts)), 3
    )
    return [f"ID ends in {part[-length:]}" for part in local_parts]


def _is_identifier(token: str, identifier: str) -> bool:
    """Detect an email address, a long number, or an identifier that cannot be part of a name."""
    is_distinctive = len(identifier) >= 3 and not identifier.isalpha()
    return bool(re.search(r"\w@\w|\d{5}", token)) or (
        is_distinctive and identifier in normalize_text(token)
    )
