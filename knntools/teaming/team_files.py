"""Read and format teams.csv, and format teams-for-students.csv."""

from collections.abc import Sequence
from pathlib import Path

from knnlib._utils.files import encode_csv
from knnlib._utils.text import make_zero_restorer, normalize_text, normalize_words, quote_text
from knntools.surveys.names import MISSING_NAME
from knntools.surveys.survey import Survey
from knntools.surveys.tables import read_table
from knntools.teaming.assignment import Assignment, Team
from knntools.text import format_list, get_natural_sort_key, normalize_label

# Each column that the instructor added to teams.csv: its header, and its cells by student index.
ExtraColumns = list[tuple[str, dict[int, str]]]


def read_teams_csv(
    path: Path, survey: Survey, full_survey: Survey
) -> tuple[Assignment, ExtraColumns, list[str]]:
    """Return the assignment and the added columns of a teams.csv, and notes on removed students.

    ``survey`` has the eligible students, and ``full_survey`` also has the solo students.
    """
    table = read_table(path, lambda cell: normalize_words(cell) in ("id", "team"))
    id_column, team_column = table.require_column("id"), table.require_column("team")
    extra_cells: dict[int, dict[int, str]] = {
        j: {} for j in range(len(table.header)) if j not in (id_column, team_column)
    }
    assignment: Assignment = {}
    team_name_by_key: dict[str, str] = {}
    row_number_by_id: dict[str, int] = {}
    restore_zeros = make_zero_restorer([*full_survey.index_by_id, *full_survey.unenrolled_ids])
    for row in table.rows:
        identifier, team_name = restore_zeros(row.cells[id_column]), row.cells[team_column]
        first_row_number = row_number_by_id.setdefault(normalize_text(identifier), row.number)
        if first_row_number != row.number:
            message = f"{quote_text(identifier)} is also in row {first_row_number}."
            raise table.create_cell_error(row, id_column, message)
        if not survey.has_student(identifier):
            location = table.describe_cell(row, id_column)
            reason = full_survey.get_exclusion_reason(identifier, location)
            table.notes.append(f"{identifier} {reason}, so is removed from team {team_name}.")
            continue
        index = survey.get_student_index(identifier)
        for j, cells in extra_cells.items():
            cells[index] = row.cells[j]
        if team_name:
            assignment[index] = team_name_by_key.setdefault(normalize_label(team_name), team_name)
    extra_columns = [(table.header[j], cells) for j, cells in extra_cells.items()]
    return assignment, extra_columns, table.notes


def format_teams_csv(teams: Sequence[Team], survey: Survey, extra_columns: ExtraColumns) -> bytes:
    """Return the content of teams.csv."""
    rows = [
        [survey.students[i].id, team.name, *(cells.get(i, "") for _, cells in extra_columns)]
        for team in teams
        for i in team.member_indices
    ]
    return encode_csv(["id", "team", *(header for header, _ in extra_columns)], rows)


def format_students_csv(teams: Sequence[Team], survey: Survey, show_ids: bool) -> bytes:
    """Return the file for the class: names and common times, but no answer, cost or rule."""
    names = survey.list_public_names(show_ids)
    column_count = 3 if "times" in survey.columns else 2
    rows = [
        [team.name, name, team.format_times()][:column_count]
        for team in teams
        for name in sorted((names[i] for i in team.member_indices), key=get_natural_sort_key)
    ]
    return encode_csv(["team", "student", "common times"][:column_count], rows)


def describe_public_names(survey: Survey, show_ids: bool) -> list[str]:
    """Return notes on the students whom the file for the class cannot identify by name alone."""
    if show_ids:
        return []
    notes = []
    if unnamed_ids := [student.id for student in survey.students if not student.name]:
        notes.append(
            f'The file for the class shows "{MISSING_NAME}" for '
            f"{format_list(unnamed_ids, limit=10)}. "
            'Supply names with --roster or --column "name=HEADER", or give --show-ids.'
        )
    duplicates = [
        f"{quote_text(public_name)} is {student.id}"
        for student, public_name in zip(survey.students, survey.list_public_names(), strict=True)
        if student.name and public_name != student.name
    ]
    if duplicates:
        notes.append(
            f"Tell students who share a name which one they are: {format_list(duplicates)}."
        )
    return notes
