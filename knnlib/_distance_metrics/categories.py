"""Encode the values of a categorical column as numbers."""

from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from knnlib._utils.validation import Array, is_missing


def parse_number(value: Any) -> float | None:
    """Parse a string as a float. Return None for non-numeric strings and for other types."""
    try:
        return float(value) if isinstance(value, str | bytes) else None
    except ValueError:
        return None


class NominalEncoder:
    """Assigns an integer code to each value of a training column, and one more to unseen values."""

    def __init__(self, column: Array) -> None:
        self.codes = {value: code for code, value in enumerate(dict.fromkeys(column.tolist()))}

    def encode(self, column: Array, location: str) -> Array:
        """Return the code of each value. ``location`` names the column in error messages."""
        unseen_code = len(self.codes)
        codes = np.array([self.codes.get(value, unseen_code) for value in column.tolist()])
        for value in dict.fromkeys(column[codes == unseen_code].tolist()):
            self._check_type(value, location)
        return codes

    @cached_property
    def _parsed_string_categories(self) -> set[float | None]:
        return set(map(parse_number, self.codes)) - {None}

    def _check_type(self, value: Any, location: str) -> None:
        """Reject "1" where the category is 1, and the reverse: they would silently differ."""
        number = parse_number(value)
        if number is not None and number in self.codes:
            training_type = "a number"
        elif isinstance(value, Real) and value in self._parsed_string_categories:
            training_type = "a string"
        else:
            return
        raise ValueError(
            f"Found {value!r} in {location}, but the training data has that value as "
            f"{training_type}. Use one type in both; np.array needs dtype=object to mix numbers "
            "and strings."
        )


class OrdinalEncoder:
    """Encodes each level of an ordinal column as its rank among ``levels``, from 0."""

    def __init__(self, levels: list[Any]) -> None:
        self.codes = {level: rank for rank, level in enumerate(levels)}

    def encode(self, column: Array, location: str) -> Array:
        """Return the rank of each value, or NaN for a missing one. An unknown level is an error."""
        ranks = np.array([self.codes.get(value, np.nan) for value in column.tolist()], float)
        is_unknown = np.isnan(ranks) & ~is_missing(column)
        if is_unknown.any():
            row = int(is_unknown.argmax())
            raise ValueError(
                f"Found {column[row]!r} at row {row}, {location}, which is not one of its ordered "
                f"categories {list(self.codes)}."
            )
        return ranks
