"""The students of a class and their survey answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knnlib._utils.text import format_suggestion, normalize_text, quote_text
from knnlib.exceptions import UsageError
from knntools.surveys.choices import format_choices
from knntools.surveys.columns import FieldColumns, SurveyFormat
from knntools.surveys.names import create_public_names
from knntools.surveys.tables import Row, Table
from knntools.text import format_list, get_natural_sort_key, normalize_label

_STUDENT_FIELDS = ("id", "name", "section", "team_status", "times")


@dataclass(frozen=True)
class Student:
    """One student, with text as it was typed.

    ``times`` is None if the student gave none, and ``row`` is None if they did not respond.
    """

    id: str
    name: str = ""
    section: str = ""
    solo: bool = False
    times: tuple[str, ...] | None = None
    text: str = ""
    row: Row | None = None
    roster_row: Row | None = None

    @property
    def label(self) -> str:
        """The identifier, with the name if there is one."""
        return f"{self.id} ({self.name})" if self.name else self.id


@dataclass(frozen=True)
class Survey:
    """The students and their answers.

    Attributes
    ----------
    X : ndarray of shape (n_students, n_axes)
        The answers in [−1, 1], with 0 for a missing answer.
    answered : ndarray of bool, of shape (n_students, n_axes)
        False for a missing answer.
    notes : list of str
        Messages for the instructor on what was skipped or assumed.
    unenrolled_ids : frozenset of str
        The normalized identifiers of the respondents who are not on the roster.
    """

    students: list[Student]
    axes: tuple[str, ...]
    X: NDArray[np.float64]
    answered: NDArray[np.bool_]
    notes: list[str]
    table: Table
    columns: FieldColumns
    roster: Table | None = None
    unenrolled_ids: frozenset[str] = frozenset()

    @cached_property
    def index_by_id(self) -> dict[str, int]:
        """The index of each student, by normalized identifier."""
        return {normalize_text(student.id): i for i, student in enumerate(self.students)}

    def has_student(self, identifier: str) -> bool:
        """Return whether a student has this identifier."""
        return normalize_text(identifier) in self.index_by_id

    def get_student_index(self, identifier: str) -> int:
        """Return the index of a student for whom `has_student` is true."""
        return self.index_by_id[normalize_text(identifier)]

    def get_exclusion_reason(self, identifier: str, location: str) -> str:
        """Return why `select_eligible` excludes a student.

        An unknown identifier raises UsageError, with ``location`` as the start of the message.
        """
        if normalize_text(identifier) in self.unenrolled_ids:
            return "is not on the roster"
        if not self.has_student(identifier):
            hint = format_suggestion(identifier, (student.id for student in self.students))
            raise UsageError(f"{location}: there is no student {quote_text(identifier)}.{hint}")
        return "works solo"

    def sort_by_id(self, include_solo: bool = True) -> "Survey":
        """Return a sorted copy, so that results do not depend on the row order of the file."""
        indices = [i for i, student in enumerate(self.students) if include_solo or not student.solo]
        indices.sort(key=lambda i: get_natural_sort_key(self.students[i].id))
        students = [self.students[i] for i in indices]
        return replace(self, students=students, X=self.X[indices], answered=self.answered[indices])

    def select_eligible(self) -> "Survey":
        """Return a sorted copy without the solo students, and with a note that lists them."""
        solo_ids = [student.id for student in self.students if student.solo]
        solo_ids.sort(key=get_natural_sort_key)
        notes = [f"Working solo, so excluded: {format_list(solo_ids)}."] if solo_ids else []
        return replace(self.sort_by_id(include_solo=False), notes=self.notes + notes)

    def list_public_names(self, show_ids: bool = False) -> list[str]:
        """Return each student's display name. Solo students do not count as duplicates."""
        participants = [(student.id, student.name) for student in self.students if not student.solo]
        names = iter(create_public_names(participants, show_ids))
        return [student.name if student.solo else next(names) for student in self.students]

    def require_sections(self) -> list[str] | None:
        """Return `list_section_names`, or None if no student has a section.

        Raises UsageError if only some students have one.
        """
        students_without_section = [student for student in self.students if not student.section]
        if len(students_without_section) == len(self.students):
            return None
        if students_without_section:
            locations = [
                f"{student.id} (row {student.row.number})" if student.row else student.id
                for student in students_without_section
            ]
            raise UsageError(
                f"{self.table.path}: the section is missing or ambiguous for "
                f"{format_list(locations, limit=10)}. Enter one section there or on the roster, "
                "or give --mix-sections."
            )
        return self.list_section_names()

    def list_section_names(self) -> list[str]:
        """Return each student's section in its first spelling, or "" if they have none."""
        spellings: dict[str, str] = {}
        return [
            spellings.setdefault(normalize_label(student.section), student.section)
            for student in self.students
        ]

    def compute_availability(self) -> tuple[list[str], NDArray[np.bool_]]:
        """Return the meeting times and a boolean matrix of shape (n_students, n_times).

        A student who skipped the question is available at every time.
        """
        # Start with the longest answer, which best preserves the form's order of the times.
        answers = sorted((student.times or () for student in self.students), key=len)
        time_by_key: dict[str, str] = {}
        for answer in reversed(answers):
            for time in answer:
                time_by_key.setdefault(normalize_text(time), time)
        available = np.ones((len(self.students), len(time_by_key)), dtype=bool)
        for i, student in enumerate(self.students):
            if student.times is not None:
                selected_keys = set(map(normalize_text, student.times))
                available[i] = [key in selected_keys for key in time_by_key]
        return list(time_by_key.values()), available

    def get_passthrough_columns(self) -> tuple[list[str], list[list[str]]]:
        """Return the header and the rows of all columns except the axes and the free text.

        Fields get their canonical headers, so a file with these columns needs no ``--column``.
        """
        fields = [name for name in _STUDENT_FIELDS if name in self.columns]
        field_columns = {j for name in self.columns if name != "group" for j in self.columns[name]}
        other_headers = {
            j: header
            for j, header in enumerate(self.table.header)
            if j not in field_columns and not SurveyFormat().is_header(header)
        }
        other_headers |= dict.fromkeys(self.columns.get("group", []), "group")
        rows = []
        for student in self.students:
            values = vars(student) | {
                "team_status": "solo" if student.solo else "team",
                "times": "" if student.times is None else format_choices(student.times) or "none",
            }
            other_cells = [student.row.cells[j] if student.row else "" for j in other_headers]
            rows.append([*(values[name] for name in fields), *other_cells])
        return [*fields, *other_headers.values()], rows
