import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import nan_euclidean_distances

from knnlib import (
    StandardScaler,
    binary,
    distances,
    pairwise_distances,
    pairwise_similarities,
    similarities,
)
from knnlib._distance_metrics import METRICS

WEIGHTS = [0.5, 2, 0, 1, 3, 1]
VI = np.eye(6) + 0.3
SCIPY_CASES = [
    *[(name, name, {}) for name in ("euclidean", "sqeuclidean", "chebyshev", "cosine")],
    *[(name, name, {"w": WEIGHTS}) for name in ("euclidean", "sqeuclidean", "chebyshev", "cosine")],
    *[("minkowski", "minkowski", {"p": p}) for p in (0.5, 1, 1.5, 3, np.inf)],
    ("minkowski", "minkowski", {"p": 3, "w": WEIGHTS}),
    ("manhattan", "cityblock", {}),
    ("manhattan", "cityblock", {"w": WEIGHTS}),
    ("correlation", "correlation", {}),
    ("mahalanobis", "mahalanobis", {"VI": VI}),
]


@pytest.mark.parametrize("n_samples", [7, 400])
@pytest.mark.parametrize(("name", "scipy_name", "params"), SCIPY_CASES)
def test_numeric_distances_match_scipy(name, scipy_name, params, n_samples, rng):
    X, Y = rng.normal(size=(n_samples, 6)), rng.normal(size=(20, 6))
    expected = cdist(X, Y, scipy_name, **params)
    assert_allclose(pairwise_distances(X, Y, name, **params), expected, rtol=1e-11)
    assert_allclose(getattr(distances, name)(X[:, None], Y, **params), expected, rtol=1e-11)
    matrix = pairwise_distances(X, metric=name, **params)
    assert_array_equal(matrix, matrix.T)
    assert not matrix.diagonal().any()
    assert_allclose(matrix[:9], cdist(X[:9], X, scipy_name, **params), rtol=1e-11, atol=1e-14)


@pytest.mark.parametrize("n_samples", [7, 400])
@pytest.mark.parametrize(
    ("name", "scipy_name", "params"),
    [
        ("jaccard", "jaccard", {}),
        ("dice", "dice", {}),
        ("simple_matching", "hamming", {}),
        ("hamming", "hamming", {"fraction": True}),
        ("hamming", "hamming", {"fraction": True, "w": np.arange(300)}),
    ],
)
def test_binary_distances_match_scipy(name, scipy_name, params, n_samples, rng):
    X = rng.random((n_samples, 300)) < 0.9
    expected = cdist(X, X[:5], scipy_name, w=params.get("w"))
    assert_allclose(pairwise_distances(X, X[:5], name, **params), expected)
    assert_allclose(pairwise_distances(X * 1.0, metric=name, **params)[:, :5], expected)
    assert_allclose(getattr(distances, name)(X[:, None], X[:5], **params), expected)


def test_mahalanobis_matches_scipy_and_nan_euclidean_matches_sklearn(rng):
    X = rng.normal(size=(30, 4)) * [1, 1e3, 1e-3, 5]
    expected = cdist(X[:3], X, "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))
    assert_allclose(pairwise_distances(X[:3], X, "mahalanobis"), expected)
    X[::3, 1] = X[::4, 2] = np.nan
    actual = pairwise_distances(X, metric="nan_euclidean")
    assert_allclose(actual, nan_euclidean_distances(X), rtol=1e-6)


def test_similarities_match_their_definitions(rng):
    X = rng.random((12, 70)) < 0.4
    sets = [set(np.flatnonzero(row)) for row in X]
    definitions = {
        "jaccard": lambda a, b: len(a & b) / len(a | b),
        "dice": lambda a, b: 2 * len(a & b) / (len(a) + len(b)),
        "overlap": lambda a, b: len(a & b) / min(len(a), len(b)),
        "binary_cosine": lambda a, b: len(a & b) / (len(a) * len(b)) ** 0.5,
        "simple_matching": lambda a, b: 1 - len(a ^ b) / 70,
    }
    for name, definition in definitions.items():
        expected = np.array([[definition(a, b) for b in sets] for a in sets])
        assert_allclose(pairwise_similarities(X, metric=name), expected)
        assert_allclose(getattr(binary, name.removeprefix("binary_"))(X[:, None], X), expected)
        if name in METRICS:
            assert_allclose(pairwise_distances(X, metric=name), 1 - expected)
    Y = rng.normal(size=(9, 5))
    assert_allclose(pairwise_similarities(Y, metric="pearson"), np.corrcoef(Y))
    assert_allclose(similarities.pearson(Y[:, None], Y), np.corrcoef(Y))
    assert_allclose(pairwise_similarities(Y[:2], Y), 1 - cdist(Y[:2], Y, "cosine"))


def test_cosine_matches_a_worked_example():
    x, z = [2, 4, 0, 0, 2, 1, 3, 0, 0], [2, 1, 0, 0, 3, 2, 1, 0, 1]
    assert similarities.cosine(x, z) == pytest.approx(19 / 680**0.5)


def test_gower_matches_a_worked_example():
    X_train = pd.DataFrame(
        {"age": [20, 30, 60], "town": ["x", "y", "x"], "pay": [1, None, 3], "code": [1, 2, 3]}
    )
    matrix = pairwise_distances(X_train, metric="gower", categorical=["code"])
    assert_allclose(matrix[0], [0, (0.25 + 1 + 1) / 3, (1 + 0 + 1 + 1) / 4])
    query = pd.DataFrame({"town": ["z"], "age": [40], "pay": [2], "code": [1]})
    actual = pairwise_distances(query, X_train, "gower", w=[2, 1, 1, 0])
    assert_allclose(actual[0], [(1 + 1 + 0.5) / 4, (0.5 + 1) / 3, (1 + 1 + 0.5) / 4])


def test_hamming_accepts_strings():
    words = ["cold", "cord", "warm"]
    assert pairwise_distances(["card"], words, "hamming").tolist() == [[2, 1, 2]]
    assert pairwise_distances([["red", 1]], [["red", "1"], ["tan", 1]], "hamming").sum() == 2


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint64, np.float16, np.float32])
def test_small_dtypes_do_not_overflow(dtype):
    x, z = np.array([[10, 200], [13, 204]], dtype)
    for name, expected in {"euclidean": 5, "manhattan": 7, "chebyshev": 4}.items():
        assert getattr(distances, name)(x, z) == expected
        assert pairwise_distances([x], [z], name) == expected


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1, 1e170, 1e300])
@pytest.mark.parametrize("name", ["euclidean", "minkowski", "cosine", "correlation", "mahalanobis"])
def test_distances_are_homogeneous_or_scale_invariant(name, scale, rng):
    X = rng.normal(size=(80, 5))
    params = {"p": 100} if name == "minkowski" else {}
    expected_factor = scale if name in ("euclidean", "minkowski") else 1
    expected = pairwise_distances(X, metric=name, **params)
    assert_allclose(
        pairwise_distances(X * scale, metric=name, **params) / expected_factor, expected, 1e-10
    )


@pytest.mark.parametrize(
    "name", ["euclidean", "sqeuclidean", "correlation", "mahalanobis", "gower"]
)
def test_distances_are_invariant_to_a_large_offset(name, rng):
    X = rng.integers(0, 1000, (80, 5)) * 1.0
    expected = pairwise_distances(X, metric=name)
    assert_allclose(pairwise_distances(X + 1e14, metric=name), expected, 1e-11)


def test_small_distances_in_a_large_matrix_are_accurate(rng):
    X = rng.normal(size=(300, 8))
    Y = X + 1e-9 * rng.normal(size=X.shape)
    assert_allclose(pairwise_distances(X, Y), cdist(X, Y), rtol=1e-12)


@given(st.integers(0, 2**32))
def test_self_similarity_is_exactly_one(seed):
    X = np.random.default_rng(seed).normal(size=(6, 7))
    for metric in ("cosine", "pearson"):
        assert (getattr(similarities, metric)(X, X) == 1).all()
        assert (pairwise_similarities(X, metric=metric).diagonal() == 1).all()
    assert not distances.cosine(X, 0.3 * X).any()


def test_two_all_zero_vectors_are_identical():
    for name in ("jaccard", "dice"):
        assert getattr(binary, name)([0, 0, 0], [0, 0, 0]) == 1
        assert getattr(distances, name)(set(), set()) == 0
        assert pairwise_distances([[0, 0], [0, 1]], metric=name).tolist() == [[0, 1], [1, 0]]


def test_named_features_are_matched_by_name():
    frame = pd.DataFrame({"a": [1], "b": [5]})
    reordered = frame[["b", "a"]]
    assert pairwise_distances(frame, reordered) == 0
    assert pairwise_similarities(frame, reordered) == 1
    assert distances.euclidean(frame.iloc[0], reordered.iloc[0]) == 0


@pytest.mark.parametrize(
    "name",
    ["euclidean", "manhattan", "chebyshev", "hamming", "jaccard", "simple_matching", "gower"],
)
@given(seed=st.integers(0, 2**32))
def test_metrics_satisfy_the_axioms(name, seed):
    n_levels = 2 if name in ("jaccard", "simple_matching") else 5
    X = np.random.default_rng(seed).integers(0, n_levels, (12, 4))
    matrix = pairwise_distances(X, metric=name)
    assert_array_equal(matrix, matrix.T)
    assert_array_equal(matrix == 0, (X[:, None] == X).all(axis=2))
    assert (matrix[:, None, :] <= matrix[:, :, None] + matrix[None] + 1e-12).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: distances.cosine([0, 0], [1, 1]), "x is all zeros"),
        (lambda: pairwise_distances([[1, 1], [0, 0]], metric="cosine"), "Row 1 of X is all zeros"),
        (lambda: pairwise_similarities([[1, 2]], [[1, 2], [3, 3]], "pearson"), "Row 1 of Y is con"),
        (lambda: distances.dice([3, 0, 1], [2, 1, 0]), "Found 3 at index 0 of x"),
        (lambda: pairwise_distances([[0, 1], [2, 0]], metric="jaccard"), "row 1, column 0 of X"),
        (lambda: binary.overlap([1, 0], [0, 0]), "z is all zeros"),
        (lambda: binary.simple_matching({1}, {2}), "f00 .* is undefined"),
        (lambda: distances.euclidean([1, 2], [1]), "x has 2 features and z has 1"),
        (lambda: distances.hamming("ab", "abc"), "x has 2 features and z has 3"),
        (lambda: distances.hamming([1, np.nan], [1, 2]), "index 1 of x is missing"),
        (lambda: distances.euclidean([], []), "one or more features"),
        (lambda: distances.minkowski([1], [2], p=0), "p must be a number > 0"),
        (lambda: distances.euclidean([1, 2], [2, 1], w=[1, -1]), "index 1 of w"),
        (lambda: distances.euclidean([2**60 + 1], [2**60]), "Subtract a common offset"),
        (lambda: distances.mahalanobis([1, 2], [0, 0], [[1, 2], [2, 1]]), "negative eigenvalue"),
        (lambda: distances.nan_euclidean([1, None], [None, 1]), "no non-missing feature in common"),
        (lambda: pairwise_distances([[1, 2], [2, 4], [3, 6]], metric="mahalanobis"), "is singular"),
        (
            lambda: pairwise_distances([[1], ["n/a"]], metric="gower"),
            "'n/a' among numbers, at row 1",
        ),
        (lambda: pairwise_distances([[1, None]], [[None, 1]], "gower"), "row 0 of X to row 0 of Y"),
        (lambda: pairwise_distances([[1e308]], [[-1e308]]), "too large for a float"),
        (lambda: pairwise_distances([[1]], metric="euclidian"), "must be one of 'euclidean'"),
        (lambda: pairwise_distances([[1]], p=3), "metric='minkowski'"),
        (
            lambda: pairwise_distances([[1], [2]], metric=lambda x, z: x[0] - z[0]),
            "finite number >= 0",
        ),
    ],
)
def test_an_undefined_distance_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("metric", "expected_message"),
    [
        ("l2", "metric='euclidean' does not accept metric_params key 'foo'. Accepted keys: 'w'."),
        (
            distances.dice,
            "metric='dice' does not accept metric_params key 'foo'. Accepted keys: none.",
        ),
        (
            StandardScaler(),
            "metric=StandardScaler(...) is a transformer and does not accept "
            "metric_params key 'foo'.",
        ),
    ],
)
def test_an_unknown_parameter_error_names_the_metric_and_the_key(metric, expected_message):
    with pytest.raises(ValueError) as exception_info:
        pairwise_distances([[1]], metric=metric, foo=1)
    assert str(exception_info.value) == expected_message
