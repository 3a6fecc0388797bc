"""Classification scores: worked examples, agreement with scikit-learn, and edge cases."""

import enum

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from knnlib import metrics

RATE_SCORES = ["precision_score", "recall_score", "f1_score"]
SUMMARY_SCORES = [
    "accuracy_score",
    "balanced_accuracy_score",
    "cohen_kappa_score",
    "confusion_matrix",
]
rng = np.random.default_rng(0)
Y_TRUE, Y_PRED, WEIGHTS = rng.integers(4, size=90), rng.integers(4, size=90), rng.random(90)
CLASS_NAMES = np.array(["pear", "apple", "None", "fig"])
Fruit = enum.Enum("Fruit", "PEAR APPLE PLUM FIG")
LABEL_CONVERTERS = {
    "list": lambda y_true: y_true.tolist(),
    "non_contiguous": lambda y_true: (y_true * 80).astype(np.uint8),
    "negative": lambda y_true: y_true - 2,
    "huge": lambda y_true: y_true + 2**62,
    "float": lambda y_true: y_true * 1.0,
    "column": lambda y_true: y_true[:, None],
    "text": lambda y_true: CLASS_NAMES[y_true],
    "series": lambda y_true: pd.Series(CLASS_NAMES[y_true], index=np.arange(len(y_true))[::-1]),
    "category": lambda y_true: pd.Series(CLASS_NAMES[y_true], dtype="category"),
    "mixed": lambda y_true: [[1, "1", 2, "b"][label] for label in y_true],
    "tuples": lambda y_true: [(label, "x") for label in y_true],
    "enum": lambda y_true: [Fruit(label + 1) for label in y_true],
    "dates": lambda y_true: np.datetime64("2020-01-01") + y_true,
}


def test_scores_match_the_worked_cricket_example():
    counts = [85, 4, 2, 9]
    y_true, y_pred = np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)
    assert metrics.confusion_matrix(y_true, y_pred, labels=[1, 0]).tolist() == [[85, 2], [4, 9]]
    for score, expected in [
        (metrics.accuracy_score, 0.94),
        (metrics.error_rate, 0.06),
        (metrics.precision_score, 0.9551),
        (metrics.recall_score, 0.9770),
        (metrics.specificity_score, 0.6923),
        (metrics.f1_score, 0.9659),
        (metrics.cohen_kappa_score, 0.7162),
    ]:
        assert round(score(y_true, y_pred), 4) == expected


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in SUMMARY_SCORES]
    + [("accuracy_score", {"normalize": False}), ("balanced_accuracy_score", {"adjusted": True})]
    + [
        ("cohen_kappa_score", {"weights": scheme, "labels": [2, 0, 1]})
        for scheme in ("linear", "quadratic")
    ]
    + [("confusion_matrix", {"normalize": normalize}) for normalize in ("true", "pred", "all")]
    + [("confusion_matrix", {"labels": [3, 9, 0]})]
    + [("fbeta_score", {"beta": beta, "average": "macro"}) for beta in (0.5, 2)]
    + [
        (name, {"average": average, **extra_options})
        for name in RATE_SCORES
        for average in ("macro", "micro", "weighted", None)
        for extra_options in [
            {},
            *({"labels": [3, 9, 0], "zero_division": value} for value in (0, 1, np.nan)),
        ]
    ],
)
def test_matches_sklearn(name, options, weights):
    actual = getattr(metrics, name)(Y_TRUE, Y_PRED, sample_weight=weights, **options)
    expected = getattr(reference, name)(Y_TRUE, Y_PRED, sample_weight=weights, **options)
    np.testing.assert_allclose(actual, expected, atol=1e-13)


@pytest.mark.parametrize("pos_label", ["ill", "well"])
def test_two_classes_match_sklearn(pos_label):
    y_true, y_pred = np.where(Y_TRUE > 0, "well", "ill"), np.where(Y_PRED > 1, "well", "ill")
    for name in RATE_SCORES:
        expected = getattr(reference, name)(y_true, y_pred, pos_label=pos_label)
        assert getattr(metrics, name)(y_true, y_pred, pos_label=pos_label) == pytest.approx(
            expected
        )
    expected_specificity = reference.recall_score(y_true != pos_label, y_pred != pos_label)
    assert metrics.specificity_score(y_true, y_pred, pos_label=pos_label) == pytest.approx(
        expected_specificity
    )


def test_error_rate_and_specificity_with_multiple_classes():
    expected = reference.zero_one_loss(Y_TRUE, Y_PRED, sample_weight=WEIGHTS)
    assert metrics.error_rate(Y_TRUE, Y_PRED, sample_weight=WEIGHTS) == pytest.approx(expected)
    tn, fp = reference.multilabel_confusion_matrix(Y_TRUE, Y_PRED)[:, 0].T
    np.testing.assert_allclose(
        metrics.specificity_score(Y_TRUE, Y_PRED, average=None), tn / (tn + fp)
    )


@pytest.mark.parametrize("label_type", LABEL_CONVERTERS)
def test_scores_do_not_depend_on_the_label_type(label_type):
    y_true, y_pred = LABEL_CONVERTERS[label_type](Y_TRUE), LABEL_CONVERTERS[label_type](Y_PRED)
    for score in metrics.accuracy_score, metrics.cohen_kappa_score, metrics.balanced_accuracy_score:
        assert score(y_true, y_pred) == pytest.approx(score(Y_TRUE, Y_PRED))
    expected = metrics.f1_score(Y_TRUE, Y_PRED, average="macro")
    assert metrics.f1_score(y_true, y_pred, average="macro") == pytest.approx(expected)


def test_y_true_and_y_pred_may_have_different_types():
    assert metrics.f1_score([True, False, True], [1.0, 0.0, 0.0]) == pytest.approx(2 / 3)
    assert metrics.cohen_kappa_score(pd.Series(["a", "bb"]), np.array(["a", "bb"])) == 1


@pytest.mark.parametrize(
    ("score", "y_true", "y_pred", "options", "cause"),
    [
        (metrics.precision_score, [1, 0], [0, 0], {}, "1 is never predicted"),
        (metrics.precision_score, ["a", "b"], ["a", "a"], {"average": "macro"}, "'b' is never"),
        (metrics.recall_score, [0, 0], [0, 1], {}, "never occurs in y_true"),
        (metrics.specificity_score, [1, 1], [0, 1], {}, "only one in y_true"),
        (metrics.f1_score, ["no"], ["no"], {"pos_label": "yes"}, "'yes' never occurs"),
        (metrics.cohen_kappa_score, [1, 1], [1, 1], {}, "same class"),
        (metrics.balanced_accuracy_score, [1, 1], [1, 0], {"adjusted": True}, "one class"),
        (metrics.confusion_matrix, [1, 1], [1, 0], {"normalize": "true"}, "empty"),
    ],
)
def test_undefined_score_is_nan_and_warns_with_the_cause(score, y_true, y_pred, options, cause):
    with pytest.warns(metrics.UndefinedScoreWarning, match=cause):
        assert np.isnan(score(y_true, y_pred, **options)).any()


@pytest.mark.filterwarnings("error")
def test_defined_scores_do_not_warn():
    assert metrics.f1_score([1, 0], [0, 0]) == 0
    assert metrics.recall_score([0, 0], [0, 1], average="weighted") == 0.5


@pytest.mark.parametrize(
    ("y_true", "y_pred", "options", "message"),
    [
        ([], [], {}, "empty"),
        ([0, 1], [0], {}, "y_true has 2, y_pred has 1"),
        ([0, 1], ["0", "1"], {}, "incompatible label types"),
        ([0, 1], [0.2, 0.9], {}, "not probabilities"),
        (["a", None], ["a", "a"], {}, "index 1 of y_true"),
        (["a", "a"], ["a", np.nan], {}, "index 1 of y_pred"),
        ([[0, 1], [1, 0]], [0, 1], {}, "shape"),
        ([0, 1, 2], [0, 1, 2], {}, "average="),
        (["a", "b"], ["a", "b"], {}, "pos_label"),
        (["a"], ["a"], {}, "pos_label"),
        ([0, 1], [0, 1], {"average": "mean"}, "average must be"),
        ([0, 1], [0, 1], {"average": None, "labels": ["0"]}, "None of the labels"),
        ([0, 1], [0, 1], {"average": None, "labels": [0, 0]}, "duplicates"),
        ([0, 1], [0, 1], {"sample_weight": [1, -1]}, "negative"),
    ],
)
def test_invalid_input_is_rejected(y_true, y_pred, options, message):
    with pytest.raises(ValueError, match=message):
        metrics.f1_score(y_true, y_pred, **options)
