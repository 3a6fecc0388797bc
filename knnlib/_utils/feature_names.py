"""Align features by name where both inputs have names. Unnamed features are matched by index."""

from collections.abc import Mapping
from typing import Any

import numpy as np

FeatureNames = list[Any] | None


class NamedArray(np.ndarray):
    """A 2-D array with the column names and categorical dtypes of the frame that it came from.

    Slices and arithmetic results have neither attribute, so the names cannot become stale. The
    dtype is None for a categorical column whose values a transformer has replaced with numbers.
    """

    columns: list[Any]
    categorical_dtypes: dict[Any, Any]


def attach_names(array: Any, names: FeatureNames, categorical_dtypes: dict[Any, Any]) -> Any:
    """Return a :class:`NamedArray` view of ``array``, or ``array`` itself if ``names`` is None."""
    if names is None:
        return array
    named_array = array.view(NamedArray)
    named_array.columns = names
    named_array.categorical_dtypes = categorical_dtypes
    return named_array


def get_categorical_dtypes(table: Any) -> dict[Any, Any]:
    """Return the pandas dtype of each categorical column of ``table``, by column name."""
    if get_column_names(table) is None:
        return {}
    if isinstance(table, NamedArray):
        return table.categorical_dtypes
    dtypes = zip(table.columns, getattr(table, "dtypes", ()), strict=False)
    return {name: dtype for name, dtype in dtypes if str(dtype) == "category"}


def get_column_names(table: Any) -> FeatureNames:
    """Return the column names of a data frame or a :class:`NamedArray`, or else None."""
    return list(table.columns) if hasattr(table, "columns") else None


def get_feature_names(samples: Any) -> FeatureNames:
    """Return the column names of a data frame, or the index of a series that is one of its rows."""
    return get_column_names(samples) or (list(samples.index) if hasattr(samples, "iloc") else None)


def align_columns(samples: Any, expected_names: FeatureNames, name: str = "X") -> Any:
    """Reorder the features of a data frame, a series or a list of series to ``expected_names``."""
    if isinstance(samples, list) and samples and hasattr(samples[0], "iloc"):
        expected_names = expected_names or get_feature_names(samples[0])
        return [_align_row(row, expected_names, name) for row in samples]
    actual_names = get_feature_names(samples)
    if actual_names is None or expected_names is None or actual_names == expected_names:
        return samples
    if not _is_permutation(actual_names, expected_names):
        raise ValueError(
            f"{name} has the columns {actual_names}, but {expected_names} were expected."
        )
    return samples[expected_names]


def align_option(option: Any, expected_names: FeatureNames, name: str) -> Any:
    """Reorder a per-feature option, such as ``w`` or ``VI``, to ``expected_names``.

    An option with names is never applied by index: its names must be ``expected_names``.
    """
    if isinstance(option, Mapping):
        values = list(option.values())
        return [values[index] for index in _find_name_indices(list(option), expected_names, name)]
    if not hasattr(option, "iloc"):
        return option
    permutations = [
        _find_name_indices(labels, expected_names, name)
        for labels in map(list, option.axes)
        if not _is_default_index(labels, expected_names)
    ]
    if not permutations:
        return option
    if option.ndim == 1:
        return option.iloc[permutations[0]]
    if option.shape[0] != option.shape[1]:
        raise ValueError(f"{name} must be a square data frame; got shape {option.shape}.")
    # A matrix with only one named axis lists the same features on its other axis.
    return option.iloc[permutations[0], permutations[-1]]


def _find_name_indices(labels: list[Any], expected_names: FeatureNames, name: str) -> list[int]:
    """Return the index of each expected feature name in an option's ``labels``."""
    if expected_names is None:
        raise ValueError(
            f"{name} names the features {labels}, but the data has no column names. Pass a "
            f"data frame, or pass {name} as an array to apply it by index. In a pipeline, every "
            "earlier step must keep the columns, and in scikit-learn's Pipeline it must also "
            "return a data frame."
        )
    if labels == expected_names:
        return list(range(len(labels)))
    if not _is_permutation(labels, expected_names):
        raise ValueError(f"{name} names {labels}, but the columns are {expected_names}.")
    index_by_label = {label: index for index, label in enumerate(labels)}
    return [index_by_label[feature_name] for feature_name in expected_names]


def _is_permutation(names: list[Any], expected_names: list[Any]) -> bool:
    """Return whether both lists have the same names, without duplicates."""
    unique_names = set(names)
    has_no_duplicates = len(names) == len(expected_names) == len(unique_names)
    return has_no_duplicates and unique_names == set(expected_names)


def _is_default_index(labels: list[Any], expected_names: FeatureNames) -> bool:
    """Return whether ``labels`` are pandas' default 0, 1, 2, ... and not feature names."""
    return labels == list(range(len(labels))) and set(labels) != set(expected_names or [])


def _align_row(row: Any, expected_names: FeatureNames, name: str) -> Any:
    is_unnamed = _is_default_index(get_feature_names(row) or [], expected_names)
    return row if is_unnamed else align_columns(row, expected_names, name)
