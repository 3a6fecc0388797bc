"""Setting parameters, cloning and pipelines cause no data leakage and no stale state."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection
from sklearn.frozen import FrozenEstimator

from knnlib import (
    NCA,
    KFold,
    KNeighborsClassifier,
    MinMaxScaler,
    Pipeline,
    StandardScaler,
    cross_val_score,
    make_pipeline,
    select_k,
)
from knnlib.exceptions import NotFittedError

X = np.random.default_rng(0).normal(size=(60, 20))
LABELS = np.arange(60) % 2  # independent of X


@pytest.mark.parametrize(
    "change", [{"metric": "manhattan"}, {"metric_params": {}}, {"metric__with_std": False}]
)
def test_changing_the_metric_invalidates_the_fit(change):
    model = KNeighborsClassifier(metric=StandardScaler()).fit(X, LABELS).set_params(**change)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_voting_parameters_apply_without_refitting():
    params = {"n_neighbors": 2, "weights": "distance"}
    changed = KNeighborsClassifier().fit(X, LABELS).set_params(**params)
    refitted = KNeighborsClassifier(**params).fit(X, LABELS)
    assert_array_equal(changed.predict_proba(X + 1), refitted.predict_proba(X + 1))


@pytest.mark.parametrize("validate", [cross_val_score, model_selection.cross_val_score])
def test_metric_fitted_on_all_labels_does_not_leak_into_the_folds(validate):
    nca = NCA(2).fit(X, LABELS)
    fitted, unfitted, frozen = (
        validate(KNeighborsClassifier(metric=metric), X, LABELS, cv=KFold(3)).mean()
        for metric in (nca, NCA(2), FrozenEstimator(nca))
    )
    assert fitted == unfitted < frozen


def test_grid_search_tunes_a_fitted_metric_without_modifying_it():
    nca = NCA(3).fit(X, LABELS)
    grid = {"metric__n_components": [1, 2]}
    search = model_selection.GridSearchCV(KNeighborsClassifier(metric=nca), grid, cv=KFold(2))
    expected = [
        cross_val_score(KNeighborsClassifier(metric=NCA(n)), X, LABELS, cv=KFold(2)).mean()
        for n in (1, 2)
    ]
    assert_allclose(search.fit(X, LABELS).cv_results_["mean_test_score"], expected)
    assert nca.n_components == len(nca.components_) == 3


def test_leave_one_out_rejects_a_metric_fitted_with_the_model():
    with pytest.raises(ValueError, match="cross_val_predict"):
        KNeighborsClassifier(metric=NCA()).fit(X, LABELS).predict(None)
    frozen = FrozenEstimator(StandardScaler().fit(X))
    assert_array_equal(
        KNeighborsClassifier(metric=frozen).fit(X, LABELS).predict(None),
        KNeighborsClassifier().fit(frozen.transform(X), LABELS).predict(None),
    )


def test_pipelines_nest_and_skip_steps():
    inner = make_pipeline(MinMaxScaler(), StandardScaler())
    model = make_pipeline(inner, MinMaxScaler(), KNeighborsClassifier())
    model.set_params(minmaxscaler="passthrough").fit(X, LABELS)
    assert_allclose(model[:-1].transform(X), StandardScaler().fit_transform(X))
    assert model.get_params()["kneighborsclassifier__n_neighbors"] == 5


def test_select_k_result_can_be_pickled():
    selection = select_k(
        make_pipeline(MinMaxScaler(), KNeighborsClassifier(metric=NCA())), X, LABELS, [3]
    )
    restored = pickle.loads(pickle.dumps(selection)).best_estimator
    assert_array_equal(restored.predict_proba(X + 1), selection.best_estimator.predict_proba(X + 1))


def test_fractional_classes_can_be_cross_validated():
    model = KNeighborsClassifier()
    assert_array_equal(cross_val_score(model, X, LABELS + 0.5), cross_val_score(model, X, LABELS))


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KNeighborsClassifier(metric=NCA), r"Write NCA\(\)"),
        (Pipeline([StandardScaler(), KNeighborsClassifier()]), "make_pipeline"),
        (Pipeline([("a", StandardScaler()), ("a", KNeighborsClassifier())]), "with unique names"),
        (make_pipeline(KNeighborsClassifier(), StandardScaler()), "only be the last step"),
    ],
)
def test_misconfigured_estimator_error_gives_the_correction(estimator, message):
    with pytest.raises((TypeError, ValueError), match=message):
        estimator.fit(X, LABELS)


def test_huge_range_of_k_fails_at_the_first_invalid_value():
    model, ks = KNeighborsClassifier().fit(X, LABELS), range(1, 10**15)
    with pytest.raises(ValueError, match="61 neighbours"):
        select_k(model, X, LABELS, ks)
    with pytest.raises(ValueError, match="n_neighbors=61"):
        model.predict_each_k(X, ks)
