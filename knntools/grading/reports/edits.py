"""Carry an instructor's edits of ``grades.csv`` and ``marks.csv`` over to ``adjustments.csv``."""

from collections.abc import Iterator
from pathlib import Path

from knnlib._utils.text import quote_text
from knnlib.exceptions import UsageError
from knntools.grading.reports.adjustments import (
    COLUMNS,
    MarkId,
    MarkResolver,
    TableEntry,
    build_name_matcher,
    parse_score,
    read_entries,
)

_KEY_COLUMNS = COLUMNS[:3]


def carry_over_edits(
    path: Path,
    generated_rows: list[dict[str, str]],
    adjustments: dict[MarkId, TableEntry],
    resolver: MarkResolver,
) -> int:
    """Add the edited scores and comments of a table to ``adjustments``, and return their count.

    Any other edit raises `UsageError`, because the next version of the table would lose it.
    """
    edit_count = 0
    for entry, generated_row in _pair_rows(path, generated_rows):
        if not (changed_columns := _find_changes(path, entry, generated_row)):
            continue
        mark_id = resolver.resolve_mark_id(TableEntry(entry.location, generated_row))
        new_entry = TableEntry(entry.location, dict(zip(_KEY_COLUMNS, mark_id, strict=True)))
        adjustment = adjustments.setdefault(mark_id, new_entry)
        if "score" in changed_columns:
            _carry_over_score(
                entry, generated_row["score"], adjustment, resolver.get_max_score(mark_id)
            )
        if "comment" in changed_columns:
            _carry_over_comment(entry, adjustment)
        edit_count += 1
    return edit_count


def _carry_over_score(
    entry: TableEntry, generated_text: str, adjustment: TableEntry, max_score: int | None
) -> None:
    """Copy the score of ``entry`` to ``adjustment``, unless both were edited and they differ."""
    adjusted_score = parse_score(adjustment.get_cell("score"), max_score, adjustment.location)
    edited_score = parse_score(entry.get_cell("score"), max_score, entry.location)
    generated_score = parse_score(generated_text, None, entry.location)
    if adjusted_score not in (None, edited_score, generated_score):
        raise UsageError(
            f"{entry.location} has the score {edited_score}, but {adjustment.location} has "
            f"{adjusted_score}. Both were edited since the last run. Make them equal."
        )
    adjustment.cells["score"] = str(edited_score)


def _carry_over_comment(entry: TableEntry, adjustment: TableEntry) -> None:
    """Append the comment of ``entry`` to ``adjustment``, unless that already has these lines."""
    existing_comment, new_comment = adjustment.get_cell("comment"), entry.get_cell("comment")
    if f"\n{new_comment}\n" not in f"\n{existing_comment}\n":
        adjustment.cells["comment"] = "\n".join(filter(None, [existing_comment, new_comment]))


def _build_error(path: Path, problem: str) -> UsageError:
    return UsageError(
        f"{problem} Only edited scores and a column 'comment' can be carried over to "
        f"adjustments.csv. Undo the edit, or rename {path.name}, and run the command again."
    )


def _pair_rows(
    path: Path, generated_rows: list[dict[str, str]]
) -> Iterator[tuple[TableEntry, dict[str, str]]]:
    """Pair each row of the table with the generated row, in whatever order they are now."""
    entries, notes = read_entries(path, required_columns=["student", "assignment", "score"])
    if skipped := [note for note in notes if "skipped" in note]:
        raise _build_error(path, skipped[0])
    unpaired_rows = {
        tuple(row.get(column, "").strip() for column in _KEY_COLUMNS): row for row in generated_rows
    }
    match_student = build_name_matcher(student for student, _, _ in unpaired_rows)
    for entry in entries:
        student = match_student(entry.get_cell("student")) or ""
        key = student, entry.get_cell("assignment"), entry.get_cell("exercise")
        if key not in unpaired_rows:
            raise _build_error(path, f"{entry.location} was added or renamed.")
        yield entry, unpaired_rows.pop(key)
    if unpaired_rows:
        deleted = ", ".join(next(iter(unpaired_rows)))
        raise _build_error(path, f"{path}: the row for {quote_text(deleted)} was deleted.")


def _find_changes(path: Path, entry: TableEntry, generated_row: dict[str, str]) -> set[str]:
    """Return the columns that were edited. Reformatting by a spreadsheet is not an edit."""
    changed_columns = {
        column
        for column, text in entry.cells.items()
        if column not in _KEY_COLUMNS and not _is_same_value(text, generated_row.get(column, ""))
    }
    for column in sorted(changed_columns):
        if column not in ("score", "comment") or not entry.get_cell(column):
            new_text = quote_text(entry.get_cell(column))
            problem = f"the column {quote_text(column)} was changed to {new_text}."
            raise _build_error(path, f"{entry.location}: {problem}")
    return changed_columns


def _is_same_value(text: str, generated_text: str) -> bool:
    try:
        return float(text.replace(",", ".")) == float(generated_text)
    except ValueError:
        return text.casefold() == generated_text.casefold()
