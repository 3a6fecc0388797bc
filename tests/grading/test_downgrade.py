"""Newer syntax, rewritten for the grader's Python, against literal expected values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knntools.grading.sandbox.runner.downgrade import downgrade_syntax

NAMESPACE = {"counts": {"a": 1.5}, "word": "é", "width": 6}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('f"{counts["a"]}"', "1.5"),
        ('f"{{{counts["a"]:>{width}.2f}}}"', "{  1.50}"),
        ('f"{"\\n".join("ab")}"', "a\nb"),
        ('f"{f"{word!r}"}" "{}" rf"\\d{word!a}"', "'é'{}\\d'\\xe9'"),
        ('f"{counts["a"] = }"', 'counts["a"] = 1.5'),
        ('f"{\n  width  # a comment\n}".zfill(3)', "006"),
        ('2 * (f"{"a"}" "b")', "abab"),
    ],
)
def test_a_nested_string_keeps_its_value(source, expected):
    assert eval(downgrade_syntax(source), dict(NAMESPACE)) == expected


PARTS = ["a", " ", "{{", "}}", "\\t", "{word}", "{word!r:>{width}}", "{width=}", "{width=:03}"]


@given(st.lists(st.sampled_from(PARTS)), st.sampled_from(["f", "rf", "F"]))
def test_a_string_that_this_python_accepts_keeps_its_value(parts, prefix):
    source = f"{prefix}'{''.join(parts)}'"
    assert eval(downgrade_syntax(source), dict(NAMESPACE)) == eval(source, dict(NAMESPACE))


@pytest.mark.parametrize("source", ["x = (", "if x = 3: pass", "print 'a'"])
def test_invalid_source_is_not_rewritten(source):
    assert downgrade_syntax(source) is None
