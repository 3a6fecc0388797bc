"""The memory that a search uses, and the packages that it needs."""

import subprocess
import sys
import tracemalloc

import pytest
from threadpoolctl import threadpool_limits

from knnlib import KNeighborsClassifier, NearestNeighbors


def test_query_with_every_sample_as_candidate_is_refined_in_chunks(rng):
    X = rng.normal(size=(50_000, 64))
    search = NearestNeighbors().fit(X)
    search.kneighbors(X[:1])
    tracemalloc.start()
    search.kneighbors(X[:1] * 1e30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


@pytest.mark.parametrize("algorithm", ["brute", "kd_tree"])
def test_memory_per_query_does_not_include_its_neighbors(algorithm, rng):
    n_neighbors, query_counts = 25, (20_000, 80_000)
    model = KNeighborsClassifier(n_neighbors, algorithm=algorithm)
    model.fit(rng.normal(size=(1000, 3)), rng.integers(0, 3, 1000))
    queries = rng.normal(size=(query_counts[1], 3))
    peaks = []
    with threadpool_limits(1):  # each thread has its own buffers, so the peak would vary
        model.predict(queries[: query_counts[0]])  # builds the index
        for query_count in query_counts:
            tracemalloc.start()
            model.predict(queries[:query_count])
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    bytes_per_query = (peaks[1] - peaks[0]) / (query_counts[1] - query_counts[0])
    # The output takes a few 8-byte values a query. Its neighbors' indices alone would take 200.
    assert bytes_per_query < 64
    assert peaks[0] < query_counts[0] * 1000 * 8 / 4  # a quarter of the full distance matrix


def test_numpy_is_the_only_required_package():
    program = """
import sys
import numpy as np
initial_modules = set(sys.modules)
import knnlib
loaded = {name.partition(".")[0] for name in set(sys.modules) - initial_modules}
assert loaded - set(sys.stdlib_module_names) <= {"knnlib", "numpy"}, loaded
sys.modules.update(scipy=None, threadpoolctl=None, pandas=None)
X = np.arange(40_000.0).reshape(-1, 2)
for metric in ("euclidean", "manhattan"):
    search = knnlib.NearestNeighbors(1, metric=metric).fit(X)
    assert search.kneighbors(X[:300] + 0.1)[1].ravel().tolist() == list(range(300))
    assert knnlib.pairwise_distances(X[:500], metric=metric).shape == (500, 500)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
