"""Normalize the gradebook exports of Canvas, Brightspace and Blackboard for use as rosters."""

import re
from dataclasses import replace

from knnlib._utils.text import normalize_words
from knntools.surveys.tables import Row, Table
from knntools.text import format_list, keep_alphanumeric

_CANVAS_HEADERS = {"sisuserid", "sisloginid"}
_BRIGHTSPACE_HEADERS = {"orgdefinedid", "endoflineindicator"}
_CANVAS_PLACEHOLDER_NAMES = {"points possible", "student test", "test student"}


def is_canvas_gradebook(table: Table) -> bool:
    """Return whether a table has the identifier columns of a Canvas gradebook."""
    return not _CANVAS_HEADERS.isdisjoint(_get_header_keys(table))


def normalize_gradebook(table: Table) -> Table:
    """Remove the rows that are not students, and the "#" before Brightspace identifiers."""
    headers = _get_header_keys(table)
    is_canvas = is_canvas_gradebook(table)
    is_brightspace = not _BRIGHTSPACE_HEADERS.isdisjoint(headers)
    rows, notes = [], list(table.notes)
    skipped_numbers = []
    for row in table.rows:
        values = dict(zip(headers, row.cells, strict=True))
        if _is_placeholder(values) or (is_canvas and _is_canvas_placeholder(values)):
            skipped_numbers.append(row.number)
        elif is_brightspace:
            cells = [
                cell.removeprefix("#") if header in (*_BRIGHTSPACE_HEADERS, "username") else cell
                for header, cell in zip(headers, row.cells, strict=True)
            ]
            rows.append(Row(row.number, cells))
        else:
            rows.append(row)
    if skipped_numbers:
        notes.append(
            f"{table.path.name}: skipped as gradebook settings or test accounts: "
            f"row {format_list(skipped_numbers)}."
        )
    return replace(table, rows=rows, notes=notes)


def _get_header_keys(table: Table) -> list[str]:
    return [keep_alphanumeric(header) for header in table.header]


def _is_placeholder(values: dict[str, str]) -> bool:
    """Detect placeholder rows by name, which also works after columns have been deleted."""
    full_name = values.get("student", next(iter(values.values())))
    split_name = f"{values.get('lastname', '')} {values.get('firstname', '')}"
    is_blackboard_preview_user = values.get("username", "").endswith("_previewuser")
    names = {normalize_words(full_name), normalize_words(split_name)}
    return is_blackboard_preview_user or not names.isdisjoint(_CANVAS_PLACEHOLDER_NAMES)


def _is_canvas_placeholder(values: dict[str, str]) -> bool:
    """Detect, in any language, the "Manual Posting" row and the test student's SHA-1 login."""
    identity_headers = ("student", "lastname", "id", *_CANVAS_HEADERS)
    has_identity = any(values.get(header) for header in identity_headers)
    has_test_login = re.fullmatch("[0-9a-f]{40}", values.get("sisloginid", "")) is not None
    return not has_identity or (has_test_login and not values.get("sisuserid"))
