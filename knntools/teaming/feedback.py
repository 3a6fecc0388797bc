"""Read "X prefers A to B" statements as (anchor, positive, negative) triplets."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnlib._utils.text import make_zero_restorer, normalize_text, normalize_words, quote_text
from knnlib.classroom.questions import FEEDBACK_QUESTIONS
from knnlib.exceptions import UsageError
from knntools.surveys.names import MISSING_NAME
from knntools.surveys.survey import Survey
from knntools.surveys.tables import ZIP_SIGNATURE, read_table
from knntools.text import format_list
from knntools.text_files import decode_text, read_input_file

# The accepted headers of the anchor, positive and negative columns.
_TRIPLET_HEADERS = (
    ("id", "student", "rater", "who", "anchor", "x"),
    ("prefers", "preferred", "positive", "a"),
    ("to", "over", "other", "less preferred", "negative", "b"),
)
_SENTENCE = re.compile(r"(.+?) prefers (.+?) (?:to|over) (.+?)\.?", re.IGNORECASE)
_MAX_SENTENCE_LENGTH = 300  # limits the backtracking of _SENTENCE


class _Statement(NamedTuple):
    """A row number, and the identifiers or names of X, A and B as they were typed."""

    row_number: int
    cells: list[str]


def read_feedback(
    path: Path, survey: Survey, encoding: str | None = None
) -> tuple[NDArray[np.intp], list[str]]:
    """Return the sorted, distinct triplets of student indices, and notes on the file."""
    statements, notes = _read_statements(path, encoding)
    id_by_cell = _resolve_identifiers(statements, survey)
    _check_unknown_students(path, statements, id_by_cell, survey)
    triplets: set[tuple[int, ...]] = set()
    duplicate_rows, incomplete_rows = [], []
    for row_number, cells in statements:
        identifiers = filter(survey.has_student, (id_by_cell[cell] for cell in cells))
        triplet = tuple(map(survey.get_student_index, identifiers))
        if len(set(triplet)) < len(triplet):
            raise UsageError(
                f"{path}, row {row_number}: a statement needs three different students."
            )
        if len(triplet) < 3 or not all(survey.answered[index].any() for index in triplet):
            incomplete_rows.append(row_number)
        elif triplet in triplets:
            duplicate_rows.append(row_number)
        else:
            triplets.add(triplet)
    if incomplete_rows:
        notes.append(
            f"{path.name}: skipped because a student is missing or gave no answers: "
            f"row {format_list(incomplete_rows)}."
        )
    if duplicate_rows:
        notes.append(
            f"{path.name}: a repeated statement counts once: row {format_list(duplicate_rows)}."
        )
    if not triplets:
        raise UsageError(f"{path} has no statement about three students who answered the survey.")
    return np.array(sorted(triplets), dtype=np.intp), notes


def _resolve_identifiers(statements: list[_Statement], survey: Survey) -> dict[str, str]:
    """Map each cell, which holds an identifier or a public name, to a normalized identifier."""
    ids_by_name: dict[str, set[str]] = {}
    for show_ids in (False, True):
        names = survey.list_public_names(show_ids)
        for name, identifier in zip(names, survey.index_by_id, strict=True):
            ids_by_name.setdefault(normalize_text(name), set()).add(identifier)
    id_by_key = {
        name: identifiers.pop()
        for name, identifiers in ids_by_name.items()
        if len(identifiers) == 1 and name not in ("", MISSING_NAME)
    }
    known_ids = [*survey.index_by_id, *survey.unenrolled_ids]
    id_by_key |= {identifier: identifier for identifier in known_ids}  # overrides an equal name
    restore_zeros = make_zero_restorer(known_ids)
    return {
        cell: id_by_key.get(normalize_text(cell)) or restore_zeros(normalize_text(cell))
        for statement in statements
        for cell in statement.cells
    }


def _check_unknown_students(
    path: Path, statements: list[_Statement], id_by_cell: dict[str, str], survey: Survey
) -> None:
    """Raise one UsageError that lists all unknown students, so that all can be corrected."""
    known_ids = {"", *survey.index_by_id, *survey.unenrolled_ids}
    location_by_unknown_id: dict[str, str] = {}
    for row_number, cells in statements:
        for cell in cells:
            if id_by_cell[cell] not in known_ids:
                location = f"{quote_text(cell)} (row {row_number})"
                location_by_unknown_id.setdefault(id_by_cell[cell], location)
    if location_by_unknown_id:
        locations = format_list(location_by_unknown_id.values(), limit=20)
        advice = "" if survey.roster else " If they did not answer the survey, give --roster."
        raise UsageError(
            f"{path}: the identifier or name {locations} does not match exactly one student. "
            f"Correct or empty these cells.{advice}"
        )


def _read_statements(path: Path, encoding: str | None) -> tuple[list[_Statement], list[str]]:
    """Read the file as sentences if most of its lines are sentences, and otherwise as a table."""
    data = read_input_file(path)
    text = "" if data.startswith(ZIP_SIGNATURE) else decode_text(path, data, encoding)[0]
    lines = {}
    for number, raw_line in enumerate(text.splitlines(), start=1):
        line = " ".join(raw_line.split())
        if line and not line.startswith("# "):
            lines[number] = line
    matches = {
        number: match
        for number, line in lines.items()
        if len(line) < _MAX_SENTENCE_LENGTH and (match := _SENTENCE.fullmatch(line))
    }
    if 2 * len(matches) <= len(lines):
        return _read_statement_table(path, encoding)
    for number, line in lines.items():
        if number not in matches:
            raise UsageError(
                f'{path}, row {number}: {quote_text(line)} is not of the form "X prefers A to B".'
            )
    return [_Statement(number, list(match.groups())) for number, match in matches.items()], []


def _read_statement_table(path: Path, encoding: str | None) -> tuple[list[_Statement], list[str]]:
    known_headers = set(map(normalize_words, FEEDBACK_QUESTIONS)).union(*_TRIPLET_HEADERS)
    table = read_table(path, lambda cell: normalize_words(cell) in known_headers, encoding=encoding)
    columns = []
    for question, headers in zip(FEEDBACK_QUESTIONS, _TRIPLET_HEADERS, strict=True):
        # The question takes precedence, because "ID" is the response counter in Microsoft Forms.
        column = table.find_column(question)
        columns.append(table.require_column(*headers) if column is None else column)
    statements = [_Statement(row.number, [row.cells[j] for j in columns]) for row in table.rows]
    return statements, table.notes
