import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist

from knnlib import datasets, feature_redundancy, most_redundant

WINE = datasets.load_wine()
SCALE_INVARIANT_METHODS = [
    "pearson",
    "spearman",
    "distance_correlation",
    "euclidean",
    "manhattan",
    "chebyshev",
]


def test_correlations_match_scipy():
    X = WINE.data
    assert np.allclose(feature_redundancy(X), np.corrcoef(X.T))
    assert np.allclose(feature_redundancy(X, "spearman"), stats.spearmanr(X).statistic)
    assert np.allclose(feature_redundancy(X, "cosine"), 1 - cdist(X.T, X.T, "cosine"))


@pytest.mark.parametrize(
    ("method", "scipy_name", "divisor"),
    [
        ("euclidean", "euclidean", 178**0.5),
        ("manhattan", "cityblock", 178),
        ("chebyshev", "chebyshev", 1),
    ],
)
def test_distances_match_scipy(method, scipy_name, divisor):
    Z = stats.zscore(WINE.data).T
    expected = np.minimum(cdist(Z, Z, scipy_name), cdist(Z, -Z, scipy_name)) / divisor
    assert np.allclose(feature_redundancy(WINE.data, method), expected)


@pytest.mark.parametrize(
    ("method", "scipy_name"),
    [("simple_matching", "hamming"), ("jaccard", "jaccard"), ("dice", "dice")],
)
def test_binary_coefficients_match_scipy(method, scipy_name):
    bits = datasets.load_zoo().data == 1
    assert np.allclose(feature_redundancy(bits, method), 1 - cdist(bits.T, bits.T, scipy_name))


def test_distance_correlation_matches_its_definition():
    distances = np.array([cdist(column[:, None], column[:, None]) for column in WINE.data.T])
    distances -= distances.mean(axis=1, keepdims=True)
    distances -= distances.mean(axis=2, keepdims=True)
    expected = np.sqrt(np.corrcoef(distances.reshape(13, -1)))
    assert np.allclose(feature_redundancy(WINE.data, "distance_correlation"), expected)


def test_values_match_worked_examples():
    parabola = [[-1, 1], [0, 0], [1, 1]]
    assert feature_redundancy(parabola)[0, 1] == pytest.approx(0)
    assert feature_redundancy(parabola, "euclidean")[0, 1] == pytest.approx(2**0.5)
    assert feature_redundancy(parabola, "distance_correlation")[0, 1] == pytest.approx(0.1**0.25)
    assert feature_redundancy([[1, 1], [2, 10], [3, 1000]], "spearman")[0, 1] == 1
    assert feature_redundancy([[1, 1], [1, 0], [0, 0]], "overlap")[0, 1] == 1


@given(
    st.sampled_from(SCALE_INVARIANT_METHODS),
    st.sampled_from([1e-200, -1, 1.8, 1e200]),
    st.integers(0, 12),
)
def test_a_rescaled_duplicate_is_the_most_redundant(method, factor, column_index):
    X = WINE.data[:30]
    (pair,) = most_redundant(
        np.column_stack([X, (X[:, column_index] + 32) * factor]), method, top=1
    )
    assert pair[:2] == (column_index, 13)
    assert abs(pair.value) == pytest.approx(float(method in SCALE_INVARIANT_METHODS[:3]), abs=1e-9)


def test_pairs_have_feature_names_and_complements_are_redundant():
    frame = pd.DataFrame(WINE.data, columns=WINE.feature_names)
    assert most_redundant(frame) == most_redundant(WINE.data, names=WINE.feature_names)
    assert most_redundant(frame)[0][:2] == ("total_phenols", "flavanoids")
    assert len(most_redundant(frame, top=1000)) == 78
    bits = [[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 1]]
    assert most_redundant(bits, "simple_matching") == [(0, 2, 0), (0, 1, 0.75), (1, 2, 0.25)]


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [3, 3]}), {}, "'b' is constant"),
        ([[1, 0], [2, 0]], {"method": "cosine", "names": ["a", "b"]}, "'b' is all zeros"),
        ([[1, 3], [0, 1]], {"method": "jaccard"}, "row 0, column 1"),
        ([[1, 3], [np.nan, 1]], {}, "row 1, column 0"),
        ([[1, 2]], {}, "at least 2 samples"),
        ([[1, 2], [2, 1]], {"names": ["a"]}, r"one entry per feature \(2\); got 1"),
        ([[1, 2], [2, 1]], {"method": "person"}, "must be one of 'pearson'"),
        ([[1, 2], [2, 1]], {"top": 0}, "top must be"),
        (np.arange(20_001)[:, None], {"method": "distance_correlation"}, "at most 20,000 samples"),
    ],
)
def test_invalid_input_raises_a_descriptive_error(X, options, message):
    with pytest.raises(ValueError, match=message):
        most_redundant(X, **options)
