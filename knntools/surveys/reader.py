"""Read a survey export into a `Survey`, with a note for everything that is skipped or assumed."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from knnlib._utils.text import format_suggestion, normalize_text, normalize_words, quote_text
from knnlib.exceptions import UsageError
from knntools.surveys.answers import is_blank, parse_solo_status, read_axes
from knntools.surveys.columns import FieldColumns, SurveyFormat, list_unused_headers, match_columns
from knntools.surveys.meeting_times import read_meeting_times
from knntools.surveys.names import read_name
from knntools.surveys.sections import resolve_enrollments
from knntools.surveys.submissions import select_latest_submissions
from knntools.surveys.survey import Student, Survey
from knntools.surveys.tables import SPREADSHEET_ERRORS, Row, Table, read_table
from knntools.text import format_list


def read_survey(
    path: str | Path,
    survey_format: SurveyFormat | None = None,
    answer_type: Literal["axes", "text"] = "axes",
) -> Survey:
    """Read a survey that a form or a spreadsheet exported.

    Parameters
    ----------
    path : path
        A CSV, TSV or xlsx file.
    survey_format : SurveyFormat, optional
        Headers and scales that differ from the template's.
    answer_type : {"axes", "text"}
        The answers that are required. With ``"text"`` no axis is read, and ``X`` has no columns.
    """
    survey_format = survey_format or SurveyFormat()
    table = read_table(
        path,
        survey_format.is_header,
        encoding=survey_format.encoding,
        sheet=survey_format.sheet,
        max_rows=survey_format.max_rows,
    )
    columns = match_columns(table, survey_format)
    axes = tuple(survey_format.axes) if answer_type == "axes" else ()
    _check_required_columns(table, columns, axes or ["text"])
    if not table.rows:
        raise UsageError(f"{table.path} has a header but no students.")
    if "section" in columns and "section id" in map(
        normalize_words, table.header
    ):  # a Canvas quiz report
        table = resolve_enrollments(table, columns["section"][0])
    if unused_headers := list_unused_headers(table, columns):
        header_list = format_list(map(quote_text, unused_headers))
        table.notes.append(f"Not used unless --column or a rule names them: {header_list}.")
    rows = select_latest_submissions(table, columns)
    if not rows:
        raise UsageError(f"{table.path} has only previews and responses with no identifier.")
    students = _read_students(table, rows, columns, survey_format)

    X = read_axes(table, rows, [columns[axis][0] for axis in axes], survey_format.scale)
    for axis in survey_format.reverse if axes else ():
        if axis not in axes:
            hint = format_suggestion(axis, axes)
            raise UsageError(f"--reverse: {quote_text(axis)} is not an axis.{hint}")
        X[:, axes.index(axis)] *= -1
    answered = ~np.isnan(X)
    table.notes += _describe_missing_answers(students, axes, answered)
    # A nonzero score on a silent axis was entered by the instructor, and counts as an answer.
    is_silent = _read_silent_mask(table, rows, axes) & (X == 0)
    if is_silent.any():
        answered &= ~is_silent
        table.notes.append(
            f"Scores that are 0 because the free text had no evidence: {is_silent.sum()}."
        )
    X = np.nan_to_num(X) + 0.0  # adding 0.0 converts -0.0 to 0.0
    return Survey(students, axes, X, answered, table.notes, table, columns)


def describe_unknown_statuses(student_labels: Sequence[str]) -> list[str]:
    """Return a note on the students whose team status is unknown, if there are any."""
    if not student_labels:
        return []
    return [
        f'An unknown status is read as "team": {format_list(student_labels)}. '
        "To change that, give --status ANSWER=solo."
    ]


def _check_required_columns(
    table: Table, columns: FieldColumns, answer_fields: Sequence[str]
) -> None:
    missing_fields = [name for name in ("id", *answer_fields) if name not in columns]
    if not missing_fields:
        return
    first_field = missing_fields[0]
    advice = f'Name its header with --column "{first_field}=HEADER".'
    if first_field not in SurveyFormat().fields and (
        hint := format_suggestion(first_field, columns)
    ):
        advice = hint.strip()
    elif "text" in columns and missing_fields == list(answer_fields):
        advice = "It has free text: convert that to axes with knnlib extract."
    elif first_field not in ("id", "text"):
        advice += " If the form did not ask it, list the axes that it did ask with --axes."
    problem = f"{table.path} has no column for {format_list(missing_fields)}."
    raise UsageError(f"{problem} {advice} {table.describe_columns()}")


def _describe_missing_answers(
    students: Sequence[Student], axes: tuple[str, ...], answered: NDArray[np.bool_]
) -> list[str]:
    partial_responses, empty_responses = [], []
    for student, is_answered in zip(students, answered, strict=True):
        missing_axes = [axes[j] for j in np.flatnonzero(~is_answered)]
        if missing_axes and is_answered.any():
            partial_responses.append(f"{student.id} ({', '.join(missing_axes)})")
        elif missing_axes:
            empty_responses.append(student.id)
    notes = []
    if partial_responses:
        notes.append(
            f"A missing answer is set to its scale's midpoint: {format_list(partial_responses)}."
        )
    if empty_responses:
        notes.append(f"Responded, but answered no axis: {format_list(empty_responses)}.")
    return notes


def _read_silent_mask(table: Table, rows: list[Row], axes: tuple[str, ...]) -> NDArray[np.bool_]:
    """Parse the column "silent", where knnlib extract lists the axes that have no evidence."""
    column = table.find_column("silent")
    mask = np.zeros((len(rows), len(axes)), dtype=bool)
    if column is not None:
        for i, row in enumerate(rows):
            silent_axes = re.split(r"[;,\s]+", row.cells[column])
            mask[i] = [axis in silent_axes for axis in axes]
    return mask


def _read_students(
    table: Table, rows: list[Row], columns: FieldColumns, survey_format: SurveyFormat
) -> list[Student]:
    students, unknown_statuses, ids_with_invalid_name = [], [], []
    meeting_times = read_meeting_times(table, rows, columns.get("times", []))
    for row, times in zip(rows, meeting_times, strict=True):
        values = {field: _join_cells(row, indices) for field, indices in columns.items()}
        identifier = values["id"]
        is_solo: bool | None = False
        if "team_status" in columns:
            status_column = columns["team_status"][0]
            is_solo = parse_solo_status(table, row, status_column, survey_format.statuses)
        if is_solo is None:
            unknown_statuses.append(f"{identifier} ({quote_text(values['team_status'])})")
        if normalize_text(values.get("name", "")) in SPREADSHEET_ERRORS:
            ids_with_invalid_name.append(identifier)
        name = read_name(row, columns.get("name", []), columns["id"][0])
        section = "" if is_blank(values.get("section", "")) else values["section"]
        text = values.get("text", "")
        students.append(Student(identifier, name, section, bool(is_solo), times, text, row))
    if ids_with_invalid_name:
        table.notes.append(
            f"The name is a spreadsheet error value: {format_list(ids_with_invalid_name)}."
        )
    table.notes += describe_unknown_statuses(unknown_statuses)
    return students


def _join_cells(row: Row, columns: Sequence[int]) -> str:
    return "\n".join(row.cells[j] for j in columns if row.cells[j])
