"""Teammate matching: the survey's axes, the compatibility cost, and partner ranking."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib._distance_metrics import get_metric, get_metric_name
from knnlib._distance_metrics.base import DistanceMetric
from knnlib._distance_metrics.geometric import LearnedMetric, Mahalanobis, Minkowski
from knnlib._utils.feature_names import attach_names, get_categorical_dtypes, get_column_names
from knnlib._utils.validation import check_count, validate_matrix, validate_numbers
from knnlib.metrics.pairwise import pairwise_distances

Floats = NDArray[np.float64]


class Axis(NamedTuple):
    """The labels of an axis at −1 and +1, and its role: alignment, coverage or context."""

    low: str
    high: str
    role: str


AXES = {
    "theory_implementation": Axis("theory", "implementation", "coverage"),
    "research_industry": Axis("research", "industry", "context"),
    "structured_exploratory": Axis("structured problems", "open-ended problems", "alignment"),
    "solo_collaborative": Axis("working alone", "working together", "alignment"),
    "depth_breadth": Axis("deep focus", "broad interests", "context"),
    "plan_iterate": Axis("planning first", "iterating fast", "alignment"),
    "data_model": Axis("data first", "model first", "coverage"),
    "foundational_applied": Axis("foundations", "applications", "context"),
}


@dataclass(frozen=True)
class Compatibility:
    r"""A pair cost that rewards agreement on some axes and a target difference on others.

    With absolute differences :math:`\Delta_j = |x_j - z_j|`,

    .. math:: d(\mathbf{x}, \mathbf{z}) = \alpha \operatorname*{mean}_{j \in \text{alignment}}
        \Delta_j^2 + (1 - \alpha) \operatorname*{mean}_{j \in \text{coverage}} (\Delta_j - \tau)^2.

    It is not a metric: the cost of two identical feature vectors is :math:`(1 - \alpha)\tau^2`.

    Parameters
    ----------
    alignment, coverage : sequence of str
        The axes on which partners should agree, and those on which they should differ.
    tau : float
        The target absolute difference on a coverage axis.
    alpha : float
        The weight of the alignment term, from 0 to 1.
    axes : sequence of str
        The names of all columns, in order.

    Examples
    --------
    >>> cost = Compatibility()
    >>> round(cost([0] * 8, [0] * 8), 2)
    0.18
    >>> cost([0] * 8, [0.6, 0, 0, 0, 0, 0, -0.6, 0])
    0.0
    """

    alignment: Sequence[str] = ("structured_exploratory",)
    coverage: Sequence[str] = ("theory_implementation", "data_model")
    tau: float = 0.6
    alpha: float = 0.5
    axes: Sequence[str] = tuple(AXES)

    def __post_init__(self) -> None:
        for parameter in ("alignment", "coverage", "axes"):
            value = getattr(self, parameter)
            names = (value,) if isinstance(value, str) else tuple(value)
            object.__setattr__(self, parameter, names)
        used_axes = [*self.alignment, *self.coverage]
        for name in used_axes:
            if name not in self.axes:
                raise ValueError(f"There is no axis {name!r}. The axes are {', '.join(self.axes)}.")
            if used_axes.count(name) > 1 or self.axes.count(name) > 1:
                raise ValueError(
                    f"The axis {name!r} is named twice. It must appear once in axes, "
                    "and once in either alignment or coverage."
                )
        if not 0 <= self.alpha <= 1:
            raise ValueError(f"alpha must be between 0 and 1; got {self.alpha}.")
        if not 0 <= self.tau < np.inf:
            raise ValueError(f"tau must be finite and at least 0; got {self.tau}.")
        if self.alpha > 0 and not self.alignment:
            raise ValueError(
                f"alignment is empty, but alpha={self.alpha}. Add an axis, or set alpha to 0."
            )
        if self.alpha < 1 and not self.coverage:
            raise ValueError(
                f"coverage is empty, but alpha={self.alpha}. Add an axis, or set alpha to 1."
            )

    def __call__(self, x: ArrayLike, z: ArrayLike) -> float:
        """Return the cost of one pair."""
        if np.ndim(x) != 1 or np.ndim(z) != 1:
            raise ValueError(
                f"x and z must be 1-D; got shapes {np.shape(x)} and {np.shape(z)}. "
                "For 2-D arrays, use pairwise."
            )
        return float(self.by_axis(x, z).sum())

    def by_axis(self, x: ArrayLike, z: ArrayLike) -> Floats:
        """Return each axis's contribution to the cost, 0 for an unused axis. Rows broadcast."""
        x, z = self._validate_samples(x, "x"), self._validate_samples(z, "z")
        return self._compute_contributions(x, z)

    def pairwise(self, X: ArrayLike, Y: ArrayLike | None = None) -> Floats:
        """Return the cost of every row of `X` with every row of `Y`, which defaults to `X`."""
        X = np.atleast_2d(self._validate_samples(X, "X"))
        Y = X if Y is None else np.atleast_2d(self._validate_samples(Y, "Y"))
        costs = [self._compute_contributions(x, Y).sum(axis=1) for x in X]
        return np.array(costs).reshape(len(X), len(Y))

    def _compute_contributions(self, x: Floats, z: Floats) -> Floats:
        contributions = np.zeros(np.broadcast_shapes(x.shape, z.shape))
        for column, weight, target_difference in self._list_terms():
            differences = np.abs(x[..., column] - z[..., column])
            contributions[..., column] = weight * (differences - target_difference) ** 2
        return contributions

    def _list_terms(self) -> list[tuple[int, float, float]]:
        """Return the column, weight and target difference of each axis with a positive weight."""
        roles = [(self.alignment, self.alpha, 0.0), (self.coverage, 1 - self.alpha, self.tau)]
        return [
            (self.axes.index(name), weight / len(names), target_difference)
            for names, weight, target_difference in roles
            for name in names
            if weight > 0
        ]

    def _select_axes(self, values: Any, parameter: str) -> Any:
        """Select `axes` by label from a DataFrame or Series. Return other inputs unchanged."""
        if not hasattr(values, "iloc"):
            return values
        if missing_axes := [axis for axis in self.axes if axis not in values]:
            raise ValueError(f"{parameter} has no axis called {missing_axes[0]!r}.")
        return values[list(self.axes)]

    def _validate_samples(self, values: ArrayLike, parameter: str) -> Floats:
        """Return `values` as floats, one per axis. NaN is allowed only on unused axes."""
        samples = validate_numbers(self._select_axes(values, parameter), parameter, allow_nan=True)
        if samples.shape[-1:] != (len(self.axes),):
            raise ValueError(
                f"{parameter} must have one value for each of {len(self.axes)} axes; "
                f"got shape {samples.shape}."
            )
        for column, _, _ in self._list_terms():
            missing_rows = np.flatnonzero(np.isnan(samples[..., column]))
            if missing_rows.size:
                location = parameter
                if samples.ndim == 2:
                    location = f"row {missing_rows[0]} of {parameter}"
                raise ValueError(f"The value of {self.axes[column]} is missing in {location}.")
        return samples


class _CompatibilityMetric(DistanceMetric):
    """Adapt `Compatibility` to the `DistanceMetric` interface that :func:`rank` uses."""

    def __init__(self, X: Floats, compatibility: Compatibility) -> None:
        super().__init__(X)
        self.compatibility = compatibility

    def preprocess(self, table: Floats, name: str) -> Floats:
        return self.compatibility._validate_samples(table, name)

    def compute_distances(self, x: Floats, z: Floats) -> Floats:
        return self.compatibility.by_axis(x, z).sum(axis=-1)

    def compute_tie_tolerance(self, distances: Floats, queries: Floats) -> Floats:
        # Subtracting tau leaves a rounding error proportional to `scale`, and squaring multiplies
        # that error by about sqrt(distance).
        scale = self.compatibility.tau + np.nanmax(np.abs(queries))
        return self.relative_error * (distances + scale * np.sqrt(distances))


@dataclass(frozen=True, eq=False)
class Ranking:
    """The candidate partners of one query, in ascending order of cost.

    Attributes
    ----------
    rows : ndarray of shape (n_candidates,)
        Each candidate's row index.
    costs : ndarray of shape (n_candidates,)
        Each candidate's cost with the query.
    gaps : ndarray of shape (n_candidates, n_axes)
        The candidate's feature vector minus the query's.
    parts : ndarray of shape (n_candidates, n_axes), or None
        Each axis's contribution to the cost. A p-norm is divided in proportion to the terms of
        its sum. None for a measure that is not decomposed, such as Mahalanobis or a callable.
    unscored : dict
        Maps each eligible row whose cost is undefined to the reason.
    """

    rows: NDArray[np.intp]
    costs: Floats
    gaps: Floats
    parts: Floats | None
    unscored: dict[int, str]


def cost_matrix(X: ArrayLike, ruler: Any = None, **params: Any) -> Floats:
    """Return the cost of every pair of rows. `ruler` and `params` are those of :func:`rank`."""
    measure = _resolve_measure(ruler, params)
    if isinstance(measure, Compatibility):
        return measure.pairwise(X)
    return pairwise_distances(X, metric=measure, **params)


def rank(
    X: ArrayLike,
    query: int,
    ruler: Any = None,
    *,
    eligible: ArrayLike | None = None,
    top: int | None = None,
    **params: Any,
) -> Ranking:
    """Rank the other rows of `X` by their cost with row `query`.

    Costs that differ only by rounding error are tied, and ties are broken by row index.

    Parameters
    ----------
    X : array of shape (n_students, n_axes)
    query : int
        A row index of `X`.
    ruler : Compatibility, or any `metric` of :func:`knnlib.pairwise_distances`
        The dissimilarity measure. The default is ``Compatibility()``.
    eligible : array of bool, optional
        A mask of the candidates. Other rows are removed before any cost is computed.
    top : int, optional
        The maximum number of candidates to return.
    **params
        The measure's parameters. For learned weights, pass ``"euclidean", w=weights``.

    Examples
    --------
    >>> X = [[0, 0], [0, 0], [0.1, 0.6], [0.9, 0.6]]
    >>> cost = Compatibility(["pace"], ["skill"], axes=["pace", "skill"])
    >>> rank(X, 0, cost).rows.tolist()
    [2, 1, 3]
    >>> rank(X, 0, cost, eligible=[True, True, False, True]).parts.round(3).tolist()
    [[0.0, 0.18], [0.405, 0.0]]
    """
    measure = _resolve_measure(ruler, params)
    if isinstance(measure, Compatibility):
        X = measure._select_axes(X, "X")
    feature_names, categorical_dtypes = get_column_names(X), get_categorical_dtypes(X)
    X = validate_matrix(X, allow_nan=True)
    if check_count(query, "query", minimum=0) >= len(X):
        raise ValueError(f"query must be a row index from 0 to {len(X) - 1}; got {query}.")
    top = None if top is None else check_count(top, "top")
    is_included = np.ones(len(X), dtype=bool) if eligible is None else np.array(eligible)
    if is_included.dtype != bool or is_included.shape != (len(X),):
        raise ValueError(
            f"eligible must have True or False for each of the {len(X)} rows of X; "
            f"got shape {is_included.shape} and dtype {is_included.dtype}."
        )
    is_included[query] = True

    # Ranges and covariances are estimated from the included rows only.
    X_included = X[is_included]
    if measure == "mahalanobis":  # the covariance estimate requires complete rows
        X_included = X_included[~np.isnan(X_included).any(axis=1)]
    X_included = attach_names(X_included, feature_names, categorical_dtypes)
    metric = _build_metric(measure, X_included, params)
    samples_by_row, unscored = _validate_each_row(metric, X, np.flatnonzero(is_included).tolist())
    if query in unscored:
        raise ValueError(f"The query cannot be scored. {unscored[query]}")
    query_sample = samples_by_row.pop(query)
    rows = np.array(list(samples_by_row), dtype=np.intp)
    candidates = np.reshape(list(samples_by_row.values()), (-1, len(query_sample)))

    with np.errstate(all="ignore"):
        costs = metric.compute_distances(query_sample, candidates)
    for row in rows[~np.isfinite(costs)].tolist():
        unscored[row] = f"The distance from the query to row {row} {metric.non_finite_reason}."

    order = _sort_finite_costs(metric, costs, query_sample)[:top]
    rows, candidates, costs = rows[order], candidates[order], costs[order]
    contributions: Floats | None
    if isinstance(measure, Compatibility):
        contributions = measure.by_axis(query_sample, candidates)
    else:
        contributions = _decompose_distances(metric, candidates - query_sample, costs)
    return Ranking(
        rows=rows,
        costs=costs,
        gaps=X[rows] - X[query],
        parts=contributions,
        unscored=dict(sorted(unscored.items())),
    )


def _resolve_measure(measure: Any, params: dict[str, Any]) -> Any:
    """Return a `Compatibility`, a metric name or a callable. None gives ``Compatibility()``."""
    measure = Compatibility() if measure is None else get_metric_name(measure)
    if params and isinstance(measure, Compatibility):
        raise ValueError(
            f"The compatibility cost accepts no keyword parameters; got {', '.join(params)}. "
            'Pass Compatibility(tau=..., alpha=...), or "euclidean" with weights w.'
        )
    return measure


def _build_metric(measure: Any, X: Floats, params: dict[str, Any]) -> DistanceMetric:
    """Return the `DistanceMetric` for `measure`, with its statistics estimated from `X`."""
    if isinstance(measure, Compatibility):
        return _CompatibilityMetric(X, measure)
    return get_metric(measure, X, **params)


def _validate_each_row(
    metric: DistanceMetric, X: Floats, rows: list[int]
) -> tuple[dict[int, Any], dict[int, str]]:
    """Return the preprocessed sample of each valid row, and the error message of each other row."""
    samples_by_row, errors_by_row = {}, {}
    for row in rows:
        try:
            samples_by_row[row] = metric.validate_samples(X[[row]], "X")[0]
        except ValueError as error:
            # The message refers to row 0 of the one-row array. Substitute the index in X.
            errors_by_row[row] = re.sub(r"(?<=[Rr]ow )0", str(row), str(error), count=1)
    return samples_by_row, errors_by_row


def _sort_finite_costs(
    metric: DistanceMetric, costs: Floats, query_sample: Floats
) -> NDArray[np.intp]:
    """Return the indices of the finite `costs` in ascending order, breaking ties by index."""
    order = np.argsort(costs)[: np.isfinite(costs).sum()]
    tolerances = metric.compute_tie_tolerance(costs[None, order], query_sample[None])[0]
    dense_ranks = np.cumsum(np.diff(costs[order], prepend=0) > tolerances)
    return order[np.lexsort((order, dense_ranks))]


def _decompose_distances(
    metric: DistanceMetric, differences: Floats, distances: Floats
) -> Floats | None:
    """Return each axis's contribution to a p-norm distance, or None for any other `metric`.

    The cosine distance is included: it is half the squared Euclidean distance of unit vectors.
    """
    if not isinstance(metric, Minkowski) or isinstance(metric, Mahalanobis | LearnedMetric):
        return None
    magnitudes = np.abs(metric.map_coordinates(differences))
    max_magnitudes = magnitudes.max(axis=1, keepdims=True)
    relative_magnitudes = magnitudes / np.where(max_magnitudes > 0, max_magnitudes, 1)
    # With p = inf (Chebyshev), rounding gives equal contributions to axes that tie for the maximum.
    terms = relative_magnitudes.round(14) ** metric.p
    return distances[:, None] * terms / np.maximum(terms.sum(axis=1, keepdims=True), 1)
