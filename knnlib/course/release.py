"""Write the students' notebooks, or the source notebooks for a course that uses nbgrader."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from knnlib._utils.files import write_files
from knnlib.course.notebooks import build_nbgrader_notebook, serialize_notebook, student_notebook
from knnlib.course.prove import find_faults
from knnlib.course.sets import ExerciseSet
from knnlib.exceptions import UsageError


def release_sets(
    exercise_sets: Sequence[ExerciseSet], output_directory: Path, nbgrader: bool = False
) -> dict[Path, str]:
    """Write one notebook for each set. No existing file is replaced.

    Returns
    -------
    dict
        The status of each path: "written", "current" if the file already had this content, or
        "kept" if it has other content.
    """
    new_files, statuses = {}, {}
    for exercise_set in exercise_sets:
        _verify_set(exercise_set)
        name = exercise_set.name
        if nbgrader:
            path = output_directory / "source" / name / f"{name}.ipynb"
            notebook = build_nbgrader_notebook(exercise_set, seed=secrets.randbits(63))
        else:
            path = output_directory / f"{name}.ipynb"
            notebook = student_notebook(exercise_set)
        content = serialize_notebook(notebook)
        if not os.path.lexists(path):
            new_files[path], statuses[path] = content, "written"
        elif path.is_file() and path.read_bytes() == content:
            statuses[path] = "current"
        else:
            statuses[path] = "kept"
    write_files(new_files)
    return statuses


def _verify_set(exercise_set: ExerciseSet) -> None:
    for exercise in exercise_set.exercises:
        if fault := next(find_faults(exercise, seed_count=0), None):
            raise UsageError(f"Nothing was released. {exercise.path}: {fault}")
