"""The ``Dataset`` class that every loader returns, and the loaders' keyword arguments."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from knnlib.exceptions import import_optional_dependency

Columns = dict[str, np.ndarray]

# Dropping a larger proportion of the rows can bias a result, so the loaders warn about it.
DROPPED_ROWS_WARNING_THRESHOLD = 0.01
MAX_COLUMNS_IN_MESSAGE = 25


class Options(TypedDict, total=False):
    """The keyword arguments that every loader accepts.

    Attributes
    ----------
    return_X_y : bool, default False
        Return the tuple ``(data, target)`` instead of a :class:`Dataset`.
    as_frame : bool, default False
        Return ``data`` as a pandas data frame and ``target`` as a series.
    features : list of str, optional
        The columns of ``data``, in this order. Each loader documents its default.
    dropna : bool, optional
        ``True`` drops the rows in which a feature is missing, and ``False`` keeps them with NaN.
        The default drops them, and warns if they are more than 1% of the rows.
    split : {"train", "test"}, optional
        The official training set or test set, for the data sets that have an official split.
    """

    return_X_y: bool
    as_frame: bool
    features: Sequence[str]
    dropna: bool
    split: str


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The features, the target and all other columns of a data set.

    ``dataset["name"]`` returns any column as an array.

    Attributes
    ----------
    name : str
    data : array of shape (n_samples, n_features)
        The features as floats. A text feature is encoded as the index of each value in
        ``categories``. In a data frame, it remains text.
    target : array of shape (n_samples,)
    feature_names : list of str
    target_name : str
    columns : dict of arrays
        Every column. A missing number is NaN, and missing text is the empty string.
    categories : dict of lists
        The sorted values of each text feature.
    dropped_rows : array of int
        The zero-based indices of the file's rows that were dropped because a feature is missing.
    """

    name: str
    data: Any
    target: Any
    feature_names: list[str]
    target_name: str
    columns: Columns
    categories: dict[str, list[str]]
    dropped_rows: np.ndarray

    @property
    def target_names(self) -> np.ndarray:
        """The distinct values of the target, sorted."""
        return np.unique(self.columns[self.target_name])

    @property
    def frame(self) -> Any:
        """Every column in one pandas data frame."""
        return _make_frame(self.columns)

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.columns:
            raise KeyError(_format_unknown_column_error(name, self.columns))
        return self.columns[name]

    def __repr__(self) -> str:
        n_rows, n_features = self.data.shape
        summary = f"{n_rows} rows, {n_features} features, target {self.target_name}"
        if n_dropped := len(self.dropped_rows):
            summary += f"; {n_dropped} rows with missing values left out"
        return f"<{self.name}: {summary}>"


def build_dataset(
    name: str,
    columns: Columns,
    target_name: str,
    default_features: Sequence[str],
    *,
    features: Sequence[str] | None = None,
    return_X_y: bool = False,
    as_frame: bool = False,
    dropna: bool | None = None,
    split: str | None = None,
) -> Any:
    """Build a :class:`Dataset`, or ``(data, target)``. :class:`Options` describes the keywords."""
    feature_names = _check_features(default_features if features is None else features, columns)
    categories = {
        feature: sorted(set(columns[feature].tolist()) - {""})
        for feature in feature_names
        if columns[feature].dtype.kind == "U"
    }
    data: Any = np.column_stack(
        [_encode_feature(columns[feature], categories.get(feature)) for feature in feature_names]
    ).astype(float)

    in_split = _compute_split_mask(name, columns, split)
    should_drop = dropna is None or bool(dropna)
    is_dropped = in_split & np.isnan(data).any(axis=1) & should_drop
    if dropna is None and is_dropped.sum() > DROPPED_ROWS_WARNING_THRESHOLD * in_split.sum():
        warnings.warn(
            f"{is_dropped.sum()} of the {in_split.sum()} rows of {name} have a missing feature and "
            "were dropped. Pass dropna=True to suppress this warning, or dropna=False to keep them "
            "with NaN.",
            stacklevel=4,
        )
    is_kept = in_split & ~is_dropped
    kept_columns = {column_name: values[is_kept] for column_name, values in columns.items()}

    if as_frame:
        frame = _make_frame(kept_columns)
        data, target = frame[feature_names], frame[target_name]
    else:
        data, target = data[is_kept], kept_columns[target_name].copy()
    if return_X_y:
        return data, target
    return Dataset(
        name=name,
        data=data,
        target=target,
        feature_names=feature_names,
        target_name=target_name,
        columns=kept_columns,
        categories=categories,
        dropped_rows=np.flatnonzero(is_dropped),
    )


def _check_features(features: Sequence[str], columns: Columns) -> list[str]:
    feature_names = [features] if isinstance(features, str) else list(features)
    if not feature_names:
        raise ValueError(f"features must name at least one column; got {features!r}.")
    for feature in feature_names:
        if feature not in columns:
            raise ValueError(_format_unknown_column_error(feature, columns))
    return feature_names


def _compute_split_mask(name: str, columns: Columns, split: str | None) -> np.ndarray:
    if split is None:
        n_rows = len(next(iter(columns.values())))
        return np.ones(n_rows, dtype=bool)
    if "split" not in columns:
        raise ValueError(f"{name} has no official split, so split must be None; got {split!r}.")
    if split not in ("train", "test"):
        raise ValueError(f"split must be 'train' or 'test'; got {split!r}.")
    return columns["split"] == split


def _encode_feature(values: np.ndarray, categories: list[str] | None) -> np.ndarray:
    """Encode text as indices into ``categories``, with NaN if missing. Numbers are unchanged."""
    if categories is None:
        return values
    return np.where(values == "", np.nan, np.searchsorted(categories, values))


def _make_frame(columns: Columns) -> Any:
    frame = import_optional_dependency("pandas", "plots").DataFrame(columns)
    return frame.mask(frame == "")


def _format_unknown_column_error(name: str, columns: Columns) -> str:
    column_list = ", ".join(list(columns)[:MAX_COLUMNS_IN_MESSAGE])
    if len(columns) > MAX_COLUMNS_IN_MESSAGE:
        column_list += ", …"
    return f"There is no column {name!r}. The columns are {column_list}."
