"""Hash expected values, so that a released notebook can check an answer without containing it.

A number is quantized to a grid that is finer than its tolerance, and only a salted hash of the
grid index is stored. An answer matches if a grid index within the tolerance has that hash.
"""

import hashlib
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from knnlib.checking.comparison import SEQUENCE_TYPES

STEPS_PER_TOLERANCE = 10


def build_salt(exercise_name: str, variable_name: str) -> str:
    """Return the salt with which the value of one variable is hashed."""
    return f"{exercise_name}|{variable_name}"


def hash_answer(value: Any, tolerance: float, salt: str) -> list[str]:
    """Return the hash of the structure of ``value``, followed by the hash of each scalar in it.

    Examples
    --------
    >>> hashes = hash_answer([0.7286, "cosine"], 0.001, "salt")
    >>> match_hashes([0.729, "Cosine "], hashes, 0.001, "salt")
    [True, True, True]
    >>> match_hashes([0.731, "cosine"], hashes, 0.001, "salt")
    [True, False, True]
    """
    return [
        _compute_hash(salt, index, _quantize_scalar(scalar, tolerance))
        for index, scalar in enumerate(_flatten_value(value))
    ]


def match_hashes(value: Any, hashes: list[str], tolerance: float, salt: str) -> list[bool]:
    """Return whether the structure of ``value``, and then each scalar in it, matches its hash."""
    scalars = _flatten_value(value)
    if len(scalars) != len(hashes):
        return [False]
    matches = []
    for index, (scalar, expected_hash) in enumerate(zip(scalars, hashes, strict=True)):
        candidates = _list_candidates(_quantize_scalar(scalar, tolerance))
        matches.append(any(_compute_hash(salt, index, c) == expected_hash for c in candidates))
    return matches


def sort_members(members: Iterable[Any]) -> list[Any]:
    """Sort the members of a set into the order in which they are hashed."""
    return sorted(members, key=_get_sort_key)


def _flatten_value(value: Any) -> list[Any]:
    """Return a string that encodes the structure of ``value``, followed by its scalars.

    Examples
    --------
    >>> _flatten_value([[1, "text"], None])
    ['[[nt]-]', 1, 'text', None]
    """
    scalars: list[Any] = []
    structure = _encode_structure(value, scalars)
    return [structure, *scalars]


def _encode_structure(value: Any, scalars: list[Any]) -> str:
    """Return the structure of ``value``, and append its scalars to ``scalars``, depth first."""
    if isinstance(value, dict):
        value = sorted(value.items(), key=lambda pair: _get_sort_key(pair[0]))
    elif isinstance(value, set | frozenset):
        value = sort_members(value)
    if isinstance(value, SEQUENCE_TYPES):
        return "[" + "".join(_encode_structure(element, scalars) for element in value) + "]"
    scalars.append(value.item() if isinstance(value, np.generic) else value)
    if value is None:
        return "-"
    return "t" if isinstance(value, str) else "n"


def _get_sort_key(value: Any) -> tuple[float, str]:
    """Numbers sort by value, and before everything else."""
    if isinstance(value, int | float | np.number):
        return float(value), ""
    return math.inf, _normalize_text(value)


def _normalize_text(value: Any) -> str:
    return " ".join(str(value).casefold().split())


def _quantize_scalar(scalar: Any, tolerance: float) -> int | str:
    """Return the grid index of a finite number, and the normalized text of any other scalar."""
    if isinstance(scalar, int | float):
        step_count = scalar / tolerance * STEPS_PER_TOLERANCE
        if math.isfinite(step_count):
            return round(step_count)
    return _normalize_text(scalar)


def _list_candidates(quantized: int | str) -> Iterable[int | str]:
    """Return the grid indices within one tolerance. Text has no candidate but itself."""
    if isinstance(quantized, str):
        return [quantized]
    return range(quantized - STEPS_PER_TOLERANCE, quantized + STEPS_PER_TOLERANCE + 1)


def _compute_hash(salt: str, index: int, quantized: int | str) -> str:
    return hashlib.sha256(f"{salt}|{index}|{quantized!r}".encode()).hexdigest()[:16]
