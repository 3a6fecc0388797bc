"""A set can carry data files, which are released and graded with it."""

import json

import pytest

from knnlib.course import load_set
from knnlib.course.data_files import read_data_files
from knnlib.course.notebooks import student_notebook
from knnlib.course.prove import find_faults
from knntools.cli import main

EXERCISE_TEMPLATE = '''"""Scaled total

Write `scale_total(factor)`: the sum of the numbers in {description}, times `factor`.
"""
import numpy as np

def scale_total(factor):
    ### BEGIN SOLUTION
    return np.loadtxt({path!r}).sum() * factor
    ### END SOLUTION

### CHECK
from knnlib.course import Function, edited

mistakes = [edited("That is the mean.", "sum", "mean"), edited("Multiply.", "* f", "+ f")]
exercise = Function(scale_total, lambda rng, size: rng.random(), points=3, mistakes=mistakes)
'''


@pytest.fixture
def write_set(write_directory, tmp_path):
    def write_set(description="`data/sizes.csv`", path="data/sizes.csv"):
        files = {
            "README.md": b"# Sizes\n\nOne exercise.",
            "01_total.py": EXERCISE_TEMPLATE.format(description=description, path=path).encode(),
            "data/sizes.csv": b"2\n3\n5\n",
            "answer key.txt": b"10 * factor",
        }
        return load_set(write_directory(tmp_path / "sets/sizes", files))

    return write_set


def test_a_named_file_reaches_jupyter_the_page_and_the_grader(
    write_set, write_directory, run_grader, tmp_path, monkeypatch, capsys
):
    exercise_set = write_set()
    (exercise,) = exercise_set.exercises
    assert list(find_faults(exercise, seed_count=1)) == []
    options = ["--exercises", str(tmp_path / "sets")]
    assert main(["release", "--out", str(tmp_path / "handout"), *options]) == 0
    monkeypatch.chdir(tmp_path / "handout")
    setup_code = json.loads((tmp_path / "handout/sizes.ipynb").read_bytes())["cells"][1]["source"]
    namespace = {}
    exec(f"{setup_code}\n{exercise.solution}\ncheck('total')", namespace)
    assert capsys.readouterr().out.endswith("Correct: 3 points.\n")
    assert list(namespace["check"].data_files) == ["data/sizes.csv"]

    (tmp_path / "handout/data/sizes.csv").write_text("edited")
    assert namespace["check"].attempt("total", exercise.solution)["passed"]
    with pytest.raises(FileExistsError, match="differs from the data file"):
        exec(setup_code, {})
    assert (tmp_path / "handout/data/sizes.csv").read_text() == "edited"

    notebook = student_notebook(exercise_set, {"total": exercise.solution})
    files = {"ana/work/a.ipynb": notebook, "ana/work/data/sizes.csv": b"0", "bo/a.ipynb": notebook}
    grades = run_grader(write_directory(tmp_path / "in", files), tmp_path / "out", *options)
    assert grades == {"ana": (3, "graded"), "bo": (3, "graded")}


def test_verification_fails_if_students_would_lack_the_file(write_set, tmp_path):
    (unnamed,) = write_set(description="the file").exercises
    assert "reads a file that is not released" in next(find_faults(unnamed, seed_count=0))
    (absolute,) = write_set(path=str(tmp_path / "sets/sizes/data/sizes.csv")).exercises
    assert "names the absolute path" in next(find_faults(absolute, seed_count=0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read a.csv.", ["a.csv"]),
        ("open('./a.csv')", ["a.csv"]),
        ("Path('data') / 'a.csv'", ["a.csv", "data/a.csv"]),
        ("`data/a.csv`", ["data/a.csv"]),
        ("extra.csv, a.csv.gz and 01_first.py", []),
    ],
)
def test_only_whole_names_release_a_file(text, expected, write_directory, tmp_path):
    write_directory(
        tmp_path, dict.fromkeys(["a.csv", "data/a.csv", "key/a.csv", "01_first.py"], b"1")
    )
    assert list(read_data_files(tmp_path, text)) == expected
