"""Gower and Hamming treat each column as numeric, ordinal or nominal, or reject ambiguous input."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from knnlib import KNeighborsRegressor, cross_val_predict, distances, pairwise_distances

MIXED_ROWS = [["a", 1.0], ["a", 2.0], ["a", 30.0]]
LEVELS = ["S", "M", "L", "XL"]


def make_size_frame(values, levels=LEVELS):
    return pd.DataFrame({"size": pd.Categorical(values, levels, ordered=True)})


@pytest.mark.parametrize("X", [MIXED_ROWS, np.array(MIXED_ROWS, object), pd.DataFrame(MIXED_ROWS)])
def test_numeric_columns_of_mixed_data_stay_numeric(X):
    assert_allclose(pairwise_distances(X, metric="gower")[0], [0, 1 / 58, 1 / 2])


@pytest.mark.parametrize(
    "X",
    [
        np.array(MIXED_ROWS),
        np.array(MIXED_ROWS).astype(bytes),
        np.array(MIXED_ROWS).tolist(),
        pd.DataFrame(np.array(MIXED_ROWS)),
        [["a", "1"], ["a", ""], ["a", "30"]],
        np.array([["a", "red"], ["a", np.nan]]),
    ],
    ids=["array", "bytes", "list", "frame", "empty cell", "converted NaN"],
)
def test_numbers_stored_as_strings_are_rejected(X):
    with pytest.raises(ValueError, match=r"numbers stored as strings.*column 1 of X"):
        pairwise_distances(X, metric="gower")


def test_the_pair_function_rejects_numbers_stored_as_strings():
    x, z, _ = np.array(MIXED_ROWS)
    with pytest.raises(ValueError, match="numbers stored as strings"):
        distances.gower(x, z, ranges=[None, 29])


@pytest.mark.parametrize(
    ("dtype", "options"),
    [(str, {"categorical": ["zip"]}), (str, {"ranges": [None]}), ("category", {})],
)
def test_numeric_strings_can_be_declared_nominal(dtype, options):
    frame = pd.DataFrame({"zip": ["10001", "10002", "94305"]}, dtype=dtype)
    assert_allclose(pairwise_distances(frame, metric="gower", **options)[0], [0, 1, 1])


@pytest.mark.parametrize("metric", ["gower", "hamming"])
@pytest.mark.parametrize(
    ("X_train", "query"), [([["a", 1]], np.array([["a", 1]])), (np.array([["a", 1]]), [["a", 1]])]
)
def test_a_category_given_as_both_string_and_number_is_rejected(metric, X_train, query):
    options = {"categorical": [1]} if metric == "gower" else {}
    with pytest.raises(ValueError, match="in column 1 of X, but the training data has that value"):
        pairwise_distances(query, X_train, metric, **options)


def test_hamming_rejects_digit_strings_against_integers():
    with pytest.raises(ValueError, match=r"Found '1' in X.*as a number"):
        pairwise_distances(["101"], [[1, 0, 1]], "hamming")


@pytest.mark.parametrize("options", [{}, {"ranges": [None]}, {"ranges": {"size": 3}}])
def test_ordered_categories_are_compared_by_rank(options):
    actual = pairwise_distances(make_size_frame(LEVELS), metric="gower", **options)
    assert_allclose(actual[0], [0, 1 / 3, 2 / 3, 1])


def test_the_pair_function_uses_the_names_and_dtypes_of_a_frame():
    frame = make_size_frame(LEVELS).assign(code=[1, 1, 2, 9])
    actual = distances.gower(frame, frame.iloc[0], [None, None], categorical=["code"])
    assert_allclose(actual, [0, 1 / 6, 5 / 6, 1])


def test_ranks_replace_numeric_levels_and_intervals():
    numbers = make_size_frame([1, 10, 1000], [1, 10, 1000])
    intervals = pd.DataFrame({"age": pd.cut([5, 30, 90], [0, 18, 65, 120])})
    for frame in numbers, intervals:
        assert_allclose(pairwise_distances(frame, metric="gower")[0], [0, 1 / 2, 1])


def test_the_range_of_ranks_counts_levels_absent_from_the_training_data():
    actual = pairwise_distances([["XL"]], make_size_frame(["S", "M"]), "gower")
    assert_allclose(actual, [[1, 2 / 3]])


def test_an_unknown_level_is_rejected():
    with pytest.raises(ValueError, match="'XXL' at row 1, column 'size' of X"):
        pairwise_distances([["S"], ["XXL"]], make_size_frame(LEVELS), "gower")


def test_a_listed_ordered_column_is_nominal():
    actual = pairwise_distances(make_size_frame(LEVELS), metric="gower", categorical="size")
    assert_allclose(actual[0], [0, 1, 1, 1])


@pytest.mark.parametrize("container", [dict, pd.Series])
def test_a_categorical_mask_is_matched_by_name(container):
    frame = pd.DataFrame({"code": [1, 2, 9], "age": [0, 10, 10]})
    mask = container({"age": False, "code": True})
    assert_allclose(pairwise_distances(frame, metric="gower", categorical=mask)[1], [1, 0, 1 / 2])


def test_cross_validation_keeps_the_order_of_categories():
    model = KNeighborsRegressor(1, metric="gower")
    assert_allclose(
        cross_val_predict(model, make_size_frame(LEVELS), [0, 2, 6, 9], cv=4), [2, 3, 5.5, 6]
    )


@given(st.integers(0, 10**6))
def test_gower_equals_its_definition_on_mixed_frames(seed):
    generator = np.random.default_rng(seed)
    ranks, codes = generator.integers(-1, 4, (2, 6))  # -1 is a missing value
    numbers = generator.normal(size=6)
    frame = pd.DataFrame(
        {
            "size": pd.Categorical.from_codes(ranks, LEVELS, ordered=True),
            "code": pd.Categorical.from_codes(codes, [7, 1, 50, 3]),
            "number": numbers,
        }
    )
    expected = np.empty((6, 6))
    for i, j in np.ndindex(6, 6):
        terms = [abs(numbers[i] - numbers[j]) / np.ptp(numbers)]
        terms += [abs(ranks[i] - ranks[j]) / 3] if min(ranks[i], ranks[j]) >= 0 else []
        terms += [codes[i] != codes[j]] if min(codes[i], codes[j]) >= 0 else []
        expected[i, j] = np.mean(terms)
    assert_allclose(pairwise_distances(frame, metric="gower"), expected)
