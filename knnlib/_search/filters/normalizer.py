"""Normalize coordinates, so that a filter can use float32 at any offset and scale of the data."""

import numpy as np

from knnlib._distance_metrics.geometric import Minkowski
from knnlib._search.datatypes import SearchRequest
from knnlib._utils.validation import Array, are_all_below, is_any_true

MAX_COORDINATE = 2.0**40  # a sum of its squares over all features does not overflow a float32


class CoordinateNormalizer:
    """Centers rows on a median, and scales them by a power of two to a magnitude near 1.

    Coordinates are clipped to ±``MAX_COORDINATE``. Clipping never increases a distance, so a lower
    bound stays valid, and an outlier does not reduce the precision of the other rows.
    """

    def __init__(self, rows: Array, metric: Minkowski) -> None:
        self.metric = metric
        subset = np.nan_to_num(metric.map_coordinates(rows[:: len(rows) // 128 + 1]))
        self.center = np.sort(subset, axis=0)[len(subset) // 2]
        deviations = np.sort(np.abs(subset - self.center).max(axis=1))
        # The median of the nonzero deviations, or 0 if there are none.
        spread = deviations[(np.count_nonzero(deviations == 0) + len(deviations) - 1) // 2]
        exponent = int(np.clip(np.frexp(spread)[1], -1000, 1000))
        self.scale = 2.0**-exponent if abs(exponent) > 8 else 1.0
        # Centering takes time, and adds little precision if the center is near the origin.
        self.is_active = self.scale != 1 or np.linalg.norm(self.center) > 2 * spread

    def normalize_rows(self, rows: Array, out: Array | None = None) -> tuple[Array, Array]:
        """Return the normalized coordinates of preprocessed ``rows``, and their squared norms."""
        coordinates = self.metric.map_coordinates(rows)
        if self.is_active:
            coordinates = coordinates - self.center
            if self.scale != 1:
                coordinates *= self.scale
        if out is not None:
            out[...] = coordinates
            coordinates = out
        squared_norms = _compute_squared_norms(coordinates)
        if not are_all_below(squared_norms, MAX_COORDINATE**2):
            # map_coordinates can overflow to NaN. Unlike np.clip, fmin and fmax replace NaN too.
            coordinates = np.fmax(np.fmin(coordinates, MAX_COORDINATE), -MAX_COORDINATE, out=out)
            squared_norms = _compute_squared_norms(coordinates)
        return coordinates, squared_norms

    def compute_search_radii(
        self, kth_bounds: Array | None, request: SearchRequest, queries: Array, squared_norms: Array
    ) -> Array:
        """Return the normalized radius that contains each query's neighbors and their ties.

        ``kth_bounds`` are upper bounds on the normalized k-th distances, or None in a radius
        search. The radius is infinite where clipping may have changed the distances.
        """
        if kth_bounds is None:
            radii = np.full(len(queries), self.metric.convert_to_norm(request.radius))
        else:
            radii = kth_bounds / self.scale if self.is_active else kth_bounds
        radii = self.metric.expand_norm_radius(radii, queries)
        if self.is_active:
            # The rounding error of a subnormal number is absolute, not relative.
            radii = (radii + 1e-300) * self.scale
        may_be_clipped = (radii > MAX_COORDINATE / 4) | (squared_norms > MAX_COORDINATE**2 / 16)
        return np.where(may_be_clipped, np.inf, radii) if is_any_true(may_be_clipped) else radii


def _compute_squared_norms(rows: Array) -> Array:
    """Return the squared norm of each row. ``einsum`` is fast for large column-major arrays too."""
    return np.vecdot(rows, rows) if rows.size < 2**12 else np.einsum("ij,ij->i", rows, rows)
