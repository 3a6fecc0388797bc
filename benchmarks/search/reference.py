"""Reference distances that share no code with knnlib, and exact fractions that check them."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

MINKOWSKI_ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


def compute_reference_distances(queries: Any, X: Any, metric: str, p: float = 2) -> Any:
    """Return the full distance matrix, computed from float64 differences."""
    if metric == "hamming":
        return np.rint(cdist(queries, X, "hamming") * X.shape[1])
    if metric == "dice":  # SciPy gives NaN for 0/0
        return np.nan_to_num(cdist(queries, X, "dice"))
    options = {"p": p} if metric == "minkowski" else {}
    return cdist(queries, X, "cityblock" if metric == "manhattan" else metric, **options)


def compute_exact_key(
    x: Any, z: Any, metric: str, p: float = 2
) -> tuple[Any, Callable[[Any], float]]:
    """Return a fraction that increases with the distance, and its conversion to the distance."""
    x, z = ([Fraction(float(value)) for value in row] for row in (x, z))
    differences = [abs(a - b) for a, b in zip(x, z, strict=True)]
    product = sum(a * b for a, b in zip(x, z, strict=True))
    if metric == "hamming":
        return sum(difference > 0 for difference in differences), float
    if metric in ("jaccard", "dice"):
        denominator = sum(differences) + product * (2 if metric == "dice" else 1)
        return Fraction(sum(differences), max(denominator, 1)), float
    if metric == "cosine":
        signed_square = product * abs(product) / sum(a * a for a in x) / sum(b * b for b in z)
        return -signed_square, lambda key: 1 + np.sign(key) * float(abs(key)) ** 0.5
    p = MINKOWSKI_ORDERS.get(metric, p)
    if p == np.inf:
        return max(differences), float
    return sum(difference**p for difference in differences), lambda key: float(key) ** (1 / p)
