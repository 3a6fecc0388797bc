"""`knnlib release`, and compatibility with earlier notebooks and with nbgrader."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from knnlib.checking import CheckFailed
from knnlib.course.notebooks import serialize_notebook, student_notebook
from knntools.cli import main

STORED_NOTEBOOK = Path(__file__).parents[1] / "fixtures/stored/notebook-v1.json"


def test_a_release_is_repeatable_and_never_overwrites(sets_directory, tmp_path, capsys):
    command = ["release", "--out", str(tmp_path), "--exercises", str(sets_directory)]
    assert main(command) == main(command) == 0
    notebook = tmp_path / "demo.ipynb"
    nbformat.validate(json.loads(notebook.read_bytes()))
    notebook.write_text("my work")
    assert main(command) == 0
    assert notebook.read_text() == "my work"
    messages = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in messages] == ["Wrote", "Up", "Kept"]


def test_a_notebook_of_an_earlier_release_is_kept(sets_directory, tmp_path, capsys):
    path = shutil.copy(STORED_NOTEBOOK, tmp_path / "demo.ipynb")
    assert main(["release", "--out", str(tmp_path), "--exercises", str(sets_directory)]) == 0
    assert capsys.readouterr().out.startswith("Kept")
    assert path.read_bytes() == STORED_NOTEBOOK.read_bytes()


def test_cell_ids_and_metadata_are_those_of_format_1(demo_set):
    def remove_sources(notebook):
        cells = [{**cell, "source": type(cell["source"])} for cell in notebook["cells"]]
        return {**notebook, "cells": cells}

    expected = remove_sources(json.loads(STORED_NOTEBOOK.read_bytes()))
    notebook = student_notebook(demo_set)
    assert remove_sources(notebook) == expected
    assert remove_sources(json.loads(serialize_notebook(notebook))) == expected


def test_an_exercise_name_need_not_be_ascii(sets_directory, tmp_path):
    directory = shutil.copytree(sets_directory / "demo", tmp_path / "demo")
    (directory / "04_alike.py").rename(directory / "04_ähnlich.py")
    assert main(["release", "--out", str(tmp_path), "--exercises", str(directory)]) == 0
    cells = json.loads((tmp_path / "demo.ipynb").read_bytes())["cells"]
    assert cells[-2]["id"] == "answer-ähnlich"


def test_the_grader_does_not_import_nbformat():
    code = "import sys, knntools.cli.grade; print('nbformat' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_default_directory_is_used_and_an_error_releases_nothing(
    sets_directory, tmp_path, monkeypatch, capsys
):
    root = shutil.copytree(sets_directory, tmp_path / "exercises")
    faulty_path = shutil.copytree(root / "demo", root / "other") / "03_spread.py"
    faulty_path.write_text(
        faulty_path.read_text().replace('next_step="leave"', 'next_step="scale"')
    )
    monkeypatch.chdir(tmp_path)
    assert main(["release", "--out", "out"]) == 2
    assert main(["release", "--out", "out", "--set", "dem"]) == 2
    assert main(["release", "--out", "out", "--exercises", "nowhere"]) == 2
    errors = capsys.readouterr().err
    for expected_text in (
        "mistakes[1] earns the points",
        "The sets are: demo, other.",
        "no set of exercises",
    ):
        assert expected_text in errors
    assert not (tmp_path / "out").exists()


def test_a_notebook_of_format_1_is_still_checked_and_graded(
    run_grader, write_directory, tmp_path, capsys
):
    # Students have files like this one, so it must never be regenerated.
    stored_notebook = STORED_NOTEBOOK.read_bytes()
    namespace = {}
    with pytest.raises(CheckFailed, match="too near"):
        for cell in json.loads(stored_notebook)["cells"]:
            if cell["cell_type"] == "code":
                exec(cell["source"], namespace)
    assert capsys.readouterr().out == "Correct: 2 points.\n" * 3
    directory = write_directory(tmp_path / "in", {"ana/work.ipynb": stored_notebook})
    assert run_grader(directory, tmp_path / "out") == {"ana": (6, "graded")}


def test_nbgrader_autograde_gives_the_same_totals(
    sets_directory, demo_set, run_grader, write_directory, tmp_path
):
    def run_nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr

    assert (
        main(["release", "--nbgrader", "--out", str(tmp_path), "--exercises", str(sets_directory)])
        == 0
    )
    run_nbgrader("generate_assignment", "demo")
    released_text = (tmp_path / "release" / "demo" / "demo.ipynb").read_text(encoding="utf-8")
    assert released_text.count("Checker(") == 1
    assert "argmin" not in released_text

    def fill_in_answers(answers):
        notebook = json.loads(released_text)
        for cell in notebook["cells"]:
            grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
            cell["source"] = answers.get(grade_id, cell["source"])
        return notebook

    solutions = {f"answer-{exercise.name}": exercise.solution for exercise in demo_set.exercises}
    mistake = {"answer-nearest": solutions["answer-nearest"].replace("argmin", "min")}
    answers_by_student = {"all": solutions, "most": solutions | mistake, "none": {}}
    files = {
        f"{student}/demo/demo.ipynb": fill_in_answers(answers)
        for student, answers in answers_by_student.items()
    }
    write_directory(tmp_path / "submitted", files)
    run_nbgrader("autograde", "demo")
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        nbgrader_scores = {
            student: gradebook.find_submission("demo", student).score
            for student in answers_by_student
        }
    grades = run_grader(tmp_path / "submitted", tmp_path / "out")
    assert nbgrader_scores == {student: score for student, (score, _) in grades.items()}
    assert nbgrader_scores == {"all": 8, "most": 6, "none": 0}
