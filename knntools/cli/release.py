"""``knnlib release``: write the students' exercise notebooks."""

import argparse
from pathlib import Path

from knnlib.course import load_sets
from knnlib.course.release import release_sets

_STATUS_MESSAGES = {
    "written": "Wrote {}",
    "current": "Up to date: {}",
    "kept": "Kept {}, which may contain someone's work. For a new copy, choose another --out.",
}


def add_set_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that select sets of exercises."""
    parser.add_argument(
        "--exercises",
        type=Path,
        metavar="DIR",
        help="the directory of sets (default: ./exercises, or that of the book's clone)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        dest="sets",
        metavar="NAME",
        help="only this set; may be repeated (default: all)",
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the output directory"
    )
    add_set_options(parser)
    parser.add_argument(
        "--nbgrader",
        action="store_true",
        help="write nbgrader's sources instead, WITH solutions, to DIR/source/",
    )


def run(arguments: argparse.Namespace) -> int:
    exercise_sets = load_sets(arguments.exercises, arguments.sets)
    for path, status in release_sets(exercise_sets, arguments.out, arguments.nbgrader).items():
        print(_STATUS_MESSAGES[status].format(path))
    if arguments.nbgrader:
        print(
            "These contain the solutions. Distribute the output of `nbgrader generate_assignment`."
        )
    return 0
