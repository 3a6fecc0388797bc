"""Ranking scores, including tied candidates."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from knnlib import metrics

rng = np.random.default_rng(2)


@pytest.mark.parametrize("k", [None, 1, 3, 20])
def test_ndcg_matches_sklearn(k):
    relevance, scores = rng.integers(4, size=(2, 12, 9))
    expected = reference.ndcg_score(relevance, scores, k=k)
    for scale in 1e-300, 1, 5e307:
        assert metrics.ndcg_score(relevance * scale, scores, k=k) == pytest.approx(expected)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=4), st.data())
def test_scores_are_averaged_over_all_permutations_of_ties(candidates, data):
    candidates = [*candidates, (1, 1)]
    k = data.draw(st.integers(1, len(candidates)))
    orders = [
        sorted(order, key=lambda candidate: -candidate[1]) for order in permutations(candidates)
    ]
    is_relevant = np.array(orders)[:, :k, 0] > 0
    relevance, scores = np.array(candidates).T
    expected_recall = is_relevant.sum(axis=1).mean() / np.count_nonzero(relevance)
    expected_reciprocal_rank = (is_relevant.any(axis=1) / (1 + is_relevant.argmax(axis=1))).mean()
    assert metrics.precision_at_k(relevance, scores, k=k) == pytest.approx(is_relevant.mean())
    assert metrics.recall_at_k(relevance, scores, k=k) == pytest.approx(expected_recall)
    assert metrics.mean_reciprocal_rank(relevance, scores, k=k) == pytest.approx(
        expected_reciprocal_rank
    )


@pytest.mark.parametrize(
    "score", [metrics.ndcg_score, metrics.recall_at_k, metrics.mean_reciprocal_rank]
)
def test_query_without_relevant_candidates_is_skipped(score):
    relevance = [[2, 1, 0], [0, 0, 0]]
    with pytest.warns(metrics.UndefinedScoreWarning, match="skipped 1 of 2 queries"):
        assert score(relevance, relevance, k=2) == pytest.approx(1)
        np.testing.assert_allclose(score(relevance, relevance, k=2, per_query=True), [1, np.nan])
    with pytest.warns(metrics.UndefinedScoreWarning, match="skipped 1 of 1"):
        assert np.isnan(score(relevance[1], relevance[1], k=2))


def test_negative_infinity_ranks_last():
    assert metrics.mean_reciprocal_rank([[0, 0, 1]], [[-np.inf, -1, -2]]) == 0.5


@pytest.mark.parametrize(
    ("relevance", "scores", "k", "message"),
    [
        ([1, 0], [1, 2], 3, "k=3 exceeds the number of candidates, 2"),
        ([1, 0], [1, 2], 0, "k must be"),
        ([1, -1], [1, 2], 1, "negative for query 0, candidate 1"),
        ([1, 0], [np.nan, 2], 1, "NaN for query 0, candidate 0"),
        ([[1, 0], [1]], [[1, 0], [1]], 1, "differ in length"),
    ],
)
def test_invalid_rankings_are_rejected(relevance, scores, k, message):
    with pytest.raises(ValueError, match=message):
        metrics.precision_at_k(relevance, scores, k=k)
