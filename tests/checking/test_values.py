"""Serializing, comparing and hashing the values of answers."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from knnlib.checking.comparison import is_equivalent
from knnlib.checking.hashing import hash_answer, match_hashes
from knnlib.checking.packing import pack_checks, unpack_checks
from knnlib.checking.serialization import OpaqueValue, decode_value, encode_value

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
SUPPORTED_VALUES = st.recursive(
    SCALARS | st.sets(st.integers()),
    lambda children: (
        st.lists(children) | st.tuples(children, children) | st.dictionaries(st.text(), children)
    ),
    max_leaves=8,
)


def round_trip_value(value):
    return decode_value(json.loads(json.dumps(encode_value(value), allow_nan=False)))


@given(SUPPORTED_VALUES)
def test_supported_values_survive_a_json_round_trip(value):
    assert round_trip_value(value) == value


@given(arrays.arrays(st.sampled_from(["?", "u1", "i8", "f4", "f8", "U3"]), arrays.array_shapes()))
def test_arrays_keep_their_values_and_type(array):
    np.testing.assert_array_equal(round_trip_value(array), array, strict=True)


def test_unsupported_and_oversized_values_become_opaque():
    cyclic_list = []
    cyclic_list.append(cyclic_list)
    for value in cyclic_list, np.zeros(10**6), 10**400, object(), iter([1]), np.ndarray:
        assert isinstance(round_trip_value(value), OpaqueValue)


@pytest.mark.parametrize(
    "data",
    [
        {"def": "def f(): pass"},
        {"array": ["O", [1], "AAAAAAAAAAA="]},
        {"array": ["f8", [0, 10**9], ""]},
    ],
)
def test_decoding_rejects_code_object_arrays_and_huge_shapes(data):
    with pytest.raises((KeyError, ValueError)):
        decode_value(data)


def test_truncated_checks_raise_an_error_about_the_setup_cell():
    with pytest.raises(ValueError, match="original notebook"):
        unpack_checks(pack_checks([])[:-8])


@pytest.mark.parametrize(
    ("actual", "expected", "is_equal"),
    [
        (np.float32(0.1), 0.1, True),
        (Fraction(1, 3), 1 / 3, True),
        (Decimal("0.75"), 0.75, True),
        (1j, 0.0, False),
        (pd.Series([1, 2]), np.array([1.0, 2.0]), True),
        (range(3), (0, 1, 2), True),
        (["a", "b"], np.array(["a", "b"]), True),
        ([[1], [2, 3]], [np.array([1]), np.array([2, 3])], True),
        ([2, 1], {1, 2}, True),
        ([], np.empty(0, int), True),
        (np.nan, np.nan, True),
        ([1, 1], {1, 2}, False),
        (10_000_001, 10_000_000, False),
        (np.nan, 1.0, False),
        (1.0, [1.0, 1.0], False),
        ([1.0], 1.0, False),
        ("1", 1, False),
        ("ab", ["a", "b"], False),
        ({"a": 1, "b": 2}, {"a": 1}, False),
        (None, 0, False),
    ],
)
def test_answers_are_compared_by_value(actual, expected, is_equal):
    assert is_equivalent(round_trip_value(actual), expected, rtol=1e-6, atol=1e-6) is is_equal


@given(st.floats(-1e5, 1e5), st.sampled_from([1e-4, 0.01, 1]), st.floats(-0.999, 0.999))
def test_a_hash_matches_within_the_tolerance_and_not_11_percent_beyond(value, tolerance, fraction):
    hashes = hash_answer(value, tolerance, "salt")
    assert all(match_hashes(value + fraction * tolerance, hashes, tolerance, "salt"))
    for factor in -1.11, 1.11:
        assert not all(match_hashes(value + factor * tolerance, hashes, tolerance, "salt"))


def test_hashes_depend_on_structure_order_and_salt():
    hashes = hash_answer([[1, 2], [3, 4]], 0.01, "a")
    assert all(match_hashes(np.array([[1.0, 2.0], [3.0, 4.0]]), hashes, 0.01, "a"))
    for different_value in (
        [1, 2, 3, 4],
        [[2, 1], [3, 4]],
        [["1", 2], [3, 4]],
        [[np.inf, 2], [3, 4]],
    ):
        assert not all(match_hashes(different_value, hashes, 0.01, "a"))
    assert not set(hashes) & set(hash_answer([[1, 2], [3, 4]], 0.01, "b"))
    assert all(match_hashes({"B", "a"}, hash_answer({"A", "b"}, 0.01, "a"), 0.01, "a"))
