"""Standard-library functions that the page's Python has and Python 3.11 lacks."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np


def sumprod(first: Iterable[Any], second: Iterable[Any], /) -> Any:
    """Implement ``math.sumprod``. It has no Python loop, which an exercise's rules could forbid.

    Examples
    --------
    >>> sumprod([1, 2], range(3, 5))
    11
    """
    # Object arrays keep Python's arithmetic. Unequal lengths raise ValueError, as required.
    return np.dot(np.fromiter(first, object), np.fromiter(second, object)) or 0


def batched(iterable: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    """Implement ``itertools.batched`` of Python 3.12.

    Examples
    --------
    >>> list(batched("abc", 2))
    [('a', 'b'), ('c',)]
    """
    if n < 1:
        raise ValueError(f"n must be at least 1; got {n}.")
    iterator = iter(iterable)
    return iter(lambda: tuple(itertools.islice(iterator, n)), ())


def install_backports() -> None:
    """Add the functions that this Python lacks to their modules."""
    vars(math).setdefault("sumprod", sumprod)
    vars(itertools).setdefault("batched", batched)
