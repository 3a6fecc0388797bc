"""Reduce a form's submissions to one for each student."""

import re
from collections.abc import Sequence
from datetime import datetime

from knnlib._utils.text import normalize_text, normalize_words, quote_text
from knnlib.exceptions import import_optional_dependency
from knntools.surveys.columns import FieldColumns
from knntools.surveys.names import read_name
from knntools.surveys.qualtrics import find_preview_indices
from knntools.surveys.tables import SPREADSHEET_ERRORS, Row, Table
from knntools.text import format_list

# Fields that a platform fills in even if the student answers nothing.
_PREFILLED_FIELDS = ("id", "name", "section", "timestamp", "attempt", "finished")


def select_latest_submissions(table: Table, columns: FieldColumns) -> list[Row]:
    """Keep each student's latest complete submission, or their latest if none is complete."""
    id_column = columns["id"][0]
    timestamp_column = columns.get("timestamp", [None])[0]
    dayfirst_options = []
    if timestamp_column is not None:
        dayfirst_options = _infer_date_orders([row.cells[timestamp_column] for row in table.rows])

    selected_rows = []
    for rows in _group_by_student(table, columns):
        candidates = [row for row in rows if _is_complete(row, columns)] or rows
        latest = candidates[0] if len(candidates) == 1 else _find_last_attempt(candidates, columns)
        if latest is None and timestamp_column is not None:
            latest = _find_latest_row(candidates, timestamp_column, dayfirst_options)
        selected = latest or candidates[-1]
        selected_rows.append(selected)
        identifier = quote_text(selected.cells[id_column])
        if len(rows) > 1:
            _check_same_student(table, rows, columns)
            reason = "The latest" if latest else "No timestamp determines their order, so the last"
            if len(candidates) < len(rows):
                reason += " complete one"
            table.notes.append(
                f"{identifier} answered in rows {format_list(row.number for row in rows)}. "
                f"{reason}, row {selected.number}, counts."
            )
        if _is_unfinished(selected, columns):
            table.notes.append(
                f"{identifier} did not finish. The answers in row {selected.number} count."
            )
    return sorted(selected_rows)


def _group_by_student(table: Table, columns: FieldColumns) -> list[list[Row]]:
    """Group the rows by identifier, without previews and anonymous unfinished responses."""
    id_column = columns["id"][0]
    submissions: dict[str, list[Row]] = {}
    skipped_numbers = []
    preview_indices = find_preview_indices(table.header, [row.cells for row in table.rows])
    for index, row in enumerate(table.rows):
        key = normalize_text(row.cells[id_column])
        if index in preview_indices or (not key and _is_unfinished(row, columns)):
            skipped_numbers.append(row.number)
            continue
        if key in ("", "anonymous", *SPREADSHEET_ERRORS):
            advice = "Fill it in, delete the row, or choose another column with --column id=HEADER"
            raise table.create_cell_error(row, id_column, f"the identifier is missing. {advice}.")
        if re.fullmatch(r"\d([.,]\d+)?e\+\d+", key):
            problem = f"a spreadsheet has rounded the identifier to {key.upper()}"
            raise table.create_cell_error(row, id_column, f"{problem}. Use the form's own export.")
        submissions.setdefault(key, []).append(row)
    if skipped_numbers:
        table.notes.append(
            f"{table.path.name}: skipped as previews, or as unfinished responses with no "
            f"identifier: row {format_list(skipped_numbers)}."
        )
    return list(submissions.values())


def _is_unfinished(row: Row, columns: FieldColumns) -> bool:
    return any(normalize_words(row.cells[j]) in ("false", "0") for j in columns.get("finished", []))


def _is_complete(row: Row, columns: FieldColumns) -> bool:
    """Return whether a response was submitted and answers at least one question."""
    answer_columns = (j for name in columns if name not in _PREFILLED_FIELDS for j in columns[name])
    return not _is_unfinished(row, columns) and any(row.cells[j] for j in answer_columns)


def _find_last_attempt(rows: Sequence[Row], columns: FieldColumns) -> Row | None:
    """Return the row with the highest attempt number, if the rows have distinct numbers."""
    cells = [row.cells[j] for j in columns.get("attempt", []) for row in rows]
    attempts = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,9}", cell)]
    return rows[attempts.index(max(attempts))] if len(set(attempts)) == len(rows) else None


def _infer_date_orders(timestamps: list[str]) -> list[bool]:
    """Return the values of dateutil's ``dayfirst`` that are consistent with all timestamps."""
    pattern = re.compile(r"(?P<first>\d\d?)(?P<separator>[./-])(?P<second>\d\d?)(?P=separator)")
    dates = [date for timestamp in timestamps if (date := pattern.match(timestamp))]
    if any(date["separator"] == "." or int(date["first"]) > 12 for date in dates):
        return [True]
    return [False] if any(int(date["second"]) > 12 for date in dates) else [False, True]


def _find_latest_row(rows: list[Row], column: int, dayfirst_options: list[bool]) -> Row | None:
    """Return the row that is the latest under each of ``dayfirst_options``, if there is one."""
    latest_rows = []
    for dayfirst in dayfirst_options:
        try:
            timestamps = [_parse_timestamp(row.cells[column], dayfirst) for row in rows]
        except (ValueError, OverflowError):
            return None
        _, latest_row = max(zip(timestamps, rows, strict=True))
        latest_rows.append(latest_row)
    return latest_rows[0] if latest_rows[0] is latest_rows[-1] else None


def _parse_timestamp(text: str, dayfirst: bool) -> datetime:
    parser = import_optional_dependency("dateutil.parser", "classroom")
    starts_with_year = text[:4].isdigit()
    return parser.parse(text, dayfirst=dayfirst and not starts_with_year, ignoretz=True)


def _check_same_student(table: Table, rows: list[Row], columns: FieldColumns) -> None:
    """Reject different names under one identifier, because keeping one row would drop a student."""
    id_column = columns["id"][0]
    named_rows = [(row, read_name(row, columns.get("name", []), id_column)) for row in rows]
    named_rows = [(row, name) for row, name in named_rows if normalize_words(name)]
    for row, name in named_rows[1:]:
        first_row, first_name = named_rows[0]
        first_tokens = set(normalize_words(first_name).split())
        tokens = set(normalize_words(name).split())
        if not (first_tokens <= tokens or tokens <= first_tokens):
            raise table.create_cell_error(
                row,
                id_column,
                f"{quote_text(name)} has the same identifier as {quote_text(first_name)} in row "
                f"{first_row.number}. Correct the identifier, or delete one of the rows.",
            )
