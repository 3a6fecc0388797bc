"""The filter for data of low intrinsic dimension, which uses SciPy's KD-tree."""

from collections.abc import Iterator

import numpy as np

from knnlib._distance_metrics.geometric import Minkowski
from knnlib._search.chunking import TILE_SIZE, split_range
from knnlib._search.datatypes import SearchRequest
from knnlib._search.filters.base import CandidateFilter
from knnlib._search.filters.normalizer import CoordinateNormalizer
from knnlib._search.ragged import MAX_CHUNK_ENTRIES, RaggedArray
from knnlib._utils.norms import EPSILON, compute_dot_products, compute_norms
from knnlib._utils.validation import Array

MAX_POWER = 16  # higher powers could overflow in the tree, so it uses the Chebyshev distance


def should_use_tree(rows: Array, metric: Minkowski) -> bool:
    """Predict whether a KD-tree is faster than brute force, by a heuristic fitted to timings.

    The number of rows that a tree needs grows exponentially with the intrinsic dimension.
    Features beyond the intrinsic dimension have a smaller effect.
    """
    row_count, feature_count = rows.shape
    offset = 6.5 if metric.p == 2 else 5.5
    max_dimension = (np.log2(row_count) - offset) / (1.4 if metric.p <= 2 else 1)
    if max_dimension > feature_count:
        return row_count >= 2**11  # on fewer rows, importing SciPy takes longer than it saves
    if row_count < 2**14 or feature_count > 20:
        return False
    dimension = _estimate_intrinsic_dimension(metric.map_coordinates(rows[:: row_count // 1024]))
    return max_dimension > dimension + 0.15 * (feature_count - dimension)


def _estimate_intrinsic_dimension(rows: Array) -> float:
    """Return the maximum-likelihood estimate from the 8 nearest neighbors of every 32nd row.

    If the number of rows within distance r grows as rᵐ, then log(r₈ / rⱼ) has the mean 1/m.
    """
    rows = rows - np.median(rows[::32], axis=0)
    # The @ operator would leave BLAS threads spinning while the search's threads need the cores.
    squared_norms, products = (
        compute_dot_products(rows, rows),
        compute_dot_products(rows[::32, None], rows),
    )
    squared_distances = squared_norms[::32, None] + squared_norms - 2 * products
    distances = np.sort(squared_distances)[:, 1:9] ** 0.5
    return 1 / np.log(distances[:, -1:] / distances[:, :-1]).mean()


class KDTreeFilter(CandidateFilter):
    """Queries the tree for k + 1 rows, and again for more rows while the last one may tie."""

    metric: Minkowski

    def __init__(self, rows: Array, metric: Minkowski) -> None:
        from scipy.spatial import cKDTree

        super().__init__(rows, metric)
        feature_count = rows.shape[1]
        self.normalizer = CoordinateNormalizer(rows, metric)
        coordinates, _ = self.normalizer.normalize_rows(rows)
        self.tree = cKDTree(coordinates, leafsize=8 + 4 * feature_count, balanced_tree=False)
        self.p = metric.p if metric.p <= MAX_POWER else np.inf
        # The metric's norm is at most norm_ratio times the tree's norm.
        self.norm_ratio = feature_count ** (1 / metric.p - 1 / self.p)
        self.underflow_error = 1e-290 ** (1 / self.p if self.p < np.inf else 1)

    def get_batch_size(self, request: SearchRequest) -> int:
        return MAX_CHUNK_ENTRIES // max(request.k + 1, 16)

    def find_candidates(self, queries: Array, request: SearchRequest) -> Iterator[RaggedArray]:
        coordinates, squared_norms = self.normalizer.normalize_rows(queries)
        error_bounds = (
            4 * EPSILON * compute_norms(coordinates, self.metric.p) + self.underflow_error
        )
        pending = self._order_queries(coordinates)
        k = request.k
        if not k:
            radii = self.normalizer.compute_search_radii(None, request, queries, squared_norms)
            radii = radii + error_bounds
            count = self._estimate_neighbor_count(coordinates, radii, pending)
            yield from self._find_within_radii(coordinates, radii, pending, count)
            return

        count = min(k + 1, len(self.rows))
        distances, row_indices = self._query_tree(coordinates[pending], count, np.inf)
        kth_bounds = np.empty(len(queries))
        kth_bounds[pending] = (distances[:, k - 1] + error_bounds[pending]) * self.norm_ratio
        radii = self.normalizer.compute_search_radii(kth_bounds, request, queries, squared_norms)
        radii = radii + error_bounds
        if count == len(self.rows):
            yield RaggedArray(pending, row_indices.ravel(), np.full(len(pending), count))
            return
        is_complete = distances[:, k] > radii[pending]
        complete = pending[is_complete]
        if len(complete):
            candidates = row_indices[is_complete, :k].ravel()
            yield RaggedArray(complete, candidates, np.full(len(complete), k))
        yield from self._find_within_radii(coordinates, radii, pending[~is_complete], 2 * count + 8)

    def _order_queries(self, coordinates: Array) -> Array:
        """Return the query indices with nearby queries adjacent, which improves cache locality."""
        if len(coordinates) <= 256:
            return np.arange(len(coordinates))
        return type(self.tree)(coordinates, leafsize=32, balanced_tree=False).indices

    def _estimate_neighbor_count(self, coordinates: Array, radii: Array, order: Array) -> int:
        """Return a number of rows that exceeds the number within ``radii`` for most queries."""
        subset = order[:: len(order) // 32 + 1]
        counts = self.tree.query_ball_point(
            coordinates[subset], radii[subset], self.p, return_length=True
        )
        upper_quartile = np.sort(counts)[len(counts) * 3 // 4]
        return int(1.5 * upper_quartile) + 8

    def _find_within_radii(
        self, coordinates: Array, radii: Array, pending: Array, count: int
    ) -> Iterator[RaggedArray]:
        """Query ``count`` rows, and four times as many while all of them are within the radius."""
        row_count = len(self.rows)
        while len(pending):
            count = min(count, row_count)
            incomplete = []
            for chunk in split_range(len(pending), TILE_SIZE // count):
                query_indices = pending[chunk]
                distances, row_indices = self._query_tree(
                    coordinates[query_indices], count, radii[query_indices].max()
                )
                # SciPy pads its result with the index row_count.
                is_within = (distances <= radii[query_indices, None]) & (row_indices < row_count)
                is_complete = ~is_within[:, -1] | (count == row_count)
                if is_complete.any():
                    is_within[~is_complete] = False
                    sizes = is_within.sum(axis=1)[is_complete]
                    yield RaggedArray(query_indices[is_complete], row_indices[is_within], sizes)
                incomplete.append(query_indices[~is_complete])
            pending = np.concatenate(incomplete)
            count *= 4

    def _query_tree(self, coordinates: Array, count: int, radius: float) -> tuple[Array, Array]:
        distances, row_indices = self.tree.query(
            coordinates, count, p=self.p, distance_upper_bound=radius
        )
        return distances.reshape(-1, count), row_indices.reshape(-1, count)
