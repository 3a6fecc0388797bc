"""Similarity measures of two numeric vectors. See the chapter on proximity.

A larger value means more similar. For binary vectors, see :mod:`knnlib.binary`.
"""

from typing import Any

import numpy as np

from knnlib._utils.norms import center_rows, compute_dot_products, rescale_nonzero_rows
from knnlib._utils.validation import validate_numeric_pair


def cosine(x: Any, z: Any) -> Any:
    """Return the cosine of the angle between two vectors: x·z / (‖x‖ ‖z‖).

    It is undefined for a zero vector, which raises ValueError.

    >>> print(cosine([1, 1, 1], [2, 2, 2]), cosine([1, 0], [0, 5]))
    1.0 0.0
    """
    x, z = validate_numeric_pair(x, z)
    x, z = rescale_nonzero_rows(x, "x"), rescale_nonzero_rows(z, "z")
    norm_products = np.sqrt(compute_dot_products(x, x) * compute_dot_products(z, z))
    return np.clip(compute_dot_products(x, z) / norm_products, -1, 1)


def pearson(x: Any, z: Any) -> Any:
    """Return Pearson's correlation: the cosine similarity of the mean-centred vectors.

    It is undefined for a constant vector, which raises ValueError.

    >>> print(pearson([1, 2, 3], [1, 3, 2]))
    0.5
    """
    x, z = validate_numeric_pair(x, z)
    return cosine(center_rows(x, "x"), center_rows(z, "z"))
