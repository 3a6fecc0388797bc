"""The filter for small searches, where refining every pair is faster than filtering."""

import numpy as np

from knnlib._search.datatypes import SearchRequest
from knnlib._search.filters.base import CandidateFilter
from knnlib._search.ragged import RaggedArray
from knnlib._utils.validation import Array


class PassthroughFilter(CandidateFilter):
    """Makes every row a candidate of every query."""

    def find_candidates(self, queries: Array, request: SearchRequest) -> list[RaggedArray]:
        query_count, row_count = len(queries), len(self.rows)
        row_indices = np.arange(row_count)[None].repeat(query_count, axis=0).ravel()
        return [RaggedArray(np.arange(query_count), row_indices, np.full(query_count, row_count))]
