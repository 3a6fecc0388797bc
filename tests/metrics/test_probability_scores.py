"""ROC and precision–recall curves, calibration, the Brier score and log loss."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import calibration
from sklearn import metrics as reference

from knnlib import metrics

rng = np.random.default_rng(1)
Y_BINARY, PROBABILITIES = rng.integers(2, size=80), rng.integers(1, 7, size=80) / 7
Y_MULTICLASS, PROBABILITY_MATRIX = rng.choice(["a", "b", "c"], 80), rng.dirichlet([1, 1, 1], 80)
WEIGHTS = rng.integers(4, size=80)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    ("name", "y_true", "scores", "options"),
    [
        ("roc_curve", Y_BINARY, PROBABILITY_MATRIX[:, 0], {}),
        ("roc_curve", Y_BINARY, PROBABILITY_MATRIX[:, 0], {"drop_intermediate": False}),
        ("roc_curve", Y_MULTICLASS == "a", PROBABILITIES, {"pos_label": False}),
        ("precision_recall_curve", 2 * Y_BINARY - 1, PROBABILITIES, {}),
        ("precision_recall_curve", Y_BINARY + 5, PROBABILITIES, {"pos_label": 5}),
        ("average_precision_score", Y_BINARY, PROBABILITIES, {}),
        ("average_precision_score", Y_BINARY, PROBABILITIES, {"pos_label": 0}),
        ("roc_auc_score", np.where(Y_BINARY, "yes", "no"), PROBABILITIES, {}),
        ("roc_auc_score", Y_MULTICLASS, PROBABILITY_MATRIX, {"multi_class": "ovr"}),
        (
            "roc_auc_score",
            Y_MULTICLASS,
            PROBABILITY_MATRIX,
            {"multi_class": "ovr", "average": "weighted"},
        ),
        ("brier_score_loss", Y_BINARY, PROBABILITIES, {}),
        ("brier_score_loss", Y_BINARY, PROBABILITIES, {"pos_label": 0}),
        ("brier_score_loss", Y_BINARY, np.c_[1 - PROBABILITIES, PROBABILITIES], {}),
        ("brier_score_loss", Y_MULTICLASS, PROBABILITY_MATRIX, {}),
        ("log_loss", Y_BINARY, PROBABILITIES, {}),
        ("log_loss", Y_MULTICLASS, PROBABILITY_MATRIX, {}),
        ("log_loss", Y_BINARY, PROBABILITY_MATRIX, {"labels": [0, 1, 2]}),
    ],
)
def test_matches_sklearn(name, y_true, scores, options, weights):
    actual = getattr(metrics, name)(y_true, scores, sample_weight=weights, **options)
    expected = getattr(reference, name)(y_true, scores, sample_weight=weights, **options)
    np.testing.assert_allclose(
        np.hstack(actual if "curve" in name else [actual]),
        np.hstack(expected if "curve" in name else [expected]),
    )


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_one_vs_one_matches_sklearn(average):
    options = {"multi_class": "ovo", "average": average}
    expected = reference.roc_auc_score(Y_MULTICLASS, PROBABILITY_MATRIX, **options)
    assert metrics.roc_auc_score(Y_MULTICLASS, PROBABILITY_MATRIX, **options) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("strategy", ["uniform", "quantile"])
@pytest.mark.parametrize("n_bins", [1, 4, 10])
def test_calibration_matches_sklearn(strategy, n_bins):
    options = {"strategy": strategy, "n_bins": n_bins, "pos_label": 0}
    expected = calibration.calibration_curve(Y_BINARY, PROBABILITIES, **options)
    np.testing.assert_allclose(
        metrics.calibration_curve(Y_BINARY, PROBABILITIES, **options), expected
    )


def test_rounding_does_not_move_a_probability_across_a_bin_edge():
    positive_proportions, _ = metrics.calibration_curve([0, 1], [0.3, 0.1 + 0.2], n_bins=10)
    assert positive_proportions.tolist() == [0.5]


@pytest.mark.parametrize(
    "score", [metrics.roc_auc_score, metrics.log_loss, metrics.brier_score_loss]
)
def test_labels_specify_the_column_order(score):
    actual = score(Y_MULTICLASS, PROBABILITY_MATRIX[:, [2, 0, 1]], labels=["c", "a", "b"])
    assert actual == pytest.approx(score(Y_MULTICLASS, PROBABILITY_MATRIX))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(*[st.lists(st.integers(0, 4), min_size=1, max_size=8)] * 2, st.sampled_from([0, 1e15]))
def test_auc_is_the_proportion_of_correctly_ordered_pairs(positives, negatives, offset):
    expected = np.mean(
        [
            (positive > negative) + (positive == negative) / 2
            for positive in positives
            for negative in negatives
        ]
    )
    y_true = [1] * len(positives) + [0] * len(negatives)
    assert metrics.roc_auc_score(y_true, np.add(positives + negatives, offset)) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("score", "y_true"),
    [
        (metrics.roc_auc_score, [1, 1]),
        (metrics.roc_auc_score, [0, 0]),
        (metrics.average_precision_score, [0, 0]),
        (lambda *data: metrics.roc_curve(*data)[0], [1, 1]),
        (lambda *data: metrics.roc_curve(*data)[1], [0, 0]),
        (lambda *data: metrics.precision_recall_curve(*data)[1][:-1], [0, 0]),
    ],
)
def test_scores_are_undefined_with_one_class(score, y_true):
    with pytest.warns(metrics.UndefinedScoreWarning, match="y_true"):
        assert np.isnan(score(y_true, [0.2, 0.4])).all()


def test_log_loss_is_not_clipped():
    assert metrics.log_loss([1, 1], [1.0, 1.0]) == 0
    with pytest.warns(metrics.UndefinedScoreWarning, match="row 1"):
        assert metrics.log_loss([0, 1], [0.5, 0.0]) == np.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.roc_curve(["a", "b"], [0, 1]), "pos_label"),
        (lambda: metrics.roc_curve([0, 1], [0, np.nan]), "index 1 of y_score"),
        (lambda: metrics.roc_curve([0, 1], [[0, 1], [1, 0]]), "must be a 1-D array"),
        (lambda: metrics.roc_auc_score([0, 1, 2], [0, 1, 2]), "one column per class"),
        (lambda: metrics.log_loss(Y_BINARY, PROBABILITY_MATRIX), "3 columns for 2 classes"),
        (lambda: metrics.log_loss([0, 1], [[0.5, 0.5], [0.5, 0.4]]), "row 1"),
        (lambda: metrics.brier_score_loss([0, 1], [0, 80]), "row 1 is 80"),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()
