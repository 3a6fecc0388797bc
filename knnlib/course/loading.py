"""Find and load sets. A set is a directory with a README and one file for each exercise."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from knnlib.course.author_code import execute_answer, guard_author_code
from knnlib.course.definitions import Definition
from knnlib.course.sets import SOLUTION_PATTERN, Exercise, ExerciseSet
from knnlib.exceptions import UsageError

EXERCISE_FILE_GLOB = "[0-9][0-9]_*.py"
_CHECK_MARKER = re.compile(r"^### CHECK$", re.MULTILINE)
_REPOSITORY_EXERCISES = Path(__file__).parents[2] / "exercises"


def load_exercise(path: Path) -> Exercise:
    """Load an exercise by executing its file, which must be trusted code."""
    path = path.absolute()
    with guard_author_code(path, "parsing the file"):
        source = path.read_text(encoding="utf-8-sig")
        tree = ast.parse(source, str(path))
    title, _, task = (ast.get_docstring(tree) or "").partition("\n")
    marker = _CHECK_MARKER.search(source)
    if not task or marker is None:
        raise UsageError(f"{path} needs a docstring (a title, then the task) and a line ### CHECK.")
    lines_before_marker = source[: marker.start()].splitlines(keepends=True)
    docstring_line_count = tree.body[0].end_lineno
    solution = "".join(lines_before_marker[docstring_line_count:]).strip()
    _validate_solution_markers(path, solution)
    with guard_author_code(path, "the solution"):
        namespace = execute_answer(solution)
    # The padding makes line numbers in tracebacks and inspect.getsource match the file.
    padding = "\n" * source.count("\n", 0, marker.start())
    definition = _load_definition(path, padding + source[marker.start() :], namespace)
    return Exercise(path, title.strip(), task.strip(), solution, definition, namespace)


def _validate_solution_markers(path: Path, solution: str) -> None:
    """Reject a misspelt or unpaired marker, which would release part of the solution."""
    region_count = len(SOLUTION_PATTERN.findall(solution))
    marker_count = len(re.findall(r"(?i)(BEGIN|END) +SOLUTION", solution))
    if not region_count or marker_count != 2 * region_count:
        raise UsageError(f"{path} needs ### BEGIN SOLUTION and ### END SOLUTION, in pairs.")


def _load_definition(path: Path, source: str, solution_namespace: dict[str, Any]) -> Definition:
    """Execute the section below ``### CHECK``, and return its variable ``exercise``."""
    # A copy, so that the solution cannot depend on a name that only this section defines.
    namespace = dict(solution_namespace)
    with guard_author_code(path, "the CHECK section"):
        exec(compile(source, str(path), "exec"), namespace)
    definition = namespace.get("exercise")
    if not isinstance(definition, Definition):
        raise UsageError(f"{path} must set `exercise` to a Function, Values or Property.")
    if not isinstance(definition.points, int) or definition.points < 1:
        raise UsageError(f"{path}: points must be a positive integer; got {definition.points!r}.")
    if missing_names := [name for name in definition.names if name not in solution_namespace]:
        raise UsageError(f"{path}: the solution does not define {', '.join(missing_names)}.")
    return definition


def load_set(folder: Path | str) -> ExerciseSet:
    """Load the set in the directory ``folder``."""
    directory = Path(folder).resolve()
    readme_path = directory / "README.md"
    exercise_paths = sorted(directory.glob(EXERCISE_FILE_GLOB))
    if not exercise_paths or not readme_path.is_file():
        raise UsageError(f"{directory} needs a README.md and exercises named like 01_first.py.")
    if other_paths := sorted(set(directory.glob("*.py")) - set(exercise_paths)):
        raise UsageError(
            f"{other_paths[0]} would be ignored. Name it like 01_first.py, or move it."
        )
    heading, _, introduction = readme_path.read_text(encoding="utf-8-sig").strip().partition("\n")
    exercises = [load_exercise(path) for path in exercise_paths]
    _reject_duplicate_names(directory, "exercise name", [exercise.name for exercise in exercises])
    answer_names = [name for exercise in exercises for name in exercise.definition.names]
    _reject_duplicate_names(directory, "answer name", answer_names)
    title = heading.lstrip("# ").strip()
    return ExerciseSet(directory.name, title, introduction.strip(), exercises)


def _reject_duplicate_names(directory: Path, description: str, names: list[str]) -> None:
    if duplicates := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"{directory}: duplicate {description} `{duplicates[0]}`. Rename one.")


def _list_set_directories(root: Path) -> dict[str, Path]:
    """Return the directories of the sets in ``root``, by name. ``root`` may itself be a set."""
    candidates = [root.resolve(), *sorted(root.glob("*/"))]
    return {path.name: path for path in candidates if any(path.glob(EXERCISE_FILE_GLOB))}


def find_exercises(root: Path | None = None) -> Path:
    """Return the directory of sets: ``root``, else ``./exercises``, else the repository's."""
    candidates = [root] if root else [Path("exercises"), _REPOSITORY_EXERCISES]
    for candidate in candidates:
        if _list_set_directories(candidate):
            return candidate
    raise UsageError(
        f"There is no set of exercises in {candidates[0].resolve()}. The package contains no "
        "solutions: pass the book's `exercises` directory, or your own, as --exercises."
    )


def find_set_directories(root: Path | None = None, names: Sequence[str] = ()) -> dict[str, Path]:
    """Return the directories of the sets in ``names``, or of all sets if it is empty."""
    directories = _list_set_directories(find_exercises(root))
    if unknown_names := [name for name in names if name not in directories]:
        raise UsageError(
            f"There is no set {unknown_names[0]!r}. The sets are: {', '.join(directories)}."
        )
    return {name: directories[name] for name in names or directories}


def load_sets(root: Path | None = None, names: Sequence[str] = ()) -> list[ExerciseSet]:
    """Load the sets in ``names``, or all sets if it is empty."""
    return [load_set(directory) for directory in find_set_directories(root, names).values()]
