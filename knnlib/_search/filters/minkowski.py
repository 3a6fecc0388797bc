"""The filter for any p-norm, which sums powers of the differences in float32.

**The error bound.** Rounding moves q by at most u|q| and x by at most u(|q| + d), where u is the
unit roundoff and d the distance. The sums and powers add a small relative error. Powers that
underflow lose at most D times the smallest normal float, for D features. A row whose sum overflows
is a candidate only if the limit has overflowed too.
"""

import numpy as np

from knnlib._distance_metrics.geometric import Minkowski
from knnlib._search.chunking import TILE_SIZE, split_range
from knnlib._search.datatypes import SearchRequest
from knnlib._search.filters.base import (
    CandidateFilter,
    compute_kth_score_bounds,
    select_within_limits,
)
from knnlib._search.filters.normalizer import CoordinateNormalizer
from knnlib._search.ragged import RaggedArray
from knnlib._utils.norms import compute_norms
from knnlib._utils.validation import Array

FLOAT32 = np.finfo(np.float32)
MAX_POWER = 8  # higher powers overflow or underflow a float32 too often


class MinkowskiFilter(CandidateFilter):
    """Scores each row by Σ |qⱼ − xⱼ|ᵖ, or by the Chebyshev distance if p > ``MAX_POWER``."""

    metric: Minkowski

    def __init__(self, rows: Array, metric: Minkowski) -> None:
        super().__init__(rows, metric)
        row_count, feature_count = rows.shape
        self.normalizer = CoordinateNormalizer(rows, metric)
        self.features = np.empty((feature_count, row_count), np.float32)
        for chunk in split_range(row_count, TILE_SIZE // feature_count):
            coordinates, _ = self.normalizer.normalize_rows(rows[chunk])
            self.features[:, chunk] = coordinates.T
        use_chebyshev = metric.p > MAX_POWER
        self.power = 1.0 if use_chebyshev else metric.p
        self.reduction = np.maximum if use_chebyshev else np.add
        # The p-norm is at most norm_ratio times the Chebyshev distance.
        self.norm_ratio = feature_count ** (1 / metric.p) if use_chebyshev else 1
        self.error_factor = 1 + (feature_count + 256) * float(FLOAT32.eps)
        self.underflow_error = (feature_count * float(FLOAT32.tiny) * 4) ** (1 / self.power)

    def find_candidates(self, queries: Array, request: SearchRequest) -> list[RaggedArray]:
        coordinates, squared_norms = self.normalizer.normalize_rows(queries)
        scores = self._compute_scores(coordinates.astype(np.float32))
        query_norms = compute_norms(coordinates, self.metric.p)
        error_bounds = 2 * float(FLOAT32.eps) * query_norms + self.underflow_error
        kth_bounds = None
        if request.k:
            kth_distances = compute_kth_score_bounds(scores, request.k) ** (1 / self.power)
            kth_bounds = (kth_distances + error_bounds) * self.error_factor * self.norm_ratio
        radii = self.normalizer.compute_search_radii(kth_bounds, request, queries, squared_norms)
        limits = ((radii + error_bounds) * self.error_factor) ** self.power
        return [select_within_limits(scores, limits)]

    def _compute_scores(self, queries: Array) -> Array:
        feature_count, row_count = self.features.shape
        scores = np.empty((len(queries), row_count), np.float32)
        rows_per_tile = min(row_count, max(4 * TILE_SIZE // feature_count, 1024))
        queries_per_tile = max(4 * TILE_SIZE // (feature_count * rows_per_tile), 1)
        buffer = np.empty(feature_count * rows_per_tile * queries_per_tile, np.float32)
        for row_chunk in split_range(row_count, rows_per_tile):
            features = np.ascontiguousarray(self.features[:, row_chunk])
            for query_chunk in split_range(len(queries), queries_per_tile):
                query_count = query_chunk.stop - query_chunk.start
                differences = buffer[: query_count * features.size].reshape(-1, *features.shape)
                np.subtract(features, queries[query_chunk, :, None], out=differences)
                powers = self._compute_powers(differences)
                self.reduction.reduce(powers, axis=1, out=scores[query_chunk, row_chunk])
        return scores

    def _compute_powers(self, differences: Array) -> Array:
        """Return |differences|ᵖ, several times faster than ``np.power``. Overwrites its input."""
        np.abs(differences, out=differences)
        if self.power == 1:
            return differences
        if not self.power.is_integer():
            np.log(differences, out=differences)
            differences *= self.power
            return np.exp(differences, out=differences)
        powers = differences * differences
        for _ in range(int(self.power) - 2):
            powers *= differences
        return powers
