"""Merge a survey with the class roster."""

from collections.abc import Set
from dataclasses import replace
from pathlib import Path

import numpy as np

from knnlib._utils.text import format_suggestion, make_zero_restorer, normalize_text, quote_text
from knnlib.exceptions import UsageError
from knntools.surveys.answers import is_blank, parse_solo_status
from knntools.surveys.columns import FieldColumns, SurveyFormat, match_columns
from knntools.surveys.gradebooks import is_canvas_gradebook, normalize_gradebook
from knntools.surveys.names import read_name
from knntools.surveys.reader import describe_unknown_statuses
from knntools.surveys.sections import resolve_enrollments
from knntools.surveys.survey import Student, Survey
from knntools.surveys.tables import Row, Table, read_table
from knntools.text import format_list, normalize_label

_MAX_SUGGESTIONS = 50  # each one searches the whole roster
_ROSTER_FIELDS = ("id", "name", "section", "team_status")


def merge_roster(survey: Survey, path: Path, survey_format: SurveyFormat) -> Survey:
    """Return a survey of exactly the students on the roster at ``path``.

    Non-respondents are added with no answers, and respondents who are not on the roster are
    removed. The roster's section overrides the survey's, and solo in either file means solo.
    """
    table, columns = _read_roster_table(path, survey_format)
    enrolled, roster_notes = _read_enrolled_students(table, columns, survey, survey_format)
    notes = [*survey.notes, *table.notes, *roster_notes]

    survey_indices = _match_leading_zeros(survey, enrolled.keys())
    if restored_ids := sorted(survey_indices.keys() - survey.index_by_id.keys()):
        notes.append(
            f"Matched to the roster apart from leading zeros: {format_list(restored_ids, 10)}."
        )

    students, section_changes = [], []
    X = np.zeros((len(enrolled), len(survey.axes)))
    answered = np.zeros(X.shape, dtype=bool)
    for i, (key, entry) in enumerate(enrolled.items()):
        if key not in survey_indices:
            students.append(entry)
            continue
        index = survey_indices[key]
        respondent = survey.students[index]
        X[i], answered[i] = survey.X[index], survey.answered[index]
        section_keys = {normalize_label(respondent.section), normalize_label(entry.section)} - {""}
        if len(section_keys) == 2:
            section_changes.append(f"{entry.id} ({entry.section}, not {respondent.section})")
        students.append(_merge_student(respondent, entry))

    non_respondent_ids = [student.id for student in students if student.row is None]
    unenrolled_ids = [
        survey.students[index].id for key, index in survey_indices.items() if key not in enrolled
    ]
    if section_changes:
        notes.append(f"The roster's section is used for {format_list(section_changes)}.")
    if non_respondent_ids:
        notes.append(f"On the roster, but did not respond: {format_list(non_respondent_ids)}.")
    for i, identifier in enumerate(unenrolled_ids):
        hint = format_suggestion(identifier, non_respondent_ids) if i < _MAX_SUGGESTIONS else ""
        notes.append(
            f"{quote_text(identifier)} responded but is not on the roster, so is excluded.{hint}"
        )
    return replace(
        survey,
        students=students,
        X=X,
        answered=answered,
        notes=notes,
        roster=table,
        unenrolled_ids=frozenset(map(normalize_text, unenrolled_ids)),
    )


def _read_roster_table(path: Path, survey_format: SurveyFormat) -> tuple[Table, FieldColumns]:
    """Read a roster. The survey's column mappings and sheet name do not apply to it."""
    roster_format = SurveyFormat()
    table = read_table(
        path,
        roster_format.is_header,
        encoding=survey_format.encoding,
        max_rows=survey_format.max_rows,
    )
    table = normalize_gradebook(table)
    columns = match_columns(table, roster_format, _ROSTER_FIELDS)
    if "section" in columns and is_canvas_gradebook(table):
        table = resolve_enrollments(table, columns["section"][0])
    return table, columns


def _read_enrolled_students(
    table: Table, columns: FieldColumns, survey: Survey, survey_format: SurveyFormat
) -> tuple[dict[str, Student], list[str]]:
    """Return the roster's students by normalized identifier, and notes on its rows."""
    id_column = _select_id_column(table, survey, columns.get("id", [None])[0])
    students: dict[str, Student] = {}
    notes, unknown_statuses = [], []
    for row in table.rows:
        student = _read_student(table, row, id_column, columns)
        for column in columns.get("team_status", []):
            is_solo = parse_solo_status(table, row, column, survey_format.statuses)
            student = replace(student, solo=bool(is_solo))
            if is_solo is None:
                status = quote_text(row.cells[column])
                unknown_statuses.append(f"{student.id} ({status} in {table.path.name})")
        first_entry = students.setdefault(normalize_text(student.id), student)
        if first_entry.roster_row and first_entry.roster_row is not row:
            problem = f"{quote_text(student.id)} is also in row {first_entry.roster_row.number}"
            if _get_details(first_entry) != _get_details(student):
                message = f"{problem}, with other details. Keep one."
                raise table.create_cell_error(row, id_column, message)
            notes.append(f"{table.path.name}, row {row.number}: {problem}, and counts once.")
    return students, notes + describe_unknown_statuses(unknown_statuses)


def _merge_student(respondent: Student, entry: Student) -> Student:
    """Combine a student's survey response with their roster entry."""
    identifier = entry.id
    if normalize_text(entry.id) != normalize_text(
        respondent.id
    ):  # keep the spelling that has the leading zeros
        identifier = max(entry.id, respondent.id, key=len)
    return replace(
        respondent,
        id=identifier,
        name=respondent.name or entry.name,
        section=entry.section or respondent.section,
        solo=respondent.solo or entry.solo,
        roster_row=entry.roster_row,
    )


def _match_leading_zeros(survey: Survey, roster_ids: Set[str]) -> dict[str, int]:
    """Return ``survey.index_by_id``, with the roster's key where only leading zeros differ."""
    survey_ids = survey.index_by_id.keys()
    convert_to_roster_id = make_zero_restorer(roster_ids - survey_ids)
    convert_to_survey_id = make_zero_restorer(survey_ids - roster_ids)
    indices = {}
    for survey_id, index in survey.index_by_id.items():
        roster_id = convert_to_roster_id(survey_id)
        is_one_to_one = survey_id not in roster_ids and convert_to_survey_id(roster_id) == survey_id
        indices[roster_id if is_one_to_one else survey_id] = index
    return indices


def _select_id_column(table: Table, survey: Survey, preferred_column: int | None) -> int:
    """Return the column that contains the most identifiers of the survey."""
    if any(map(survey.has_student, table.header)):
        raise UsageError(f'{table.path} has no header. Add a first row with the header "id".')
    survey_ids = survey.index_by_id.keys()
    restore_zeros = make_zero_restorer(survey_ids)
    match_counts = [
        len({restore_zeros(normalize_text(row.cells[j])) for row in table.rows} & survey_ids)
        for j in range(len(table.header))
    ]
    if not any(match_counts):
        raise UsageError(
            f"No column of {table.path} contains the survey's identifiers, "
            f"such as {quote_text(survey.students[0].id)}. {table.describe_columns()}"
        )
    # A column of row numbers can also contain every identifier, so the header breaks ties.
    return max(range(len(match_counts)), key=lambda j: (match_counts[j], j == preferred_column))


def _get_details(student: Student) -> tuple[str, str, bool]:
    return normalize_text(student.name), normalize_label(student.section), student.solo


def _read_student(table: Table, row: Row, id_column: int, columns: FieldColumns) -> Student:
    if not row.cells[id_column]:
        message = "the identifier is missing. Add it or delete the row."
        raise table.create_cell_error(row, id_column, message)
    name = read_name(row, columns.get("name", []), id_column)
    section = row.cells[columns["section"][0]] if "section" in columns else ""
    section = "" if is_blank(section) else section
    return Student(row.cells[id_column], name, section, roster_row=row)
