"""``adjustments.csv``: the instructor's scores and comments, which every run applies again."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from knnlib._utils.files import encode_csv
from knnlib._utils.text import (
    format_suggestion,
    make_zero_restorer,
    normalize_text,
    normalize_words,
    quote_text,
)
from knnlib.exceptions import UsageError
from knntools.grading.records import Adjustment, GradeRow
from knntools.grading.submissions.catalog import Catalog
from knntools.surveys.tables import read_table

COLUMNS = ("student", "assignment", "exercise", "score", "comment")
_SCORE = re.compile(r"(\d+(?:[.,]\d*)?|[.,]\d+)(?: ?/ ?(\d+))?")

MarkId = tuple[str, str, str]  # student, assignment, exercise ("" for the whole set)


@dataclass
class TableEntry:
    """A row of an instructor's table: its cells by lower-case column name, and its location."""

    location: str
    cells: dict[str, str]

    def get_cell(self, column: str) -> str:
        return self.cells.get(column, "")


def read_entries(path: Path, required_columns: Sequence[str]) -> tuple[list[TableEntry], list[str]]:
    """Read a table as a spreadsheet saves it. Also return notes on the rows that were skipped."""
    table = read_table(path, lambda title: _normalize_title(title) in COLUMNS)
    columns = list(map(_normalize_title, table.header))
    for column in dict.fromkeys([*required_columns, *columns]):
        if columns.count(column) != 1:
            raise UsageError(
                f"{path} needs exactly one column {quote_text(column)}. {table.describe_columns()}"
            )
    entries = [
        TableEntry(f"{path}, row {row.number}", dict(zip(columns, row.cells, strict=True)))
        for row in table.rows
    ]
    return entries, table.notes


def _normalize_title(title: str) -> str:
    name = normalize_words(title).replace(" ", "_")
    return name.removesuffix("s") if name.removesuffix("s") in COLUMNS else name


def format_entries(entries: Sequence[TableEntry]) -> bytes:
    """Return the content of ``adjustments.csv``, with any columns that the instructor added."""
    entry_columns = [column for entry in entries for column in entry.cells]
    columns = list(dict.fromkeys([*COLUMNS, *entry_columns]))
    return encode_csv(
        columns, ([entry.get_cell(column) for column in columns] for entry in entries)
    )


def parse_score(text: str, max_score: int | None, location: str) -> float | None:
    """Parse "3", "2.5", "2,5" or "3/4". An empty cell gives None."""
    if not text:
        return None
    match = _SCORE.fullmatch(text)
    if not match or (match[2] and int(match[2]) != max_score):
        raise UsageError(
            f"{location}: the score {quote_text(text)} is not a number of points. Give the new "
            "score, such as 3 or 2.5, and not a difference or a percentage."
        )
    score = float(match[1].replace(",", "."))
    if max_score is not None and score > max_score:
        raise UsageError(f"{location}: the score {text} exceeds the maximum of {max_score}.")
    return int(score) if score.is_integer() else score


def build_name_matcher(names: Iterable[str]) -> Callable[[str], str | None]:
    """Return a function that finds a name despite letter case or dropped leading zeros."""
    exact_names, names_by_key = set(names), defaultdict(list)
    for name in exact_names:
        names_by_key[normalize_text(name)].append(name)
    restore_zeros = make_zero_restorer(exact_names)

    def match_name(text: str) -> str | None:
        candidates = (
            [text] if text in exact_names else names_by_key[normalize_text(restore_zeros(text))]
        )
        return candidates[0] if len(candidates) == 1 else None

    return match_name


class MarkResolver:
    """Finds the row of ``grades.csv`` and the exercise to which an entry refers."""

    def __init__(self, rows: Sequence[GradeRow], catalog: Catalog) -> None:
        self.catalog = catalog
        self.rows: dict[str, dict[str, GradeRow]] = defaultdict(dict)
        for row in rows:
            self.rows[row.student][row.assignment] = row
        self._match_student = build_name_matcher(self.rows)

    def resolve_mark_id(self, entry: TableEntry) -> MarkId:
        student_text, set_text = entry.get_cell("student"), entry.get_cell("assignment")
        if (student := self._match_student(student_text)) is None:
            raise UsageError(
                f"{entry.location}: the submissions contain no student {quote_text(student_text)}."
                f"{format_suggestion(student_text, self.rows)} Correct or delete this row."
            )
        rows = self.rows[student]
        assignment = build_name_matcher(rows)(set_text)
        if not set_text and len(rows) == 1:
            (assignment,) = rows
        if assignment is None:
            raise UsageError(
                f"{entry.location}: the assignment must be one of {student}'s "
                f"({', '.join(rows)}); got {quote_text(set_text)}."
            )
        return student, assignment, self._resolve_exercise(entry, rows[assignment])

    def _resolve_exercise(self, entry: TableEntry, row: GradeRow) -> str:
        if not (text := entry.get_cell("exercise")):
            return ""
        if not row.has_result and row.status != "grader error":
            raise UsageError(
                f"{entry.location}: {row.student} has the status '{row.status}', so there are no "
                "marks by exercise. Leave the exercise empty to adjust the total."
            )
        exercises = self.catalog.load_set(row.assignment).exercises
        # An exact name takes precedence, because it can also be the title of another exercise.
        if any(exercise.name == text for exercise in exercises):
            return text
        for number, exercise in enumerate(exercises, start=1):
            if normalize_words(text) in (
                normalize_words(exercise.name),
                normalize_words(exercise.title),
                str(number),
            ):
                return exercise.name
        raise UsageError(
            f"{entry.location}: the set {row.assignment} has no exercise {quote_text(text)}. Its "
            f"exercises are {', '.join(exercise.name for exercise in exercises)}."
        )

    def get_max_score(self, mark_id: MarkId) -> int | None:
        student, assignment, name = mark_id
        if not name:
            return self.rows[student][assignment].max_score
        exercises = self.catalog.load_set(assignment).exercises
        return next(exercise.points for exercise in exercises if exercise.name == name)

    def index_entries(self, entries: Sequence[TableEntry]) -> dict[MarkId, TableEntry]:
        """Index the entries by mark. Two entries for the same mark are an error."""
        index: dict[MarkId, TableEntry] = {}
        for entry in entries:
            if (other := index.setdefault(self.resolve_mark_id(entry), entry)) is not entry:
                raise UsageError(
                    f"{entry.location} adjusts the same mark as {other.location}. Merge the rows."
                )
        return index

    def attach_adjustments(self, entries: dict[MarkId, TableEntry]) -> None:
        """Store each entry in the ``adjustments`` of its row."""
        for mark_id, entry in entries.items():
            student, assignment, exercise = mark_id
            score = parse_score(
                entry.get_cell("score"), self.get_max_score(mark_id), entry.location
            )
            adjustment = Adjustment(score, entry.get_cell("comment"))
            self.rows[student][assignment].adjustments[exercise] = adjustment
