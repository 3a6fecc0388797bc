"""Validation of the arguments that the public functions of ``knnlib.teams`` share."""

import numpy as np
from numpy.typing import ArrayLike

from knnlib._utils.validation import check_count, validate_numbers
from knnlib.matching import Floats
from knnlib.teams.rules import Rules

MAX_COST = 1e300  # sums of larger costs can overflow float64
SYMMETRY_TOLERANCE = 1e-9  # relative to the largest absolute cost


def validate_costs_and_rules(costs: ArrayLike, rules: Rules | None) -> tuple[Floats, Rules]:
    """Return a symmetric copy of `costs` with a zero diagonal, and `rules` or empty rules."""
    matrix = validate_numbers(costs, "costs", allow_nan=True, allow_inf=True).copy()
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or len(matrix) < 2:
        raise ValueError(
            f"costs must be a square matrix with at least 2 rows; got shape {matrix.shape}."
        )
    rules = rules or Rules()
    rules.validate_parameters(len(matrix))
    np.fill_diagonal(matrix, 0)
    if not np.isfinite(matrix).all():
        names = rules.format_names(np.argwhere(~np.isfinite(matrix))[0])
        raise ValueError(
            f"costs must be finite, but the cost of {names} is missing or infinite. "
            "To separate two students, use Rules(apart=...)."
        )
    max_cost = np.abs(matrix).max()
    if max_cost > MAX_COST:
        raise ValueError(
            f"costs must be at most {MAX_COST} in absolute value to avoid overflow; "
            f"got {max_cost}. Rescale the matrix."
        )
    is_asymmetric = np.abs(matrix - matrix.T) > SYMMETRY_TOLERANCE * max_cost
    if is_asymmetric.any():
        i, j = np.argwhere(is_asymmetric)[0]
        raise ValueError(
            f"costs must be symmetric; got {matrix[i, j]} and {matrix[j, i]} "
            f"for {rules.format_names([i, j])}."
        )
    return (matrix + matrix.T) / 2, rules


def make_random_state(seed: int) -> np.random.RandomState:
    """Return a seeded ``RandomState``, whose stream is the same in all versions of NumPy."""
    return np.random.RandomState(check_count(seed, "seed", minimum=0) % 2**32)
