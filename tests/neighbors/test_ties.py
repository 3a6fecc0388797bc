"""Ties, exact matches and empty neighborhoods, in worked examples and in exact fractions."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from knnlib import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    NearestNeighbors,
    RadiusNeighborsClassifier,
    RadiusNeighborsRegressor,
)

seeds = st.integers(0, 2**32)
algorithms = st.sampled_from(["auto", "brute", "kd_tree"])


def compute_exact_votes(distances, k, boundary_ties, weights):
    """Return {row: vote} from {row: integer distance}."""
    order = sorted(distances, key=distances.get)
    kth_distance = distances[order[k - 1]]
    votes = {row: Fraction(1) for row in order if distances[row] < kth_distance}
    tied, votes_left = [row for row in order if distances[row] == kth_distance], k - len(votes)
    fraction = Fraction(votes_left, len(tied)) if boundary_ties == "share" else 1
    votes |= dict.fromkeys(tied[:votes_left] if boundary_ties == "first" else tied, fraction)
    if weights == "uniform":
        return votes
    exact_matches = {row: vote for row, vote in votes.items() if distances[row] == 0}
    return exact_matches or {row: Fraction(vote, distances[row]) for row, vote in votes.items()}


@settings(max_examples=80)
@given(
    seed=seeds,
    algorithm=algorithms,
    boundary_ties=st.sampled_from(["share", "all", "first"]),
    weights=st.sampled_from(["uniform", "distance", lambda d: 1 / d]),
    leave_one_out=st.booleans(),
)
def test_votes_agree_with_exact_fractions(seed, algorithm, boundary_ties, weights, leave_one_out):
    rng = np.random.default_rng(seed)
    upper_bound = rng.choice([2, 5, 40])
    X, y = rng.integers(0, upper_bound, (16, 2)), rng.integers(0, 3, 16)
    queries, ks = None if leave_one_out else rng.integers(-1, upper_bound, (6, 2)), [4, 1, 2, 9]
    options = {"algorithm": algorithm, "boundary_ties": boundary_ties, "weights": weights}
    classifier = KNeighborsClassifier(4, metric="manhattan", **options).fit(X, y)
    regressor = KNeighborsRegressor(4, metric="manhattan", **options).fit(X, y)
    labels, means = classifier.predict_each_k(queries, ks), regressor.predict_each_k(queries, ks)
    probabilities = classifier.predict_proba_each_k(queries, ks)
    for k_index, k in reversed(list(enumerate(ks))):  # ends with the original n_neighbors=4
        classifier.set_params(n_neighbors=k)
        regressor.set_params(n_neighbors=k)
        assert_array_equal(classifier.predict(queries), labels[k_index])
        assert_allclose(classifier.predict_proba(queries), probabilities[k_index])
        assert_allclose(regressor.predict(queries), means[k_index])
    indices = classifier.kneighbors(queries)[1]
    for query_index, query in enumerate(X if leave_one_out else queries):
        rows = [i for i in range(16) if not (leave_one_out and i == query_index)]
        distances = {i: int(abs(X[i] - query).sum()) for i in rows}
        assert indices[query_index].tolist() == sorted(distances, key=distances.get)[:4]
        for k_index, k in enumerate(ks):
            votes, totals = compute_exact_votes(distances, k, boundary_ties, weights), Counter()
            for row, vote in votes.items():
                totals[y[row]] += vote / sum(votes.values())
            nearest = {c: min(distances[row] for row in votes if y[row] == c) for c in totals}
            assert labels[k_index, query_index] == min(
                totals, key=lambda c: (-totals[c], nearest[c], c)
            )
            assert_allclose(
                probabilities[k_index, query_index], [float(totals[c]) for c in classifier.classes_]
            )
            assert means[k_index, query_index] == pytest.approx(
                float(sum(c * v for c, v in totals.items()))
            )
            if k == 4 and not leave_one_out:
                explained = Counter(classifier.explain(query).votes)
                assert_allclose(
                    [explained[c] for c in classifier.classes_], probabilities[k_index, query_index]
                )


@given(
    seed=seeds, algorithm=algorithms, metric=st.sampled_from(["euclidean", "manhattan", "cosine"])
)
def test_the_order_of_rows_and_columns_and_the_batch_change_nothing(seed, algorithm, metric):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(1, 5, (40, 4)) / 10, rng.integers(0, 3, 40)
    queries = rng.integers(1, 5, (9, 4)) / 10
    rows, columns = rng.permutation(40), rng.permutation(4)
    for model in (
        KNeighborsClassifier(int(rng.integers(1, 9)), metric=metric),
        KNeighborsClassifier(4, metric=metric, weights="distance"),
        RadiusNeighborsClassifier(0.3, metric=metric, on_empty="nearest"),
    ):
        expected = model.fit(X, y).predict(queries)
        model.set_params(algorithm=algorithm).fit(X[rows][:, columns], y[rows])
        assert_array_equal(model.predict(queries[:, columns]), expected)
        assert model.predict(queries[:1, columns]) == expected[0]


@pytest.mark.parametrize("step", [1, -1])
def test_ties_at_the_kth_distance_get_fractional_votes(step, algorithm):
    y = np.arange(100)[::step]
    assert KNeighborsRegressor(1, algorithm=algorithm).fit(y[:, None], y).predict([[49.5]]) == 49.5
    assert KNeighborsClassifier(1, algorithm=algorithm).fit(y[:, None], y).predict([[49.5]]) == 49


def test_a_tied_vote_goes_to_the_nearest_and_probabilities_stay_tied():
    model = KNeighborsClassifier(2).fit([[1], [9]], ["b", "a"])
    assert model.predict([[2]]) == "b"
    assert model.predict_proba([[2]]).tolist() == [[0.5, 0.5]]
    assert model.set_params(vote_ties="class_order").predict([[2]]) == "a"


def test_rounding_does_not_break_a_tie(algorithm):
    search = NearestNeighbors(6, metric="manhattan", algorithm=algorithm)
    distances, indices = search.fit(list(permutations([0.1, 0.2, 0.3]))).kneighbors([[0, 0, 0]])
    assert len(set(distances[0])) == 1
    assert indices.tolist() == [[0, 1, 2, 3, 4, 5]]
    model = KNeighborsRegressor(1, algorithm=algorithm).fit([[39.1], [39.5]], [0, 10])
    assert model.predict([[39.3]]) == 5
    search = NearestNeighbors(radius=0.3, algorithm=algorithm).fit([[5.4], [5.41]])
    assert search.radius_neighbors([[5.1]])[1][0].tolist() == [0]


def test_rounding_does_not_break_a_tied_vote():
    weights = {1: 0.3, 2: 0.1, 3: 0.2}  # in floats, 0.1 + 0.2 > 0.3
    model = KNeighborsClassifier(3, weights=np.vectorize(weights.get))
    assert model.fit([[1], [2], [3]], ["b", "a", "a"]).predict([[0]]) == "b"


@pytest.mark.parametrize(
    ("X", "query"), [([[1 + 1e-13], [1]], [0]), ([[1e15 + 3], [1e15]], [1e15 + 1])]
)
def test_difference_above_the_tolerance_is_not_a_tie(X, query, algorithm):
    assert KNeighborsRegressor(1, algorithm=algorithm).fit(X, [0, 10]).predict([query]) == 10


def test_large_offset_loses_no_precision(algorithm):
    search = NearestNeighbors(2, algorithm=algorithm).fit([[1.7e9], [1.7e9 + 3]])
    assert search.kneighbors([[1.7e9 + 2]])[0].tolist() == [[1, 2]]


@pytest.mark.parametrize("weights", ["distance", lambda d: 1 / d**2])
def test_only_exact_matches_vote(weights):
    for model in (KNeighborsRegressor(3), RadiusNeighborsRegressor(5)):
        model.set_params(weights=weights).fit([[0], [0], [1]], [2, 4, 90])
        assert model.predict([[0]]) == 3


def test_weight_function_receives_k_distances():
    model = KNeighborsRegressor(2, weights=lambda d: 2 - d / d[:, [1]])
    model.fit([[1], [2], [-2], [7]], [14, 0, 2, 99])
    assert model.predict([[0]]) == pytest.approx((1.5 * 14 + 0.5 * 0 + 0.5 * 2) / 2.5)


def test_query_with_no_neighbor_within_the_radius(algorithm):
    X, y, queries = [[0], [1]], [10, 20], [[0.5], [9]]
    regressor = RadiusNeighborsRegressor(1, algorithm=algorithm).fit(X, y)
    with pytest.raises(ValueError, match="radius=1 of query 1"):
        regressor.predict(queries)
    assert_array_equal(regressor.set_params(on_empty="reject").predict(queries), [15, np.nan])
    assert_array_equal(regressor.set_params(on_empty="nearest").predict(queries), [15, 20])
    assert_array_equal(regressor.set_params(radius=0.1).predict(None), [20, 10])
    classifier = RadiusNeighborsClassifier(1, on_empty="reject", algorithm=algorithm).fit(X, y)
    assert classifier.predict(queries).tolist() == [10, None]
    assert classifier.predict_proba(queries).tolist() == [[0.5, 0.5], [0, 0]]
    assert "no training sample is within the radius" in repr(classifier.explain([9]))
    assert classifier.set_params(outlier_label="?").predict(queries).tolist() == [10, "?"]
    classifier.set_params(outlier_label="most_frequent").fit([*X, [2]], [10, 20, 20])
    assert classifier.predict([[-9]]) == 20


def test_callable_metric_is_rejected_by_kd_tree_and_accepted_by_auto(rng):
    def compute_squared_distance(x, z):
        return ((x - z) ** 2).sum()

    X = rng.normal(size=(70, 2))
    with pytest.raises(ValueError, match="could miss neighbors"):
        NearestNeighbors(metric=compute_squared_distance, algorithm="kd_tree").fit(X)
    indices = NearestNeighbors(metric=compute_squared_distance).fit(X).kneighbors()[1]
    assert_array_equal(indices, NearestNeighbors().fit(X).kneighbors()[1])


@pytest.mark.parametrize("metric", ["gower", "nan_euclidean"])
@pytest.mark.parametrize("algorithm", ["auto", "brute"])
def test_error_names_the_samples_with_no_common_feature(metric, algorithm):
    model = KNeighborsRegressor(1, metric=metric, algorithm=algorithm)
    model.fit([[4, 4], [1, np.nan]], [2, 100])
    with pytest.raises(ValueError, match=r"query 0 to training sample 1 .* in common"):
        model.predict([[np.nan, 2]])
