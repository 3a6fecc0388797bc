"""The Wilson interval and the bootstrap interval."""

import numpy as np
import pytest
from scipy import stats

from knnlib import metrics

rng = np.random.default_rng(1)
Y, PROBABILITIES = rng.integers(2, size=80), rng.integers(1, 7, size=80) / 7


@pytest.mark.parametrize(("successes", "n"), [(0, 7), (7, 7), (9, 13), (94, 100)])
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_wilson_matches_scipy(successes, n, confidence):
    expected = stats.binomtest(successes, n).proportion_ci(confidence, method="wilson")
    assert metrics.wilson_interval(successes, n, confidence=confidence) == pytest.approx(expected)


def test_bootstrap_matches_scipy():
    expected = stats.bootstrap([PROBABILITIES], np.mean, method="percentile", random_state=0)
    actual = metrics.bootstrap_interval(np.mean, PROBABILITIES)
    assert actual == pytest.approx(expected.confidence_interval, abs=0.006)


def test_grouped_duplicates_do_not_narrow_the_interval():
    expected = metrics.bootstrap_interval(np.mean, PROBABILITIES, n_resamples=200)
    duplicates, groups = np.tile(PROBABILITIES, 9), np.tile(np.arange(80), 9)
    assert metrics.bootstrap_interval(
        np.mean, duplicates, groups=groups, n_resamples=200
    ) == pytest.approx(expected)


def test_bootstrap_keeps_samples_paired():
    assert metrics.bootstrap_interval(metrics.accuracy_score, Y, Y, n_resamples=20) == (1, 1)


def test_undefined_bootstrap_interval_is_nan_and_warns():
    with pytest.warns(metrics.UndefinedScoreWarning, match="2 samples or groups"):
        assert np.isnan(metrics.bootstrap_interval(np.mean, [1, 2], groups=["a", "a"])).all()
    with pytest.warns(metrics.UndefinedScoreWarning) as warning_records:
        actual = metrics.bootstrap_interval(metrics.recall_score, [1, 0], [1, 0], n_resamples=30)
    assert np.isnan(actual).all()
    assert "of 30 resamples" in str(warning_records[-1].message)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.wilson_interval(0.9, 10), "must be an integer"),
        (lambda: metrics.wilson_interval(11, 10), "successes=11 and n=10"),
        (lambda: metrics.wilson_interval(9, 10, confidence=95), "between 0 and 1"),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()
