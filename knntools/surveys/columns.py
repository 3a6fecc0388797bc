"""Match the columns of an export to the fields of the survey."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from knnlib._utils.text import format_suggestion, normalize_text, normalize_words, quote_text
from knnlib.classroom.questions import AXIS_QUESTIONS, QUESTIONS
from knnlib.exceptions import UsageError
from knntools.surveys.names import find_name_columns
from knntools.surveys.qualtrics import METADATA_HEADERS
from knntools.surveys.tables import MAX_ROWS, Table
from knntools.text import format_list, keep_alphanumeric

FieldColumns = dict[str, list[int]]  # column indices by field name

FIELDS = ("id", "name", "section", "team_status", "times", "text", "group", "timestamp",
          "attempt", "finished")  # fmt: skip
_MULTI_COLUMN_FIELDS = ("times", "text")
_DATETIME = re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,4}[ ,T]+\d\d?:\d\d")
# Alternative headers of each field, in order of precedence.
_ALIASES = {
    "id": ("student id", "student number", "id number", "email address", "email",
           "username", "student", "recipient email"),
    "name": ("full name", "student name", "your name", "first name", "last name"),
    "times": ("meeting times", "availability"),
    "timestamp": ("completion time", "submitted", "submitted on", "end date", "recorded date"),
}  # fmt: skip
# Columns that a platform or knnlib extract adds, and that therefore need no note if unused.
_GENERATED_HEADERS = {
    *METADATA_HEADERS, "start time", "last modified time", "section id", "section sis id",
    "n correct", "n incorrect", "silent",
    *(normalize_words(f"{axis} evidence") for axis in AXIS_QUESTIONS),
}  # fmt: skip


@dataclass(frozen=True)
class SurveyFormat:
    """How a survey differs from the one that ``knnlib template`` writes.

    Attributes
    ----------
    columns : pairs of str
        A field name, and its header or a substring of the header that is unique to it.
    axes : sequence of str
        The axes to read. Any numeric column can be one.
    scale : (low, high), optional
        The answers that map to −1 and +1.
    reverse : sequence of str
        The reverse-coded axes, whose values are negated.
    statuses : mapping
        Maps answers on team status to ``"team"`` or ``"solo"``.
    encoding, sheet, max_rows : optional
        See `read_table`.
    """

    columns: Sequence[tuple[str, str]] = ()
    axes: Sequence[str] = tuple(AXIS_QUESTIONS)
    scale: tuple[float, float] | None = None
    reverse: Sequence[str] = ()
    statuses: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    sheet: str | None = None
    max_rows: int = MAX_ROWS

    @property
    def fields(self) -> tuple[str, ...]:
        """The names of all fields, including the axes."""
        return tuple(dict.fromkeys([*FIELDS, *AXIS_QUESTIONS, *self.axes]))

    def is_header(self, cell: str) -> bool:
        """Return whether a cell matches the header of any field."""
        is_mapped = any(
            normalize_words(substring) in normalize_words(cell) for _, substring in self.columns
        )
        return is_mapped or any(_rank_header(cell, name) is not None for name in self.fields)


class _HeaderKeys(NamedTuple):
    """The forms in which a header is compared, each reduced to letters and digits."""

    full: str
    stem: str  # without the question number, bracketed text or grid row
    tags: list[str]  # the texts in square brackets


def match_columns(
    table: Table, survey_format: SurveyFormat, fields: Collection[str] | None = None
) -> FieldColumns:
    """Return the columns of each of ``fields`` (default: all) that the table has.

    Only the fields name, times and text can have several columns.
    """
    columns = _match_mapped_columns(table, survey_format)
    used_columns = _collect_used_columns(table, columns)
    for name in survey_format.fields if fields is None else fields:
        if name in columns:
            continue
        available_columns = [j for j in range(len(table.header)) if j not in used_columns]
        ranks = {
            j: rank
            for j in available_columns
            if (rank := _rank_header(table.header[j], name)) is not None
        }
        matches = [j for j in ranks if ranks[j] == min(ranks.values())]
        if name == "name" and 0 not in ranks.values():
            # A survey that identifies students by name has one column for both fields.
            id_columns = [
                j for j in columns.get("id", []) if normalize_words(table.header[j]) != "student"
            ]
            matches = find_name_columns(table, [*available_columns, *id_columns])
        if matches:
            columns[name] = matches
            used_columns.update(matches)
    if "timestamp" not in columns:
        datetime_columns = [j for j in _find_datetime_columns(table) if j not in used_columns]
        if candidates := [j for j in datetime_columns if j < 3 or len(datetime_columns) == 1]:
            columns["timestamp"] = candidates[-1:]
    for name, matches in columns.items():
        if name not in (*_MULTI_COLUMN_FIELDS, "name"):
            _check_single_match(table, matches, name)
    return columns


def find_column_by_substring(table: Table, substring: str) -> int:
    """Return the column whose header equals ``substring``, or else the only one containing it."""
    matches = _find_columns_by_substring(table, substring)
    _check_single_match(table, matches, quote_text(substring))
    return matches[0]


def list_unused_headers(table: Table, columns: FieldColumns) -> list[str]:
    """Return the headers that match no field. One of them may be a field under another name."""
    used_columns = _collect_used_columns(table, columns)
    unused_headers = [
        header
        for j, header in enumerate(table.header)
        if header and j not in used_columns and normalize_words(header) not in _GENERATED_HEADERS
    ]
    return list(dict.fromkeys(unused_headers))


def _match_mapped_columns(table: Table, survey_format: SurveyFormat) -> FieldColumns:
    """Return the columns that ``--column`` maps to fields."""
    fields = survey_format.fields
    columns: FieldColumns = {}
    for name, substring in survey_format.columns:
        if name not in fields:
            hint = format_suggestion(name, fields) or f" The fields are {format_list(fields)}."
            raise UsageError(f"--column: {quote_text(name)} is not a field.{hint}")
        matches = _find_columns_by_substring(table, substring)
        if name not in _MULTI_COLUMN_FIELDS:
            _check_single_match(table, matches, name)
        columns.setdefault(name, []).extend(matches)
    return columns


@lru_cache(maxsize=1024)
def _parse_header(header: str) -> _HeaderKeys:
    # Qualtrics appends " - Monday" for a grid row, and " - Other - Text" for a free-text field.
    stem = re.sub(r"^\s*q?\d+[.):]|[(\[].*|(?<=\?) - (?!.* - text$).*", "", normalize_text(header))
    tags = [keep_alphanumeric(tag) for tag in re.findall(r"\[([^\[\]]*)\]", header)]
    return _HeaderKeys(keep_alphanumeric(header), keep_alphanumeric(stem), tags)


def _rank_header(header: str, field_name: str) -> int | None:
    """Return how well a header matches a field (lower is better), or None for no match.

    A tag or the template's question has rank 0. The field name and its aliases follow in order,
    and for each of them a match of the full header precedes a match of its stem.
    """
    keys = _parse_header(header)
    if _parse_header(field_name).full in keys.tags:
        return 0
    if field_name in QUESTIONS and keys.stem == _parse_header(QUESTIONS[field_name]).stem:
        return 0
    for precedence, alias in enumerate([field_name, *_ALIASES.get(field_name, ())], start=1):
        alias_key = _parse_header(alias).full
        if alias_key == keys.full:
            return 2 * precedence
        if alias_key == keys.stem:
            return 2 * precedence + 1
    return None


def _find_columns_by_substring(table: Table, substring: str) -> list[int]:
    key = normalize_words(substring)
    header_keys = [normalize_words(header) for header in table.header]
    exact_matches = [j for j, header_key in enumerate(header_keys) if header_key == key]
    matches = exact_matches or [j for j, header_key in enumerate(header_keys) if key in header_key]
    if not matches or not key:
        problem = f"{table.path} has no column {quote_text(substring)}."
        raise UsageError(f"{problem} {table.describe_columns()}")
    return matches


def _check_single_match(table: Table, matches: list[int], description: str) -> None:
    if len(matches) > 1:
        headers = format_list(
            (f"{j + 1} ({quote_text(table.header[j])})" for j in matches), limit=5
        )
        raise UsageError(
            f"{table.path}: columns {headers} all match {description}. "
            "Rename all but one, or give a longer substring of the intended header."
        )


def _collect_used_columns(table: Table, columns: FieldColumns) -> set[int]:
    return {j for matches in columns.values() for j in matches} | _find_counter_columns(table)


def _find_datetime_columns(table: Table) -> list[int]:
    """Find timestamp columns by their cells, because their headers can be in any language."""
    return [
        j
        for j in range(len(table.header))
        if any(row.cells[j] for row in table.rows)
        and all(_DATETIME.match(row.cells[j]) for row in table.rows if row.cells[j])
    ]


def _find_counter_columns(table: Table) -> set[int]:
    """Find the response counter, whose header in Microsoft Forms is "ID"."""
    keys = [normalize_words(header) for header in table.header]
    is_microsoft_form = "id" in keys and (
        {"start time", "completion time"} <= set(keys)
        or _find_datetime_columns(table)[:2] == [1, 2]
    )
    return {keys.index("id")} if is_microsoft_form else set()
