"""The filter for the Hamming distance, which compares 64 features in one population count."""

import numpy as np

from knnlib import binary
from knnlib._distance_metrics.counting import Hamming
from knnlib._search.chunking import TILE_SIZE, generate_tiles
from knnlib._search.datatypes import SearchRequest
from knnlib._search.filters.base import (
    CandidateFilter,
    compute_kth_score_bounds,
    select_within_limits,
)
from knnlib._search.ragged import RaggedArray
from knnlib._utils.validation import Array


class HammingFilter(CandidateFilter):
    """Stores the category codes as packed bit planes. A feature differs if any plane differs."""

    metric: Hamming

    def __init__(self, rows: Array, metric: Hamming) -> None:
        super().__init__(rows, metric)
        self.plane_count = max(int(rows.max()).bit_length(), 1)
        # The shape is (planes, words, rows).
        self.planes = np.ascontiguousarray(self._pack_bit_planes(rows).transpose(0, 2, 1))

    def find_candidates(self, queries: Array, request: SearchRequest) -> list[RaggedArray]:
        counts = self.count_mismatches(queries)
        if request.k:
            limits = compute_kth_score_bounds(counts, request.k)
        else:
            radii = np.full(len(queries), request.radius * self.metric.divisor)
            limits = self.metric.expand_radius(radii, queries)
        return [select_within_limits(counts, limits)]

    def count_mismatches(self, queries: Array) -> Array:
        """Return the number of features in which each query differs from each row."""
        query_planes = self._pack_bit_planes(queries)
        # A code with more bits than there are planes differs from every stored code.
        unseen_codes = binary.pack(queries >= 1 << self.plane_count)
        has_unseen_codes = unseen_codes.any()
        counts = np.zeros((len(queries), len(self.rows)), np.min_scalar_type(queries.shape[1]))
        for query_chunk, row_chunk in generate_tiles(counts.shape, 2 * TILE_SIZE):
            for word in range(query_planes.shape[2]):
                query_words = query_planes[:, query_chunk, word, None]
                row_words = self.planes[:, word, row_chunk]
                mismatches = query_words[0] ^ row_words[0]
                for plane in range(1, self.plane_count):
                    mismatches |= query_words[plane] ^ row_words[plane]
                if has_unseen_codes:
                    mismatches |= unseen_codes[query_chunk, word, None]
                counts[query_chunk, row_chunk] += np.bitwise_count(mismatches)
        return counts

    def _pack_bit_planes(self, codes: Array) -> Array:
        return np.array([binary.pack((codes & 1 << bit) > 0) for bit in range(self.plane_count)])
