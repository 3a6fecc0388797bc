"""Gower's dissimilarity, for a mixture of numeric, ordinal and nominal features."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from knnlib._distance_metrics.categories import NominalEncoder, OrdinalEncoder, parse_number
from knnlib._distance_metrics.missing_values import MissingValueMetric
from knnlib._utils.feature_names import align_option, get_categorical_dtypes
from knnlib._utils.validation import (
    Array,
    is_missing,
    is_string,
    validate_feature_weights,
    validate_numbers,
)


class Gower(MissingValueMetric):
    """The mean of |xⱼ − zⱼ| / rangeⱼ for numbers and ranks, and of xⱼ ≠ zⱼ for categories.

    Attributes
    ----------
    encoders : dict
        The encoder of each nominal or ordinal column, by column index.
    uses_equality : boolean array of shape (n_features,)
        Whether a column contributes xⱼ ≠ zⱼ.
    ranges : array of shape (n_features,)
        The divisor of each column. It is 1 where ``uses_equality`` is true.
    """

    def __init__(
        self, X_train: Any, ranges: Any = None, categorical: Any = None, w: Any = None
    ) -> None:
        super().__init__(X_train)
        table = self.to_table(X_train, "X")
        self.weights = validate_feature_weights(w, self.n_features, allow_all_zero=False)
        is_listed = self._make_categorical_mask(categorical)
        is_range_none = np.zeros(self.n_features, bool)
        if ranges is not None:
            ranges = validate_numbers(ranges, "ranges", allow_nan=True)
            if ranges.shape != (self.n_features,):
                raise self._make_ranges_error(ranges)
            is_range_none = np.isnan(ranges)

        dtypes = get_categorical_dtypes(X_train)
        recoded_columns = [name for name, dtype in dtypes.items() if dtype is None]
        if recoded_columns and categorical is None:
            raise ValueError(
                f"A pipeline step replaced the categories in column {recoded_columns[0]!r} of X "
                "with numbers. Exclude the column from that step, or set categorical to the "
                "columns to compare by equality ([] for none)."
            )
        self.encoders = self._make_encoders(table, dtypes, is_listed, is_range_none)
        is_nominal = np.array(
            [isinstance(self.encoders.get(j), NominalEncoder) for j in range(self.n_features)]
        )

        ranges = self._resolve_ranges(table, ranges)
        if not (is_nominal | (ranges >= 0)).all():
            raise self._make_ranges_error(ranges)
        # A constant column has range 0, which cannot be a divisor.
        self.uses_equality = is_nominal | (ranges == 0)
        self.ranges = np.where(self.uses_equality, 1, ranges)

    def preprocess(self, table: Array, name: str) -> Array:
        if self.encoders:
            table = table.astype(object)
        for j, encoder in self.encoders.items():
            codes = encoder.encode(table[:, j], self.describe_column(j, name))
            table[:, j] = np.where(is_missing(table[:, j]), np.nan, codes)
        return super().preprocess(table, name)

    def compute_distances(self, x: Array, z: Array) -> Array:
        differences = np.abs(x - z) / self.ranges
        is_present = ~np.isnan(differences)
        # NaN > 0 is false, so a missing value contributes 0.
        terms = np.where(is_present & ~self.uses_equality, differences, differences > 0)
        return (terms @ self.weights) / (is_present @ self.weights)

    def _make_categorical_mask(self, categorical: Any) -> Array:
        """Convert a list of column names or indices, or a mask with or without names, to a mask."""
        if isinstance(categorical, Mapping) or getattr(categorical, "dtype", None) == np.bool_:
            categorical = align_option(categorical, self.columns, "categorical")
        categorical = [categorical] if np.isscalar(categorical) else categorical
        entries = [] if categorical is None else list(categorical)
        if len(entries) == self.n_features and np.asarray(entries).dtype == bool:
            return np.array(entries)
        index_by_key = {j: j for j in range(self.n_features)}
        index_by_key |= {name: j for j, name in enumerate(self.columns or [])}
        if unknown_keys := [key for key in entries if key not in index_by_key]:
            raise ValueError(f"categorical names {unknown_keys[0]!r}, but X has no such column.")
        return np.isin(range(self.n_features), [index_by_key[key] for key in entries])

    def _make_encoders(
        self, table: Array, dtypes: dict[Any, Any], is_listed: Array, is_range_none: Array
    ) -> dict[int, NominalEncoder | OrdinalEncoder]:
        """Decide each column's type from ``categorical``, else its dtype, else its values."""
        encoders: dict[int, NominalEncoder | OrdinalEncoder] = {}
        for j, column in enumerate(table.T):
            dtype = dtypes.get(self.columns[j]) if self.columns else None
            if is_listed[j]:
                encoders[j] = NominalEncoder(column)
            elif dtype is not None and dtype.ordered:
                encoders[j] = OrdinalEncoder(dtype.categories.tolist())
            elif dtype is not None or self._is_nominal(column, j, is_range_none[j]):
                encoders[j] = NominalEncoder(column)
        return encoders

    def _is_nominal(self, column: Array, index: int, is_range_none: bool) -> bool:
        """Infer whether a column with no declared type is nominal. Raise if that is ambiguous."""
        string_mask, missing_mask = is_string(column), is_missing(column)
        if not string_mask.any():
            # If every training value is missing, the column is never compared. Treating it as
            # nominal lets a query have a value of any type there.
            return bool(missing_mask.all())
        location = self.describe_column(index, "X")
        if (~string_mask & ~missing_mask).any():
            raise ValueError(
                f"Found the string {column[string_mask][0]!r} among numbers, at row "
                f"{string_mask.argmax()}, {location}. Correct it, or list the column in "
                "categorical."
            )
        strings = [value for value in dict.fromkeys(column[string_mask].tolist()) if value.strip()]
        numeric_strings = [value for value in strings if parse_number(value) is not None]
        # np.array converts the numbers and the NaNs of a mixed list to strings.
        has_converted_nan = column.dtype.kind == "U" and "nan" in numeric_strings
        is_all_numeric = bool(strings) and numeric_strings == strings
        if (has_converted_nan or is_all_numeric) and not is_range_none:
            raise ValueError(
                f"Found numbers stored as strings, such as {numeric_strings[0]!r}, in {location}. "
                "Convert them to numbers (np.array needs dtype=object to mix numbers and strings), "
                "or list the column in categorical if they are labels."
            )
        return True

    def _resolve_ranges(self, table: Array, ranges: Array | None) -> Array:
        """Return each column's range: as given, else K − 1 for K levels, else as observed."""
        rank_ranges = np.full(self.n_features, np.nan)
        for j, encoder in self.encoders.items():
            if isinstance(encoder, OrdinalEncoder):
                rank_ranges[j] = max(len(encoder.codes) - 1, 0)
        if ranges is not None:
            return np.where(np.isnan(ranges), rank_ranges, ranges)
        samples = self.preprocess(table, "X")
        # nan_to_num maps an all-missing column to 0, and an overflow to the largest float.
        observed_ranges = np.nan_to_num(np.fmax.reduce(samples) - np.fmin.reduce(samples))
        return np.where(np.isnan(rank_ranges), observed_ranges, rank_ranges)

    def _make_ranges_error(self, ranges: Array) -> ValueError:
        return ValueError(
            f"ranges must have {self.n_features} entries: a number >= 0 for each numeric column, "
            f"and None for each categorical column; got {ranges}."
        )
