"""An exercise and a set of exercises, with the prompt and the starter that students receive."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from knnlib._utils.browser import is_available_in_browser
from knnlib.checking.data_files import encode_files
from knnlib.course.author_code import execute_answer, guard_author_code
from knnlib.course.data_files import read_data_files
from knnlib.course.definitions import Definition, Function, Mistake
from knnlib.exceptions import UsageError

SOLUTION_PATTERN = re.compile(
    r"^(?P<indent> *)### BEGIN SOLUTION\n(?P<code>.*?)^ *### END SOLUTION$\n?",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Exercise:
    """One exercise.

    Attributes
    ----------
    path : Path
        Its file, ``NN_name.py``.
    title, task : str
        The first line of the file's docstring, and the remaining lines.
    solution : str
        The whole answer cell, with nbgrader's markers around each solution region.
    definition : Function, Values or Property
    namespace : dict
        The global variables after executing ``solution``.
    """

    path: Path
    title: str
    task: str
    solution: str
    definition: Definition
    namespace: dict[str, Any]

    @property
    def name(self) -> str:
        return self.path.stem[len("NN_") :]

    @property
    def points(self) -> int:
        return self.definition.points

    @property
    def level(self) -> str:
        if self.points == 1:
            return "warm-up"
        return "core" if self.points <= 3 else "challenge"

    @property
    def in_page(self) -> bool:
        """Whether every module that the solution needs is available in the browser."""
        return all(map(is_available_in_browser, _find_required_modules(self.solution)))

    @property
    def prompt(self) -> str:
        """The task in Markdown, followed by the rules that its check enforces."""
        if not isinstance(self.definition, Function):
            return self.task
        rules = []
        if not self.definition.libraries:
            rules.append("Use Python and NumPy only.")
        if self.definition.forbid:
            rules.append(f"Do not use `{'`, `'.join(self.definition.forbid)}`.")
        if not self.definition.loops:
            rules.append("No loops, comprehensions, `map`, `np.vectorize` or the like.")
        rules.append("Leave the inputs unchanged.")
        return f"{self.task}\n\n*Rules:* {' '.join(rules)}"

    @cached_property
    def starter(self) -> str:
        """The answer cell with each solution region replaced by a stub."""
        public_code = SOLUTION_PATTERN.sub("", self.solution)
        function_names = re.findall(r"^def (\w+)", public_code, re.MULTILINE)
        pending_names = [name for name in self.definition.names if name not in function_names]

        def build_stub(region: re.Match[str]) -> str:
            if indent := region["indent"]:
                return f"{indent}# YOUR CODE HERE\n{indent}raise NotImplementedError\n"
            # Each variable is assigned `...` in the first top-level region that mentions it.
            names = [name for name in pending_names if re.search(rf"\b{name}\b", region["code"])]
            for name in names:
                pending_names.remove(name)
            return "".join(f"{name} = ...\n" for name in names)

        return SOLUTION_PATTERN.sub(build_stub, self.solution).strip()

    @cached_property
    def data_files(self) -> dict[str, str]:
        """The encoded files of the set's directory that the task or the starter names."""
        return encode_files(read_data_files(self.path.parent, f"{self.task}\n{self.starter}"))

    @cached_property
    def wrong_answers(self) -> list[dict[str, Any]]:
        """For each typical mistake, the namespace of a student who makes it."""
        with guard_author_code(self.path, "a mistake"):
            return [self._build_wrong_answer(mistake) for mistake in self.definition.mistakes]

    def _build_wrong_answer(self, mistake: Mistake) -> dict[str, Any]:
        answer_names = self.definition.names
        if mistake.function is not None:
            return {answer_names[0]: mistake.function}
        if mistake.values:
            if unknown_names := sorted(set(mistake.values) - set(answer_names)):
                raise UsageError(
                    f"{self.path}: wrong() may set only {', '.join(answer_names)}; "
                    f"got {', '.join(unknown_names)}."
                )
            return {**self.namespace, **mistake.values}
        if mistake.edit is None:
            return execute_answer(self.starter)
        old, new = mistake.edit
        count = sum(
            region["code"].count(old) for region in SOLUTION_PATTERN.finditer(self.solution)
        )
        if count != 1:
            raise UsageError(
                f"{self.path}: edited() needs old={old!r} to occur once in the solution regions; "
                f"it occurs {count} times."
            )
        edited_code = SOLUTION_PATTERN.sub(
            lambda region: region["code"].replace(old, new), self.solution
        )
        return execute_answer(edited_code)


@dataclass(frozen=True)
class ExerciseSet:
    """The exercises of one directory, in the order of their file names."""

    name: str
    title: str
    introduction: str
    exercises: list[Exercise]

    @property
    def points(self) -> int:
        return sum(exercise.points for exercise in self.exercises)

    @property
    def data_files(self) -> dict[str, str]:
        """The encoded files that are released and graded with the set."""
        return {
            name: content
            for exercise in self.exercises
            for name, content in exercise.data_files.items()
        }


def _find_required_modules(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module, aliases):
                yield from (f"{module}.{alias.name}" for alias in aliases)
            case ast.keyword("as_frame", ast.Constant(True)):
                yield "pandas"
