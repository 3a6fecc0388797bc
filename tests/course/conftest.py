import csv
import json
import re
import textwrap
from pathlib import Path

import pytest

from knnlib.cli import main
from knnlib.course import load_set
from knnlib.course.notebooks import student_notebook
from knnlib.course.sets import load_exercise

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def exercises(tmp_path_factory):
    """A folder with the set `demo`: the four examples of the manual, worth 2 points each."""
    folder = tmp_path_factory.mktemp("exercises") / "demo"
    folder.mkdir()
    (folder / "README.md").write_text("# Demo\n\nFour examples.")
    manual = (ROOT / "docs" / "exercises.md").read_text(encoding="utf-8")
    names = ["01_nearest", "02_shares", "03_spread", "04_alike"]
    for name, code in zip(names, re.findall(r"```python\n(.*?)```", manual, re.S), strict=True):
        (folder / f"{name}.py").write_text(code, encoding="utf-8")
    return folder.parent


@pytest.fixture(scope="session")
def demo(exercises):
    return load_set(exercises / "demo")


@pytest.fixture(scope="session")
def solved(demo):
    """Make a notebook of right answers, but for those given; `before` is an added first cell."""

    def make(before=None, **answers):
        solutions = {exercise.name: exercise.solution for exercise in demo.exercises}
        notebook = student_notebook(demo, solutions | answers)
        if before is not None:
            notebook["cells"].insert(0, {"cell_type": "code", "source": textwrap.dedent(before)})
        return notebook

    return make


@pytest.fixture(scope="session")
def hand_in():
    """Write files, given as notebooks or bytes by their path, under a folder."""

    def write(folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            raw = content if isinstance(content, bytes) else json.dumps(content).encode()
            (folder / name).write_bytes(raw)
        return folder

    return write


@pytest.fixture(scope="session")
def grade(exercises):
    """Run `knnlib grade`, and return each student's score and status from grades.csv."""

    def run(submissions, out, *options):
        words = ["grade", submissions, "--out", out, "--exercises", exercises, *options]
        assert main(list(map(str, words))) == 0
        with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        assert len({row["student"] for row in rows}) == len(rows)
        return {row["student"]: (float(row["score"]), row["status"]) for row in rows}

    return run


@pytest.fixture
def write_exercise(tmp_path):
    """Load an exercise from its solution and the right-hand side of `exercise =`."""

    def write(solution, definition, helpers=""):
        path = tmp_path / "01_trial.py"
        path.write_text(
            f'"""Trial\n\nDo it.\n"""\nimport numpy as np\n### BEGIN SOLUTION\n{solution}\n'
            f"### END SOLUTION\n### CHECK\nfrom knnlib.course import *\n{helpers}\n"
            f"exercise = {definition}\n"
        )
        return load_exercise(path)

    return write
