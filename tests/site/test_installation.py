"""The package, installed with pip into an empty environment and used outside the checkout."""

import json
import shutil
import subprocess
import sys
import venv
from zipfile import ZipFile

import pytest

from booktools.files import ROOT, list_files
from knnlib.course import load_set
from knnlib.course.notebooks import student_notebook

SMOKE_TEST_SCRIPT = """
import sys, knnlib
assert knnlib.__file__.startswith(sys.prefix), knnlib.__file__
X, y = knnlib.datasets.load_penguins(return_X_y=True)
print(len(knnlib.KNeighborsClassifier().fit(X, y).predict(X)))
"""


def run_command(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def run_pip(*arguments, cwd):
    return run_command(sys.executable, "-m", "pip", *arguments, cwd=cwd)


def install_in_new_venv(requirement, directory):
    """Install only `requirement` in a new virtual environment, and return its interpreter."""
    venv.create(directory / "env", symlinks=True)
    python = directory / "env/bin/python"
    pip_options = ["--no-compile", "-c", ROOT / "requirements.txt"]
    run_pip("--python", python, "install", *pip_options, requirement, cwd=directory)
    return python


@pytest.fixture
def repository(tmp_path):
    directory = tmp_path / "repository"
    for name in ("knnlib", "knntools", "exercises"):
        shutil.copytree(ROOT / name, directory / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, directory)
    return directory


def test_wheel_contains_all_package_files_and_cli_runs(repository, tmp_path):
    run_pip("wheel", "--no-deps", repository, cwd=tmp_path)
    (wheel,) = tmp_path.glob("knnlib-*.whl")
    wheel_files = {name for name in ZipFile(wheel).namelist() if ".dist-info/" not in name}
    source_files = [*list_files(ROOT / "knnlib"), *list_files(ROOT / "knntools")]
    assert wheel_files == {str(path.relative_to(ROOT)) for path in source_files}

    python = install_in_new_venv(f"{wheel}[classroom,course]", tmp_path)
    assert run_command(python, "-I", "-c", SMOKE_TEST_SCRIPT, cwd=tmp_path) == "342\n"
    command = python.with_name("knnlib")
    run_command(command, "template", "--out", "class", cwd=tmp_path)
    run_command(
        command, "teams", "class/simulated-survey.csv", "--size", "4", "--out", "t", cwd=tmp_path
    )
    assert (tmp_path / "t/teams.csv").exists() and (tmp_path / "t/report.html").exists()

    # The sandbox mounts other paths for an installed package than for a checkout.
    exercise_set = load_set(repository / "exercises/decision")
    solutions = {exercise.name: exercise.solution for exercise in exercise_set.exercises}
    (tmp_path / "in").mkdir()
    (tmp_path / "in/ana.ipynb").write_text(json.dumps(student_notebook(exercise_set, solutions)))
    exercises = repository / "exercises"
    run_command(command, "grade", "in", "--out", "marks", "--exercises", exercises, cwd=tmp_path)
    points = exercise_set.points
    assert f"ana,decision,{points},{points},graded" in (tmp_path / "marks/grades.csv").read_text()


def test_install_from_git_url_includes_datasets(repository, tmp_path):
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Everything"]):
        run_command(*git, *step, cwd=repository)
    python = install_in_new_venv(f"git+{repository.as_uri()}", tmp_path)
    shutil.rmtree(repository)
    assert run_command(python, "-I", "-c", SMOKE_TEST_SCRIPT, cwd=tmp_path) == "342\n"
