"""Generate tick values for an axis. This module imports only the standard library."""

import math

MAX_INTERVAL_COUNT = 6


def generate_ticks(low: float, high: float, *, log: bool = False) -> list[float]:
    """Return ascending tick values that cover the interval from ``low`` to ``high > low``.

    Values at either end may be outside the interval. A logarithmic axis has ticks at the powers
    of 10, and also at 2 and 5 times those if ``high / low`` is below 100. If that ratio is below
    10, it has linearly spaced ticks.

    Examples
    --------
    >>> generate_ticks(3, 21)
    [0.0, 5.0, 10.0, 15.0, 20.0, 25.0]
    >>> generate_ticks(1, 1000, log=True)
    [1.0, 10.0, 100.0, 1000.0]
    """
    if log and high >= 10 * low:
        exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        mantissas = (1,) if high >= 100 * low else (1, 2, 5)
        return [mantissa * 10.0**exponent for exponent in exponents for mantissa in mantissas]
    step = _select_step((high - low) / MAX_INTERVAL_COUNT)
    multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [multiple * step for multiple in multiples if multiple > 0 or not log]


def _select_step(min_step: float) -> float:
    """Return the smallest number of the form {1, 2, 5} × 10^n that is at least ``min_step``."""
    magnitude = 10.0 ** math.floor(math.log10(min_step))
    steps = (mantissa * magnitude for mantissa in (1, 2, 5))
    return next((step for step in steps if step >= min_step), 10 * magnitude)
