"""Choose one section for a student whom a Canvas export lists in several."""

import re
from collections import Counter
from dataclasses import replace

from knnlib._utils.text import quote_text
from knntools.surveys.tables import Row, Table
from knntools.text import format_list, normalize_label


def resolve_enrollments(table: Table, column: int) -> Table:
    """Reduce the section lists of a Canvas export, such as "Lab 1 and ML-A", to one cohort each.

    Students with the same list form a cohort. A student joins a cohort that is at least as large
    and whose sections are a subset of theirs, so an additional enrollment does not isolate them.
    If several such cohorts remain, the cell is emptied and the section counts as unknown.
    """
    enrollments = [_parse_enrollment(row.cells[column]) for row in table.rows]
    sizes = Counter(filter(None, enrollments))
    names = {key: row.cells[column] for key, row in zip(enrollments, table.rows, strict=True)}
    notes = list(table.notes)
    for enrollment in sorted(sizes, key=lambda key: (len(key), names[key])):
        subsets = [key for key in sizes if key < enrollment and sizes[key] >= sizes[enrollment]]
        cohorts = {names[key] for key in subsets if not any(key < other for other in subsets)}
        prefix = f"{table.path.name}: the section {quote_text(names[enrollment])}"
        if len(cohorts) == 1:
            names[enrollment] = cohorts.pop()
            notes.append(f"{prefix} counts as {quote_text(names[enrollment])}.")
        elif cohorts:
            names[enrollment] = ""
            cohort_list = format_list(map(quote_text, sorted(cohorts)))
            notes.append(f"{prefix} is ambiguous between {cohort_list}.")
    rows = [
        Row(row.number, [*row.cells[:column], names[key], *row.cells[column + 1 :]])
        for key, row in zip(enrollments, table.rows, strict=True)
    ]
    return replace(table, rows=rows, notes=notes)


def _parse_enrollment(text: str) -> frozenset[str]:
    """Split a list as the gradebook ("A, B, and C") or the quiz report ("A, B, C") writes it."""
    return frozenset(map(normalize_label, re.split(r",? and |, ", text))) - {""}
