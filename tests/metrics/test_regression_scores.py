"""Regression scores, including extreme offsets and scales."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from knnlib import metrics

REGRESSION_SCORES = [
    "mean_absolute_error",
    "mean_squared_error",
    "root_mean_squared_error",
    "r2_score",
]
rng = np.random.default_rng(2)


@pytest.mark.parametrize("name", REGRESSION_SCORES)
@pytest.mark.parametrize("shape", [(40,), (40, 1), (40, 3), (40_000,)])
@pytest.mark.parametrize("multioutput", ["uniform_average", "raw_values"])
def test_matches_sklearn(name, shape, multioutput):
    y_true, y_pred = rng.normal(size=(2, *shape))
    for weights in None, rng.integers(3, size=len(y_true)):
        options = {"sample_weight": weights, "multioutput": multioutput}
        expected = getattr(reference, name)(y_true, y_pred, **options)
        np.testing.assert_allclose(getattr(metrics, name)(y_true, y_pred, **options), expected)


@pytest.mark.filterwarnings("error")
@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), max_size=7),
    st.sampled_from([0, 1.7e9, 2.0**52]),
    st.sampled_from([2.0**-900, 2.0**-530, 1, 2.0**900]),
)
def test_scores_are_accurate_at_any_offset_and_scale(pairs, offset, scale):
    y_true, y_pred = np.array([(0, 1), (1, 1), *pairs]).T
    squared_error_sum, n_samples = int(((y_true - y_pred) ** 2).sum()), len(y_true)
    expected_r2 = 1 - squared_error_sum / (
        int(y_true @ y_true) - Fraction(int(y_true.sum()) ** 2, n_samples)
    )
    transformed = (y_true + offset) * scale, (y_pred + offset) * scale
    assert metrics.r2_score(*transformed) == pytest.approx(float(expected_r2), abs=1e-12)
    assert metrics.root_mean_squared_error(*transformed) / scale == pytest.approx(
        (squared_error_sum / n_samples) ** 0.5
    )
    assert metrics.mean_absolute_error(*transformed) / scale == pytest.approx(
        abs(y_true - y_pred).mean()
    )


def test_small_integers_do_not_overflow():
    assert metrics.mean_squared_error(np.uint8([10, 200]), np.uint8([30, 0])) == 20200


@pytest.mark.parametrize(
    ("y_true", "weights"), [([3], None), ([0.1] * 3, None), ([9, 0.1, 0.1, 0.1], [0, 1, 1, 1])]
)
def test_r2_of_constant_targets_is_undefined(y_true, weights):
    with pytest.warns(metrics.UndefinedScoreWarning, match="y_true is constant"):
        assert np.isnan(metrics.r2_score(y_true, y_true, sample_weight=weights))


def test_adjusted_r2_accounts_for_degrees_of_freedom():
    y_true, y_pred = [1, 2, 3, 4, 5], [2, 2, 3, 4, 4]  # R² = 1 − 2/10
    assert metrics.adjusted_r2_score(y_true, y_pred, n_features=2) == pytest.approx(0.6)
    with pytest.warns(metrics.UndefinedScoreWarning, match="n_samples=5 must exceed n_features=4"):
        assert np.isnan(metrics.adjusted_r2_score(y_true, y_pred, n_features=4))


@pytest.mark.parametrize("name", REGRESSION_SCORES)
@pytest.mark.parametrize(
    ("y_pred", "message"),
    [
        ([1, np.nan], "index 1 of y_pred"),
        ([np.inf, 1], "index 0 of y_pred"),
        ([1, None], "index 1 of y_pred"),
        (["1", "2"], "Encode strings"),
        ([1], "y_pred has 1"),
        ([[1, 2], [3, 4]], "shape"),
    ],
)
def test_invalid_targets_are_rejected(name, y_pred, message):
    with pytest.raises(ValueError, match=message):
        getattr(metrics, name)([1, 2], y_pred)
