"""Resuming a run, regrading, and grading on a Dask cluster."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest
from distributed import LocalCluster

from knnlib.course.checks import build_check
from knntools.cli import main
from knntools.grading import batch
from knntools.grading.sandbox.limits import Limits
from knntools.grading.scoring.grader import grade_submission
from knntools.grading.scoring.job import Cell, Question, Submission


@pytest.fixture
def submissions(build_notebook, write_directory, tmp_path):
    files = {
        "ana_1_11_demo.ipynb": build_notebook(),
        "bo_LATE_2_12_demo.ipynb": build_notebook(alike=""),
    }
    return write_directory(tmp_path / "in", files)


@pytest.fixture
def grader_spy(monkeypatch):
    """Counts the calls of `grade_submission`. `failures` maps a call number to an exception."""
    spy = SimpleNamespace(call_count=0, failures={})

    def record_and_grade_submission(*arguments):
        spy.call_count += 1
        if error := spy.failures.pop(spy.call_count, None):
            raise error
        return grade_submission(*arguments)

    monkeypatch.setattr(batch, "grade_submission", record_and_grade_submission)
    return spy


def test_a_rerun_grades_only_failed_or_changed_submissions(
    submissions, sets_directory, grader_spy, run_grader, build_notebook, write_directory, tmp_path
):
    output_directory = tmp_path / "out"
    grader_spy.failures[2] = OSError("a transient failure")
    options = ["--out", str(output_directory), "--exercises", str(sets_directory), "--jobs", "1"]
    assert main(["grade", str(submissions), *options]) == 1
    assert (output_directory / "grades.csv").read_text().splitlines()[
        2
    ] == "bo_2,demo,,8,grader error"

    assert run_grader(submissions, output_directory) == {
        "ana_1": (8, "graded"),
        "bo_2": (6, "graded"),
    }
    assert grader_spy.call_count == 3
    assert "grader error" in (output_directory / "earlier" / "1" / "grades.csv").read_text()
    assert "Canvas marks it as late." in (output_directory / "summary.html").read_text(
        encoding="utf-8"
    )

    write_directory(submissions, {"bo_LATE_2_12_demo.ipynb": build_notebook()})
    assert (run_grader(submissions, output_directory)["bo_2"], grader_spy.call_count) == (
        (8, "graded"),
        4,
    )

    exercise_path = (
        shutil.copytree(sets_directory, tmp_path / "exercises") / "demo" / "01_nearest.py"
    )
    exercise_path.write_text(exercise_path.read_text().replace("points=2", "points=3"))
    assert run_grader(submissions, output_directory, "--exercises", tmp_path / "exercises")[
        "ana_1"
    ] == (9, "graded")


def test_a_missing_package_is_named_and_installing_it_triggers_regrading(
    grader_spy, run_grader, build_notebook, write_directory, tmp_path, monkeypatch
):
    notebooks = {
        "ana/demo.ipynb": build_notebook(
            alike="import course_helpers\nshort, long = course_helpers.points"
        ),
        "bo/demo.ipynb": build_notebook("import course_helpers"),
    }
    submissions, output_directory = write_directory(tmp_path / "in", notebooks), tmp_path / "out"
    assert run_grader(submissions, output_directory, "--no-sandbox")["ana"] == (6, "graded")
    summary = (output_directory / "summary.html").read_text(encoding="utf-8")
    assert summary.count("It imports course_helpers") == 1
    module = b"points = [1, 1], [99, 99]"
    packages = write_directory(tmp_path / "packages", {"course_helpers.py": module})
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    assert run_grader(submissions, output_directory, "--no-sandbox")["ana"] == (8, "graded")
    assert grader_spy.call_count == 3


def test_each_output_directory_gets_its_own_seed(write_directory, run_grader, tmp_path):
    write_directory(tmp_path / "in", {"ana/demo.ipynb": b""})
    seeds = []
    for name in "first", "second", "first":
        run_grader(tmp_path / "in", tmp_path / name)
        seeds.append(json.loads((tmp_path / name / "progress" / "run.json").read_bytes())["seed"])
    assert seeds[0] == seeds[2] != seeds[1]


def test_a_dask_cluster_gives_the_same_marks_for_a_zip(submissions, run_grader, tmp_path):
    archive = shutil.make_archive(tmp_path / "submissions", "zip", submissions)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        grades = run_grader(archive, tmp_path / "out", "--scheduler", cluster.scheduler_address)
        assert any("grade_submission" in group for group in cluster.scheduler.task_prefixes)
    assert grades == {"ana_1": (8, "graded"), "bo_2": (6, "graded")}


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [([], "contains no submissions"), (["--timeout", "nan"], "--timeout must be from")],
)
def test_an_empty_directory_or_an_invalid_limit_is_rejected(
    tmp_path, capsys, options, expected_text
):
    assert main(["grade", str(tmp_path), "--out", str(tmp_path / "out"), *options]) == 2
    assert expected_text in capsys.readouterr().err


def test_a_validator_that_runs_out_of_memory_fails_only_that_answer(build_exercise):
    helpers = "def validate(rows):\n    assert np.zeros(rows).size > 1, 'Too few.'"
    exercise = build_exercise("rows = 2", "Property(validate, points=1, mistakes=[])", helpers)
    questions = [Question(build_check(exercise), exercise.title, exercise.starter)]
    results = [
        grade_submission(Submission([Cell(1, f"rows = {rows}")]), questions, Limits())
        for rows in (10**9, 3)
    ]
    assert [result["marks"][0]["status"] for result in results] == ["wrong", "correct"]
    assert "MemoryError" in results[0]["marks"][0]["detail"]
