"""Squared distances and gradients over all pairs of samples, in O(n_samples) memory.

The samples must be sorted by class, so that each class is a contiguous slice.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from knnlib._utils.validation import Array

PAIRS_PER_BLOCK = 2**18
MIN_BLOCK_SIZE = 16


def iter_distance_blocks(Z: Array, labels: Array) -> Iterator[tuple[slice, slice, Array]]:
    """Yield ``(block, class_members, squared_distances)`` for consecutive blocks of samples.

    ``block`` is a part of the class ``class_members``, and ``squared_distances[i, j]`` is the
    squared distance from ``Z[block][i]`` to ``Z[j]``. The next block overwrites that array. Classes
    with one sample are skipped.

    One matrix product computes ‖a‖² + ‖b‖² − 2 a·b. On centered data, its rounding error is small
    enough for gradient-based optimization.
    """
    n_samples = len(Z)
    squared_norms = np.einsum("ij,ij->i", Z, Z)
    ones = np.ones(n_samples, Z.dtype)
    left_factor = np.column_stack([-2 * Z, squared_norms, ones])
    right_factor = np.vstack([Z.T, ones, squared_norms])
    block_size = min(n_samples, max(MIN_BLOCK_SIZE, PAIRS_PER_BLOCK // n_samples))
    buffer = np.empty((block_size, n_samples), Z.dtype)
    for class_members in find_class_slices(labels):
        for start in range(class_members.start, class_members.stop, block_size):
            block = slice(start, min(start + block_size, class_members.stop))
            squared_distances = buffer[: block.stop - start]
            np.matmul(left_factor[block], right_factor, out=squared_distances)
            yield block, class_members, squared_distances


def find_class_slices(labels: Array) -> list[slice]:
    """Return the slice of each class that has at least two samples in the sorted ``labels``."""
    class_starts = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    boundaries = [0, *class_starts.tolist(), len(labels)]
    return [slice(start, stop) for start, stop in pairwise(boundaries) if stop - start > 1]


class GradientAccumulator:
    r"""Accumulates the gradient with respect to L of a loss that depends on squared distances.

    If :math:`s_{il}` is the derivative of the loss with respect to :math:`\|L x_i - L x_l\|^2`,
    the gradient is :math:`2 L \sum_{i,l} s_{il} (x_i - x_l)(x_i - x_l)^T`. Expanding the outer
    product avoids computing the pairwise differences.
    """

    def __init__(self, X: Array) -> None:
        self.X = X
        self.X_with_ones = np.column_stack([X, np.ones(len(X), X.dtype)])
        # Row i is Σ_l s_il x_l, followed by Σ_l s_il from the column of ones.
        self.row_sums = np.zeros(self.X_with_ones.shape)
        # Entry l is Σ_i s_il.
        self.column_sums = np.zeros(len(X))

    def add_block(self, block: slice, derivatives: Array) -> None:
        """Add the derivatives s_il for every sample i in ``block`` and every sample l."""
        self.row_sums[block] = derivatives @ self.X_with_ones
        self.column_sums += np.ones(len(derivatives), derivatives.dtype) @ derivatives

    def compute_gradient(self, L: Array) -> Array:
        """Return the gradient at ``L``."""
        diagonal_terms = (self.row_sums[:, -1] + self.column_sums)[:, None] * self.X
        cross_terms = self.row_sums[:, :-1]
        half_scatter = self.X.T @ (diagonal_terms / 2 - cross_terms)
        return 2 * L @ (half_scatter + half_scatter.T)
