"""Reconstruct the manifest of an output directory of format 1, which recorded none."""

import html
import json
import re
from collections import Counter
from pathlib import Path

from knnlib.exceptions import UsageError
from knntools.checksums import compute_checksum
from knntools.grading.reports.adjustments import read_entries
from knntools.grading.reports.manifest import TABLE_NAMES, Manifest

# The parts of a feedback page that do not come from results.json, as format 1 wrote them.
_FIXED_MARKUP = re.compile(
    r"<head>.*?</head>|<h1>Feedback for [^<]*</h1>"
    r'|<p class="quiet">From [^<]*\. Functions ran on the practice inputs and on new ones\.</p>'
    r'|<p class="quiet">Each cost only the answers that needed it\. Cells are counted from the '
    r"top, text cells too\.</p>|<h3>Errors while your notebook ran</h3>"
    r"|<span>(?:correct, (\d+) of \1|(?:no answer|wrong|time-out|crash), 0 of \d+)</span>"
    r"|: \d+ of \d+ points(?=</h2>)|(?:Other files)?: not graded(?=</h2>)|(?<=<strong>)\d+\. ",
    re.DOTALL,
)


def reconstruct_manifest(output_directory: Path) -> Manifest:
    """Return the manifest that the last run would have written. It is empty for a new directory."""
    manifest = Manifest()
    if all((output_directory / name).is_file() for name in TABLE_NAMES):
        manifest.tables = _reconstruct_tables(output_directory)
    unedited_paths = [output_directory / "summary.html"] if manifest.tables else []
    for page in output_directory.glob("students/*/feedback.html"):
        results_path = page.with_name("results.json")
        manifest.digests[page.relative_to(output_directory).as_posix()] = []
        unedited_paths += [results_path, *([] if _has_added_text(page, results_path) else [page])]
    for path in filter(Path.is_file, unedited_paths):
        name = path.relative_to(output_directory).as_posix()
        manifest.digests[name] = [compute_checksum(path.read_bytes())]
    return manifest


def _reconstruct_tables(output_directory: Path) -> dict[str, list[dict[str, str]]]:
    """Recompute the scores, which format 1 derived from each exercise's status alone."""
    columns = ["student", "assignment", "score", "max_score", "status"]

    def read_rows(name: str, required_columns: list[str]) -> list[dict[str, str]]:
        entries, _ = read_entries(output_directory / name, required_columns)
        return [
            {column: entry.get_cell(column) for column in required_columns} for entry in entries
        ]

    marks, grades = read_rows("marks.csv", [*columns, "exercise"]), read_rows("grades.csv", columns)
    totals: Counter[tuple[str, str]] = Counter()
    for mark in marks:
        is_correct = mark["status"] == "correct" and mark["max_score"].isdecimal()
        mark["score"] = mark["max_score"] if is_correct else "0"
        totals[mark["student"].lstrip("0"), mark["assignment"]] += int(mark["score"])
    for grade in grades:
        total = totals[grade["student"].lstrip("0"), grade["assignment"]]
        grade["score"] = "" if grade["status"] == "grader error" else str(total)
    _check_totals(output_directory, grades)
    return {"grades.csv": grades, "marks.csv": marks}


def _check_totals(output_directory: Path, grades: list[dict[str, str]]) -> None:
    """Compare the recomputed totals with ``results.json``. They differ if a status was edited."""
    totals: Counter[str] = Counter()
    for grade in grades:
        totals[grade["student"]] += int(grade["score"] or 0)
    for path in output_directory.glob("students/*/results.json"):
        student = path.parent.name
        score = re.search(rb'"score": (\d+)', path.read_bytes())
        if student in totals and (not score or int(score[1]) != totals[student]):
            raise UsageError(
                f"{output_directory / 'marks.csv'} and {path} disagree, so one of them was edited. "
                "Copy your scores to adjustments.csv (columns: student, assignment, exercise, "
                "score, comment), rename marks.csv, grades.csv and summary.html, and run again."
            )


def _has_added_text(page: Path, results_path: Path) -> bool:
    """Whether a feedback page has words or a total that the student's ``results.json`` lacks."""
    try:
        results = json.loads(results_path.read_bytes())
        texts = [results["output"], *(f"{t['name']} {t['output']}" for t in results["tests"])]
    except (OSError, ValueError, LookupError, TypeError):
        return True
    markup = page.read_text(encoding="utf-8", errors="replace")
    total = sum(map(int, re.findall(r": (\d+) of \d+ points</h2>", markup)))
    visible_text = html.unescape(re.sub(r"<[^>]*>", " ", _FIXED_MARKUP.sub("", markup)))
    page_words, result_words = (
        Counter(re.findall(r"\w+", text)) for text in (visible_text, " ".join(texts))
    )
    return bool(page_words - result_words) or total != results.get("score")
