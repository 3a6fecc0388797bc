"""Render the reports: the tables of marks, each student's feedback, and the class summary."""

import itertools
import json
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from knnlib._utils.files import encode_csv
from knnlib.exceptions import import_optional_dependency
from knntools.grading.records import Adjustment, GradeRow, ProgressStore
from knntools.result_store import compute_fingerprint
from knntools.templating import load_html_templates

BIN_COUNT = 10
_COLUMNS = {
    "grades.csv": ["student", "assignment", "score", "max_score", "status"],
    "marks.csv": ["student", "assignment", "exercise", "score", "max_score", "status"],
}

Tables = dict[str, list[dict[str, str]]]


@dataclass
class _ExerciseStatistics:
    title: str
    number: int
    status_counts: Counter[str] = field(default_factory=Counter)
    hint_counts: Counter[str] = field(default_factory=Counter)


def render_reports(
    rows: Sequence[GradeRow], store: ProgressStore
) -> tuple[dict[str, bytes], Tables]:
    """Return each report by relative path, and the tables' cells. ``rows`` must be sorted."""
    templates = _load_templates()
    directories = _choose_directory_names({row.student for row in rows})
    exercises: dict[str, dict[str, _ExerciseStatistics]] = defaultdict(dict)
    tables: Tables = {name: [] for name in _COLUMNS}
    contents = {}
    for student, group in itertools.groupby(rows, key=lambda row: row.student):
        results = [(row, store.load_adjusted_result(row)) for row in group]
        page = templates.get_template("feedback.html").render(student=student, results=results)
        directory = f"students/{directories[student]}"
        contents[f"{directory}/feedback.html"] = page.encode(errors="replace")
        gradescope_results = _build_gradescope_results(results)
        contents[f"{directory}/results.json"] = json.dumps(gradescope_results, indent=1).encode()
        for row, result in results:
            _add_table_row(tables, "grades.csv", vars(row))
            for number, mark in enumerate(result["marks"], start=1):
                _add_table_row(tables, "marks.csv", vars(row) | mark)
                exercise = exercises[row.assignment].setdefault(
                    mark["exercise"], _ExerciseStatistics(mark["title"], number)
                )
                exercise.status_counts[mark["automatic_status"]] += 1
                if mark["hint"]:
                    exercise.hint_counts[mark["hint"]] += 1

    set_summaries = [
        _summarize_set(name, rows, list(exercises[name].values())) for name in sorted(exercises)
    ]
    summary = templates.get_template("summary.html").render(
        rows=rows, set_summaries=set_summaries, directories=directories, seed=store.seed
    )
    contents["summary.html"] = summary.encode(errors="replace")
    for name, columns in _COLUMNS.items():
        contents[name] = encode_csv(columns, (list(cells.values()) for cells in tables[name]))
    return contents, tables


def _add_table_row(tables: Tables, name: str, values: dict[str, Any]) -> None:
    tables[name].append(
        {column: "" if values[column] is None else str(values[column]) for column in _COLUMNS[name]}
    )


def _load_templates() -> Any:
    templates = load_html_templates("knntools.grading.reports", "course")
    markupsafe = import_optional_dependency("markupsafe", "course")
    templates.filters["inline_code"] = lambda text: markupsafe.Markup(
        re.sub(r"`([^`]+)`", r"<code>\1</code>", str(markupsafe.escape(text)))
    )
    return templates


def _choose_directory_names(students: set[str]) -> dict[str, str]:
    """Return a safe directory name for each student, unique even if letter case is ignored."""

    def replace_unsafe_character(character: str) -> str:
        is_safe = character in "@ ._-" or unicodedata.category(character)[0] in "LMN"
        return character if is_safe else "_"

    safe_names = {
        name: "".join(map(replace_unsafe_character, name)).strip(". ")[:50] for name in students
    }
    counts = Counter(name.casefold() for name in safe_names.values())
    return {
        name: name
        if safe_name == name and counts[name.casefold()] == 1
        else f"{safe_name}-{compute_fingerprint(name)[:8]}"
        for name, safe_name in safe_names.items()
    }


def _summarize_set(
    name: str, rows: Sequence[GradeRow], exercises: list[_ExerciseStatistics]
) -> dict[str, Any]:
    graded_rows = [row for row in rows if row.assignment == name and row.has_result]
    scores = [row.score or 0 for row in graded_rows]
    max_score = graded_rows[0].max_score or 1
    bin_counts = Counter(
        min(BIN_COUNT - 1, int(BIN_COUNT * score // max_score)) for score in scores
    )
    mistakes = [
        (count, exercise, hint)
        for exercise in exercises
        for hint, count in exercise.hint_counts.items()
    ]
    return {
        "name": name,
        "graded_count": len(graded_rows),
        "max_score": max_score,
        "mean": statistics.fmean(scores),
        "median": statistics.median(scores),
        "bin_counts": [bin_counts[index] for index in range(BIN_COUNT)],
        "exercises_by_difficulty": sorted(
            exercises, key=lambda exercise: exercise.status_counts["correct"]
        ),
        "mistakes": sorted(mistakes, key=lambda mistake: -mistake[0])[:10],
    }


def _build_gradescope_results(results: list[tuple[GradeRow, dict[str, Any]]]) -> dict[str, Any]:
    """Return one student's marks in the format of Gradescope's ``results.json``."""
    lines, tests = [], []
    for row, result in results:
        comment = row.adjustments.get("", Adjustment()).comment
        lines += [f"{row.assignment}: {row.status}".lstrip(": "), comment, *row.notes]
        lines += result["errors"]
        prefix = f"{row.assignment}: " if len(results) > 1 else ""
        tests += [
            {
                "name": prefix + mark["title"],
                "score": mark["score"],
                "max_score": mark["max_score"],
                "output": "\n".join(filter(None, [mark["comment"], mark["hint"], mark["detail"]])),
            }
            for mark in result["marks"]
        ]
    score = sum(row.score or 0 for row, _ in results)
    output = "\n".join(filter(None, lines))
    return {"score": score, "output": output, "output_format": "text", "tests": tests}
