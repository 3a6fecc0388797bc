"""Validation of the learners' hyperparameters."""

import numpy as np

from knnlib._utils.validation import check_number


def check_finite_number(value: float, name: str, *, allow_zero: bool = True) -> float:
    """Return ``value`` as a float if it is finite and positive, or zero with ``allow_zero``."""
    if check_number(value, name, allow_zero=allow_zero) == np.inf:
        raise ValueError(f"{name} must be finite; got {value!r}.")
    return float(value)
