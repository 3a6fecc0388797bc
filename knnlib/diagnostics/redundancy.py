"""Find redundant features by comparing pairs of columns. See the chapter on proximity."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from knnlib import binary
from knnlib._utils.feature_names import get_column_names
from knnlib._utils.norms import center_rows, normalize_rows
from knnlib._utils.validation import Array, check_choice, check_count, validate_matrix
from knnlib.metrics.pairwise import pairwise_distances, pairwise_similarities

CORRELATIONS = ("pearson", "spearman", "distance_correlation")
MINKOWSKI_ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
BINARY_COEFFICIENTS = ("simple_matching", "jaccard", "dice", "overlap")
METHODS = (*CORRELATIONS, *MINKOWSKI_ORDERS, "cosine", *BINARY_COEFFICIENTS)
MAX_DISTANCE_CORRELATION_SAMPLES = 20_000  # the time is O(n_samples²)


class FeaturePair(NamedTuple):
    """Two features, and their entry in the matrix of :func:`feature_redundancy`."""

    first: Any
    second: Any
    value: float


def feature_redundancy(X: Any, method: str = "pearson") -> Array:
    """Return the D × D matrix that compares every pair of columns of ``X``.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        Numeric data with at least 2 samples.
    method : str
        ``"pearson"``
            Correlation, from −1 to 1. ±1 means that one column is an affine function of the other.
        ``"spearman"``
            Pearson's correlation of the ranks. Tied values get their average rank.
        ``"distance_correlation"``
            From 0 to 1. It correlates the distances |xᵢ − xₕ| of two columns over all pairs of
            samples, and so detects non-monotonic dependence. It accepts at most 20,000 samples.
        ``"euclidean"``, ``"manhattan"``, ``"chebyshev"``
            The root mean square, mean or maximum absolute difference of two standardised columns,
            with one negated if that reduces the distance. 0 means that they are duplicates.
            The Euclidean value is √(2 (1 − |ρ|)).
        ``"cosine"``
            The cosine similarity of the uncentred columns, for count data.
        ``"simple_matching"``, ``"jaccard"``, ``"dice"``, ``"overlap"``
            The similarities of :mod:`knnlib.binary`, for binary columns.

    Examples
    --------
    >>> feature_redundancy([[1, 1], [2, 3], [3, 2]])
    array([[1. , 0.5],
           [0.5, 1. ]])
    """
    return _compare_columns(X, method, None)[0]


def most_redundant(
    X: Any, method: str = "pearson", *, top: int = 5, names: Sequence[Any] | None = None
) -> list[FeaturePair]:
    """Return the ``top`` most redundant pairs of features, in decreasing order of redundancy.

    ``method`` is as for :func:`feature_redundancy`. A negated column is as redundant as a
    duplicate, so correlations and cosines are ranked by absolute value, and simple matching by its
    absolute difference from ½. Ties are broken by column order. ``names`` defaults to a data
    frame's column names, or else to the column indices.

    Examples
    --------
    >>> weather = [[0, 32, 5], [10, 50, 1], [30, 86, 4]]
    >>> most_redundant(weather, top=1, names=["celsius", "fahrenheit", "wind"])
    [FeaturePair(first='celsius', second='fahrenheit', value=1.0)]
    """
    top = check_count(top, "top")
    matrix, feature_names = _compare_columns(X, method, names)
    first_indices, second_indices = np.triu_indices(len(matrix), 1)
    values = matrix[first_indices, second_indices]
    baseline = 0.5 if method == "simple_matching" else 0
    redundancies = -values if method in MINKOWSKI_ORDERS else np.abs(values - baseline)
    # Round, so that values which differ only by rounding error are tied.
    order = np.argsort(-redundancies.round(12), kind="stable")[:top]
    return [
        FeaturePair(
            feature_names[first_indices[i]], feature_names[second_indices[i]], float(values[i])
        )
        for i in order
    ]


def _compare_columns(X: Any, method: str, names: Sequence[Any] | None) -> tuple[Array, list[Any]]:
    """Return the matrix of :func:`feature_redundancy`, and the name of each feature."""
    check_choice(method, METHODS, "method")
    columns = validate_matrix(X).T
    n_features, n_samples = columns.shape
    names = (get_column_names(X) or list(range(n_features))) if names is None else list(names)
    if len(names) != n_features:
        raise ValueError(f"names must have one entry per feature ({n_features}); got {len(names)}.")
    if n_samples < 2:
        raise ValueError(f"X must have at least 2 samples to compare features; got {n_samples}.")

    if method in BINARY_COEFFICIENTS:
        # Validate the untransposed X, so that an error gives the correct row and column.
        binary.validate_bits(X, "X")
    if method in ("cosine", "overlap"):
        _reject_features(~columns.any(axis=1), names, "all zeros", method)
    if method == "cosine" or method in BINARY_COEFFICIENTS:
        return pairwise_similarities(columns, metric=method), names

    _reject_features((columns == columns[:, :1]).all(axis=1), names, "constant", method)
    if method == "spearman":
        columns = np.array([_compute_average_ranks(column) for column in columns])
    if method in ("pearson", "spearman"):
        return pairwise_similarities(columns, metric="pearson"), names

    z_scores = normalize_rows(center_rows(columns, "X"), "X") * np.sqrt(n_samples)
    if method == "distance_correlation":
        return _compute_distance_correlations(z_scores), names
    distances = pairwise_distances(z_scores, metric=method)
    distances_to_negated = pairwise_distances(z_scores, -z_scores, metric=method)
    p = MINKOWSKI_ORDERS[method]
    return np.minimum(distances, distances_to_negated) / n_samples ** (1 / p), names


def _reject_features(is_invalid: Any, names: list[Any], reason: str, method: str) -> None:
    """Raise ValueError for the first feature on which ``method`` is undefined, if any."""
    if is_invalid.any():
        name = names[is_invalid.argmax()]
        raise ValueError(f"The feature {name!r} is {reason}, so method={method!r} is undefined.")


def _compute_average_ranks(values: Array) -> Array:
    """Return the rank of each value, from 1. Tied values get the average of their ranks."""
    _, unique_indices, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[unique_indices]


def _compute_distance_correlations(columns: Array) -> Array:
    """Return the distance correlation of every pair of columns.

    For two columns with distance matrices a and b, the squared distance covariance is
    mean(aᵢₕ bᵢₕ) − 2 mean(āᵢ b̄ᵢ) + ā b̄, where āᵢ is a row mean and ā the grand mean. The terms are
    accumulated one row i at a time, so no n_samples × n_samples matrix is stored.
    """
    n_features, n_samples = columns.shape
    if n_samples > MAX_DISTANCE_CORRELATION_SAMPLES:
        raise ValueError(
            f"method='distance_correlation' accepts at most {MAX_DISTANCE_CORRELATION_SAMPLES:,} "
            f"samples; X has {n_samples:,}. Pass a random subsample."
        )
    columns = np.ascontiguousarray(columns)
    product_sums = np.zeros((n_features, n_features))
    row_means = np.empty((n_samples, n_features))
    for i in range(n_samples):
        distances = np.abs(columns - columns[:, i, None])
        product_sums += distances @ distances.T
        row_means[i] = distances.mean(axis=1)
    grand_means = row_means.mean(axis=0)
    covariances = (
        product_sums / n_samples**2
        - 2 * row_means.T @ row_means / n_samples
        + np.outer(grand_means, grand_means)
    )
    variances = covariances.diagonal()
    return np.sqrt(np.clip(covariances / np.sqrt(np.outer(variances, variances)), 0, 1))
