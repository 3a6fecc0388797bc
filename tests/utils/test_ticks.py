import numpy as np
import pytest
from matplotlib.ticker import MaxNLocator

from knnlib._utils.ticks import generate_ticks


def test_linear_ticks_match_matplotlib_within_the_limits():
    rng = np.random.default_rng(0)
    locator = MaxNLocator(6, steps=[1, 2, 5, 10])
    for width in 10 ** rng.uniform(-6, 6, size=500):
        low = width * rng.uniform(-200, 200)
        high = low + width
        expected = [tick for tick in locator.tick_values(low, high) if low <= tick <= high]
        actual = [tick for tick in generate_ticks(low, high) if low <= tick <= high]
        assert actual == pytest.approx(expected, abs=1e-9 * width), (low, high)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1, 9, [2, 4, 6, 8, 10]),
        (1, 10, [1, 2, 5, 10, 20, 50]),
        (0.1, 10, [0.1, 1, 10]),
    ],
)
def test_logarithmic_tick_spacing_depends_on_the_ratio_of_the_limits(low, high, expected):
    assert generate_ticks(low, high, log=True) == pytest.approx(expected)
