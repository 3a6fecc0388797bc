import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from knnlib import NearestNeighbors
from knnlib.matching import AXES, Compatibility, cost_matrix, rank

X = np.random.default_rng(0).uniform(-1, 1, (20, 8))
WEIGHTS = np.array([4, 0, 1, 2, 0.5, 1, 3, 1])


def test_compatibility_matches_known_values():
    x, z = [0.5, 1, 0.2, 1, 1, 1, -0.4, 1], [-0.5, 0, -0.2, 0, 0, 0, -0.2, 0]
    # 0.5 × 0.4² + 0.5 × ((1 − 0.6)² + (0.2 − 0.6)²) / 2
    assert Compatibility()(x, z) == pytest.approx(0.16)
    assert Compatibility().by_axis(x, z) == pytest.approx([0.04, 0, 0.08, 0, 0, 0, 0.04, 0])
    assert Compatibility()(x, x) == pytest.approx(0.18)


def test_compatibility_accepts_custom_axes_and_parameters():
    cost = Compatibility(["a", "c"], "b", tau=1, alpha=0.25, axes=["a", "b", "c"])
    assert cost([0, 0, 0], [1, 3, 2]) == pytest.approx(0.25 * 2.5 + 0.75 * 4)


def test_pairwise_costs_and_neighbors_match_single_pair_costs():
    expected = cdist(X, X, Compatibility())
    assert cost_matrix(X) == pytest.approx(expected)
    assert Compatibility().pairwise(X[:3], X) == pytest.approx(expected[:3])
    model = NearestNeighbors(n_neighbors=3, metric=Compatibility()).fit(X)
    assert model.kneighbors()[1][4].tolist() == rank(X, 4, top=3).rows.tolist()


def test_dataframe_columns_are_selected_by_name():
    frame = pd.DataFrame(X, columns=list(AXES)).iloc[:, ::-1].assign(name="someone")
    assert cost_matrix(frame) == pytest.approx(cost_matrix(X))
    assert Compatibility()(frame.iloc[0], X[1]) == pytest.approx(cost_matrix(X)[0, 1])
    assert rank(frame, 0).parts == pytest.approx(rank(X, 0).parts)
    with pytest.raises(ValueError, match="no axis called 'data_model'"):
        cost_matrix(frame.drop(columns="data_model"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alignment": ["pace"]}, "no axis 'pace'"),
        ({"alignment": ["data_model"]}, "named twice"),
        ({"alpha": 1.5}, "between 0 and 1"),
        ({"tau": np.nan}, "tau must be finite"),
        ({"alignment": []}, "set alpha to 0"),
        ({"coverage": []}, "set alpha to 1"),
    ],
)
def test_invalid_compatibility_parameters_raise_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        Compatibility(**options)


@pytest.mark.parametrize(
    ("measure", "params"),
    [
        ("euclidean", {}),
        ("euclidean", {"w": WEIGHTS}),
        ("sqeuclidean", {"w": WEIGHTS}),
        ("cityblock", {}),
        ("chebyshev", {}),
        ("minkowski", {"p": 3}),
        ("cosine", {}),
        ("correlation", {}),
    ],
)
def test_ranking_matches_scipy_and_contributions_sum_to_costs(measure, params):
    expected = cdist(X[:1], X, measure, **params)[0]
    ranking = rank(X, 0, measure, **params)
    assert ranking.rows.tolist() == np.argsort(expected)[1:].tolist()
    assert ranking.costs == pytest.approx(expected[ranking.rows])
    assert ranking.parts.sum(axis=1) == pytest.approx(ranking.costs)
    assert ranking.gaps == pytest.approx(X[ranking.rows] - X[0])


@pytest.mark.parametrize(
    ("measure", "expected"),
    [("euclidean", [1.8, 3.2]), ("manhattan", [3, 4]), ("chebyshev", [0, 4])],
)
def test_contributions_match_known_values(measure, expected):
    ranking = rank([[0, 0], [3, -4], [0, 0]], 0, measure)
    assert ranking.parts == pytest.approx(np.array([[0, 0], expected]))


@pytest.mark.parametrize("measure", [None, "mahalanobis", "gower"])
def test_ineligible_rows_do_not_affect_costs(measure):
    X_with_outliers = np.vstack([X, 50 * X[:5]])
    ranking = rank(X_with_outliers, 3, measure, eligible=np.arange(25) < 20)
    assert ranking.costs == pytest.approx(np.sort(np.delete(cost_matrix(X, measure)[3], 3)))


@given(st.integers(0, 10**6))
@settings(max_examples=30, derandomize=True, deadline=None)
def test_ties_break_by_row_index_as_in_exact_arithmetic(seed):
    tenths = np.random.default_rng(seed).integers(-4, 5, (30, 8)) * 2
    differences = np.abs(tenths - tenths[7])
    integer_costs = {
        None: 2 * differences[:, 2] ** 2 + ((differences[:, [0, 6]] - 6) ** 2).sum(axis=1),
        "manhattan": differences.sum(axis=1),
    }
    for measure, costs in integer_costs.items():
        expected = [row for row in np.argsort(costs, kind="stable") if row != 7]
        assert rank(tenths / 10, 7, measure).rows.tolist() == expected


def test_rows_with_undefined_costs_are_reported():
    X_invalid = X.copy()
    X_invalid[5], X_invalid[7, 1], X_invalid[9, 0] = 0, np.nan, np.nan
    cosine_ranking = rank(X_invalid, 0, "cosine")
    assert list(cosine_ranking.unscored) == [5, 7, 9]
    assert "Row 5 of X is all zeros" in cosine_ranking.unscored[5]
    assert len(cosine_ranking.rows) == 16
    assert rank(X_invalid, 0).unscored == {
        9: "The value of theory_implementation is missing in row 9 of X."
    }
    assert list(rank(X_invalid, 0, "mahalanobis").unscored) == [7, 9]
    assert list(rank([[1, np.nan], [np.nan, 2], [3, 3]], 0, "nan_euclidean").unscored) == [1]
    with pytest.raises(ValueError, match=r"query cannot be scored\. Row 5"):
        rank(X_invalid, 5, "cosine")


@pytest.mark.parametrize("measure", [None, "cosine", "hamming", lambda x, z: 1.0])
def test_ranking_is_empty_without_eligible_rows(measure):
    assert rank(X, 0, measure, eligible=np.zeros(20, dtype=bool)).rows.size == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"query": 20}, "from 0 to 19"),
        ({"query": -1}, "query must be"),
        ({"top": 0}, "top must be"),
        ({"eligible": [1, 2, 3]}, "True or False"),
        ({"w": WEIGHTS}, "no keyword parameters; got w"),
        ({"ruler": "nearest"}, "must be one of"),
    ],
)
def test_invalid_rank_arguments_raise_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        rank(X, **{"query": 0} | options)


@pytest.mark.parametrize(("ordered", "expected"), [(False, [1, 1]), (True, [0.5, 1])])
def test_rank_keeps_the_categorical_dtypes_of_a_data_frame(ordered, expected):
    frame = pd.DataFrame({"level": pd.Categorical([1, 2, 9], ordered=ordered)})
    assert rank(frame, 0, "gower").costs.tolist() == expected
    assert cost_matrix(frame, "gower")[0, 1:].tolist() == expected
