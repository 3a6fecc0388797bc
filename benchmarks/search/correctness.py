"""Check every library's result for every query against the brute-force reference."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from .cases import SCORE_TASKS, Case, CaseData, make_folds
from .peers import make_sklearn_runners
from .reference import compute_reference_distances

RELATIVE_TOLERANCE = 1e-9
DISTANCES_PER_CHUNK = 10**7


def compute_accuracies(case: Case, data: CaseData, results: dict[str, Any]) -> dict[str, Any]:
    """Return each library's proportion of correct results. Ties may be in any order."""
    if case.task == "fit":
        return {name: float(result == case.n_samples) for name, result in results.items()}
    if case.task in (*SCORE_TASKS, "select_k"):
        if case.task == "select_k":
            expected = compute_scores_by_k(case, data)
        else:
            expected = make_sklearn_runners(case, data)["default"](data.queries)
        return {
            name: np.isclose(result, expected, RELATIVE_TOLERANCE, 0).mean()
            for name, result in results.items()
        }
    query_count = len(data.queries)
    chunk_count = min(query_count, query_count * len(data.X) // DISTANCES_PER_CHUNK + 1)
    chunks = np.array_split(np.arange(query_count), chunk_count)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = list(pool.map(partial(check_queries, case, data, results), chunks))
    return dict(zip(results, np.concatenate(checks).mean(axis=0), strict=True))


def check_queries(
    case: Case, data: CaseData, results: dict[str, Any], query_indices: Any
) -> list[list[bool]]:
    """Return whether each result is correct, with one row for each query."""
    queries = data.queries[query_indices]
    matrix = compute_reference_distances(queries, data.X, case.metric, case.p)
    return [
        [is_correct(case, data, distances, result[query_index]) for result in results.values()]
        for query_index, distances in zip(query_indices, matrix, strict=True)
    ]


def is_correct(case: Case, data: CaseData, distances: Any, actual: Any) -> bool:
    """Return whether ``actual`` is correct for a query with the reference ``distances``."""
    if case.task == "pairwise":
        return np.allclose(actual, distances, RELATIVE_TOLERANCE, 1e-15)
    if case.task == "radius":
        return np.array_equal(np.sort(actual), np.flatnonzero(distances <= data.radius))
    if case.task == "predict":
        return is_possible_majority(actual, data.y, distances, case.k)
    nearer_indices = np.flatnonzero(distances < distances[actual].max() * (1 - RELATIVE_TOLERANCE))
    return len(set(actual)) == case.k and bool(np.isin(nearer_indices, actual).all())


def is_possible_majority(label: int, y: Any, distances: Any, k: int) -> bool:
    """Return whether ``label`` has the most votes if ties at the k-th distance favor it."""
    kth_distance = np.partition(distances, k - 1)[k - 1]
    votes = np.bincount(y[distances < kth_distance], minlength=y.max() + 1)
    votes[label] += min(k - votes.sum(), np.count_nonzero(y[distances == kth_distance] == label))
    return votes[label] == votes.max()


def compute_scores_by_k(case: Case, data: CaseData) -> Any:
    """Return the mean accuracy of each k, with ties broken by sample index and by class order."""
    X, y = data.X, data.y
    accuracies = []
    for train, test in make_folds(len(X)):
        distances = compute_reference_distances(X[test], X[train], case.metric)
        indices = np.argsort(distances, kind="stable")[:, : case.k]
        votes = np.cumsum(y[train][indices, None] == np.arange(y.max() + 1), axis=1)
        accuracies.append(np.mean(votes.argmax(axis=2) == y[test, None], axis=0))
    return np.mean(accuracies, axis=0)
