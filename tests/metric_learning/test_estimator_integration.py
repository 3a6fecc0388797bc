"""Learned metrics in searches, pipelines and cross-validation."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone

from knnlib import (
    LMNN,
    NCA,
    KNeighborsClassifier,
    NearestNeighbors,
    StratifiedKFold,
    TripletMetric,
    cross_val_predict,
    datasets,
    make_pipeline,
    pairwise_distances,
)

X, y = datasets.load_wine(return_X_y=True)
TRIPLETS = [[anchor, anchor + 1, anchor + 80] for anchor in range(50)]


@pytest.fixture(scope="module", params=["triplets", "nca", "lmnn"])
def metric(request):
    if request.param == "triplets":
        return TripletMetric().fit(X, TRIPLETS)
    return (NCA() if request.param == "nca" else LMNN(2)).fit(X, y)


def test_learned_metric_satisfies_the_pseudometric_axioms(metric):
    distances = pairwise_distances(X[::3], metric=metric)
    assert distances.min() >= 0
    assert not distances.diagonal().any()
    assert np.array_equal(distances, distances.T)
    assert (distances[:, None, :] <= distances[:, :, None] + distances[None, :, :] + 1e-12).all()


def test_search_uses_the_learned_matrix(metric):
    L = metric.components_ if hasattr(metric, "components_") else np.diag(metric.weights_**0.5)
    expected = np.sort(cdist(X[:10], X[10:], "mahalanobis", VI=L.T @ L))[:, :5]
    actual, _ = NearestNeighbors(metric=metric).fit(X[10:]).kneighbors(X[:10])
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize("learner", [NCA(), LMNN(max_iter=10)])
def test_unfitted_metric_is_fitted_in_each_fold_like_a_pipeline_step(learner):
    cv = StratifiedKFold(3, shuffle=True, random_state=0)
    metric_predictions = cross_val_predict(KNeighborsClassifier(metric=learner), X, y, cv=cv)
    pipeline_predictions = cross_val_predict(
        make_pipeline(learner, KNeighborsClassifier()), X, y, cv=cv
    )
    assert np.array_equal(metric_predictions, pipeline_predictions)
    assert np.mean(pipeline_predictions == y) > 0.95


def test_cross_validation_preserves_the_triplet_weights():
    metric = TripletMetric().fit(X, TRIPLETS)
    weighted_model = KNeighborsClassifier(metric_params={"w": metric.weights_})
    assert np.array_equal(
        cross_val_predict(clone(KNeighborsClassifier(metric=metric)), X, y),
        cross_val_predict(weighted_model, X, y),
    )
