"""The results and messages of `Checker`."""

import subprocess
import sys

import pytest

from knnlib.checking import Checker, CheckFailed
from knnlib.checking.packing import pack_checks
from knnlib.course.checks import build_check, packed_checks

NEAREST_TEMPLATE = "import numpy as np\n{}\ndef nearest_row(X, q):\n    {}"
SHARES_TEMPLATE = "import numpy as np\n{}\ndef class_shares(y, n):\n    {}"


@pytest.fixture(scope="module")
def checker(demo_set):
    return Checker("demo", packed_checks(demo_set))


def build_attempt_function(exercise):
    checker = Checker("example", pack_checks([build_check(exercise)]))
    return lambda code: checker.attempt("example", "import numpy as np\n" + code)


def test_check_prints_on_success_and_raises_on_failure(checker, capsys):
    namespace = {"check": checker, "short": [1, 2], "long": [100, 200]}
    assert eval("check('alike')", namespace) is None
    assert capsys.readouterr() == ("Correct: 2 points.\n", "")
    with pytest.raises(CheckFailed, match="too close"):
        eval("check('alike')", namespace | {"long": [2, 4]})


def test_checking_imports_only_numpy():
    code = "import sys, knnlib.checking; print({'scipy', 'pandas', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_smallest_failing_input_is_shown(checker):
    code = NEAREST_TEMPLATE.format("", "return np.abs(X - q).sum(1).argmin() if len(X) < 4 else -1")
    message = checker.attempt("nearest", code)["message"]
    rows = message.partition("X = ")[2].partition("q = ")[0]
    assert len(rows.strip().splitlines()) == 4
    assert "Actual:   -1" in message


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [
        ("return min(sum(abs(x - q)) for x in X)", "That is the distance."),
        ("np.abs(X - q).sum(1).argmin()", "Is a `return` missing?"),
        ("return [0]", "Expected a single number, but got shape (1,)"),
        ("return X[99]", "(at `return X[99]`)"),
        ("raise SystemExit", "it raises SystemExit"),
        ("X -= q; return np.abs(X).sum(1).argmin()", "modifies its argument `X`"),
        ("raise NotImplementedError", "No answer yet"),
    ],
)
def test_the_message_names_the_cause_of_a_failure(checker, body, expected_text):
    result = checker.attempt("nearest", NEAREST_TEMPLATE.format("", body))
    assert result["points"] == 0
    assert expected_text in result["message"]


def test_printing_and_warnings_do_not_fail_an_answer(checker, capsys):
    body = "print(X); np.ones(1) / 0; return float(np.abs(X - q).sum(1).argmin())"
    result = checker.attempt("nearest", NEAREST_TEMPLATE.format("print('hello')", body))
    assert (result["points"], result["output"]) == (2, "hello\n")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("preamble", "call"),
    [
        ("from scipy.spatial.distance import cdist as alias", "alias([q], X, 'cityblock')"),
        (
            "import importlib",
            "importlib.import_module('sci' 'py.spatial').minkowski_distance(X, q, 1)",
        ),
        (
            "import sklearn.metrics as m\ndef helper(*a): return m.pairwise_distances(*a)",
            "helper([q], X, 'l1')",
        ),
        (
            "import knnlib\nfunctions = [knnlib.pairwise_distances]",
            "functions[0]([q], X, 'manhattan')",
        ),
        ("from scipy.spatial import cKDTree as T", "(T(X), abs(X - q).sum(1))[1]"),
    ],
)
def test_a_library_call_is_detected_through_any_indirection(checker, preamble, call):
    result = checker.attempt(
        "nearest", NEAREST_TEMPLATE.format(preamble, f"return np.argmin({call})")
    )
    assert "from scratch" in result["message"]


def test_a_library_call_outside_the_function_is_allowed(checker):
    preamble = "from knnlib import distances\nexample = distances.manhattan([0], [1])"
    body = "distances = np.linalg.norm(X - q, 1, axis=1); return np.argmin(distances)"
    assert checker.attempt("nearest", NEAREST_TEMPLATE.format(preamble, body))["passed"]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", "return [np.mean(y == c) for c in range(n)]"),
        (
            "",
            "out = []\n    while len(out) < n: out.append(np.mean(y == len(out)))\n    return out",
        ),
        ("import functools", "return functools.reduce(np.add, np.eye(n)[y]) / len(y)"),
        ("alias = map", "return list(alias(np.mean, np.arange(n)[:, None] == y))"),
        ("", "return np.vectorize(lambda c: np.mean(y == c))(np.arange(n))"),
        ("", "return np.apply_along_axis(np.mean, 1, np.arange(n)[:, None] == y)"),
        ("def helper(y, n): return [np.mean(y == c) for c in range(n)]", "return helper(y, n)"),
        (
            "def count(y, n): return np.eye(n)[y[0]] + count(y[1:], n) if len(y) else 0",
            "return count(y, n) / len(y)",
        ),
    ],
)
def test_every_form_of_loop_is_detected(checker, preamble, body):
    assert (
        "no Python loop"
        in checker.attempt("shares", SHARES_TEMPLATE.format(preamble, body))["message"]
    )


@pytest.mark.parametrize(
    "body",
    [
        "return np.eye(n)[y].mean(axis=0)",
        "return np.add.reduce(np.eye(n)[y]) / len(y)",
        "out = np.zeros(n); np.add.at(out, y, 1); return out / y.size",
        "with np.errstate(all='ignore'):\n        out = np.histogram(y, range(n + 1))[0]\n"
        "    total = len(y)\n    result = out / total\n    return result",
        "try:\n        y[99]\n    except IndexError:\n        pass\n"
        "    table = np.eye(n)[y]\n    return np.einsum('ij->j', table) / len(y)",
        "return np.nanmedian([np.eye(n)[y].mean(0)] * 2, axis=0)",
    ],
)
def test_vectorized_numpy_passes_the_no_loops_rule(checker, body):
    assert checker.attempt("shares", SHARES_TEMPLATE.format("for _ in range(2): pass", body))[
        "passed"
    ]


def test_disabling_the_profiler_fails(checker):
    body = "sys.setprofile(None); return np.eye(n)[y].mean(0)"
    assert (
        "disables"
        in checker.attempt("shares", SHARES_TEMPLATE.format("import sys", body))["message"]
    )


def test_forbidden_functions_and_required_errors(build_exercise):
    solution = "def f(x):\n    if not len(x): raise ValueError('secret')\n    return (x @ x) ** 0.5"
    options = "points=1, mistakes=[], raises=ValueError, forbid=['np.linalg.norm']"
    attempt_answer = build_attempt_function(
        build_exercise(solution, f"Function(f, lambda r, n: r.random(n - 1), {options})")
    )
    assert attempt_answer(solution.replace("ValueError", "np.linalg.LinAlgError"))["passed"]
    assert (
        "Expected: it raises ValueError\n"
        in attempt_answer("f = lambda x: (x @ x) ** 0.5")["message"]
    )
    for call in "np.linalg.norm(x)", "size(x)", "getattr(np.linalg, 'no' + 'rm')(x)":
        code = "size = np.linalg.norm\n" + solution.replace("(x @ x) ** 0.5", call)
        assert "without np.linalg.norm" in attempt_answer(code)["message"]


def test_a_validator_accepts_any_valid_output_and_an_argument_may_be_a_function(build_exercise):
    helpers = (
        "def size(x):\n    return np.abs(x)\n"
        "def validate(actual, expected, x, key):\n"
        "    assert key(x[actual]) == key(x[expected]), 'Not minimal.'"
    )
    cases = "lambda r, n: (r.integers(-2, 3, n), size)"
    definition = f"Function(f, {cases}, points=1, mistakes=[], judge=validate)"
    attempt_answer = build_attempt_function(
        build_exercise("def f(x, key): return key(x).argmin()", definition, helpers)
    )
    assert attempt_answer("f = lambda x, key: len(x) - 1 - key(x)[::-1].argmin()")["passed"]
    assert "Not minimal." in attempt_answer("f = lambda x, key: x.argmin()")["message"]


@pytest.mark.parametrize(
    ("exercise", "code", "expected_text"),
    [
        ("spread", "spread_ratio = 407; next_step = ' Scale'", "Correct."),
        ("spread", "spread_ratio = 409; next_step = 'scale'", "`spread_ratio` = 409 is incorrect"),
        ("spread", "spread_ratio = 406; next_step = ...", "`next_step` has no value yet"),
        ("spread", "spread_ratio = print; next_step = 1", "must contain only numbers and strings"),
        ("alike", "short = long = [float('nan')] * 2", "must not contain NaN"),
        ("alike", "short, long = 'ab', [1, 2]", "wrong type or shape"),
        ("alike", "short = (", "SyntaxError"),
    ],
)
def test_values_and_properties(checker, exercise, code, expected_text):
    assert expected_text in checker.attempt(exercise, code)["message"]


def test_sets_are_unordered_and_incorrect_dict_entries_are_counted(build_exercise):
    solution = "rows = {2, 9, 10}; shares = {'a': 1, 'b': 2, 'c': 3}"
    attempt_answer = build_attempt_function(
        build_exercise(solution, "Values(['rows', 'shares'], points=1, mistakes=[])")
    )
    for rows in "[10, 2, 9]", "np.array([9, 10, 2])":
        assert attempt_answer(f"{solution}; rows = {rows}")["passed"]
    assert not attempt_answer(f"{solution}; rows = [2, 9, 9, 10]")["passed"]
    message = attempt_answer(f"{solution}; rows = [1, 2, 10]; shares['c'] = 0")["message"]
    assert "10] is incorrect.\n" in message and "in 1 of its 3 entries" in message


def test_no_missing_return_hint_if_none_is_a_valid_output(build_exercise):
    definition = "Function(f, lambda r, n: n, points=1, mistakes=[])"
    attempt_answer = build_attempt_function(
        build_exercise("def f(n): return n if n > 1 else None", definition)
    )
    message = attempt_answer("def f(n): pass")["message"]
    assert "Actual:   None" in message and "missing" not in message
