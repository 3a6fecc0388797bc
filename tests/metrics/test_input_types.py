"""Scores with pandas and NumPy input types."""

import numpy as np
import pandas as pd
import pytest

from knnlib import metrics


def test_frames_of_targets_are_matched_by_name():
    frame = pd.DataFrame({"price": [1, 2, 4], "rent": [9, 5, 7]})
    assert metrics.r2_score(frame, frame[["rent", "price"]]) == 1


@pytest.mark.parametrize(
    ("value", "message"),
    [("1", "Encode strings"), (pd.NA, "missing"), (2**60 + 1, "cannot represent")],
)
def test_object_arrays_are_validated(value, message):
    with pytest.raises(ValueError, match=f"index 1 of y_true.*{message}"):
        metrics.mean_absolute_error(np.array([0, value], object), [0, 1])


def test_weighted_kappa_follows_ordered_categories():
    grades = pd.CategoricalDtype(["low", "middle", "high"], ordered=True)
    y1 = pd.Series(["low", "middle", "high"], dtype=grades)
    y2 = ["middle", "middle", "high"]
    assert metrics.cohen_kappa_score(y1, y2, weights="linear") == pytest.approx(4 / 7)


def test_numpy_booleans_in_object_arrays_equal_python_booleans():
    assert metrics.accuracy_score(np.array([np.True_, np.False_], object), [True, True]) == 0.5


def test_balanced_accuracy_does_not_allocate_a_confusion_matrix():
    labels = np.arange(200_000)
    assert metrics.balanced_accuracy_score(labels, labels // 2 * 2) == 0.5
