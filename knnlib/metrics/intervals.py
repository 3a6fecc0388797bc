"""Confidence intervals for a score that is estimated from a finite test set."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knnlib._utils.validation import (
    check_consistent_length,
    check_count,
    encode_labels,
    validate_labels,
)
from knnlib.metrics.undefined import report_undefined


class Interval(NamedTuple):
    """The lower and upper bounds of a confidence interval."""

    low: float
    high: float


def wilson_interval(successes: int, n: int, *, confidence: float = 0.95) -> Interval:
    """Return the Wilson score interval for a proportion of n independent samples.

    Accuracy and recall are such proportions. With z the standard normal quantile (1.96 for 95%)
    and s successes, the bounds are (s + z²/2 ± z √(s(n − s)/n + z²/4)) / (n + z²).

    Examples
    --------
    >>> [round(bound, 3) for bound in wilson_interval(9, 13)]
    [0.424, 0.873]
    """
    from statistics import NormalDist  # imported here to keep `import knnlib` fast

    z = -NormalDist().inv_cdf(_compute_tail_probability(confidence))
    successes = check_count(successes, "successes", 0)
    n = check_count(n, "n", 0)
    if successes > n:
        raise ValueError(f"successes must be at most n; got successes={successes} and n={n}.")
    if n == 0:
        return Interval(report_undefined("The Wilson interval", "n is 0"), np.nan)
    center = successes + z**2 / 2
    half_width = z * (successes * (n - successes) / n + z**2 / 4) ** 0.5
    low = (center - half_width) / (n + z**2) if successes > 0 else 0.0
    high = (center + half_width) / (n + z**2) if successes < n else 1.0
    return Interval(low, high)


def bootstrap_interval(
    statistic: Callable[..., float],
    *arrays: ArrayLike,
    groups: ArrayLike | None = None,
    confidence: float = 0.95,
    n_resamples: int = 2000,
    random_state: int | None = 0,
) -> Interval:
    """Return the percentile bootstrap interval of ``statistic(*arrays)``.

    Samples are drawn with replacement, at the same indices in every array, so a comparison of two
    models is paired. If the samples are not independent, pass ``groups``: whole groups are then
    drawn (the cluster bootstrap).

    Examples
    --------
    >>> bootstrap_interval(np.mean, [1, 1, 0, 0], groups=["Ann", "Ann", "Bo", "Bo"])
    Interval(low=0.0, high=1.0)
    """
    tail_probability = _compute_tail_probability(confidence)
    data = [np.atleast_1d(array) for array in arrays]
    if not data:
        raise ValueError("bootstrap_interval requires at least one array after statistic; got 0.")
    check_consistent_length(**{f"array {index}": array for index, array in enumerate(data)})
    sample_indices = np.arange(len(data[0]))
    if groups is None:
        group_indices = sample_indices  # each sample is its own group
    else:
        _, group_indices = encode_labels(validate_labels(groups, name="groups"))
        check_consistent_length(data=sample_indices, groups=group_indices)
    n_groups = group_indices.max(initial=0) + 1
    if n_groups < 2:
        cause = "it requires at least 2 samples or groups"
        return Interval(report_undefined("The bootstrap interval", cause), np.nan)

    rng = np.random.default_rng(random_state)
    estimates = np.empty(check_count(n_resamples, "n_resamples", 2))
    for resample in range(n_resamples):
        drawn_groups = rng.integers(n_groups, size=n_groups, dtype=np.int32)
        if groups is None:
            drawn_samples = drawn_groups
        else:
            draw_counts = np.bincount(drawn_groups, minlength=n_groups)
            drawn_samples = np.repeat(sample_indices, draw_counts[group_indices])
        estimates[resample] = statistic(*(array[drawn_samples] for array in data))
    if nan_count := np.isnan(estimates).sum():
        cause = f"statistic returned NaN for {nan_count} of {n_resamples} resamples"
        return Interval(report_undefined("The bootstrap interval", cause), np.nan)
    return Interval(*np.quantile(estimates, [tail_probability, 1 - tail_probability]).tolist())


def _compute_tail_probability(confidence: float) -> float:
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must be between 0 and 1, such as 0.95; got {confidence!r}.")
    return (1 - confidence) / 2
