"""NCA and LMNN: losses, gradients, invariances and input validation."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.utils.estimator_checks import check_estimator

from knnlib import datasets
from knnlib.metric_learning import LMNN, NCA, pairs
from knnlib.metric_learning.lmnn import compute_lmnn_loss, find_target_neighbors
from knnlib.metric_learning.nca import compute_nca_loss

parametrize_learners = pytest.mark.parametrize("learner", [NCA, LMNN])


def make_problem(seed):
    """Return L, X and y. One class exceeds a block, and two have too few target neighbors."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(2, 3)), rng.normal(size=(28, 3)), np.repeat(range(4), [20, 5, 2, 1])


def compute_reference_nca_loss(L, X, y):
    squared_distances = cdist(X @ L.T, X @ L.T, "sqeuclidean") + np.diag([np.inf] * len(X))
    return (softmax(-squared_distances, axis=1) * (y[:, None] != y)).sum(axis=1).mean()


def compute_reference_lmnn_loss(L, X, y):
    input_distances = cdist(X, X)
    total = 0
    for anchor, squared_distances in enumerate(cdist(X @ L.T, X @ L.T, "sqeuclidean")):
        order = input_distances[anchor].argsort()
        targets = [index for index in order if index != anchor and y[index] == y[anchor]][:3]
        for target in targets:
            violations = 1 + squared_distances[target] - squared_distances[y != y[anchor]]
            total += 0.7 * squared_distances[target] + 0.3 * np.maximum(0, violations).sum()
    return total / len(X)


def assert_matches_reference(loss_and_gradient, compute_reference_loss, L, X, y):
    loss, gradient = loss_and_gradient
    numerical_gradient = approx_fprime(
        L.ravel(), lambda flat_map: compute_reference_loss(flat_map.reshape(L.shape), X, y), 1e-8
    )
    assert loss == pytest.approx(compute_reference_loss(L, X, y))
    assert gradient.ravel() == pytest.approx(numerical_gradient, rel=1e-4, abs=1e-5)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_losses_and_gradients_match_their_definitions(seed):
    L, X, y = make_problem(seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "PAIRS_PER_BLOCK", 1)
        nca_result = compute_nca_loss(L, X, y)
        lmnn_result = compute_lmnn_loss(L, X, y, find_target_neighbors(X, y, 3), push=0.3)
    assert_matches_reference(nca_result, compute_reference_nca_loss, L, X, y)
    assert_matches_reference(lmnn_result, compute_reference_lmnn_loss, L, X, y)


def test_float32_gradient_matches_float64():
    L, X, y = make_problem(0)
    assert compute_nca_loss(L, X.astype(np.float32), y)[1] == pytest.approx(
        compute_nca_loss(L, X, y)[1], abs=1e-5
    )


@parametrize_learners
def test_learns_an_oblique_boundary_among_noise_features(learner):
    X = np.random.default_rng(0).normal(size=(600, 8))
    y = X[:, 0] > X[:, 1]
    metric = learner().fit(X[:300], y[:300])

    def compute_1nn_accuracy(Z):
        return np.mean(y[cdist(Z[300:], Z[:300]).argmin(axis=1)] == y[300:])

    assert compute_1nn_accuracy(metric.transform(X)) > compute_1nn_accuracy(X) + 0.08
    assert np.all(np.diff(metric.history_["loss"]) <= 0)


@parametrize_learners
def test_map_is_invariant_to_sample_order_units_and_offset(learner):
    X, y = datasets.load_wine(return_X_y=True)
    L = learner(max_iter=4).fit(X, y).components_
    assert np.array_equal(learner(max_iter=4).fit(X[::-1], y[::-1]).components_, L)
    units = np.geomspace(1e-100, 1e100, 13)
    rescaled_map = learner(max_iter=4).fit((X + 1e6) * units, y).components_
    assert rescaled_map * units * X.std(axis=0) == pytest.approx(L * X.std(axis=0), abs=1e-3)


@parametrize_learners
def test_transform_does_not_depend_on_the_batch_size(learner):
    X, y = datasets.load_wine(return_X_y=True)
    metric = learner(2).fit(X, y)
    assert np.array_equal([metric.transform([sample])[0] for sample in X], metric.transform(X))


@parametrize_learners
def test_duplicates_outliers_and_constant_features_stay_finite(learner):
    for X, standardize in product(([[0, 1]] * 5 + [[1e12, 1]], [[3, 3]] * 6), (True, False)):
        metric = learner(standardize=standardize).fit(X, list("aabbab"))
        assert np.isfinite(metric.transform(X)).all()


@parametrize_learners
def test_memory_is_below_a_quarter_of_the_full_distance_matrix(learner):
    X = np.random.default_rng(0).normal(size=(4000, 3))
    learner().fit(X[:20], X[:20, 0] > 0)  # excludes the lazy imports from the measurement
    tracemalloc.start()
    learner(max_iter=1).fit(X, X[:, 0] > 0)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4000**2 * 8 / 4


@parametrize_learners
@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit")
def test_passes_sklearn_estimator_checks(learner):
    check_estimator(learner(max_iter=3), on_skip=None)


@pytest.mark.parametrize(
    ("learner", "X", "y", "message"),
    [
        (NCA(), np.eye(3), "aaa", "at least 2 classes in y; got 1"),
        (NCA(), np.eye(3), "abc", "3 classes for 3 samples"),
        (NCA(), np.eye(3), "aa", "3 samples, but y has 2"),
        (NCA(4), np.eye(3), "aab", "n_components=4 exceeds the 3 feature"),
        (NCA(tol=-1), np.eye(3), "aab", "tol"),
        (NCA(), np.ones((3, 2001)), "aab", "2,000 features"),
        (LMNN(push=2), np.eye(3), "aab", "push"),
        (LMNN(n_neighbors=0), np.eye(3), "aab", "n_neighbors"),
    ],
)
def test_invalid_input_is_rejected(learner, X, y, message):
    with pytest.raises(ValueError, match=message):
        learner.fit(X, list(y))
