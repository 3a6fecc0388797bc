"""Build a set's notebook: the students' version, or the source notebook for nbgrader."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from knnlib.checking.packing import FORMAT
from knnlib.checking.result import format_points
from knnlib.course.checks import packed_checks
from knnlib.course.sets import SOLUTION_PATTERN, Exercise, ExerciseSet
from knnlib.exceptions import import_optional_dependency

# At run time, both are instances of nbformat.NotebookNode, a subclass of dict.
Notebook = dict[str, Any]
Cell = dict[str, Any]

_INSTRUCTIONS = (
    "Run the collapsed cell below first. Then write each answer in its cell, run it, and run the "
    "`check` under it. An exercise earns all of its points or none, and functions are graded on "
    "new inputs of the same kind. You may add cells. Submit this file when you have finished."
)


def student_notebook(
    exercise_set: ExerciseSet, answers: Mapping[str, str] | None = None
) -> Notebook:
    """Build the students' notebook. ``answers`` replaces starters with code, by exercise name.

    The id of an answer cell is ``answer-`` followed by the name of its exercise.
    """
    return _build_notebook(exercise_set, _build_setup_code(exercise_set), answers or {})


def build_nbgrader_notebook(exercise_set: ExerciseSet, seed: int) -> Notebook:
    """Build the notebook with solutions, and with hidden tests on cases generated from ``seed``."""
    setup_code = (
        f"{_build_setup_code(exercise_set)}\n"
        "### BEGIN HIDDEN TESTS\n"
        f"check = Checker({exercise_set.name!r}, {packed_checks(exercise_set, seed)!r})\n"
        "### END HIDDEN TESTS"
    )
    answers = {exercise.name: _annotate_solution(exercise) for exercise in exercise_set.exercises}
    return _build_notebook(exercise_set, setup_code, answers)


def serialize_notebook(notebook: Notebook) -> bytes:
    """Return the content of the ``.ipynb`` file. Equal notebooks give equal bytes."""
    return f"{_import_nbformat().writes(notebook, split_lines=False)}\n".encode()


def _import_nbformat() -> ModuleType:
    """Import nbformat on first use: it is slow to import, and the grader does not need it."""
    return import_optional_dependency("nbformat", "course")


def _build_setup_code(exercise_set: ExerciseSet) -> str:
    code = (
        "# Run this cell first: it loads the checks.\n"
        "from knnlib.checking import Checker\n\n"
        f"check = Checker({exercise_set.name!r}, {packed_checks(exercise_set)!r})"
    )
    return f"{code}\ncheck.write_data_files()" if exercise_set.data_files else code


def _annotate_solution(exercise: Exercise) -> str:
    """Add a comment that lists the variables to set, because nbgrader's stub does not."""
    solution, starter_lines = exercise.solution, exercise.starter.splitlines()
    names = [line.removesuffix(" = ...") for line in starter_lines if line.endswith(" = ...")]
    if not names:
        return solution
    offset = list(SOLUTION_PATTERN.finditer(solution))[-1].start()
    return f"{solution[:offset]}# Set {', '.join(names)}.\n{solution[offset:]}"


def _build_notebook(
    exercise_set: ExerciseSet, setup_code: str, answers: Mapping[str, str]
) -> Notebook:
    introduction = f"# {exercise_set.title}\n\n{exercise_set.introduction}\n\n{_INSTRUCTIONS}"
    # nbgrader removes hidden tests only from test cells, so this is a test cell worth 0 points.
    setup_cell = _build_code_cell("setup", setup_code, points=0)
    setup_cell["metadata"]["jupyter"] = {"source_hidden": True}
    cells = [_build_markdown_cell("introduction", introduction), setup_cell]
    for number, exercise in enumerate(exercise_set.exercises, start=1):
        name, points = exercise.name, exercise.points
        heading = f"## {number}. {exercise.title} ({exercise.level}, {format_points(points)})"
        cells += [
            _build_markdown_cell(f"prompt-{name}", f"{heading}\n\n{exercise.prompt}"),
            _build_code_cell(f"answer-{name}", answers.get(name, exercise.starter)),
            _build_code_cell(f"check-{name}", f'check("{name}")', points),
        ]
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "knnlib": {"format": FORMAT, "set": exercise_set.name},
    }
    notebook = _import_nbformat().v4.new_notebook(metadata=metadata, nbformat_minor=5)
    # Cells and ids are assigned after construction, because the constructors reject an id that is
    # long or not ASCII, and the name of an exercise may be either.
    notebook.cells = cells
    return notebook


def _build_markdown_cell(cell_id: str, source: str) -> Cell:
    cell = _import_nbformat().v4.new_markdown_cell(source)
    cell.id = cell_id
    return cell


def _build_code_cell(cell_id: str, source: str, points: int | None = None) -> Cell:
    """Build an answer cell or, if ``points`` is given, a test cell, with nbgrader's metadata."""
    is_test = points is not None
    nbgrader_metadata: dict[str, Any] = {
        "schema_version": 3,
        "grade_id": cell_id,
        "grade": is_test,
        "locked": is_test,
        "solution": not is_test,
        "task": False,
    }
    if is_test:
        nbgrader_metadata["points"] = points
    cell = _import_nbformat().v4.new_code_cell(source, metadata={"nbgrader": nbgrader_metadata})
    cell.id = cell_id
    return cell
