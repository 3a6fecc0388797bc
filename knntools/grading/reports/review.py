"""Find the results that an instructor should review, because the grader may be at fault."""

import platform
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from knntools.grading.records import GradeRow
from knntools.grading.scoring.grader import NEEDS_LIBRARY_HINT

# Errors that the sandbox, or another version of Python or of a package, can cause.
_ENVIRONMENT_ERROR = re.compile(
    r"\b(?:ImportError|FileNotFoundError|PermissionError|OSError|URLError|EOFError|UsageError)\b.*"
    r"|\bAttributeError: module .*|\bTypeError: .*unexpected keyword argument.*"
)
_MISSING_MODULE = re.compile(r"No module named '(\w{1,50})'")


def _get_failed_attempts(result: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [mark for mark in result["marks"] if mark["status"] not in ("correct", "blank")]


def _collect_error_text(result: Mapping[str, Any]) -> str:
    """Return the messages of the errors that may have cost points."""
    failed_marks = _get_failed_attempts(result)
    return "\n".join(
        [*(mark["detail"] for mark in failed_marks), *(result["errors"] if failed_marks else [])]
    )


def find_missing_modules(result: Mapping[str, Any]) -> list[str]:
    """Return the modules whose absence may have cost points."""
    return sorted(set(_MISSING_MODULE.findall(_collect_error_text(result))))[:5]


def find_possible_faults(result: Mapping[str, Any], recorded_passes: Collection[str]) -> list[str]:
    """Return a sentence for each sign that an answer failed only because of the grader."""
    sentences = []
    if modules := find_missing_modules(result):
        sentences.append(
            f"It imports {', '.join(modules)}, which was not submitted and is not installed in "
            "the grader's Python."
        )
    if error := _ENVIRONMENT_ERROR.search(_collect_error_text(result)):
        sentences.append(f"The grader's environment may have caused this error: {error[0][:200]}")
    failed_marks = [mark for mark in result["marks"] if mark["status"] != "correct"]
    for description, marks in {
        f"Failed, and uses syntax that Python {platform.python_version()} lacks": [
            mark for mark in failed_marks if mark["has_newer_syntax"]
        ],
        "Passed with the libraries installed, but failed without them": [
            mark for mark in failed_marks if mark["hint"] == NEEDS_LIBRARY_HINT
        ],
        "Passed the student's own check according to the notebook, but failed here": [
            mark for mark in failed_marks if mark["exercise"] in recorded_passes
        ],
    }.items():
        if marks:
            sentences.append(f"{description}: {'; '.join(mark['title'] for mark in marks)}.")
    return sentences


def flag_unexpected_sets(rows: Sequence[GradeRow]) -> None:
    """Flag each student who submitted other sets but not the one that most students submitted."""
    rows_by_student = defaultdict(list)
    for row in rows:
        if row.has_result:
            rows_by_student[row.student].append(row)
    counts = Counter(row.assignment for group in rows_by_student.values() for row in group)
    most_common = [name for name, count in counts.items() if count == max(counts.values())]
    for group in rows_by_student.values():
        if missing := sorted(set(most_common) - {row.assignment for row in group}):
            for row in group:
                row.instructor_notes.append(
                    f"This notebook answers the set {row.assignment}. The student has none for "
                    f"{missing[0]}, which {counts[missing[0]]} of {len(rows_by_student)} submitted."
                )
