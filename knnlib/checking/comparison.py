"""Compare an actual value with the expected one, and format values for a failure message."""

import re
from typing import Any

import numpy as np

from knnlib.checking.serialization import ExceptionInfo

SEQUENCE_TYPES = (list, tuple, np.ndarray)
MAX_FORMATTED_LENGTH = 1500


def to_numeric_array(value: Any) -> np.ndarray | None:
    """Convert a number or rectangular nested sequences of numbers. Anything else gives None."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biuf" else None


def is_equivalent(actual: Any, expected: Any, rtol: float, atol: float) -> bool:
    """Compare by value and not by type: a list can equal an array, and 3.0 equals 3.

    Floats are equal if ``|actual - expected| <= atol + rtol * |expected|``, and NaN equals NaN.

    Examples
    --------
    >>> is_equivalent([0.1 + 0.2, 3], np.array([0.3, 3.0]), rtol=1e-6, atol=0)
    True
    >>> is_equivalent([[1, 2]], [1, 2], rtol=1e-6, atol=0)
    False
    """
    if isinstance(expected, ExceptionInfo):
        return isinstance(actual, ExceptionInfo) and expected.type_names[0] in actual.type_names
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(is_equivalent(actual[key], expected[key], rtol, atol) for key in expected)
        )
    if isinstance(expected, set):
        return (
            isinstance(actual, (set, *SEQUENCE_TYPES))
            and len(actual) == len(expected)
            and all(
                any(is_equivalent(element, member, rtol=0, atol=0) for element in actual)
                for member in expected
            )
        )
    actual_array, expected_array = to_numeric_array(actual), to_numeric_array(expected)
    if actual_array is not None and expected_array is not None:
        return _is_equivalent_array(actual_array, expected_array, rtol, atol)
    if isinstance(expected, SEQUENCE_TYPES):
        return (
            isinstance(actual, SEQUENCE_TYPES)
            and len(actual) == len(expected)
            and all(is_equivalent(a, e, rtol, atol) for a, e in zip(actual, expected, strict=True))
        )
    return not isinstance(actual, SEQUENCE_TYPES) and bool(actual == expected)


def _is_equivalent_array(
    actual: np.ndarray, expected: np.ndarray, rtol: float, atol: float
) -> bool:
    if actual.shape != expected.shape:
        # An empty list has shape (0,), and must equal an array of shape (0, n).
        return actual.shape[:1] == expected.shape[:1] == (0,)
    if actual.dtype.kind != "f" and expected.dtype.kind != "f":
        return bool(np.array_equal(actual, expected))
    with np.errstate(all="ignore"):
        return bool(np.allclose(actual, expected, rtol, atol, equal_nan=True))


def format_value(value: Any, indent: int = 0) -> str:
    """Return a truncated ``repr``, with each line after the first indented by ``indent``."""
    if callable(value):
        return f"the function {value.__name__}"
    with np.printoptions(precision=8, threshold=120, linewidth=80, legacy="1.25"):
        text = f"{value:.10g}" if isinstance(value, float) else repr(value)
    if len(text) > MAX_FORMATTED_LENGTH:
        text = text[:MAX_FORMATTED_LENGTH] + " …"
    text = re.sub(r"\n\s*\n", "\n", text)  # NumPy separates the blocks of a 3-D array.
    return text.replace("\n", "\n" + " " * indent)


def describe_shape_mismatch(actual: Any, expected: Any) -> str:
    """Return a sentence with both shapes if the values are numeric and their shapes differ."""
    actual_array, expected_array = to_numeric_array(actual), to_numeric_array(expected)
    if actual_array is None or expected_array is None or actual_array.shape == expected_array.shape:
        return ""
    return f"Expected {_describe_shape(expected_array)}, but got {_describe_shape(actual_array)}."


def _describe_shape(array: np.ndarray) -> str:
    return f"shape {array.shape}" if array.ndim else "a single number"
