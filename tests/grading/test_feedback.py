"""An attempted answer is never called blank, and possible faults of the grader are flagged."""

import json
import shutil
import sys

import pytest

from knntools.cli import main

NEAREST = "import numpy as np\ndef nearest_row(X, q):\n    return np.abs(X - q).sum(1).argmin()"
# The exercise, its answer, and the text that must appear under it.
ATTEMPTS = {
    "syntax error": ("nearest", NEAREST.replace("):", ")"), "SyntaxError: expected ':' in line 2"),
    "exception": ("alike", "short, long = make_points()", "name 'make_points' is not defined"),
    "misspelt function": ("nearest", NEAREST.replace("_row", "_rows"), "defines `nearest_rows`"),
    "one misspelt name": ("alike", "short, lnog = [1, 1], [99, 99]", "`long` is not defined"),
    "one name left out": ("alike", "short = [1, 1]\nlong = ...", "`long` has no value yet"),
    "unfinished": ("alike", "angle = 45\nshort = long = ...", "`short` has no value yet"),
}


def remove_cell_ids(notebook):
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in notebook["cells"]]
    return notebook | {"cells": cells}


def update_cell(notebook, cell_id, **fields):
    next(cell for cell in notebook["cells"] if cell["id"] == cell_id).update(fields)
    return notebook


@pytest.fixture(scope="module")
def output_directory(demo_set, build_notebook, write_directory, run_grader, tmp_path_factory):
    notebooks = {}
    for student, (exercise, code, _) in ATTEMPTS.items():
        notebooks[student] = build_notebook(**{exercise: code})
        notebooks[f"{student} without ids"] = remove_cell_ids(notebooks[student])
    pass_outputs = [{"output_type": "stream", "name": "stdout", "text": ["Correct: 2 points.\n"]}]
    wrong_answer = "short = long = [1, 1]"
    notebooks |= {
        "comment only": build_notebook(
            alike=f"# I did not have time.\n{demo_set.exercises[3].starter}"
        ),
        "missing file": build_notebook(alike="short, long = eval(open('points.txt').read())"),
        "missing module": build_notebook(alike="from helpers import short, long"),
        "newer NumPy": build_notebook(alike="import numpy as np\nshort, long = np.added_later()"),
        "newer syntax": build_notebook(alike="short, long = t'{[1, 1]}{[99, 99]}'.values"),
        "passed in Jupyter": update_cell(
            build_notebook(alike=wrong_answer), "check-alike", outputs=pass_outputs
        ),
        "passed in the page": update_cell(
            build_notebook(alike=wrong_answer),
            "answer-alike",
            metadata={"knnlib": {"passed": True}},
        ),
    }
    directory = tmp_path_factory.mktemp("feedback")
    write_directory(
        directory / "in", {f"{name}/demo.ipynb": notebook for name, notebook in notebooks.items()}
    )
    run_grader(directory / "in", directory / "out")
    return directory / "out"


def read_review_table(output_directory):
    summary = (output_directory / "summary.html").read_text(encoding="utf-8")
    rows = summary.partition("Needs review")[2].partition("</table>")[0].split("<tr>")[2:]
    return {row.partition("</a>")[0].rpartition(">")[2]: row for row in rows}


@pytest.mark.parametrize("suffix", ["", " without ids"])
@pytest.mark.parametrize("student", ATTEMPTS)
def test_the_cause_appears_under_the_exercise(output_directory, demo_set, student, suffix):
    exercise, _, cause = ATTEMPTS[student]
    marks = (output_directory / "marks.csv").read_text(encoding="utf-8-sig")
    assert f"\n{student}{suffix},demo,{exercise},0,2,wrong\n" in marks
    results = json.loads(
        (output_directory / f"students/{student}{suffix}/results.json").read_bytes()
    )
    index = [candidate.name for candidate in demo_set.exercises].index(exercise)
    assert cause in results["tests"][index]["output"]
    assert "Cell" not in results["output"]
    assert student + suffix not in read_review_table(output_directory)


def test_a_starter_with_a_comment_is_blank(output_directory):
    assert "comment only,demo,alike,0,2,blank" in (output_directory / "marks.csv").read_text()


@pytest.mark.parametrize(
    ("student", "note"),
    [
        ("missing file", "FileNotFoundError"),
        ("missing module", "imports helpers, which was not submitted"),
        ("newer NumPy", "has no attribute"),
        ("passed in Jupyter", "according to the notebook, but failed here: Similar"),
        ("passed in the page", "according to the notebook, but failed here: Similar"),
    ],
)
def test_a_possible_fault_of_the_grader_is_flagged(output_directory, student, note):
    assert note in read_review_table(output_directory)[student]


def test_syntax_that_cannot_be_rewritten_is_flagged(output_directory):
    row = read_review_table(output_directory).get("newer syntax", "")
    assert ("uses syntax that Python" in row) == (sys.version_info < (3, 14))


def test_a_notebook_of_another_set_is_flagged(
    sets_directory, build_notebook, write_directory, tmp_path
):
    copied_sets = shutil.copytree(sets_directory, tmp_path / "sets")
    shutil.copytree(copied_sets / "demo", copied_sets / "other")
    other_notebook = (
        json.dumps(build_notebook()).replace("Checker('demo'", "Checker('other'").encode()
    )
    files = {
        "ana/a.ipynb": build_notebook(),
        "bo/a.ipynb": build_notebook(),
        "cy/a.ipynb": other_notebook,
    }
    options = ["--out", str(tmp_path / "out"), "--exercises", str(copied_sets)]
    assert main(["grade", str(write_directory(tmp_path / "in", files)), *options]) == 0
    rows = read_review_table(tmp_path / "out")
    assert list(rows) == ["cy"] and "none for demo, which 2 of 3 submitted" in rows["cy"]
    assert "2 of 3" not in (tmp_path / "out/students/cy/feedback.html").read_text(encoding="utf-8")


def test_a_platform_prefix_does_not_hide_a_submitted_module(
    build_notebook, write_directory, run_grader, tmp_path
):
    notebook = build_notebook(nearest="from helpers import nearest_row")
    module = f'{NEAREST}\nprint(f"{{", ".join("ab")}}")'.encode()
    files = {"ana_1_11_demo.ipynb": notebook, "ana_1_12_helpers-1.py": module}
    grades = run_grader(
        write_directory(tmp_path / "in", files | {"bo_2_13_demo.ipynb": notebook}), tmp_path / "out"
    )
    assert grades == {"ana_1": (8, "graded"), "bo_2": (6, "graded")}
