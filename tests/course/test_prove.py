"""`knnlib.course.prove` reports each kind of fault in an exercise."""

import re
import shutil
from pathlib import Path

import pytest

from knnlib.course import load_set
from knnlib.course.prove import find_faults, main
from knnlib.exceptions import UsageError

SOLUTION_CODE = "def f(x): return 2 * x"
TWO_MISTAKES = "wrong('a', lambda x: x), wrong('b', lambda x: -x)"


def format_definition(mistakes=TWO_MISTAKES, cases="r.random(n)", options=""):
    return f"Function(f, lambda r, n: {cases}, points=1, mistakes=[{mistakes}], {options})"


def test_the_manuals_examples_have_no_faults(sets_directory, capsys):
    assert main([str(sets_directory / "demo"), "--seeds", "3"]) == 0
    assert capsys.readouterr().out.count("ok  ") == 4


@pytest.mark.parametrize(
    ("definition", "expected_text"),
    [
        (format_definition("wrong('a', lambda x: x)"), "at least two mistakes"),
        (
            format_definition(TWO_MISTAKES + ", wrong('c', lambda x: x + x)"),
            "mistakes[2] earns the points",
        ),
        (
            format_definition(TWO_MISTAKES + ", wrong('c', lambda x: 1 * x)"),
            "mistakes[2] gets the hint of another mistake",
        ),
        (format_definition(cases="n"), "memorising the practice cases passes"),
        (format_definition(options="also_right=[lambda x: 2.01 * x]"), "also_right[0] fails"),
        (format_definition(cases="r.random(100 * n)"), "use fewer or smaller cases"),
    ],
)
def test_a_faulty_exercise_fails(build_exercise, definition, expected_text):
    assert not list(find_faults(build_exercise(SOLUTION_CODE, format_definition()), seed_count=1))
    assert expected_text in "\n".join(
        find_faults(build_exercise(SOLUTION_CODE, definition), seed_count=1)
    )


def test_a_solution_must_satisfy_its_own_rules(build_exercise):
    exercise = build_exercise(
        "def f(x): return [2 * a for a in x]", format_definition(options="loops=False")
    )
    assert "the solution fails" in next(find_faults(exercise, seed_count=0))


@pytest.mark.parametrize(
    ("solution", "definition", "expected_text"),
    [
        ("def f(x): return x[3]", format_definition(), "the solution raises IndexError"),
        (SOLUTION_CODE, format_definition("edited('a', '3', '4')"), "0 times"),
        (SOLUTION_CODE, format_definition(cases="r"), "unsupported type"),
        ("a = 1", "Values(['b'], points=1, mistakes=[])", "does not define b"),
        ("a = 1\n###BEGIN SOLUTION\nb = 2", "None", "in pairs"),
        ("a = 1", "None", "must set `exercise`"),
        ("a = 1", "Values(['a'], points=0.5, mistakes=[])", "positive integer"),
        ("a = (", "None", "SyntaxError.*line 7"),
        ("a = b", "None", "the solution raised NameError.*`a = b`"),
        ("a = 1", "Values(point=1)", "line 12: the CHECK section raised TypeError"),
        (
            SOLUTION_CODE,
            format_definition(cases="r.integer(n)"),
            r"line 12: cases\(rng, size\) raised",
        ),
        (SOLUTION_CODE, format_definition("edited('a', '2', '(')"), "a mistake raised SyntaxError"),
    ],
)
def test_a_malformed_exercise_raises_an_error_with_its_file_name(
    build_exercise, solution, definition, expected_text
):
    with pytest.raises(UsageError, match=f"01_example.py.*{expected_text}"):
        list(find_faults(build_exercise(solution, definition), seed_count=0))


@pytest.mark.parametrize(
    ("copy_name", "expected_text"),
    [("09_again.py", "duplicate answer name"), ("9_x.py", "would be ignored")],
)
def test_duplicate_names_and_misnamed_files_are_rejected(
    sets_directory, tmp_path, copy_name, expected_text
):
    directory = shutil.copytree(sets_directory / "demo", tmp_path / "demo")
    shutil.copy(directory / "01_nearest.py", directory / copy_name)
    with pytest.raises(UsageError, match=expected_text):
        load_set(directory)


def test_the_example_in_the_instructors_guide_has_no_faults(tmp_path):
    guide = Path(__file__).parents[2] / "chapters" / "appendix-instructors.md"
    (code,) = re.findall(r"```python\n(.*?)```", guide.read_text(encoding="utf-8"), re.S)
    (tmp_path / "20_canberra.py").write_text(code, encoding="utf-8")
    assert main([str(tmp_path / "20_canberra.py"), "--seeds", "2"]) == 0
