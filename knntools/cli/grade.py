"""``knnlib grade``: grade submitted notebooks."""

import argparse
from pathlib import Path

from knnlib._utils.text import sanitize_text
from knnlib.exceptions import UsageError
from knntools.cli.release import add_set_options
from knntools.grading.batch import ClassResult, grade_class
from knntools.grading.sandbox.limits import Limits
from knntools.grading.submissions.layouts import LAYOUTS

MAX_LISTED_ROWS = 20
_OPTION_RANGES = {
    "timeout": (0.1, 86_400),
    "memory": (500, 2**24),
    "jobs": (1, 1024),
    "seed": (0, 2**63),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a directory or zip of students' directories, or a course platform's download",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="the output directory; rerun to resume",
    )
    add_set_options(parser)
    parser.add_argument(
        "--layout", choices=LAYOUTS, help="how files map to students (default: the one that fits)"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=Limits.timeout_seconds,
        metavar="SECONDS",
        help="CPU and sleep time of one statement or one exercise's cases (default: %(default)s)",
    )
    parser.add_argument(
        "--memory",
        type=int,
        default=Limits.memory_megabytes,
        metavar="MB",
        help="address space of one submission (default: %(default)s)",
    )
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="parallel submissions (default: one per core)"
    )
    parser.add_argument(
        "--seed", type=int, help="of the hidden test cases (default: random, then saved in DIR)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    parser.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run student code with your privileges; only inside a disposable machine",
    )


def run(arguments: argparse.Namespace) -> int:
    for option, (minimum, maximum) in _OPTION_RANGES.items():
        value = getattr(arguments, option)
        if value is not None and not minimum <= value <= maximum:
            raise UsageError(f"--{option} must be from {minimum} to {maximum}; got {value}.")
    result = grade_class(
        arguments.submissions,
        arguments.out,
        exercises_directory=arguments.exercises,
        set_names=arguments.sets,
        layout=arguments.layout,
        limits=Limits(arguments.timeout, arguments.memory, isolated=not arguments.no_sandbox),
        job_count=arguments.jobs,
        seed=arguments.seed,
        scheduler=arguments.scheduler,
    )
    _print_summary(result, arguments.out)
    has_grader_error = any(row.score is None for row in result.rows)
    return int(has_grader_error)


def _print_summary(result: ClassResult, output_directory: Path) -> None:
    rows = result.rows
    for message in result.messages:
        print(sanitize_text(message))
    graded_count = sum(row.has_result for row in rows)
    grades_path = output_directory / "grades.csv"
    print(f"Graded {graded_count} of {len(rows)} submissions. Marks: {grades_path}")
    flagged_rows = [row for row in rows if row.needs_review]
    for row in flagged_rows[:MAX_LISTED_ROWS]:
        notes = " ".join(row.all_notes)
        print(
            sanitize_text(f"  {row.student}, {row.assignment or 'no set'}: {row.status}. {notes}")
        )
    if len(flagged_rows) > MAX_LISTED_ROWS:
        print(f"  and {len(flagged_rows) - MAX_LISTED_ROWS} more that need review")
    adjustments_path = output_directory / "adjustments.csv"
    print(f"To change a score or add a comment, edit {adjustments_path} and rerun.")
    print(f"Class summary: {output_directory / 'summary.html'}")
