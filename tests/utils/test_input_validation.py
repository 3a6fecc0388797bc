"""Names, pandas types, sets and extreme values give the same results as plain arrays."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from knnlib import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    NearestNeighbors,
    RadiusNeighborsClassifier,
    binary,
    distances,
    pairwise_distances,
    pairwise_similarities,
)
from knnlib._utils.norms import compute_norms
from knnlib._utils.validation import validate_matrix
from knnlib.matching import rank

FRAME = pd.DataFrame({"a": [1.0, 4], "b": [2.0, 2], "c": [3.0, 43]})
REVERSED_WEIGHTS = {"c": 0, "b": 1, "a": 4}


def measure_peak_bytes(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "w", [REVERSED_WEIGHTS, pd.Series(REVERSED_WEIGHTS), pd.Series([4, 1, 0])], ids=type
)
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine", "hamming"])
def test_weights_are_matched_by_name(metric, w):
    function = getattr(distances, metric)
    expected = pytest.approx(function(*FRAME.to_numpy(), w=[4, 1, 0]))
    assert function(FRAME.iloc[0], FRAME.iloc[1][::-1], w=w) == expected
    assert pairwise_distances(FRAME, metric=metric, w=w)[0, 1] == expected
    assert rank(FRAME, 0, metric, w=w).costs[0] == expected


def test_ranges_and_inverse_covariances_are_matched_by_name():
    VI = pd.DataFrame(np.diag([0, 1, 4]), index=list("cba"), columns=list("cba"))
    assert pairwise_distances(FRAME, metric="mahalanobis", VI=VI)[0, 1] == pytest.approx(6)
    assert distances.mahalanobis(FRAME.iloc[0], FRAME.iloc[1], VI) == pytest.approx(6)
    ranges = pd.Series({"c": 40, "b": 1, "a": 6})
    assert pairwise_distances(FRAME, metric="gower", ranges=ranges)[0, 1] == 0.5
    assert distances.gower(FRAME.iloc[0], FRAME.iloc[1], ranges) == 0.5


@pytest.mark.parametrize("container", [dict, pd.Series])
def test_weights_with_unknown_names_are_rejected(container):
    with pytest.raises(ValueError, match=r"w .*'d'"):
        pairwise_distances(FRAME, w=container({"a": 1, "b": 1, "d": 1}))


def test_a_list_of_series_is_matched_by_name():
    row = FRAME.iloc[0]
    assert NearestNeighbors(1).fit(FRAME).kneighbors([row[::-1]])[0] == 0
    assert not pairwise_distances([row, row[::-1]]).any()


@pytest.mark.parametrize("dtype", [bool, "boolean", "Int64", "Float64"])
def test_boolean_and_nullable_columns_convert_without_an_object_array(dtype, rng):
    numbers = np.column_stack([rng.random((20_000, 9)), np.arange(20_000) % 2])
    frame = pd.DataFrame(numbers).astype({9: dtype})
    assert_array_equal(validate_matrix(frame), numbers)
    assert measure_peak_bytes(lambda: validate_matrix(frame)) < 3 * numbers.nbytes


@pytest.mark.parametrize("metric", ["cosine", "jaccard"])
def test_similarities_use_less_than_twice_the_memory_of_the_output(metric, rng):
    X = np.column_stack([rng.integers(0, 2, (1500, 9)), np.ones(1500)])
    assert measure_peak_bytes(lambda: pairwise_similarities(X, metric=metric)) < 2 * 8 * 1500**2
    expected = 1 - pairwise_distances(X, metric=metric)
    assert np.abs(pairwise_similarities(X, metric=metric) - expected).max() < 1e-12


def test_sets_are_converted_to_binary_vectors():
    binary_vectors = binary.from_sets([{"a", 1}, {1, (2, 3)}, set()])
    assert_allclose(pairwise_distances(binary_vectors, metric="jaccard")[0], [0, 2 / 3, 1])


def test_a_date_column_raises_an_error_with_its_name():
    with pytest.raises(TypeError, match="row 0, column 'day' of X"):
        validate_matrix(FRAME.assign(day=pd.to_datetime(["2020", "2021"])))


def test_shapes_that_do_not_broadcast_are_rejected():
    with pytest.raises(ValueError, match="use pairwise_distances"):
        distances.euclidean(np.ones((3, 2)), np.ones((4, 2)))


def test_a_norm_is_finite_when_its_squares_overflow():
    assert compute_norms(np.array([3e200, 4e200])) / 1e200 == 5


def test_a_distance_that_overflows_is_infinite():
    with np.errstate(over="ignore"):
        assert distances.euclidean([1e308], [-1e308]) == np.inf


def test_a_single_string_is_rejected_as_a_query_matrix():
    with pytest.raises(ValueError, match="one row per sample"):
        NearestNeighbors(1, metric="hamming").fit(["a", "b"]).kneighbors("ab")


def test_gower_accepts_a_single_column_name_as_categorical():
    frame = pd.DataFrame({"code": [1, 2, 3]})
    assert pairwise_distances(frame, metric="gower", categorical="code")[0].tolist() == [0, 1, 1]


def test_gower_ignores_a_column_that_is_missing_in_all_training_samples():
    model = NearestNeighbors(1, metric="gower").fit([[0, None], [4, None]])
    assert model.kneighbors([[1, "red"]])[0] == 0.25


def test_leave_one_out_is_accurate_when_a_duplicate_has_a_large_target():
    model = KNeighborsRegressor(2).fit([[0], [0], [0], [9]], [1e17, 1, 3, 5])
    assert_allclose(model.predict(None), [2, 5e16, 5e16, 1e17 / 3])


@pytest.mark.parametrize(
    ("labels", "outlier_label"), [([2**60 + 1, 5], 0.5), ([(1, 2), (3, 4)], (0, 0)), ([1, 2], None)]
)
def test_an_outlier_label_does_not_convert_the_class_labels(labels, outlier_label):
    model = RadiusNeighborsClassifier(on_empty="reject", outlier_label=outlier_label)
    assert model.fit([[0], [5]], labels).predict([[0], [5], [50]]).tolist() == [
        *labels,
        outlier_label,
    ]


def test_frozenset_labels_have_a_deterministic_order():
    labels = [frozenset([n]) for n in (3, 1, 2)]
    model = KNeighborsClassifier(1).fit([[0], [1], [2]], labels)
    assert [min(label) for label in model.classes_] == [1, 2, 3]
