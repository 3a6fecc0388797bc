"""Metrics that count mismatches: the Hamming distance and the binary dissimilarities."""

from typing import Any

import numpy as np

from knnlib import binary
from knnlib._distance_metrics.base import DistanceMetric
from knnlib._distance_metrics.categories import NominalEncoder
from knnlib._utils.feature_names import FeatureNames
from knnlib._utils.validation import Array, describe_location, is_missing, validate_feature_weights

# The uint8 code of every value that is not an integer from 0 to 254.
OUT_OF_RANGE_CODE = 255


class Hamming(DistanceMetric):
    """The number of features that differ. Values may have any type, and a sample may be a string.

    Samples are represented as integer codes. Training data that consists of integers from 0 to 254
    is used as its own codes; any other data gets one ``NominalEncoder`` per column.
    """

    def __init__(self, X_train: Any, w: Any = None, fraction: bool = False) -> None:
        super().__init__(X_train)
        weights = validate_feature_weights(w, self.n_features, allow_all_zero=not fraction)
        self.weights = None if w is None else weights
        self.divisor = weights.sum() if fraction else 1
        table = self.to_table(X_train, "X")
        is_numeric = table.dtype.kind in "biuf"
        fits_uint8 = is_numeric and encode_as_uint8(table, "X").max() < OUT_OF_RANGE_CODE
        self.encoders = None if fits_uint8 else [NominalEncoder(column) for column in table.T]

    def to_table(self, samples: Any, name: str) -> Array:
        """Split a sequence of strings into one feature per character. Convert others as usual."""
        is_sequence = np.iterable(samples) and not (
            hasattr(samples, "columns") or isinstance(samples, str)
        )
        if is_sequence and isinstance(next(iter(samples), None), str):
            samples = [list(str(string)) for string in samples]
        return super().to_table(samples, name)

    def preprocess(self, table: Array, name: str) -> Array:
        reject_missing_values(table, name, self.columns)
        if self.encoders is None:
            return encode_as_uint8(table, name)
        encoded_columns = [
            encoder.encode(table[:, j], self.describe_column(j, name))
            for j, encoder in enumerate(self.encoders)
        ]
        max_code = max(len(encoder.codes) for encoder in self.encoders)
        return np.transpose(encoded_columns).astype(np.min_scalar_type(max_code))

    def compute_distances(self, x: Array, z: Array) -> Array:
        return count_mismatches(x, z, self.weights) / self.divisor


class BinaryDissimilarity(DistanceMetric):
    """One minus a similarity coefficient of :mod:`knnlib.binary`, computed on packed bits."""

    def __init__(self, X_train: Any, coefficient: str) -> None:
        super().__init__(X_train)
        self.coefficient = coefficient

    def preprocess(self, table: Array, name: str) -> Array:
        return binary.pack(binary.validate_bits(table, name, self.coefficient))

    def compute_distances(self, x: Array, z: Array) -> Array:
        counts = binary.count_packed_matches(x, z, self.n_features)
        return binary.dissimilarity(counts, self.coefficient)


def encode_as_uint8(table: Array, name: str) -> Array:
    """Keep the integers from 0 to 254, and map every other value to ``OUT_OF_RANGE_CODE``."""
    if table.dtype == bool:
        return table.view(np.uint8)
    if table.dtype.kind not in "iuf":
        codes = NominalEncoder(np.arange(OUT_OF_RANGE_CODE)).encode(table.ravel(), name)
        return codes.astype(np.uint8).reshape(table.shape)
    with np.errstate(invalid="ignore"):
        codes = table.astype(np.uint8)
    codes[codes != table] = OUT_OF_RANGE_CODE
    return codes


def reject_missing_values(values: Array, name: str, columns: FeatureNames = None) -> None:
    """Raise ValueError for a missing or infinite value, for which a mismatch is undefined."""
    is_invalid = ~np.isfinite(values) if values.dtype.kind == "f" else is_missing(values)
    if is_invalid.any():
        location = describe_location(is_invalid, name, columns)
        raise ValueError(
            f"The value at {location} is missing (NaN) or infinite. "
            "Impute it, or use metric='gower', which ignores missing values."
        )


def count_mismatches(x: Array, z: Array, weights: Array | None) -> Array:
    """Return the number, or the total weight, of the features in which ``x`` and ``z`` differ."""
    if weights is None:
        return np.einsum("...j->...", x != z, dtype=np.int64)
    return np.einsum("...j,j->...", x != z, weights)
