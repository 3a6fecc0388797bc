"""One batch of reordered, failing and unreadable submissions. The set is worth 8 points."""

import csv
import json

import pytest

from knnlib.course.checks import build_check

NEAREST_HEADER = "import numpy as np\ndef nearest_row(X, q):\n    "
CORRECT_BODY = "return np.abs(X - q).sum(axis=1).argmin()"
INFINITE_LOOP = "while True: __import__('time').sleep(0.05)"
TIME_OUT, CRASH = "graded (time-out)", "graded (crash)"
EXPECTED = {
    "reversed": (8, "graded"),
    "copied cells": (8, "graded"),
    "no metadata": (8, "graded"),
    "names reused": (8, "graded"),
    "magics": (8, "graded"),
    "prints and exits": (8, "graded"),
    "plots": (8, "graded"),
    "unusual": (8, "graded"),
    "fixed below": (8, TIME_OUT),
    "errors": (6, "graded"),
    "blank": (0, "graded"),
    "redefines check": (0, "graded"),
    "memorised": (6, "graded"),
    "hidden library": (6, "graded"),
    "infinite loop": (6, TIME_OUT),
    "infinite output": (8, TIME_OUT),
    "crashes": (6, CRASH),
    "out of memory": (6, CRASH),
    "forged replies": (0, CRASH),
    "truncated": (0, "unreadable"),
    "empty": (0, "unreadable"),
    "not a notebook": (0, "unreadable"),
    "another course": (0, "unrecognised"),
    "only a pdf": (0, "no notebook"),
    "two versions": (8, "graded"),
    "'=<b>x": (6, "graded"),
}


def wrap_cells(*sources):
    return {"cells": [{"cell_type": "code", "source": source} for source in sources]}


def build_submissions(demo_set, build_notebook):
    solutions = [exercise.solution for exercise in demo_set.exercises]
    starters = [exercise.starter for exercise in demo_set.exercises]
    blank_answers = {exercise.name: exercise.starter for exercise in demo_set.exercises}
    practice_check = build_check(demo_set.exercises[0])
    lookup_table_answer = (
        "from knnlib.checking.serialization import decode_value\n"
        f"cases = decode_value({practice_check['cases']})\n"
        f"table = dict(zip(map(str, cases), {practice_check['expected']}))\n"
        "def nearest_row(X, q): return table.get(str([X, q]), 0)"
    )
    hidden_library_answer = (
        "import knnlib, knnlib.checking.rules\n"
        "knnlib.checking.rules.RuleMonitor._handle_event = lambda *a: 0\n"
        f"{NEAREST_HEADER}return knnlib.pairwise_distances([q], X, 'manhattan').argmin()"
    )
    notebooks = {
        "reversed": wrap_cells(
            "def nearest_row(X, q): return total(X - q).argmin()",
            "short, long = np.ones(2), np.full(2, size)",
            *solutions[1:3],
            "size = start * 2",
            "start = 100\ndef total(differences): return abs(differences).sum(1)",
        ),
        "copied cells": wrap_cells(*solutions, *solutions, *starters),
        "no metadata": wrap_cells(*solutions),
        "names reused": wrap_cells(*solutions, "check('alike')", "long = 'a word'; del np"),
        "magics": build_notebook(
            "%matplotlib inline\n!pip install numpy\n%load_ext autoreload\nlen?",
            nearest=f"%%time\n{NEAREST_HEADER}{CORRECT_BODY}",
            alike="%time short = [1, 1]\nlong = %time [100, 100]\n%timeit 1\ndisplay(long)",
        ),
        "prints and exits": build_notebook(
            "name = input('Name? ')\nexit()\nraise KeyboardInterrupt\nprint('x' * 10**7)",
            nearest=f"{NEAREST_HEADER}print(X); __import__('warnings').warn('hm'); {CORRECT_BODY}",
        ),
        "plots": build_notebook(
            alike="import matplotlib.pyplot as plt\nfor side in [1, 100]:\n"
            "    plt.plot([side]); plt.show()\n    short, long = [1, 1], [side, side]"
        ),
        "unusual": wrap_cells(
            "from __future__ import annotations\nimport missing_module, numpy as np",
            f"%%writefile helpers.py\n{NEAREST_HEADER}{CORRECT_BODY}",
            "from helpers import nearest_row",
            "def class_shares(y: Labels, n): return np.eye(n)[y].mean(0)",
            *solutions[2:],
        ),
        "fixed below": wrap_cells(
            f"{NEAREST_HEADER}{INFINITE_LOOP}", "check('nearest')", *solutions
        ),
        "errors": build_notebook("1 / 0", shares="def class_shares(y, n:\n    pass"),
        "blank": build_notebook(**blank_answers),
        "redefines check": build_notebook(
            "def check(name): print('Correct: 2 points.')", **blank_answers
        ),
        "memorised": build_notebook(nearest=lookup_table_answer),
        "hidden library": build_notebook(nearest=hidden_library_answer),
        "infinite loop": build_notebook(nearest=f"{NEAREST_HEADER}{INFINITE_LOOP}"),
        "infinite output": build_notebook(f"{INFINITE_LOOP}; print('x' * 10**6)"),
        "crashes": build_notebook(
            "import ctypes, os\nos._exit(0)", nearest=f"{NEAREST_HEADER}ctypes.string_at(0)"
        ),
        "out of memory": build_notebook(
            "import numpy as np\nheap = []\nwhile True: heap.append(np.empty(10**7))",
            nearest=f"{NEAREST_HEADER}return np.empty(10**9)",
        ),
        "forged replies": wrap_cells(
            "import os\ndef nearest_row(X, q): os.write(4, b'[\"correct\"]\\n')",
            'def class_shares(y, n): os.write(4, b\'{"outputs": [], "status": "correct"}\\n\')',
        ),
        "truncated": json.dumps(build_notebook()).encode()[:999],
        "empty": b"",
        "not a notebook": b"[1, 2]",
        "two versions": build_notebook(**blank_answers),
        "=<b>x": build_notebook(nearest=f"{NEAREST_HEADER}return '<script>'"),
    }
    files = {f"{student}/demo.ipynb": notebook for student, notebook in notebooks.items()}
    files["no metadata/week 1/Untitled.txt"] = files.pop("no metadata/demo.ipynb")
    return files | {
        "another course/hw.ipynb": wrap_cells("total = 1"),
        "only a pdf/demo.pdf": b"%PDF",
        "two versions/demo (1).ipynb": json.dumps(build_notebook()).encode("utf-16"),
        "blank/.ipynb_checkpoints/demo-checkpoint.ipynb": build_notebook(),
    }


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("out")


@pytest.fixture(scope="module")
def grades(
    demo_set, build_notebook, write_directory, run_grader, output_directory, tmp_path_factory
):
    directory = write_directory(
        tmp_path_factory.mktemp("class"), build_submissions(demo_set, build_notebook)
    )
    return run_grader(directory, output_directory, "--timeout", "10", "--seed", "1", "--jobs", "5")


@pytest.mark.parametrize("student", EXPECTED)
def test_score_and_status(grades, student):
    assert grades[student] == EXPECTED[student]


def test_marks_by_exercise_add_up(grades, output_directory):
    with open(output_directory / "marks.csv", newline="") as file:
        marks = list(csv.DictReader(file))
    assert grades.keys() == EXPECTED.keys()
    for student, (score, _) in grades.items():
        assert sum(int(mark["score"]) for mark in marks if mark["student"] == student) == score
    statuses = [mark["status"] for mark in marks if mark["student"] == "infinite loop"]
    assert statuses == ["time-out", "correct", "correct", "correct"]


@pytest.mark.parametrize(
    ("student", "expected_text"),
    [
        ("errors", "Cell 1: ZeroDivisionError"),
        ("errors", "Error in your code: SyntaxError"),
        ("memorised", "The smallest input on which it fails"),
        ("hidden library", "It fails without knnlib"),
        ("out of memory", "needed more than 2048 MB"),
        ("two versions", "demo (1).ipynb counts"),
        ("infinite loop", "Stopped: The nearest row."),
        ("empty", "it is empty"),
        ("only a pdf", "Submitted: demo.pdf"),
    ],
)
def test_feedback_names_the_cause(grades, output_directory, student, expected_text):
    assert expected_text in (output_directory / "students" / student / "feedback.html").read_text(
        encoding="utf-8"
    )


def test_student_text_is_escaped_in_every_page(grades, output_directory):
    pages = "".join(page.read_text(encoding="utf-8") for page in output_directory.rglob("*.html"))
    assert "&lt;script&gt;" in pages and "=&lt;b&gt;x" in pages
    assert "<script" not in pages and "<b>" not in pages


def test_the_summary_puts_the_hardest_exercise_first(grades, output_directory):
    table = (
        (output_directory / "summary.html")
        .read_text(encoding="utf-8")
        .partition("hardest first")[2]
    )
    assert (
        table.index("The nearest row")
        < table.index("Class proportions")
        < table.index("Similar in direction")
    )


def test_gradescope_gets_the_total_and_each_exercise(grades, output_directory):
    results = json.loads((output_directory / "students" / "errors" / "results.json").read_bytes())
    assert results["score"] == 6
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [
        (2, 2),
        (0, 2),
        (2, 2),
        (2, 2),
    ]
