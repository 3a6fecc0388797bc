"""Search points for a counterexample to the metric axioms. See the chapter on proximity."""

import textwrap
from collections.abc import Callable, Set
from copy import copy
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from knnlib import binary
from knnlib._distance_metrics import get_metric_name
from knnlib._utils.norms import EPSILON
from knnlib._utils.validation import Array, convert_to_array
from knnlib.metrics.pairwise import pairwise_distances

MAX_POINTS = 2000  # every triple is tested, which takes O(n³) time and O(n²) memory
MAX_FORMATTED_LENGTH = 64  # characters per point in a report
# The symbols of the points in a counterexample, by the number of points.
POINT_SYMBOLS = {1: "x", 2: "xz", 3: "xuz"}


class Counterexample(NamedTuple):
    """The indices of the points that violate an axiom, and a description of the violation."""

    rows: tuple[int, ...]
    text: str


@dataclass(frozen=True, repr=False)
class AxiomReport:
    """The result of :func:`check_axioms`: one counterexample per violated axiom, by name."""

    n_points: int
    counterexamples: dict[str, Counterexample]

    @property
    def passed(self) -> bool:
        """Whether no counterexample was found. That does not prove that the axioms hold."""
        return not self.counterexamples

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            return (
                f"No counterexample among these {self.n_points} points.\n"
                "That proves nothing about other points."
            )
        lines = []
        for axiom, counterexample in self.counterexamples.items():
            lines += [f"Not a metric: {axiom} fails.", textwrap.indent(counterexample.text, "  ")]
        return "\n".join(lines)


def check_axioms(points: Any, metric: Any = "euclidean", **params: Any) -> AxiomReport:
    """Test the four metric axioms on every pair and triple of ``points``.

    They are non-negativity, d(x, z) ≥ 0; identity of indiscernibles, d(x, z) = 0 if and only if
    x = z; symmetry, d(x, z) = d(z, x); and the triangle inequality, d(x, z) ≤ d(x, u) + d(u, z).
    One counterexample proves that a dissimilarity is not a metric. Finding none proves nothing
    about other points.

    Parameters
    ----------
    points : 2-D array-like, or list of strings or of sets
        From 2 to 2,000 points. If ``metric`` is a function, the points may have any type.
    metric : str, function or fitted transformer
        As for ``pairwise_distances``, but a function may be negative or asymmetric.
    **params
        The parameters of the metric, such as ``p``.

    Notes
    -----
    A violation within rounding error is not reported. For a built-in metric the relative tolerance
    is 10⁻⁹. A function may lose more precision, as arccos does near 1. Its relative tolerance is
    10⁻⁶, and its absolute tolerance is the larger of 10⁻⁶ times a typical distance and a constant
    of at most 10⁻⁷. Points that agree to six significant digits may then have distance 0.

    Examples
    --------
    >>> check_axioms([[0], [1], [2]], "sqeuclidean")
    Not a metric: triangle inequality fails.
      d(x, z) = 4 is more than d(x, u) + d(u, z) = 1 + 1
      x = point 0: (0)
      u = point 1: (1)
      z = point 2: (2)
    >>> check_axioms([{"a"}, {"a", "b"}, {"b"}], "jaccard").passed
    True
    """
    if isinstance(points, str) or not hasattr(points, "__len__"):
        raise TypeError(f"points must be a 2-D array or a list of points; got {points!r}.")
    if not 2 <= len(points) <= MAX_POINTS:
        raise ValueError(f"points must have from 2 to {MAX_POINTS:,} points; got {len(points):,}.")
    point_list = list(convert_to_array(points, "points") if hasattr(points, "columns") else points)
    metric = get_metric_name(metric)
    if callable(metric) and not hasattr(metric, "transform"):
        distances = _evaluate_on_pairs(point_list, metric, params)
        tolerances = _estimate_tolerances(point_list, distances)
    else:
        are_sets = all(isinstance(point, Set) for point in point_list)
        X = _encode_sets(point_list, metric) if are_sets else points
        distances = pairwise_distances(X, metric=metric, **params)
        tolerances = _Tolerances(relative=1e-9)

    violations = {
        "non-negativity": _find_negative_distance(distances, tolerances),
        "identity": _find_nonzero_self_distance(distances, tolerances)
        or _find_distinct_points_at_zero(distances, point_list, tolerances),
        "symmetry": _find_asymmetry(distances, tolerances),
        "triangle inequality": _find_triangle_violation(distances, tolerances),
    }
    counterexamples = {
        axiom: _append_points(violation, point_list)
        for axiom, violation in violations.items()
        if violation is not None
    }
    return AxiomReport(len(point_list), counterexamples)


class _Tolerances(NamedTuple):
    """The differences that are attributed to rounding error."""

    relative: float  # as a fraction of the distances being compared
    absolute: float = 0.0  # added to the relative tolerance
    zero_distance: float = 0.0  # a distance up to this value counts as 0
    coordinate: float = 0.0  # points whose coordinates differ by at most this value are equal

    def compute_upper_bounds(self, distances: Array) -> Array:
        """Return the largest exact value that each computed distance could have."""
        return distances + self.relative * np.abs(distances) + self.absolute


def _find_negative_distance(distances: Array, tolerances: _Tolerances) -> Counterexample | None:
    """Return the most negative distance, if there is one."""
    i, j = _locate_maximum(-distances)
    if distances[i, j] < -tolerances.absolute:
        return Counterexample((i, j), f"d(x, z) = {distances[i, j]:.7g} is below 0")
    return None


def _find_nonzero_self_distance(distances: Array, tolerances: _Tolerances) -> Counterexample | None:
    """Return the point with the largest |d(x, x)|, if that is not 0."""
    (i,) = _locate_maximum(np.abs(distances.diagonal()))
    if abs(distances[i, i]) > tolerances.absolute:
        return Counterexample((i,), f"d(x, x) = {distances[i, i]:.7g}, where it should be 0")
    return None


def _find_distinct_points_at_zero(
    distances: Array, points: list[Any], tolerances: _Tolerances
) -> Counterexample | None:
    """Return the first pair of distinct points whose distance is 0, if there is one."""
    X = _convert_to_float_matrix(points)
    for i, is_zero in enumerate(np.abs(distances) <= tolerances.zero_distance):
        candidates = np.flatnonzero(is_zero)
        if X is None:
            is_equal = [_are_equal(points[i], points[j], tolerances.coordinate) for j in candidates]
            is_distinct = ~np.array(is_equal, bool)
        else:
            is_distinct = (np.abs(X[candidates] - X[i]) > tolerances.coordinate).any(axis=1)
        if is_distinct.any():
            j = int(candidates[is_distinct][0])
            return Counterexample((i, j), "d(x, z) = 0, although x and z differ")
    return None


def _find_asymmetry(distances: Array, tolerances: _Tolerances) -> Counterexample | None:
    """Return the pair for which d(x, z) exceeds d(z, x) by the most, if there is one."""
    upper_bounds = tolerances.compute_upper_bounds(distances)
    i, j = _locate_maximum(distances - upper_bounds.T)
    if distances[i, j] > upper_bounds[j, i]:
        text = f"d(x, z) = {distances[i, j]:.7g}, but d(z, x) = {distances[j, i]:.7g}"
        return Counterexample((i, j), text)
    return None


def _find_triangle_violation(distances: Array, tolerances: _Tolerances) -> Counterexample | None:
    """Return the triple for which d(x, z) exceeds d(x, u) + d(u, z) by the most, if any does."""
    upper_bounds = tolerances.compute_upper_bounds(distances)
    np.fill_diagonal(upper_bounds, np.inf)  # u must differ from x and z
    # The min-plus matrix product, min over u of d(x, u) + d(u, z), computed one row at a time.
    min_sums = np.array([(row[:, None] + upper_bounds).min(axis=0) for row in upper_bounds])
    np.fill_diagonal(min_sums, np.inf)  # x must differ from z
    i, j = _locate_maximum(distances - min_sums)
    if distances[i, j] > min_sums[i, j]:
        u = int(np.argmin(upper_bounds[i] + upper_bounds[:, j]))
        text = (
            f"d(x, z) = {distances[i, j]:.7g} is more than "
            f"d(x, u) + d(u, z) = {distances[i, u]:.7g} + {distances[u, j]:.7g}"
        )
        return Counterexample((i, u, j), text)
    return None


def _evaluate_on_pairs(
    points: list[Any], function: Callable[..., Any], params: dict[str, Any]
) -> Array:
    """Return the matrix of the values of ``function`` on every ordered pair of points."""
    X = _convert_to_float_matrix(points)
    arguments = points if X is None else list(X)
    distances = np.empty((len(points), len(points)))
    for i, j in np.ndindex(distances.shape):
        try:
            # Pass copies, because the function may modify its arguments.
            distances[i, j] = function(copy(arguments[i]), copy(arguments[j]), **params)
        except Exception as error:
            error.add_note(f"Raised while computing the distance from point {i} to point {j}.")
            raise
        if not np.isfinite(distances[i, j]):
            raise ValueError(
                f"metric must return a finite number; got {distances[i, j]} "
                f"from point {i} to point {j}."
            )
    return distances


def _estimate_tolerances(points: list[Any], distances: Array) -> _Tolerances:
    """Return the tolerances for a user-defined function, whose rounding error is unknown."""
    X = _convert_to_float_matrix(points)
    max_coordinate = 1.0 if X is None else float(np.nanmax(np.abs(X)))
    # The lower quartile of the non-zero magnitudes is robust to outliers.
    magnitudes = np.abs(distances[distances != 0])
    quartile = float(np.quantile(magnitudes, 0.25, method="lower")) if magnitudes.size else 0.0
    # The rounding error of a formula such as 1 − cos θ is relative to 1, not to its result.
    scale = max(quartile, min(max_coordinate, 1.0) ** 2 / 10)
    return _Tolerances(
        relative=1e-6,
        absolute=1e-6 * scale,
        zero_distance=64 * EPSILON * scale,
        coordinate=1e-6 * max_coordinate,
    )


def _encode_sets(sets: list[Any], metric: Any) -> Array:
    """Convert sets to binary vectors, if ``metric`` is defined on sets."""
    if metric not in ("jaccard", "dice", "overlap", "hamming"):
        raise ValueError(f"metric={metric!r} requires numeric vectors, but the points are sets.")
    return binary.from_sets(sets)


def _convert_to_float_matrix(points: list[Any]) -> Array | None:
    """Return the points as a 2-D float array, or None if they are not numeric vectors."""
    try:
        X = np.array(points)
    except ValueError:  # the points differ in length
        return None
    return X.astype(float) if X.dtype.kind in "biuf" and X.ndim == 2 else None


def _are_equal(x: Any, z: Any, tolerance: float) -> bool:
    """Compare two points of any type, recursively. NaN equals NaN."""
    if isinstance(x, list | tuple | np.ndarray) and isinstance(z, list | tuple | np.ndarray):
        return len(x) == len(z) and all(
            _are_equal(x_value, z_value, tolerance) for x_value, z_value in zip(x, z, strict=True)
        )
    if isinstance(x, Real) and isinstance(z, Real) and abs(float(x) - float(z)) <= tolerance:
        return True
    return x is z or bool(x == z) or (x != x and z != z)


def _locate_maximum(values: Array) -> tuple[int, ...]:
    """Return the index, along each axis, of the first maximum."""
    return tuple(map(int, np.unravel_index(values.argmax(), values.shape)))


def _append_points(counterexample: Counterexample, points: list[Any]) -> Counterexample:
    """Add a line such as "x = point 0: (1, 2)" to the text for each point of a counterexample."""
    indices = counterexample.rows
    lines = [counterexample.text]
    for symbol, index in zip(POINT_SYMBOLS[len(indices)], indices, strict=True):
        lines.append(f"{symbol} = point {index}: {_format_point(points[index])}")
    return Counterexample(indices, "\n".join(lines))


def _format_point(point: Any) -> str:
    point = point.tolist() if isinstance(point, np.ndarray | np.generic) else point
    if isinstance(point, Set):
        text = "{" + ", ".join(sorted(map(_format_point, point))) + "}"
    elif isinstance(point, list | tuple):
        text = "(" + ", ".join(map(_format_point, point)) + ")"
    else:
        text = repr(point).removesuffix(".0")
    return text if len(text) <= MAX_FORMATTED_LENGTH else text[: MAX_FORMATTED_LENGTH - 1] + "…"
