"""The filter for the Jaccard and Dice dissimilarities, on packed bits."""

from collections.abc import Iterator

import numpy as np

from knnlib import binary
from knnlib._distance_metrics.counting import BinaryDissimilarity
from knnlib._search.chunking import TILE_SIZE, generate_tiles
from knnlib._search.datatypes import SearchRequest
from knnlib._search.filters.base import (
    CandidateFilter,
    compute_kth_score_bounds,
    select_within_limits,
)
from knnlib._search.ragged import RaggedArray
from knnlib._utils.validation import Array

SCORE_ERROR_BOUND = 1e-6  # of a float32 score in [−1, 0]


class OverlapFilter(CandidateFilter):
    """Scores by the negated Dice similarity −2 f11 / (|q| + |x|), which also orders Jaccard."""

    metric: BinaryDissimilarity

    def __init__(self, rows: Array, metric: BinaryDissimilarity) -> None:
        super().__init__(rows, metric)
        self.words = np.ascontiguousarray(rows.T)
        self.one_counts = binary.count_ones(rows)

    def find_candidates(self, queries: Array, request: SearchRequest) -> list[RaggedArray]:
        scores = self._compute_scores(queries)
        if request.k:
            limits = compute_kth_score_bounds(scores, request.k)
        else:
            min_similarity = max(1 - request.radius, 0)
            if self.metric.coefficient == "jaccard":
                min_similarity = 2 * min_similarity / (1 + min_similarity)  # the equivalent Dice
            limits = np.full(len(queries), -min_similarity)
        return [select_within_limits(scores, limits + SCORE_ERROR_BOUND)]

    def count_intersections(self, queries: Array) -> Iterator[tuple[slice, slice, Array]]:
        """Yield a slice of the queries, a slice of the rows and their f11, for each tile."""
        dtype = np.min_scalar_type(self.metric.n_features)
        for query_chunk, row_chunk in generate_tiles((len(queries), len(self.rows)), 2 * TILE_SIZE):
            query_words, row_words = queries[query_chunk], self.words[:, row_chunk]
            counts = np.bitwise_count(query_words[:, :1] & row_words[0]).astype(dtype, copy=False)
            for word in range(1, len(row_words)):
                counts += np.bitwise_count(query_words[:, word, None] & row_words[word])
            yield query_chunk, row_chunk, counts

    def _compute_scores(self, queries: Array) -> Array:
        scores = np.empty((len(queries), len(self.rows)), np.float32)
        query_one_counts = binary.count_ones(queries)
        query_terms = (query_one_counts / -2).astype(np.float32)
        row_terms = (self.one_counts / -2).astype(np.float32)
        for query_chunk, row_chunk, intersections in self.count_intersections(queries):
            tile = scores[query_chunk, row_chunk]
            np.add(query_terms[query_chunk, None], row_terms[row_chunk], out=tile)
            np.divide(intersections.astype(np.float32), tile, out=tile)
        # Two all-zero patterns give 0/0, and their similarity is defined as 1.
        scores[np.ix_(query_one_counts == 0, self.one_counts == 0)] = -1
        return scores
