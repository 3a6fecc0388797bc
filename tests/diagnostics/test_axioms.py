import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial import distance

from knnlib import check_axioms, datasets, distances

TRIANGLE = "triangle inequality"
SETS = [{"a"}, {"a", "b"}, {"b"}]


def find_violated_axioms(*args, **params):
    return set(check_axioms(*args, **params).counterexamples)


def compute_angle(x, z):
    return np.arccos(np.clip(x @ z / np.linalg.norm(x) / np.linalg.norm(z), -1, 1))


@pytest.mark.parametrize(
    ("points", "metric", "params", "expected_values"),
    [
        ([[1, 0], [1, 1], [0, 1]], "cosine", {}, (1, "0.2928932 + 0.2928932")),
        ([[1, 2, 3], [1, 3, 2], [2, 3, 1]], "correlation", {}, (1.5, "0.5 + 0.5")),
        ([[0, 0], [1, 0], [1, 1]], "minkowski", {"p": 0.5}, (4, "1 + 1")),
        ([[0, 0], [1, 0], [1, 1]], distance.minkowski, {"p": 0.5}, (4, "1 + 1")),
        (SETS, "dice", {}, (1, "0.3333333 + 0.3333333")),
        (SETS, distances.overlap, {}, (1, "0 + 0")),
    ],
)
def test_counterexamples_match_worked_examples(points, metric, params, expected_values):
    counterexample = check_axioms(points, metric, **params).counterexamples[TRIANGLE]
    assert counterexample.rows == (0, 1, 2)
    assert (
        "d(x, z) = {} is more than d(x, u) + d(u, z) = {}\n".format(*expected_values)
        in counterexample.text
    )


@given(arrays(int, (4, 4), elements=st.integers(-1, 4)))
def test_violations_match_the_definitions_on_any_matrix(matrix):
    pairs = list(itertools.product(range(4), repeat=2))
    is_violated = {
        "non-negativity": any(matrix[pair] < 0 for pair in pairs),
        "identity": any((matrix[i, j] == 0) != (i == j) for i, j in pairs),
        "symmetry": any(matrix[i, j] != matrix[j, i] for i, j in pairs),
        TRIANGLE: any(
            matrix[i, j] > matrix[i, u] + matrix[u, j]
            for i, u, j in itertools.permutations(range(4), 3)
        ),
    }
    assert find_violated_axioms(range(4), lambda i, j: matrix[i, j]) == {
        name for name in is_violated if is_violated[name]
    }


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-30, 0), (1e30, 0), (0.1, 1.7e9)])
@pytest.mark.parametrize("name", ["euclidean", "cityblock", "chebyshev", "sqeuclidean"])
def test_collinear_points_give_the_same_result_at_any_scale(name, scale, offset):
    points = np.linspace(0, 1, 12)[:, None] * [0.1, 0.7, 0.3] * scale * 100 + offset
    expected = {TRIANGLE} if name == "sqeuclidean" else set()
    assert (
        find_violated_axioms(points, name)
        == find_violated_axioms(points, getattr(distance, name))
        == expected
    )


@pytest.mark.parametrize(
    "function",
    [
        compute_angle,
        lambda x, z: np.sqrt(max(x @ x + z @ z - 2 * np.sum(x * z), 0)),
        lambda x, z: np.abs(x.astype("f4") - z.astype("f4")).sum(),
    ],
)
def test_a_metric_with_large_rounding_error_passes(function):
    assert check_axioms(datasets.load_penguins().data[:40], function).passed


def test_parallel_vectors_violate_only_identity_under_cosine():
    parallel_vectors = np.arange(1, 9)[:, None] * [0.1, 0.1, 0.1]
    formula_violations = find_violated_axioms(
        parallel_vectors, lambda x, z: 1 - x @ z / np.linalg.norm(x) / np.linalg.norm(z)
    )
    assert formula_violations == find_violated_axioms(parallel_vectors, "cosine") == {"identity"}


@pytest.mark.parametrize("metric", ["sqeuclidean", distance.sqeuclidean])
def test_an_outlier_does_not_mask_a_violation(metric):
    points = [[0, 0], [1, 0], [2, 0], [1, 1e12]]
    assert check_axioms(points, metric).counterexamples[TRIANGLE].rows == (0, 1, 2)


def test_duplicate_and_near_duplicate_points_pass():
    assert check_axioms([[0.3], [0.1 + 0.2], [0.3], [0], [1e-20], [5]], distance.euclidean)
    assert check_axioms([0.3, 0.1 + 0.2, 5], lambda x, z: abs(x - z))
    mixed_frame = pd.DataFrame({"age": [30, 30, 50], "color": [np.nan, np.nan, "red"]})
    assert check_axioms(mixed_frame, "gower")


def test_negative_asymmetric_and_nonzero_self_distances_are_reported():
    report = check_axioms([[1], [4]], lambda x, z: (x - z).sum())
    assert not report
    assert "d(x, z) = -3 is below 0" in str(report)
    assert "d(x, z) = 3, but d(z, x) = -3\n  x = point 1: (4)" in str(report)
    assert "d(x, x) = 0.36" in str(check_axioms([0, 1], lambda x, z: (abs(x - z) - 0.6) ** 2))
    assert find_violated_axioms([[0, 0], [0, 1]], w=[1, 0]) == {"identity"}


def test_a_passing_report_states_that_it_is_not_a_proof():
    all_binary_vectors = list(itertools.product([0, 1], repeat=5))
    assert "proves nothing" in str(check_axioms(all_binary_vectors, "jaccard"))
    assert check_axioms(["cold", "cord", "card", "cold"], "hamming").passed
    assert find_violated_axioms(["a", "b", "ab"], lambda x, z: abs(len(x) - len(z))) == {"identity"}


def test_a_metric_function_receives_float_copies():
    def compute_manhattan_in_place(x, z):
        x -= z
        return np.abs(x).sum()

    points = np.array([[10, 200], [13, 204], [0, 0]], dtype=np.uint8)
    assert check_axioms(points, compute_manhattan_in_place).passed
    assert points[0].tolist() == [10, 200]


def test_peak_memory_is_quadratic_in_the_number_of_points():
    points = np.random.default_rng(0).random((300, 2))
    tracemalloc.start()
    check_axioms(points)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 12 * 300**2 * 8


@pytest.mark.parametrize(
    ("points", "metric", "message"),
    [
        ([[1]], "euclidean", "from 2 to 2,000 points; got 1"),
        (np.zeros((2001, 1)), "euclidean", "got 2,001"),
        ([[1], [2]], lambda x, z: np.nan if x < z else 0, "nan from point 0 to point 1"),
        ([[1], [2]], lambda x, z: float("far"), "from point 0 to point 0"),
        ([[1, 1], [0, 0]], "cosine", "Row 1 of X is all zeros"),
        (SETS, "euclidean", "the points are sets"),
    ],
)
def test_invalid_input_raises_a_descriptive_error(points, metric, message):
    with pytest.raises(ValueError, match=message):
        check_axioms(points, metric)
