"""Check a distance measure against the metric axioms, and features for redundancy."""

from knnlib.diagnostics.axioms import check_axioms
from knnlib.diagnostics.redundancy import feature_redundancy, most_redundant

__all__ = ["check_axioms", "feature_redundancy", "most_redundant"]
