"""The product filter for many queries, whose full score matrix would not fit in the cache."""

from collections.abc import Iterator
from math import ceil, log2
from typing import NamedTuple

import numpy as np

from knnlib._search.chunking import TILE_SIZE, split_range
from knnlib._search.datatypes import SearchRequest
from knnlib._search.filters.base import MAX_SCORES, mark_within_limits
from knnlib._search.filters.product import ProductFilter
from knnlib._search.parallel import run_parallel
from knnlib._search.ragged import MAX_CHUNK_ENTRIES, RaggedArray
from knnlib._utils.validation import Array

MAX_GROUP_SIZE = 64
MAX_BATCH_SIZE = 2048
SCORES_PER_TILE = 2**18


def compute_group_size(rows: Array, request: SearchRequest) -> int:
    """Return the power of two that balances scanning the minima against rescoring k groups."""
    row_count, feature_count = rows.shape
    optimum = (4 * row_count / ((request.k or 60) * (feature_count + 31))) ** 0.5
    return min(2 ** round(log2(max(optimum, 1))), MAX_GROUP_SIZE)


def should_use_groups(rows: Array, query_count: int, request: SearchRequest) -> bool:
    """Return whether the score matrix is large and there are many rows for each neighbor."""
    row_count, feature_count = rows.shape
    is_large = query_count > 3 and query_count * row_count > 2**13 * (feature_count + 100)
    return is_large and compute_group_size(rows, request) > 2


class TileLayout(NamedTuple):
    """The division of the rows into tiles, and of each tile into groups.

    Row i of a tile belongs to group ``i % groups_per_tile``. NumPy can then compute the minima of
    all the groups in one contiguous pass.
    """

    tile_count: int
    group_size: int
    groups_per_tile: int

    @property
    def rows_per_tile(self) -> int:
        """The number of rows in every tile except the last."""
        return self.group_size * self.groups_per_tile

    def get_row_indices(self, group_indices: Array) -> Array:
        """Return the row indices of each group. In the last tile, some may be out of range."""
        tile_indices, offsets = np.divmod(group_indices, self.groups_per_tile)
        first_rows = tile_indices * self.rows_per_tile + offsets
        return first_rows[:, None] + self.groups_per_tile * np.arange(self.group_size)


class GroupedProductFilter(ProductFilter):
    """Keeps the minimum score of each small group of rows, then rescores the selected groups."""

    memory_order = "C"

    def get_batch_size(self, request: SearchRequest) -> int:
        group_size = compute_group_size(self.rows, request)
        return min(MAX_BATCH_SIZE, 4 * MAX_SCORES * group_size // len(self.rows))

    def _compute_layout(self, query_count: int, request: SearchRequest) -> TileLayout:
        row_count, group_size = len(self.rows), compute_group_size(self.rows, request)
        # An even number of tiles divides equally between two threads.
        tile_count = 2 * ceil(row_count * query_count / (2 * SCORES_PER_TILE))
        groups_per_tile = ceil(row_count / (tile_count * group_size))
        tile_count = ceil(row_count / (group_size * groups_per_tile))
        return TileLayout(tile_count, group_size, groups_per_tile)

    def _compute_scores(self, augmented_queries: Array, request: SearchRequest) -> Array:
        """Return the minimum score of each group, with one row for each query."""
        query_count = len(augmented_queries)
        layout = self._compute_layout(query_count, request)
        minima = np.empty((layout.tile_count, layout.groups_per_tile * query_count), self.dtype)
        query_columns = np.ascontiguousarray(augmented_queries.T)

        def score_tiles(tiles: slice) -> None:
            scores = np.empty((layout.rows_per_tile, query_count), self.dtype)
            for tile in range(tiles.start, tiles.stop):
                rows = self.augmented_rows[tile * len(scores) : (tile + 1) * len(scores)]
                np.matmul(rows, query_columns, out=scores[: len(rows)])
                scores[len(rows) :] = np.inf  # the last tile may have fewer rows
                np.minimum.reduce(scores.reshape(layout.group_size, -1), out=minima[tile])

        run_parallel(score_tiles, split_range(layout.tile_count, layout.tile_count // 32 + 1))
        return minima.reshape(-1, query_count).T

    def _convert_to_candidates(
        self, selected: RaggedArray, augmented_queries: Array, limits: Array, request: SearchRequest
    ) -> Iterator[RaggedArray]:
        """Score each row of the selected groups, and keep the rows within the limit."""
        layout = self._compute_layout(len(augmented_queries), request)
        for groups in selected.split_by_size(2 * MAX_CHUNK_ENTRIES // layout.group_size):
            row_indices = layout.get_row_indices(groups.values)
            query_indices = groups.query_indices.repeat(groups.sizes)
            scores = self._rescore_groups(row_indices, augmented_queries, query_indices)
            is_within = mark_within_limits(scores, limits.take(query_indices))
            (kept,) = (is_within & (row_indices < len(self.rows))).ravel().nonzero()
            kept_queries = query_indices.take(kept // layout.group_size)
            sizes = np.bincount(kept_queries, minlength=len(augmented_queries))
            yield RaggedArray(
                groups.query_indices, row_indices.take(kept), sizes.take(groups.query_indices)
            )

    def _rescore_groups(
        self, row_indices: Array, augmented_queries: Array, query_indices: Array
    ) -> Array:
        """Return the score of each row in ``row_indices[i]`` for query ``query_indices[i]``."""
        scores = np.empty((*row_indices.shape, 1), self.dtype)
        values_per_group = row_indices.shape[1] * augmented_queries.shape[1]
        for chunk in split_range(len(row_indices), 2 * TILE_SIZE // values_per_group):
            rows = self.augmented_rows.take(row_indices[chunk], axis=0, mode="clip")
            queries = augmented_queries.take(query_indices[chunk], axis=0)
            np.matmul(rows, queries[..., None], out=scores[chunk])
        return scores[..., 0]
